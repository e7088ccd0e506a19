//! The names that a plan gives the draws of clips and tweens.

use std::fs;

use ashfx::{
    Clip, CommandKind, Layer, Place, Player, Renderer, Script, Shockwave, Sprite, Tween,
    glam::{Vec2, vec2},
    scene::Scene,
};

use crate::{Planner, REST, repository};

const MIDDLE: Vec2 = Vec2::new(320.0, 180.0);

/// The names of each command of a kind, joined by `>`.
fn names(fx: &Renderer, kind: CommandKind) -> Vec<String> {
    let commands = fx.commands().filter(|command| command.kind() == kind);
    commands.map(|command| command.names().collect::<Vec<_>>().join(">")).collect()
}

/// The names of a clip's draws, sorted, as the planner may draw a layer early.
fn fired(planner: &mut Planner, clip: &Clip) -> Vec<String> {
    let mut player = Player::new();
    player.fire_clip(0.0, clip, Place::at(MIDDLE)).unwrap();
    planner.plan_in_world(0.5, &player).unwrap();
    let mut names = names(&planner.fx, CommandKind::Draw);
    names.sort();
    names
}

fn unpack(fx: &mut Renderer, bytes: &[u8]) -> Clip {
    // SAFETY: with no device, no SPIR-V reaches a driver.
    unsafe { Clip::from_bytes(fx, bytes) }.unwrap()
}

fn plan_scene(planner: &mut Planner, scene: &Scene) {
    let mut frame = planner.fx.begin_frame(scene.view(planner.target), scene.time()).unwrap();
    scene.draw(&mut frame).unwrap();
    frame.plan(REST, REST).unwrap();
}

#[test]
fn a_clip_has_its_files_name_and_a_layer_its_shaders_or_its_kinds_packed_or_not() {
    let planner = &mut Planner::new();
    let scene =
        Scene::load(&mut planner.fx, repository("tests/data/clips/every-key.toml")).unwrap();
    let expected = ["cloak", "glow.frag", "hero", "shockwave", "sway.gdshader", "trail"]
        .map(|layer| format!("every-key>{layer}"));
    let packed = unpack(&mut planner.fx, &scene.pack().unwrap());
    for clip in [scene.clip().unwrap(), packed] {
        let mut drawn = fired(planner, &clip);
        drawn.dedup();
        assert_eq!(drawn, expected);
        let steps = names(&planner.fx, CommandKind::Step);
        assert!(!steps.is_empty() && steps.iter().all(|it| it == "every-key>trail"), "{steps:?}");
    }
}

#[test]
fn a_clip_of_version_1_is_named_by_a_scene_or_by_the_host() {
    let planner = &mut Planner::new();
    let path = repository("tests/data/packed-1/frosted-panel.ashfx");
    let clip = unpack(&mut planner.fx, &fs::read(&path).unwrap());
    assert_eq!(fired(planner, &clip), ["clip>glass.frag"]);
    clip.clone().set_name("menu");
    assert_eq!(fired(planner, &clip), ["menu>glass.frag"]);
    let passes = names(&planner.fx, CommandKind::Scratch);
    assert!(!passes.is_empty() && passes.iter().all(|it| it == "menu>glass.frag"), "{passes:?}");

    // SAFETY: with no device, no SPIR-V reaches a driver.
    unsafe { planner.fx.trust_packed_clips(true) };
    let effect = "[[effect]]\nkind = 'clip'\nclip = 'frosted-panel.ashfx'\ncenter = [320, 180]";
    let text = format!("version = 1\ntime = 0.5\n{effect}\nname = 'pause'\n{effect}");
    let scene = Scene::parse(&mut planner.fx, &text, path.with_file_name("scene.toml")).unwrap();
    plan_scene(planner, &scene);
    let drawn = names(&planner.fx, CommandKind::Draw);
    assert_eq!(drawn, ["pause>frosted-panel>glass.frag", "frosted-panel>glass.frag"]);
}

#[test]
fn a_name_may_be_any_text_and_a_command_is_still_one_line() {
    let planner = &mut Planner::new();
    let long = "é".repeat(50_000);
    let text = format!(
        "version = 1\nduration = 1\nname = \"a\\u0000\\\"b\\\"\\n{{}}\"
        [[effect]]\nkind = 'sprite'\nsize = [9, 9]\nname = '{long}'"
    );
    let scene = Scene::parse(&mut planner.fx, &text, "odd.toml").unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    scene.save(file.path()).unwrap();
    let saved = Clip::load(&mut planner.fx, file.path()).unwrap();
    for clip in [saved, unpack(&mut planner.fx, &scene.pack().unwrap())] {
        assert!(fired(planner, &clip) == [format!("a\0\"b\"\n{{}}>{long}")]);
        let draw = planner.fx.commands().find(|it| it.kind() == CommandKind::Draw).unwrap();
        assert!(draw.to_string().starts_with("draw sprite in a\\0\"b\"\\n{} / éé"));
    }
}

#[test]
fn names_stay_with_their_draws_among_many_clips_and_after_a_failure() {
    let mut planner = Planner::new();
    let mut player = Player::new();
    let mut expected = vec!["before".to_owned()];
    let dot = Sprite::new(MIDDLE, Vec2::splat(4.0));
    let clip = |number| Script::new(1.0).name(&format!("dot {number}")).layer(Layer::new(dot));
    let clips: Vec<_> = (0..200).map(|number| Clip::new(clip(number)).unwrap()).collect();
    for (number, clip) in clips.iter().enumerate().cycle().take(500) {
        player.fire_clip(0.0, clip, Place::default()).unwrap();
        expected.push(format!("world>dot {number}>sprite"));
    }
    player.fire_shockwave(0.0, Shockwave::new(MIDDLE, 90.0), Tween::new(1.0)).unwrap();
    expected.extend(["world>shockwave", "after"].map(String::from));

    let mut frame = planner.fx.begin_frame(planner.target, 0.5).unwrap();
    frame.draw_named("before", &dot).unwrap();
    frame.draw_named("bad", &Sprite::new(vec2(f32::NAN, 0.0), Vec2::ONE)).unwrap_err();
    frame.draw_named("world", &player).unwrap();
    frame.draw_named("after", &dot).unwrap();
    frame.plan(REST, REST).unwrap();
    assert_eq!(names(&planner.fx, CommandKind::Draw), expected);
}
