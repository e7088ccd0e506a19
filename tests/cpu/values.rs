//! Ranges, curves, gradients and easings: by name, in files, saved and packed.

use std::cell::Cell;

use ashfx::{
    Accepts, Bezier, Clip, Curve, Definition, Easing, Effect, EffectInstance, Error, Gradient,
    Keyframes, Layer, Loader, Painter, ParameterKind, Parameters, Place, Player, Renderer, Sprite,
    Variation, Varied, Varies,
    glam::{Vec2, Vec3, Vec4, vec3, vec4},
    limits::{MAX_CURVE_POINTS, MAX_CURVES},
    scene::{Scene, SceneError},
};

use crate::{Planner, repository};

ashfx::parameters! {
    /// It draws nothing, and notes its values.
    struct Probe {
        /// Seconds.
        lifetime: Varied<f32> = Varied::new(1.0), Accepts::number(0.0, 9.0).varies(Varies::AtRandom);
        /// Widths.
        extent: Varied<Vec3> = Varied::new(Vec3::ONE), Accepts::positive(ParameterKind::Vec3);
        /// An angle.
        spin: Varied<f32> = Varied::new(0.0), Accepts::ANGLE;
        /// A colour.
        color: Varied<Vec4> = Varied::new(Vec4::ONE), Accepts::RGBA;
        /// It does not vary.
        plain: ashfx::glam::Vec2 = Vec2::ZERO, Accepts::SIZE;
    }
    optional {
        /// Along a ribbon.
        width: Varied<f32>, Accepts::number(0.0, 99.0).varies(Varies::OverLength);
    }
}

thread_local!(static DRAWN: Cell<Option<Probe>> = const { Cell::new(None) });

impl Definition for Probe {
    const NAME: &str = "probe";
    type Assets = ();

    fn load(_: &mut Loader<'_>) -> ashfx::Result<()> {
        Ok(())
    }
}

impl Effect for Probe {
    fn draw(&self, _: &mut Painter<'_>) -> ashfx::Result<()> {
        self.check().map(|()| DRAWN.set(Some(*self)))
    }
}

fn planner() -> Planner {
    let mut planner = Planner::new();
    planner.fx.add_effect::<Probe>().unwrap();
    planner
}

fn parse(fx: &mut Renderer, keys: &str) -> Result<Scene, SceneError> {
    let text = format!("version = 1\nduration = 2\n[[effect]]\n{keys}");
    Scene::parse(fx, &text, repository("tests/data/clips/typed.toml"))
}

fn fired(clip: &Clip) -> Player {
    let mut player = Player::new();
    player.fire_clip(0.0, clip, Place::at(Vec2::ZERO)).unwrap();
    player
}

fn drawn(planner: &mut Planner, clip: &Clip, time: f64) -> Probe {
    planner.plan(time, &fired(clip)).unwrap();
    DRAWN.take().unwrap()
}

/// As it was read, after it was saved and read again, and packed.
fn in_every_form(fx: &mut Renderer, scene: &Scene) -> [Clip; 3] {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.toml");
    scene.save(&path).unwrap();
    let saved = Scene::load(fx, &path).unwrap();
    // SAFETY: with no device, no SPIR-V reaches a driver.
    let packed = unsafe { Clip::from_bytes(fx, &scene.pack().unwrap()) }.unwrap();
    [scene.clip().unwrap().clone(), saved.clip().unwrap().clone(), packed]
}

fn falling() -> Curve {
    Curve::new([(0.0, 1.0), (1.0, 0.0)]).unwrap()
}

#[test]
fn a_curve_is_straight_between_points_held_beyond_them_and_may_jump() {
    let curve = Curve::new([(0.25, 2.0), (0.5, 4.0), (0.5, -1.0), (0.75, 1.0)]).unwrap();
    let places = [0.0, 0.375, 0.5, 0.625, 1.0];
    assert_eq!(places.map(|it| curve.at(it)), [2.0, 3.0, -1.0, 0.0, 1.0]);
    assert_eq!(places.map(|it| curve.stepped().at(it)), [2.0, 2.0, -1.0, -1.0, 1.0]);
    assert_eq!(curve.range(), [-1.0, 4.0]);

    let varied = Varied::<f32>::random(-3.0, 2.0).over_life(curve);
    assert_eq!((varied.range(), varied.at(1.0, 0.375)), ([-12.0, 8.0], 6.0));
}

#[test]
fn a_bad_curve_is_refused_with_its_point() {
    let too_many = vec![(0.5, 1.0); MAX_CURVE_POINTS as usize + 1];
    for (points, at, cause) in [
        (&[][..], 1, "at least one"),
        (&[(0.0, 1.0), (1.5, 1.0)], 2, "from 0 to 1"),
        (&[(f32::NAN, 1.0)], 1, "from 0 to 1"),
        (&[(0.5, 1.0), (0.25, 1.0)], 2, "before"),
        (&[(0.5, f32::NAN)], 1, "its value"),
        (&too_many, 33, "32 points"),
    ] {
        let error = Curve::new(points.iter().copied()).unwrap_err();
        assert!(matches!(error, Error::BadCurve { point, .. } if point == at), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(Gradient::new([(0.0, vec4(8.0, 2.0, 0.0, 1.0))]).is_ok());
    assert!(Gradient::new([(0.0, vec4(255.0, 0.0, 0.0, 1.0))]).is_err());
}

#[test]
fn setters_and_names_give_the_same_values() {
    let typed = Probe::DEFAULT
        .lifetime(2.0)
        .extent(Varied::<f32>::random(6.0, 12.0).over_life(falling()))
        .spin(Varied::random(0.0, 90f32.to_radians()));
    let mut named = EffectInstance::from(Probe::DEFAULT);
    named.set("lifetime", &[2.0]).unwrap();
    let extent = Variation::default().random(&[6.0], &[12.0]).curves(&[falling()]);
    named.set_variation("extent", &extent).unwrap();
    named.set_variation("spin", &Variation::default().random(&[0.0], &[90.0])).unwrap();
    assert_eq!(named.typed(), Some(typed));
    assert_eq!(typed.variation("spin").unwrap().random, Some([vec![0.0], vec![90.0]]));
    assert_eq!(typed.get("extent"), Some(vec![9.0; 3]));
    assert_eq!(typed.variation("plain"), None);

    // A value takes the place of the range, and the curve stays.
    named.set("extent", &[4.0, 2.0]).unwrap();
    assert_eq!(named.typed::<Probe>().unwrap().extent.at(0.7, 0.5), vec3(2.0, 1.0, 2.0));

    let varies: Vec<_> = typed.parameters().iter().map(|it| it.varies()).collect();
    let life = Varies::OverLife;
    assert_eq!(varies, [Varies::AtRandom, life, life, life, Varies::No, Varies::OverLength]);
    for name in ["plain", "lifetime", "color"] {
        let refused = named.set_variation(name, &Variation::default().curves(&[falling()]));
        assert!(matches!(refused, Err(Error::InvalidValue { .. })), "{name}");
    }
    assert!(typed.lifetime(Varied::<f32>::new(1.0).over_life(falling())).check().is_err());
    assert!(typed.lifetime(Varied::random(1.0, 10.0)).check().is_err());
}

#[test]
fn a_file_its_saved_copy_and_its_packed_clip_draw_with_the_same_values() {
    let planner = &mut planner();
    let keys = r##"kind = "probe"
        lifetime = { random = [0.4, 0.8] }
        extent = { random = [6, [12, 10, 8]], over_life = { y = [[0, 1], [1, 0]] } }
        spin = { keys = [[0, 0, [0.25, 0.25, 0.75, 0.75]], [2, 90]], over_life = [[0, 1], [1, 0]] }
        color = { param = "tint", over_life = [[0, "#ff000000"], [1, [4, 2, 0]]], palette = { points = [[0, "#ffffff"]], stepped = true } }
        width = { value = 12, over_length = [[0, 1], [1, 0]] }
        [params]
        tint = [0.5, 0.5, 1]"##;
    let scene = parse(&mut planner.fx, keys).unwrap();
    let fire = Gradient::new([(0.0, Vec4::X), (1.0, vec4(4.0, 2.0, 0.0, 1.0))]).unwrap();
    let extent = Varied::random(Vec3::splat(6.0), vec3(12.0, 10.0, 8.0));
    let tint = Varied::new(vec4(0.5, 0.5, 1.0, 1.0));
    for clip in in_every_form(&mut planner.fx, &scene) {
        let probe = drawn(planner, &clip, 1.0);
        assert_eq!(probe.lifetime, Varied::random(0.4, 0.8));
        assert_eq!(probe.extent, extent.over_life_by_axis([Curve::ONE, falling(), Curve::ONE]));
        assert!((probe.spin.at(0.0, 0.5).to_degrees() - 22.5).abs() < 1e-3);
        assert_eq!(probe.color, tint.over_life(fire).palette(Gradient::ONE.stepped()));
        assert_eq!(probe.width, Some(Varied::<f32>::new(12.0).over_life(falling())));
    }
}

#[test]
fn one_number_stands_for_every_axis_in_keys_and_in_a_clips_parameter() {
    let planner = &mut planner();
    for keys in ["5", "{ keys = [[0, 4], [2, [6, 6, 6]]] }", "{ param = 'a' }\n[params]\na = 5"] {
        let scene = parse(&mut planner.fx, &format!("kind = 'probe'\nextent = {keys}")).unwrap();
        for clip in in_every_form(&mut planner.fx, &scene) {
            assert_eq!(drawn(planner, &clip, 1.0).extent, 5.0.into(), "{keys}");
        }
    }
}

#[test]
fn a_bad_value_gets_its_line_and_the_cause() {
    let fx = &mut planner().fx;
    for (keys, line, cause) in [
        ("spin = { over_life = [[0.5, 1],\n[0.2, 1]] }", 6, "`over_life`: bad curve at point 2"),
        ("spin = { over_life = [] }", 5, "at least one point"),
        ("spin = { over_life = [0, 1] }", 5, "`over_life` must be a list of [place, number]"),
        ("spin = { random = [1] }", 5, "`random` must be [low, high]"),
        ("spin = { random = [1, 2], value = 1 }", 5, "takes only one of"),
        ("lifetime = { random = [1, 10] }", 5, "`lifetime` is 10"),
        ("lifetime = { value = 1, over_life = [[0, 1]] }", 5, "unknown key `over_life`"),
        ("plain = { random = [1, 2] }", 5, "unknown key `random`"),
        ("color = { over_life = [[0, [255, 0, 0]]] }", 5, "its colour must be"),
        ("spin = { keys = [[0, 1, 'wobble']] }", 5, "unknown easing `wobble`"),
        ("spin = { keys = [[0, 1, [2, 0, 0, 1]]] }", 5, "Bézier handle` is 2"),
    ] {
        let error = parse(fx, &format!("kind = 'probe'\n{keys}")).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{keys}: {error}");
    }
    for (texture, cause) in [
        ("{ noise = 'wavy' }", "unknown noise `wavy`"),
        ("{ nois = 'value' }", "gradient, curve, noise"),
        ("{ noise = 'value', size = [8192, 8192] }", "`samples in all the textures"),
        ("{ noise = 'value', octaves = 16, lacunarity = 16 }", "`frequency` must be lower"),
        ("{ curve = [[0, 1]], size = [0, 1] }", "`size` is 0"),
        ("{ gradient = [[0, '#ffffff']], seed = 1 }", "unknown key `seed`"),
    ] {
        let error = parse(fx, &format!("kind = 'sprite'\nsprite = {texture}")).unwrap_err();
        assert!(error.line() == Some(5) && error.to_string().contains(cause), "{texture}: {error}");
    }
}

#[test]
fn each_key_has_its_own_easing_and_overshoots_only_to_the_limits() {
    let keys = Keyframes::new([(0.0, [0.0]), (1.0, [4.0]), (2.0, [8.0]), (3.0, [0.0])]);
    let keys = keys.easing(Easing::In).easing_from(1, Easing::Back).easing_from(2, Easing::Back);
    let mut layer = Layer::new(Probe::DEFAULT);
    layer.set_keyframes("lifetime", keys.clone()).unwrap();
    let [eased, over, clamped] =
        [0.5, 1.58, 2.58].map(|it| layer.value_at("lifetime", it).unwrap()[0]);
    assert!(
        eased == 1.0 && (over - 8.4).abs() < 1e-3 && clamped == 0.0,
        "{eased} {over} {clamped}"
    );
    assert!(layer.set_keyframes("lifetime", keys.easing_from(usize::MAX, Easing::In)).is_err());

    // These handles make x straight, and y a smoothstep.
    let smooth = Easing::Bezier(Bezier::new([1.0 / 3.0, 0.0, 2.0 / 3.0, 1.0]).unwrap());
    assert!((smooth.apply(0.3) - Easing::InOut.apply(0.3)).abs() < 1e-6);
}

#[test]
fn a_clip_is_not_culled_while_an_overshoot_takes_it_into_view() {
    let planner = &mut Planner::new();
    let wild = Easing::Bezier(Bezier::new([0.5, -3.0, 0.5, 2.0]).unwrap());
    for easing in [Easing::Back, Easing::BackIn, Easing::Elastic, Easing::Bounce, wild] {
        assert_eq!([0.0, 1.0].map(|it| easing.apply(it)), [0.0, 1.0]);
        let times = (0..1000).map(|step| f64::from(step) / 1000.0);
        let off_middle = |time: &f64| (easing.apply(*time) - 0.5).abs();
        let furthest = times.max_by(|a, b| off_middle(a).total_cmp(&off_middle(b))).unwrap();
        let start = 320.0 - 1e5 * easing.apply(furthest);
        let keys = Keyframes::new([(0.0, [start, 180.0]), (1.0, [start + 1e5, 180.0])]);
        let mut layer = Layer::new(Sprite::new(Vec2::ZERO, Vec2::splat(8.0)));
        layer.set_keyframes("center", keys.easing_from(0, easing)).unwrap();
        let clip = Clip::new(ashfx::Script::new(1.0).layer(layer)).unwrap();
        assert_eq!(planner.plan(furthest, &fired(&clip)).unwrap().draws, 1, "{easing:?}");
    }
}

/// Asks for the rows of so many curves, of which the first has this number.
struct ManyCurves(u32, u32);

impl Effect for ManyCurves {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        let mut rows = std::collections::BTreeSet::new();
        for number in self.0..self.0 + self.1 {
            assert!(rows.insert(painter.curve_row(&Curve::new([(0.0, 2.0 + number as f32)])?)?));
        }
        Ok(())
    }
}

#[test]
fn rows_of_curves_are_reused_and_one_frame_has_a_limit() {
    let planner = &mut Planner::new();
    planner.plan(0.0, &ManyCurves(0, MAX_CURVES)).unwrap();
    planner.plan(0.1, &ManyCurves(MAX_CURVES - 5, 10)).unwrap();
    let error = planner.plan(0.2, &ManyCurves(0, MAX_CURVES + 1)).unwrap_err();
    assert!(error.to_string().contains("`curves and gradients in one frame` is 4097"), "{error}");
}

#[test]
fn packed_pixels_are_compressed_and_a_false_size_is_refused() {
    let fx = &mut Renderer::without_device().unwrap();
    let keys = "kind = 'sprite'\nsize = [8, 8]\nsprite = { gradient = [[0, '#ff0000'], [1, '#0000ff']], size = [64, 200] }";
    let packed = parse(fx, keys).unwrap().pack().unwrap();
    assert!(packed.len() < 64 * 200 * 8 / 20, "{}", packed.len());
    let size = [64u32, 200].map(u32::to_le_bytes);
    let at = packed.windows(8).position(|it| it == size.as_flattened()).unwrap();
    for (width, cause) in
        [(32, "do not inflate"), (65, "`pixels` must be"), (1 << 20, "bytes of pixels")]
    {
        let mut file = packed.clone();
        file[at..at + 4].copy_from_slice(&u32::to_le_bytes(width));
        let checksum = crc32fast::hash(&file[20..]);
        file[16..20].copy_from_slice(&checksum.to_le_bytes());
        // SAFETY: it has no SPIR-V.
        let error = unsafe { Clip::from_bytes(fx, &file) }.unwrap_err();
        assert!(error.to_string().contains(cause), "{width}: {error}");
    }
}
