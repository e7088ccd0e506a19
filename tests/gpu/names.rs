//! The labels and timings of playbacks.

use ashfx::{
    Clip, Place, Player, Renderer, RendererDesc, Shockwave, Sprite, TimingKind, Tween,
    glam::{Vec2, vec2},
    scene::Scene,
};
use support::{
    RGBA8, Rig, SIZE, image_info, on_gpu, renderer,
    spy::{Spy, heap_allocations, watched_device, watched_instance},
};

const PUFF: &str = "version = 1\nduration = 9
    [[effect]]\nkind = 'sprite'\nname = 'core'\nsize = [8, 8]
    [[effect]]\nkind = 'sprite'\nname = \"ha\\u0000lo\"\nsize = [10, 10]
    [[effect]]\nkind = 'shockwave'\nsize = [12, 12]\nradius = 0.5";

const WAKE: &str = "version = 1\nduration = 9\nname = 'wake'
    [[effect]]\nkind = 'trail'\nname = 'foam'\nrect = [0, 0, 8, 8]\nresolution = [8, 8]
    brushes = [{ path = [[0, 1, 1], [9, 7, 7]] }]
    [[effect]]\nkind = 'blur'\nname = 'mist'\nrect = [0, 0, 8, 8]\nsigma = 2";

fn clip(fx: &mut Renderer, text: &str) -> Clip {
    Scene::parse(fx, text, "puff.toml").unwrap().clip().unwrap()
}

/// Gives `check` a rig that has drawn steady frames, and the labels of one of them.
fn play(fire: impl Fn(&mut Renderer, &mut Player), check: impl Fn(&Rig, &[String])) {
    on_gpu(|gpu| {
        let (device, instance) = (watched_device(gpu), watched_instance(gpu));
        let desc = RendererDesc::new(&instance, gpu.physical.handle, &device, 1);
        // SAFETY: the device outlives the renderer, and each frame is waited for.
        let fx = unsafe { Renderer::new(desc.debug_utils(true)) }.unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
        rig.fx.enable_timing(gpu.queue_family).unwrap();
        let mut player = Player::new();
        fire(&mut rig.fx, &mut player);
        let mut frame = |index: u32| {
            rig.frame(0.1 * f64::from(index), |frame| {
                frame.draw_named("world", &player).unwrap();
                let score = Sprite::new(vec2(60.0, 4.0), Vec2::splat(4.0));
                frame.draw_named("score", &score).unwrap();
            });
        };
        (1..8).for_each(&mut frame);
        let warm = heap_allocations();
        (8..12).for_each(&mut frame);
        assert_eq!(heap_allocations(), warm);
        let labels = Spy::labels(|| frame(12));
        check(&rig, &labels);
    });
}

fn timed(rig: &Rig, kind: TimingKind) -> Vec<(&str, Option<u32>, Option<u32>)> {
    let timings = rig.fx.timings().filter(|timing| timing.kind == kind);
    timings.map(|timing| (timing.label, timing.effect, timing.layer)).collect()
}

#[test]
fn scopes_open_and_close_where_playbacks_take_turns() {
    let fire = |fx: &mut Renderer, player: &mut Player| {
        let puff = clip(fx, PUFF);
        for x in [10.0, 40.0] {
            player.fire_clip(0.0, &puff, Place::at(vec2(x, 12.0))).unwrap();
        }
        let wave = Shockwave::new(vec2(10.0, 12.0), 12.0);
        player.fire_shockwave(0.0, wave, Tween::new(3.0)).unwrap();
    };
    play(fire, |rig, labels| {
        // The planner has put the draws of a wave that do not overlap side by side.
        let expected = "ashfx
  wave 0
    world
      puff
        core
      puff
        core
    sprite: score
    world
      puff
        ha lo
      puff
        ha lo
  wave 1
    copy
    world
      puff
        shockwave
      puff
        shockwave
  wave 2
    copy
    world
      shockwave";
        assert_eq!(labels.join("\n"), expected);
        let core = ("world / puff / core", Some(0), Some(0));
        let halo = ("world / puff / ha\0lo", Some(0), Some(1));
        let ring = ("world / puff / shockwave", Some(0), Some(2));
        let score = ("sprite: score", Some(1), None);
        let tween = ("world / shockwave", Some(0), Some(0));
        let expected = [core, core, score, halo, halo, ring, ring, tween];
        assert_eq!(timed(rig, TimingKind::Effect), expected);
    });
}

#[test]
fn steps_and_scratch_passes_are_under_their_layers() {
    let fire = |fx: &mut Renderer, player: &mut Player| {
        let wake = clip(fx, WAKE);
        for x in [4.0, 40.0] {
            player.fire_clip(0.0, &wake, Place::at(vec2(x, 20.0))).unwrap();
        }
    };
    play(fire, |rig, labels| {
        let labels = labels.join("\n");
        let steps = "\n  world\n    wake\n      foam\n        steps\n";
        let passes = "\n    world\n      wake\n        mist\n          scratch passes\n";
        assert!(labels.contains(steps) && labels.contains(passes), "{labels}");
        let foam = ("steps: world / wake / foam", Some(0), Some(0));
        assert_eq!(timed(rig, TimingKind::Steps), [foam, foam]);
        let mist = ("scratch passes: world / wake / mist", Some(0), Some(1));
        assert!(timed(rig, TimingKind::Effect).contains(&mist));
    });
}

#[test]
fn the_sorted_clips_of_a_scene_keep_their_names_and_their_numbers() {
    on_gpu(|gpu| {
        let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, SIZE));
        let folder = tempfile::tempdir().unwrap();
        let dot = "version = 1\nduration = 9\n[[effect]]\nkind = 'sprite'\nsize = [99, 99]";
        std::fs::write(folder.path().join("dot.toml"), dot).unwrap();
        let clip = "[[effect]]\nkind = 'clip'\nclip = 'dot.toml'";
        let text = format!(
            "version = 1\nsize = {SIZE}\ncamera = {{ eye = [0, 0, 5], look_at = [0, 0, 0] }}
            {clip}\nname = 'near'\nposition = [0, 0, 1]
            {clip}\nname = 'off'\nenabled = false
            {clip}\nname = 'behind'\nposition = [0, 0, 50]
            {clip}\nname = 'far'\nposition = [0, 0, -1]
            [[effect]]\nkind = 'sprite'\nname = 'score'\ncenter = [9, 9]\nsize = [999, 999]"
        );
        let scene = Scene::parse(&mut rig.fx, &text, folder.path().join("scene.toml")).unwrap();
        rig.view = scene.view(rig.target);
        rig.fx.enable_timing(gpu.queue_family).unwrap();
        for _ in 0..2 {
            rig.frame(0.0, |frame| scene.draw(frame).unwrap());
        }
        let expected = [
            ("far / dot / sprite", Some(2), Some(0)),
            ("near / dot / sprite", Some(0), Some(0)),
            ("sprite: score", Some(3), None),
        ];
        assert_eq!(timed(&rig, TimingKind::Effect), expected);
    });
}
