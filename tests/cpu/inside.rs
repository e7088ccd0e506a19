//! What a view that is inside the host's pass allows, and what it refuses.

use ashfx::{
    Blend, Blur, Cloak, CommandKind, CopyMode, DepthDesc, Effect, Error, HostPass, ImageState,
    Manga, MeshId, Result, Shake, Shockwave, Sprite, Stats, TargetDesc, TargetId, View,
    ash::vk::{self, Format, ImageUsageFlags as Usage, SampleCountFlags as Samples},
    glam::{Mat4, Vec2, Vec3, vec2},
    limits::MAX_SCRATCH_DRAWS_INSIDE,
};
use support::{
    RGBA8,
    busy::{camera, square},
    rect,
};

use crate::{Planner, REST, target_desc};

const D32: Format = Format::D32_SFLOAT;
const NO_DEPTH: Format = Format::UNDEFINED;
const DEPTH: ImageState = ImageState::DEPTH_ATTACHMENT;
const SAMPLED: ImageState = ImageState::SHADER_READ;
const DEPTH_USAGE: Usage =
    Usage::from_raw(Usage::DEPTH_STENCIL_ATTACHMENT.as_raw() | Usage::SAMPLED.as_raw());

fn flat() -> HostPass {
    HostPass::dynamic(&[RGBA8], NO_DEPTH)
}

fn deep() -> HostPass {
    HostPass::dynamic(&[RGBA8], D32)
}

fn wave(x: f32) -> Shockwave {
    Shockwave::new(vec2(x, 100.0), 60.0).strength(0.2)
}

fn sprite(x: f32) -> Sprite {
    Sprite::new(vec2(x, 100.0), Vec2::splat(40.0))
}

fn soft() -> Sprite {
    Sprite::in_world(Vec3::ZERO, Vec2::splat(2.0))
}

fn cloak(mesh: MeshId) -> Cloak {
    Cloak::on_mesh(mesh, Mat4::IDENTITY).progress(0.5)
}

impl Planner {
    fn with_depth() -> Self {
        let mut planner = Self::new();
        let depth = DepthDesc::new(vk::Image::null(), D32, DEPTH_USAGE);
        planner.target = planner.add_target(target_desc(RGBA8, 640, 360).depth(depth)).unwrap();
        planner
    }

    fn lendable(&mut self, format: Format, usage: Usage) -> TargetId {
        let extent = vk::Extent2D { width: 640, height: 360 };
        self.add_target(TargetDesc::new(vk::Image::null(), format, extent, usage)).unwrap()
    }

    fn view_inside(&self, pass: HostPass) -> View {
        View::new(self.target).camera(camera()).depth_states(DEPTH, DEPTH).inside(pass)
    }

    fn plan_view(&mut self, view: View, effects: &[&dyn Effect]) -> Result<Stats> {
        let mut frame = self.fx.begin_frame(view, 0.0)?;
        for (index, effect) in effects.iter().enumerate() {
            frame.draw_named(&format!("number {index}"), *effect)?;
        }
        frame.plan(REST, ImageState::COLOR_ATTACHMENT)
    }

    fn inside(&mut self, pass: HostPass, effects: &[&dyn Effect]) -> Result<Stats> {
        self.plan_view(self.view_inside(pass), effects)
    }

    /// How many copies of colour and of depth the latest plan has.
    fn copies(&self) -> [usize; 2] {
        [CommandKind::Copy, CommandKind::DepthCopy]
            .map(|kind| self.fx.commands().filter(|it| it.kind() == kind).count())
    }
}

#[test]
fn draws_that_read_nothing_overlap_in_order_with_no_pass_of_ours() {
    let mut planner = Planner::new();
    let [over, add] = [sprite(100.0), sprite(110.0).blend(Blend::Add)];
    let stats = planner.inside(flat(), &[&over, &add, &over, &add]).unwrap();
    assert_eq!([stats.draws, stats.passes, stats.barriers], [4, 0, 1]);
    let names: Vec<_> =
        planner.fx.commands().filter_map(|it| it.names().next().map(String::from)).collect();
    assert_eq!(names, ["number 0", "number 1", "number 2", "number 3"]);
}

#[test]
fn reads_of_what_no_earlier_draw_wrote_share_one_copy() {
    let mut planner = Planner::new();
    let blur = |x| Blur::new(3.0).center(vec2(x, 280.0)).size(Vec2::splat(40.0));
    let allowed: [&[&dyn Effect]; 5] = [
        &[&wave(100.0), &sprite(100.0), &wave(400.0), &sprite(400.0)],
        &[&Manga::new(1.0), &sprite(100.0)],
        &[&Shake::new(5.0)],
        &[&Blur::new(4.0)],
        &[&blur(100.0), &blur(300.0), &wave(100.0), &blur(500.0)],
    ];
    for effects in allowed {
        planner.inside(flat(), effects).unwrap();
        assert_eq!(planner.copies(), [1, 0]);
        assert_eq!(planner.fx.commands().last().unwrap().kind(), CommandKind::Draw);
    }
}

#[test]
fn a_read_of_an_earlier_draw_is_refused_by_name_unless_one_copy_is_asked_for() {
    let mut planner = Planner::new();
    let effects: [&dyn Effect; 3] = [&sprite(100.0), &sprite(400.0), &wave(110.0)];
    let error = planner.inside(flat(), &effects).unwrap_err();
    let Error::NeedsCopyInsidePass { draw, reads: "colour", writer, .. } = &error else {
        panic!("{error}")
    };
    assert!(draw.contains("shockwave") && draw.contains("number 2"), "{draw}");
    assert!(writer.contains("number 0"), "{writer}");
    planner.fx.set_copy_mode(CopyMode::Once);
    let stats = planner.inside(flat(), &effects).unwrap();
    assert_eq!(planner.copies(), [1, 0]);
    assert!(stats.copied_pixels < 100 * 100, "only what is read");
}

#[test]
fn depth_is_copied_only_where_it_is_writable_or_multisampled() {
    let mut planner = Planner::with_depth();
    planner.inside(deep().depth_read_only(true), &[&soft(), &soft()]).unwrap();
    assert_eq!(planner.copies(), [0, 0]);
    planner.inside(deep(), &[&soft(), &soft()]).unwrap();
    assert_eq!(planner.copies(), [0, 1]);

    let depth = DepthDesc::new(vk::Image::null(), D32, DEPTH_USAGE);
    let desc = target_desc(RGBA8, 640, 360).depth(depth).samples(Samples::TYPE_4);
    planner.target = planner.add_target(desc).unwrap();
    planner.inside(deep().depth_read_only(true).samples(Samples::TYPE_4), &[&soft()]).unwrap();
    assert_eq!(planner.copies(), [0, 1]);
}

#[test]
fn depth_may_be_read_and_then_written_but_not_written_and_then_read() {
    let mut planner = Planner::with_depth();
    let writer = cloak(square(&mut planner.fx).unwrap()).depth_write(true);
    planner.inside(deep(), &[&writer, &soft().soft(0.0)]).unwrap();
    assert_eq!(planner.copies(), [1, 1]);
    let refused = planner.inside(deep(), &[&writer, &soft()]);
    assert!(matches!(refused, Err(Error::NeedsCopyInsidePass { reads: "depth", .. })));
    let refused = planner.inside(deep().depth_read_only(true), &[&writer]);
    assert!(matches!(refused, Err(Error::DepthIsReadOnly { draw, .. }) if draw.contains("cloak")));
    let refused = planner.inside(flat(), &[&soft()]);
    assert!(matches!(refused, Err(Error::NoDepthAttached { draw, .. }) if draw.contains("sprite")));
    planner.inside(flat(), &[&wave(100.0)]).unwrap();
}

#[test]
fn a_target_with_no_depth_takes_what_needs_none_or_uses_that_of_the_pass() {
    let mut planner = Planner::new();
    let mesh = cloak(square(&mut planner.fx).unwrap());
    planner.inside(flat(), &[&mesh.depth_write(false), &soft()]).unwrap();
    let refused = planner.inside(flat(), &[&mesh.depth_write(true)]);
    assert!(matches!(refused, Err(Error::NoDepthAttached { .. })));
    planner.inside(deep(), &[&mesh.depth_write(true), &soft()]).unwrap();
    assert_eq!(planner.copies(), [1, 0]);
}

#[test]
fn nothing_that_is_lent_is_copied() {
    let mut planner = Planner::with_depth();
    let mesh = cloak(square(&mut planner.fx).unwrap());
    let color = planner.lendable(RGBA8, Usage::SAMPLED);
    let depths = [
        (planner.lendable(Format::R32_SFLOAT, Usage::SAMPLED), SAMPLED),
        (planner.lendable(D32, DEPTH_USAGE), DEPTH),
    ];
    for (depth, state) in depths {
        let pass = deep().scene_color(color, SAMPLED, SAMPLED).scene_depth(depth, state, state);
        let stats = planner.inside(pass, &[&mesh, &wave(40.0)]).unwrap();
        assert_eq!((stats.passes, planner.copies()), (0, [0, 0]));
        assert!(planner.fx.commands().any(|it| it.to_string().contains("samples the scene depth")));
    }
    let moved = planner.view_inside(deep().scene_color(color, SAMPLED, SAMPLED));
    planner.plan_view(moved.viewport(rect(8, 8, 300, 200)), &[&wave(100.0)]).unwrap();
    assert_eq!(planner.copies(), [1, 0]);
}

#[test]
fn blends_on_hdr10_read_what_they_cover() {
    let mut planner = Planner::new();
    let format = Format::A2B10G10R10_UNORM_PACK32;
    planner.target = planner.add_target(target_desc(format, 640, 360).hdr10(true)).unwrap();
    let pass = HostPass::dynamic(&[format], NO_DEPTH);
    assert_eq!(planner.inside(pass, &[&sprite(100.0), &sprite(300.0)]).unwrap().passes, 1);
    let stacked: [&dyn Effect; 3] =
        [&sprite(100.0), &sprite(105.0), &sprite(110.0).blend(Blend::Add)];
    assert!(matches!(planner.inside(pass, &stacked), Err(Error::NeedsCopyInsidePass { .. })));
    planner.fx.set_copy_mode(CopyMode::Once);
    assert_eq!(planner.inside(pass, &stacked).unwrap().passes, 2, "one for each kind of blend");
}

#[test]
fn a_pass_that_does_not_fit_is_refused() {
    let mut planner = Planner::with_depth();
    let color = planner.lendable(RGBA8, Usage::SAMPLED);
    let depth = planner.lendable(Format::R32_SFLOAT, Usage::SAMPLED);
    // SAFETY: with no device the pass is never used.
    let removed = unsafe { planner.fx.add_render_pass(vk::RenderPass::null()) }.unwrap();
    planner.inside(HostPass::subpass(removed, 1, &[RGBA8], D32), &[]).unwrap();
    planner.fx.remove_render_pass(removed).unwrap();
    let cases = [
        (HostPass::subpass(removed, 1, &[RGBA8], D32), "the `render_pass` handle was removed"),
        (
            HostPass::dynamic(&[Format::R8G8B8A8_SRGB], D32),
            "colour format of the host's pass is R8G8B8A8_SRGB",
        ),
        (HostPass::dynamic(&[RGBA8], Format::D16_UNORM), "depth format of the host's pass is D16"),
        (deep().samples(Samples::TYPE_4), "sample count of the host's pass is 4"),
        (deep().color_attachment(1), "`color_attachment` is 1"),
        (HostPass::dynamic(&[], D32), "`color_formats` must be at least"),
        (HostPass::dynamic(&[RGBA8; 9], D32), "`color_formats` is 9"),
        (HostPass::dynamic(&[RGBA8], RGBA8), "cannot be used as a depth format"),
        (deep().stencil_format(Format::D24_UNORM_S8_UINT), "`stencil_format` must be"),
        (deep().scene_depth(color, SAMPLED, SAMPLED), "cannot be used as a scene depth format"),
        (deep().scene_color(depth, SAMPLED, SAMPLED), "R32_SFLOAT cannot be used"),
        (deep().scene_color(planner.target, SAMPLED, SAMPLED), "the scene colour image must be"),
    ];
    for (pass, expected) in cases {
        let message = planner.inside(pass, &[]).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let both = planner.view_inside(deep().scene_color(color, SAMPLED, SAMPLED));
    let both = planner.plan_view(both.source(color, SAMPLED, SAMPLED), &[]);
    assert!(matches!(both, Err(Error::InvalidValue { .. })));
    assert!(matches!(planner.plan_view(depth.into(), &[]), Err(Error::UnsupportedFormat { .. })));
}

#[test]
fn too_many_blurs_are_refused() {
    let mut planner = Planner::new();
    planner.fx.set_copy_mode(CopyMode::Once);
    let blur = Blur::new(3.0);
    let blurs = [&blur as &dyn Effect; MAX_SCRATCH_DRAWS_INSIDE as usize + 1];
    planner.inside(flat(), &blurs[1..]).unwrap();
    assert!(matches!(planner.inside(flat(), &blurs), Err(Error::OutOfRange { .. })));
}

#[test]
fn such_a_frame_cannot_be_recorded_in_one_call() {
    let mut planner = Planner::new();
    let frame = planner.fx.begin_frame(planner.view_inside(flat()), 0.0).unwrap();
    // SAFETY: it is refused before the command buffer is used.
    let recorded = unsafe { frame.record(vk::CommandBuffer::null(), REST, REST) };
    assert_eq!(recorded, Err(Error::RecordInsidePass));
}
