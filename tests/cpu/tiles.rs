//! What a plan costs a tiled GPU: the pixels of its passes, its resolves and its depth attachments.

use ashfx::{
    Camera, Cloak, CommandKind, Effect, Manga, Shockwave, View, Whirlpool,
    ash::vk,
    glam::{Mat4, Vec2, Vec3, vec2, vec3},
};

use crate::{Planner, REST, target_desc};

impl Planner {
    fn plan_all(&mut self, effects: &[&dyn Effect]) -> ashfx::Stats {
        let camera = Camera::look_at(vec3(0.0, 6.0, 10.0), Vec3::ZERO, 1.0, 640.0 / 360.0);
        let mut frame = self.fx.begin_frame(View::new(self.target).camera(camera), 0.0).unwrap();
        effects.iter().for_each(|effect| frame.draw(*effect).unwrap());
        frame.plan(REST, REST).unwrap()
    }

    fn areas(&self, kind: CommandKind) -> Vec<vk::Rect2D> {
        let commands = self.fx.commands().filter(|command| command.kind() == kind);
        commands.flat_map(|command| command.areas().collect::<Vec<_>>()).collect()
    }
}

fn pixels(areas: &[vk::Rect2D]) -> u64 {
    areas.iter().map(|area| u64::from(area.extent.width * area.extent.height)).sum()
}

fn far_apart() -> [Shockwave; 2] {
    [vec2(50.0, 50.0), vec2(590.0, 310.0)].map(|at| Shockwave::new(at, 60.0).strength(0.1))
}

#[test]
fn a_pass_counts_its_whole_render_area() {
    let mut planner = Planner::new();
    let [left, right] = far_apart();
    let stats = planner.plan_all(&[&left, &right, &right]);
    assert_eq!(stats.passes, 2);
    assert_eq!(stats.pass_pixels, pixels(&planner.areas(CommandKind::Pass)));
    assert!(stats.pass_pixels > 540 * 260 && stats.copied_pixels < 640 * 360 / 10, "{stats:?}");
}

#[test]
fn a_wave_resolves_one_region() {
    let mut planner = Planner::new();
    let [left, right] = far_apart();
    planner.plan_all(&[&left, &right]);
    assert_eq!(planner.areas(CommandKind::Copy).len(), 2);

    let desc = target_desc(vk::Format::R8G8B8A8_UNORM, 640, 360);
    planner.target = planner.add_target(desc.samples(vk::SampleCountFlags::TYPE_4)).unwrap();
    let stats = planner.plan_all(&[&left, &right]);
    let resolved = planner.areas(CommandKind::Copy);
    assert_eq!((resolved.len(), pixels(&resolved)), (1, stats.copied_pixels));
}

#[test]
fn only_waves_that_test_depth_attach_it() {
    let mut planner = Planner::new();
    let flat = Manga::new(0.5);
    let water = Whirlpool::new(Vec3::ZERO, Vec2::splat(10.0));
    planner.plan_all(&[&flat, &flat, &water, &flat]);
    let passes = planner.fx.commands().filter(|command| command.kind() == CommandKind::Pass);
    let has_depth: Vec<_> = passes.map(|pass| pass.to_string().contains("with depth")).collect();
    assert_eq!(has_depth, [false, true, false]);
}

#[test]
fn two_blasts_and_a_cloak_copy_depth_once_for_each_change_or_less() {
    let mut planner = Planner::new();
    let floor = Whirlpool::new(Vec3::ZERO, Vec2::splat(30.0));
    let mesh = support::busy::square(&mut planner.fx).unwrap();
    let cloak = Cloak::on_mesh(mesh, Mat4::from_scale(Vec3::splat(3.0)));
    let [gone, going] = [1.0, 0.6].map(|progress| cloak.progress(progress));
    let blast = Shockwave::in_world(Vec3::Y, 6.0);
    let count = |planner: &Planner, words| {
        planner.fx.commands().filter(|command| command.to_string().contains(words)).count()
    };
    let plan = |planner: &mut Planner, cloak: &Cloak| {
        let passes = planner.plan_all(&[&floor, &blast, cloak, &blast]).passes as usize;
        [passes, count(planner, "pixels of depth"), count(planner, "read-only (not stored)")]
    };
    assert_eq!(plan(&mut planner, &gone), [4, 0, 3]);
    // What is left of it writes depth in the pass where the rest reads it.
    assert_eq!(plan(&mut planner, &going), [5, 1, 2]);

    let desc = target_desc(vk::Format::R8G8B8A8_UNORM, 640, 360);
    planner.target = planner.add_target(desc.samples(vk::SampleCountFlags::TYPE_4)).unwrap();
    assert_eq!(plan(&mut planner, &gone), [5, 1, 3], "samples are resolved once");
    assert_eq!(plan(&mut planner, &going), [6, 2, 2], "and again after the change");
}
