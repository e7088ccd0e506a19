//! Clips that code builds, and effects that declare how clips drive them.

use std::cell::RefCell;

use ashfx::{
    Accepts, Blur, BrushPath, BrushPoint, Clip, Definition, Easing, Effect, Ending, Keyframes,
    Layer, Loader, Needs, Painter, ParameterRole, Parameters, Past, Place, Player, Rect, Result,
    Script, Shockwave, Tween,
    ash::vk,
    glam::{UVec2, Vec2, Vec3, Vec4, vec2},
    parameters,
    scene::Scene,
};

use crate::Planner;

parameters! {
    /// It has none of the names that the built-in effects have.
    pub struct Beacon {
        /// Its centre.
        middle: Vec2 = Vec2::ZERO, Accepts::POSITION_2D;
        /// It is not its size, whatever its name.
        size: f32 = 1.0, Accepts::UNIT;
        /// How much of it shows.
        punch: f32 = 0.9, Accepts::UNIT;
        /// Its brightness.
        glare: f32 = 0.5, Accepts::UNIT;
        /// Its shake.
        wobble: f32 = 0.25, Accepts::UNIT;
        /// Where it points.
        aim: Vec2 = Vec2::ZERO, Accepts::POSITION_2D;
    }
    optional {
        /// Its size.
        extent: Vec2, Accepts::SIZE;
        /// What it covers.
        panel: Rect, Accepts::RECT;
        /// It takes the place of `wobble`.
        stillness: f32, Accepts::UNIT;
    }
}

/// What a beacon was drawn with.
#[derive(Debug)]
struct Drawn {
    beacon: Beacon,
    is_in_world: bool,
    brushes: Vec<BrushPath>,
    period: Option<f64>,
    panel_at_half: Option<Rect>,
}

thread_local! {
    static DRAWN: RefCell<Vec<Drawn>> = RefCell::default();
}

impl Definition for Beacon {
    const NAME: &str = "beacon";
    const ROLES: &[(&str, ParameterRole)] = &[
        ("middle", ParameterRole::Center),
        ("extent", ParameterRole::Size),
        ("panel", ParameterRole::Rect),
        ("punch", ParameterRole::Hit),
        ("glare", ParameterRole::HitBrightness),
        ("wobble", ParameterRole::Shake),
        ("aim", ParameterRole::Focus),
        ("stillness", ParameterRole::Overrides("wobble")),
    ];
    type Assets = ();

    fn load(_: &mut Loader<'_>) -> Result<()> {
        Ok(())
    }

    fn needs(&self) -> Needs {
        Needs::default().canvas(vk::Format::R8_UNORM).brushes(true)
    }

    fn set_canvas(&mut self, _: ashfx::CanvasId) -> Result<()> {
        Ok(())
    }

    fn draw_with_past(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        DRAWN.with_borrow_mut(|drawn| {
            drawn.push(Drawn {
                beacon: *self,
                is_in_world: painter.is_in_world(),
                brushes: past.brushes.into(),
                period: past.period,
                panel_at_half: past.rect_at.map(|rect_at| rect_at(0.5)),
            });
        });
        Ok(())
    }
}

impl Effect for Beacon {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw_with_past(painter, &Past::default())
    }
}

fn clip_of(layer: Layer) -> Clip {
    Clip::new(Script::new(1.0).layer(layer)).unwrap()
}

fn drawn(planner: &mut Planner, player: &Player, time: f64) -> Vec<Drawn> {
    planner.plan_in_world(time, player).unwrap();
    DRAWN.take()
}

fn commands(planner: &mut Planner, player: &Player, time: f64) -> Vec<String> {
    planner.plan(time, player).unwrap();
    planner.fx.commands().map(|command| command.to_string()).collect()
}

#[test]
fn a_clip_that_code_builds_is_that_of_its_file() {
    let mut planner = Planner::new();
    let text = "version = 1\nduration = 2\nloop = true\nparams = { girth = 0.5, at = [30, 0] }
        [[effect]]\nkind = 'shockwave'\nsize = [200, 200]\ncenter = { param = 'at' }
        radius = { keys = [[0, 0.2], [2, 1.8]], easing = 'out', times = 'girth' }
        [[effect]]\nkind = 'blur'\nrect = [0, 0, 9, 9]\nduring = [1, 2]\nshakes = ['sigma']";
    let of_file = Scene::parse(&mut planner.fx, text, "typed.toml").unwrap().clip().unwrap();

    let mut ring = Layer::new(Shockwave::new(Vec2::ZERO, 200.0));
    let growth = Keyframes::new([(0.0, [0.2]), (2.0, [1.8])]).easing(Easing::Out).times("girth");
    ring.set_keyframes("radius", growth).and(ring.set_clip_parameter("center", "at")).unwrap();
    let mut glass = Layer::new(planner.fx.instance("blur").unwrap());
    glass.set("rect", &[0.0, 0.0, 9.0, 9.0]).and(glass.set_during(1.0, 2.0)).unwrap();
    glass.set_shakes(&["sigma"]);
    let script = Script::new(2.0).name("typed").ending(Ending::Loop).layer(ring).layer(glass);
    let of_code = Clip::new(script.parameter("girth", &[0.5]).parameter("at", &[30.0, 0.0]));
    let of_code = of_code.unwrap();

    assert_eq!(of_code.parameters(), of_file.parameters());
    let mut seen = Vec::new();
    for (time, no_shake) in [(0.5, false), (1.5, false), (1.5, true), (4.25, false)] {
        let [of_file, of_code] = [&of_file, &of_code].map(|clip| {
            let mut player = Player::new();
            player.set_no_shake(no_shake);
            player.fire_clip(0.0, clip, Place::at(vec2(300.0, 200.0))).unwrap();
            commands(&mut planner, &player, time)
        });
        assert!(of_file == of_code && !seen.contains(&of_code), "{time}: {of_code:?}");
        seen.push(of_code);
    }
}

#[test]
fn each_mistake_in_a_script_is_named() {
    let mut layer = Layer::new(Blur::new(1.0));
    let refusals = [
        (layer.set("sigam", &[1.0]), "unknown parameter `sigam`"),
        (layer.set("sigma", &[-1.0]), "`sigma` is -1"),
        (layer.set_keyframes("sigma", Keyframes::new([(0.0, [1.0, 2.0])])), "must be a number"),
        (layer.set_keyframes("mask", Keyframes::new([(0.0, [])])), "`mask` must be a texture"),
        (layer.set_during(f64::NAN, 1.0), "`during` must be [start, end], in order"),
        (layer.set_resolution(UVec2::ZERO), "is 0"),
        (layer.add_brush(BrushPath::new([BrushPoint::new(0.0, Vec2::NAN)])), "must be finite"),
        (Clip::new(Script::new(0.0)).map(drop), "`duration` must be above 0"),
        (Clip::new(Script::new(1.0).pixels_per_unit(0.0)).map(drop), "`pixels_per_unit` is 0"),
    ];
    for (result, cause) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    layer.set_clip_parameter("sigma", "frost").unwrap();
    let script = Script::new(1.0).layer(layer);
    let refusal = |script| Clip::new(script).unwrap_err().to_string();
    assert!(refusal(script.clone()).contains("unknown parameter `frost`"));
    assert!(refusal(script.parameter("frost", &[1.0, 2.0])).contains("`frost` must be a number"));
}

#[test]
fn a_scene_refuses_to_save_or_pack_a_layer_that_code_made() {
    let (mut planner, folder) = (Planner::new(), tempfile::tempdir().unwrap());
    let text = "version = 1\nduration = 1\n[[effect]]\nkind = 'blur'";
    let mut scene = Scene::parse(&mut planner.fx, text, "typed.toml").unwrap();
    scene.layers_mut()[0] = Layer::new(Blur::new(3.0).tint(Vec4::ONE));
    let path = folder.path().join("saved.toml");
    assert!(scene.save(&path).unwrap_err().to_string().contains("made in code") && !path.exists());
    assert!(scene.pack().unwrap_err().to_string().contains("read from a clip's file"));
}

#[test]
fn an_effect_is_placed_by_its_roles_and_not_by_its_names() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    for beacon in [Beacon::DEFAULT, Beacon::DEFAULT.extent(Vec2::ONE)] {
        let place = Place::in_world(Vec3::ZERO);
        player.fire_clip(0.0, &clip_of(Layer::new(beacon)), place).unwrap();
    }
    let [covering, flat] = &drawn(&mut planner, &player, 0.5)[..] else { panic!() };
    assert_eq!((covering.is_in_world, flat.is_in_world), (false, true));
    assert_eq!(covering.beacon.aim, Vec2::splat(0.5));

    planner.fx.add_effect::<Beacon>().unwrap();
    for (keys, cause) in [
        ("extent = [1, 1]", "needs `middle`"),
        ("extent = [1, 1]\npanel = [0, 0, 1, 1]", "give `panel` or `extent`, not both"),
        ("stillness = 1\nwobble = 1", "give `stillness` or `wobble`, not both"),
    ] {
        let text = format!("version = 1\n[[effect]]\nkind = 'beacon'\n{keys}");
        let message = Scene::parse(&mut planner.fx, &text, "typed.toml").unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_player_treats_any_declared_hit_as_it_does_a_manga_frame() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let clip = clip_of(Layer::new(Beacon::DEFAULT));
    for _ in 0..4 {
        player.fire_clip(0.0, &clip, Place::default()).unwrap();
    }
    let mut levels = |player: &Player| {
        let beacons = drawn(&mut planner, player, 0.5).into_iter().map(|it| it.beacon);
        beacons.map(|it| [it.punch, it.glare, it.wobble]).collect::<Vec<_>>()
    };
    let [whole, refused] = [[0.9, 0.5, 0.25], [0.0, 0.5, 0.25]];
    assert_eq!(levels(&player), [whole, whole, whole, refused]);
    player.set_no_flash(true);
    assert_eq!(levels(&player)[0], [0.3, 0.0, 0.25]);
    player.set_no_flash(false);
    player.set_no_shake(true);
    assert_eq!(levels(&player)[0], [0.9, 0.5, 0.0]);
}

#[test]
fn an_effect_that_takes_brushes_is_told_its_past() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    planner.fx.add_effect::<Beacon>().unwrap();
    let text = "version = 1\nduration = 2\nloop = true\n[[effect]]\nkind = 'beacon'
        brush_path = [[0, 1, 2]]\npanel = { keys = [[0, [0, 0, 8, 8]], [1, [4, 0, 8, 8]]] }";
    let clip = Scene::parse(&mut planner.fx, text, "typed.toml").unwrap().clip().unwrap();
    player.fire_clip(0.0, &clip, Place::default()).unwrap();
    let [past] = &drawn(&mut planner, &player, 3.0)[..] else { panic!() };
    assert_eq!(past.brushes, [BrushPath::new([BrushPoint::new(0.0, vec2(1.0, 2.0))])]);
    assert_eq!((past.period, past.panel_at_half), (Some(2.0), Some(Rect::new(2.0, 0.0, 8.0, 8.0))));
}

#[test]
fn tweens_that_share_a_clip_keep_their_own_values_and_durations() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let mut apart = Vec::new();
    for (x, size, duration) in [(100.0, 60.0, 1.0), (300.0, 100.0, 4.0), (500.0, 90.0, 0.0)] {
        let ring = Shockwave::new(vec2(x, 100.0), size);
        let fired = player.fire_shockwave(0.0, ring, Tween::new(duration)).unwrap();
        assert_eq!(player.move_clip(fired, Place::default()), Ok(false));
        assert_eq!(player.set_parameter(fired, "radius", &[1.0]), Ok(false));
        let share = 0.5 / duration as f32;
        if share < 1.0 {
            planner.plan(0.5, &ring.radius(0.7 * share).strength(0.4 * (1.0 - share))).unwrap();
            apart.extend(planner.fx.commands().map(|it| it.to_string()));
        }
    }
    let is_draw = |command: &String| command.starts_with("draw");
    let together = commands(&mut planner, &player, 0.5);
    assert_eq!(together.iter().filter(|it| is_draw(it)).count(), 2);
    assert!(together.into_iter().filter(is_draw).eq(apart.into_iter().filter(is_draw)));
}
