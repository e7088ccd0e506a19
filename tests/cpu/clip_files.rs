//! Reading, saving and packing clips, good and bad.

use std::fs;

use ashfx::{
    Clip, Easing, Error, Keyframes, ParameterKind, Parameters, Place, Player, Renderer,
    scene::{Scene, SceneError},
};

use crate::{Planner, repository};

const EVERY_KEY: &str = "tests/data/clips/every-key.toml";
const HEADER: usize = 20;

fn parse(fx: &mut Renderer, text: &str) -> Result<Scene, SceneError> {
    Scene::parse(fx, &format!("version = 1\n{text}"), repository("tests/data/clips/typed.toml"))
}

fn load(fx: &mut Renderer, bytes: &[u8]) -> ashfx::Result<Clip> {
    // SAFETY: with no device, no SPIR-V reaches a driver.
    unsafe { Clip::from_bytes(fx, bytes) }
}

fn frozen() -> Vec<u8> {
    fs::read(repository("tests/data/clips/every-key.v1.ashfx")).unwrap()
}

#[test]
fn a_bad_clip_gets_its_line_and_the_cause() {
    let fx = &mut Renderer::without_device().unwrap();
    let top = [
        ("loop = true", 1, "this clip needs `duration`"),
        ("duration = 0", 2, "`duration` must be above 0"),
        ("duration = 1\nloop = true\nhold = true", 4, "give `loop` or `hold`, not both"),
        ("duration = 1\nviewport = [0, 0, 1, 1]", 3, "unknown key `viewport`"),
        ("duration = 1\npixels_per_unit = 0", 3, "`pixels_per_unit` is 0"),
        ("duration = 1\nrange = 0", 3, "`range` must be above 0"),
        ("duration = 1\nrange = -inf", 3, "`range`"),
        ("duration = 1\nrange = nan", 3, "`range`"),
        ("duration = 1\nname = 1", 3, "`name` must be"),
        ("duration = 1\nparams.power = 1", 3, "no effect uses `power`"),
        ("[[effect]]\nkind = 'manga'\nduring = [0, 1]", 4, "unknown key `during`"),
        ("[[effect]]\nkind = 'manga'\nimpact = { param = 'a' }", 4, "unknown key `param`"),
        ("[[effect]]\nkind = 'clip'\nclip = 'gone.toml'", 4, "gone.toml"),
        ("[[effect]]\nkind = 'clip'\nclip = '../bench/empty.toml'", 4, "needs `duration`"),
        ("[[effect]]\nkind = 'clip'\nclip = 'every-key.toml'", 2, "needs a [camera]"),
    ];
    let effects = [
        ("kind = 'clip'\nclip = 'typed.toml'", 5, "a clip cannot play itself"),
        ("kind = 'trail'", 3, "needs `rect`"),
        ("kind = 'manga'\nduring = [1, 0]", 5, "`during` must be [start, end], in order"),
        ("kind = 'manga'\nimpact = { param = 'hit' }", 3, "unknown parameter `hit`"),
        ("kind = 'manga'\nflashes = ['glare']", 3, "unknown parameter `glare`"),
        ("kind = 'manga'\nshakes = ['contrast']", 3, "`contrast` must be set, and able to be 0"),
        ("kind = 'manga'\nimpact = { param = 'a' }\n[params]\na = 2", 7, "`a` is 2, but"),
        ("kind = 'manga'\nrect = { param = 'a' }\n[params]\na = {}", 3, "given a default"),
        (
            "kind = 'manga'\nimpact = { param = 'a' }\nfocus = { param = 'a' }\n[params]\na = 1",
            3,
            "`a` must be of one kind",
        ),
    ];
    let effects = effects
        .map(|(text, line, cause)| (format!("duration = 1\n[[effect]]\n{text}"), line, cause));
    for (text, line, cause) in
        top.map(|(text, line, cause)| (text.into(), line, cause)).into_iter().chain(effects)
    {
        let error = parse(fx, &text).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{text}: {error}");
    }
    let crowd = format!("duration = 1\n{}", "[[effect]]\nkind = 'manga'\n".repeat(257));
    assert!(parse(fx, &crowd).unwrap_err().to_string().contains("`effects` is 257"));
}

#[test]
fn a_clip_describes_its_parameters_packed_or_not() {
    let fx = &mut Renderer::without_device().unwrap();
    let clip = Clip::load(fx, repository(EVERY_KEY)).unwrap();
    let described: Vec<_> =
        clip.parameters().iter().map(|it| (it.name(), it.kind(), it.default_value())).collect();
    let expected: [(_, _, Option<&[f64]>); 5] = [
        ("power", ParameterKind::Number, Some(&[1.0])),
        ("tint", ParameterKind::Rgb, Some(&[64.0 / 255.0, 192.0 / 255.0, 1.0])),
        ("fade", ParameterKind::Rgba, Some(&[1.0, 1.0, 1.0, 0.9])),
        ("hero", ParameterKind::Texture, None),
        ("aim", ParameterKind::Vec2, Some(&[0.0, 0.0])),
    ];
    assert_eq!(described, expected);
    let power = &clip.parameters()[0];
    assert_eq!((power.about(), power.range()), ("How hard it pushes", 0.0..=2.0));
    assert_eq!(load(fx, &frozen()).unwrap().parameters(), clip.parameters());
}

#[test]
fn the_same_sources_pack_to_the_same_bytes_from_any_folder_and_after_a_save() {
    let fx = &mut Renderer::without_device().unwrap();
    let scene = Scene::load(fx, repository(EVERY_KEY)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved.toml");
    scene.save(&saved).unwrap();
    let packed = scene.pack().unwrap();
    assert!(Scene::load(fx, &saved).unwrap().pack().unwrap() == packed);
    assert!(!String::from_utf8_lossy(&packed).contains("tests/data"), "it names no folder");
}

#[test]
fn a_range_is_saved_and_packed_even_if_it_is_infinite() {
    let fx = &mut Renderer::without_device().unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let [unset, near, endless] = ["", "range = 12.5", "range = inf"].map(|range| {
        let scene = parse(fx, &format!("duration = 1\n{range}")).unwrap();
        let packed = scene.pack().unwrap();
        scene.save(file.path()).unwrap();
        assert!(Scene::load(fx, file.path()).unwrap().pack().unwrap() == packed);
        load(fx, &packed).unwrap();
        packed
    });
    assert!(unset != near && near != endless && endless != unset);
}

#[test]
fn edited_keyframes_are_checked_saved_and_keep_their_factor() {
    let fx = &mut Renderer::without_device().unwrap();
    let text = "duration = 1\nparams = { 'a \"b\"' = 0.5, c = 3 }\n[[effect]]\nkind = 'manga'
        impact = { keys = [[0, 1]], times = 'a \"b\"' }\ncontrast = { param = 'c' }";
    let mut scene = parse(fx, text).unwrap();
    let manga = &mut scene.layers_mut()[0];
    assert_eq!(
        (manga.get("contrast"), manga.clip_parameter("contrast")),
        (Some(vec![3.0]), Some("c"))
    );
    let keys: [(f64, &[f64]); 2] = [(0.0, &[0.25]), (0.5, &[1.0])];
    for bad in [vec![], vec![(0.0, &[2.0][..])], vec![keys[1], keys[0]]] {
        manga.set_keyframes("impact", Keyframes::new(bad)).unwrap_err();
    }
    let mut edited = manga.keyframes("impact").unwrap().clone().easing(Easing::In);
    edited.keys = Keyframes::new(keys).keys;
    manga.set_keyframes("impact", edited).unwrap();
    manga.set("contrast", &[2.0]).unwrap();

    let file = tempfile::NamedTempFile::new().unwrap();
    scene.save(file.path()).unwrap();
    let again = Scene::load(fx, file.path()).unwrap();
    let expected = Keyframes::new(keys).easing(Easing::In).times("a \"b\"");
    assert_eq!(again.layers()[0].keyframes("impact"), Some(&expected));
    let clip = again.clip().unwrap();
    assert!(clip.parameters().iter().map(|it| it.name()).eq(["a \"b\""]), "`c` has no use left");
}

#[test]
fn a_packed_clip_that_is_cut_changed_or_newer_says_which() {
    let (fx, bytes) = (&mut Renderer::without_device().unwrap(), frozen());
    for length in (0..64).chain((64..bytes.len()).step_by(97)) {
        assert!(matches!(load(fx, &bytes[..length]), Err(Error::ClipCutOff { .. })), "{length}");
    }
    let changed = |at: usize, to: u8| [&bytes[..at], &[to], &bytes[at + 1..]].concat();
    assert!(matches!(load(fx, b"version = 1"), Err(Error::NotPackedClip)));
    assert!(matches!(load(fx, &changed(8, 3)), Err(Error::ClipTooNew { version: 3, .. })));
    assert!(matches!(load(fx, &changed(999, !bytes[999])), Err(Error::ClipDamaged { .. })));
    assert!(matches!(load(fx, &[&bytes[..], &[0]].concat()), Err(Error::ClipDamaged { .. })));

    // A count of textures that no memory could hold.
    let greedy = with_checksum([&bytes[..HEADER], &[0xff; 4], &bytes[HEADER + 4..]].concat());
    assert!(load(fx, &greedy).unwrap_err().to_string().contains("items in a packed clip"));
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&bytes[HEADER..]);
    bytes[HEADER - 4..HEADER].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// With its checksum mended, a change reaches the reader, and often the player.
#[test]
fn no_mutation_of_a_packed_clip_panics_or_passes_the_checksum() {
    let mut planner = Planner::new();
    let text = fs::read_to_string(repository(EVERY_KEY)).unwrap();
    // With no shader and no pixels, each byte is structure, and a load is quick.
    let is_light = |table: &&str| !table.contains("\"shader\"");
    let text = text.split("[[effect]]").filter(is_light).collect::<Vec<_>>().join("[[effect]]");
    let text = text.replace("tint = \"#40c0ff\"", "").replace("hero = { path", "hero = {}#");
    let light = Scene::parse(&mut planner.fx, &text, "light.toml").unwrap().pack().unwrap();

    let mut seed = 0x9e37_79b9_7f4a_7c15_u64;
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % below
    };
    for (original, rounds) in [(light, 1500), (frozen(), 60)] {
        let mut loaded = 0;
        for _ in 0..rounds {
            let mut bytes = original.clone();
            for _ in 0..=random(2) {
                let at = HEADER + random(bytes.len() - HEADER);
                bytes[at] = [0, 1, 0x7f, 0xff, random(256) as u8][random(5)];
            }
            assert!(bytes == original || load(&mut planner.fx, &bytes).is_err());
            let Ok(clip) = load(&mut planner.fx, &with_checksum(bytes)) else { continue };
            let mut player = Player::new();
            player.fire_clip(0.0, &clip, Place::default()).unwrap();
            planner.plan_in_world(0.3, &player).unwrap();
            clip.unload(&mut planner.fx);
            loaded += 1;
        }
        assert!(0 < loaded && loaded < rounds, "{loaded} of {rounds}");
    }
}

#[test]
fn no_safe_call_loads_a_packed_clip() {
    let (fx, folder) = (&mut Renderer::without_device().unwrap(), tempfile::tempdir().unwrap());
    let at = |name: &str| folder.path().join(name);
    let packed = Scene::load(fx, repository(EVERY_KEY)).unwrap().pack().unwrap();
    std::fs::write(at("hit.ashfx"), &packed).unwrap();
    std::fs::write(at("hit.toml"), "version = 1\nduration = 1").unwrap();
    let naming = |fx: &mut Renderer, name: &str| {
        let camera = "camera = { eye = [0, 0, 5], look_at = [0, 0, 0] }";
        let text = format!("version = 1\n{camera}\n[[effect]]\nkind = 'clip'\nclip = '{name}'");
        Scene::parse(fx, &text, at("scene.toml"))
    };
    let mut scene = naming(fx, "hit.toml").unwrap();
    std::fs::write(at("hit.toml"), &packed).unwrap();
    let refusals = [
        Scene::load(fx, at("hit.ashfx")).unwrap_err().to_string(),
        naming(fx, "hit.ashfx").unwrap_err().to_string(),
        naming(fx, "hit.toml").unwrap_err().to_string(),
        scene.reload_shaders(fx).unwrap_err().to_string(),
    ];
    assert!(refusals.iter().all(|it| it.contains("trust_packed_clips")), "{refusals:?}");

    // SAFETY: this test packed it.
    unsafe { fx.trust_packed_clips(true) };
    naming(fx, "hit.ashfx").unwrap();
    scene.reload_shaders(fx).unwrap();
}
