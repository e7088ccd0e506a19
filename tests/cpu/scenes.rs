//! Loading scene files, good and bad.

use std::fs;

use ashfx::{
    Parameters, Renderer,
    scene::{Scene, SceneError},
};

use crate::repository;

fn parse(fx: &mut Renderer, text: &str) -> Result<Scene, SceneError> {
    Scene::parse(fx, text, repository("tests/data/reference/typed.toml"))
}

fn saved(scene: &Scene) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    scene.save(file.path()).unwrap();
    fs::read_to_string(file.path()).unwrap()
}

#[test]
fn a_bad_scene_gets_its_line_its_key_and_the_cause() {
    let fx = &mut Renderer::without_device().unwrap();
    let top = [
        ("version = 2\nnew_key = 1", 1, "`version` is 2, but this release reads up to 1"),
        ("time = 1", 1, "needs `version`"),
        ("version = 1\ntmie = 1", 2, "unknown key `tmie`; choose from: version, background,"),
        ("version = 1\ntime = ", 2, "not valid TOML"),
        ("version = 1\ntime = inf", 2, "`time` must be finite"),
        ("version = 1\nsize = [100000, 5]", 2, "`size` is 100000, but must be from 1 to 16384"),
        ("version = 1\nsize = [10.5, 5]", 2, "`size` must be [width, height] in whole numbers"),
        ("version = 1\nsize = [9, 9]\nviewport = [5, 0, 5, 5]", 3, "`viewport` must be inside"),
        ("version = 1\nbackground = \"gone.png\"", 2, "`background`: cannot load"),
        ("version = 1\nbackground = \"README.md\"", 2, "README.md"),
        ("version = 1\n[effect]\nkind = \"manga\"", 2, "write [[effect]]"),
        (
            "version = 1\n[camera]\neye = [1, 1, 1]\nlook_at = [1, 1, 1]",
            2,
            "`look_at` must be apart from `eye`",
        ),
    ];
    let effects = [
        ("kind = \"smear\"", 3, "unknown kind `smear`; choose from: sprite, shockwave,"),
        ("impact = 1", 2, "needs `kind`"),
        ("kind = 'shockwave'\nposition = [0, 0, 0]\nsize = [2, 2]", 5, "give `diameter` in place"),
        (
            "kind = \"manga\"\nimpcat = 1",
            4,
            "unknown key `impcat`; choose from: kind, name, enabled, parent, impact,",
        ),
        ("kind = \"manga\"\nimpact = nan", 4, "`impact` must be finite"),
        ("kind = \"manga\"\nimpact = \"0,5\"", 4, "`impact` must be a number"),
        ("kind = \"manga\"\nink_color = [255, 0, 0]", 4, "`ink_color` is 255"),
        ("kind = \"manga\"\nink_color = \"#12é45\"", 4, "`ink_color` must be a colour"),
        ("kind = \"manga\"\nimpact = { keys = [[1, 0], [0, 1]] }", 4, "in order of time"),
        ("kind = \"manga\"\nimpact = { keys = [[0, 0], [1, 7]] }", 4, "`impact` is 7"),
        ("kind = \"shockwave\"\ncenter = [1, 2]", 2, "needs `size`"),
        ("kind = \"sprite\"\ncenter = [1, 2, 3]", 4, "`center` must be a list of 2 numbers"),
        (
            "kind = \"cloak\"\nthreshold = 0.5\nprogress = 0.5",
            5,
            "`threshold` or `progress`, not both",
        ),
        ("kind = \"cloak\"\nmesh = \"teapot\"", 4, "unknown mesh `teapot`; choose from: quad,"),
        ("kind = \"whirlpool\"", 2, "needs a [camera]"),
        ("kind = \"whirlpool\"\ncells = 99999999999", 4, "`cells` is 99999999999"),
        (
            "kind = \"trail\"\nrect = [0, 0, 50000, 9]",
            4,
            "`rect` is 50000, but must be from 0 to 8192",
        ),
        (
            "kind = \"trail\"\nbrush_path = [[0, 1]]",
            4,
            "`brush_path` must be a list of [time, x, y]",
        ),
        (
            "kind = \"shader\"\nshader = \"../../../examples/heat-haze/haze.frag\"\nparams.heat = 1",
            5,
            "unknown key `heat`; choose from: glow,",
        ),
    ];
    let effects = effects
        .map(|(text, line, cause)| (format!("version = 1\n[[effect]]\n{text}"), line, cause));
    for (text, line, cause) in
        top.map(|(text, line, cause)| (text.into(), line, cause)).into_iter().chain(effects)
    {
        let message = parse(fx, &text).unwrap_err().to_string();
        assert!(
            message.contains(&format!("typed.toml, line {line}: ")) && message.contains(cause),
            "{text}\n{message}"
        );
    }
    let huge = format!("version = 1\n{}", "#".repeat(17 << 20));
    assert!(parse(fx, &huge).unwrap_err().to_string().contains("16 MiB"));
}

#[test]
fn the_white_level_is_checked_and_saved() {
    let fx = &mut Renderer::without_device().unwrap();
    let message = parse(fx, "version = 1\nwhite_level = 0").unwrap_err().to_string();
    assert!(message.contains("line 2: `white_level` must be above 0"), "{message}");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.toml");
    parse(fx, "version = 1\nwhite_level = 0.02").unwrap().save(&path).unwrap();
    assert_eq!(Scene::load(fx, &path).unwrap().white_level(), 0.02);
}

#[test]
fn a_scene_as_people_save_it_means_the_same() {
    let fx = &mut Renderer::without_device().unwrap();
    let clean = fs::read_to_string(repository("tests/data/reference/cloak-turned.toml")).unwrap();
    let expected = saved(&parse(fx, &clean).unwrap());
    for text in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace(".0\n", "\n"),
        clean.replace('"', "'"),
    ] {
        assert_eq!(saved(&parse(fx, &text).unwrap()), expected);
    }
}

#[test]
fn a_scene_with_every_key_survives_saving() {
    assert_survives_saving("tests/data/scenes/every-key.toml");
    assert_survives_saving("tests/data/scenes/later-keys.toml");
}

fn assert_survives_saving(path: &str) {
    let fx = &mut Renderer::without_device().unwrap();
    let mut scene = Scene::load(fx, repository(path)).unwrap();
    let text = saved(&scene);
    let mut again =
        Scene::parse(fx, &text, std::env::temp_dir().canonicalize().unwrap().join("again.toml"))
            .unwrap();
    assert_eq!(saved(&again), text);
    let values = |scene: &mut Scene| {
        scene.set_time(0.7).unwrap();
        let effects = scene.layers().iter();
        effects
            .map(|it| {
                (
                    it.name().to_owned(),
                    it.is_enabled(),
                    it.parameters().iter().map(|p| it.value_at(p.name(), 0.7)).collect::<Vec<_>>(),
                )
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(values(&mut again), values(&mut scene));
    let view = |scene: &Scene| format!("{:?}", scene.view(Default::default()));
    assert_eq!(view(&again), view(&scene));
}

#[test]
fn keyframes_ease_hold_and_loop() {
    let fx = &mut Renderer::without_device().unwrap();
    for (options, expected) in [
        ("", [0.0, 0.25, 1.0]),
        (", easing = \"out\"", [0.0, 0.4375, 1.0]),
        (", easing = \"step\"", [0.0, 0.0, 1.0]),
        (", loop = true", [0.5, 0.25, 0.75]),
    ] {
        let text = format!(
            "version = 1\n[[effect]]\nkind = \"manga\"\nimpact = {{ keys = [[1, 0], [3, 1]]{options} }}"
        );
        let scene = parse(fx, &text).unwrap();
        let impact = |time| scene.layers()[0].value_at("impact", time).unwrap()[0];
        assert_eq!([0.0, 1.5, 4.5].map(impact), expected, "{options}");
    }
}

#[test]
fn a_keyframed_choice_passes_through_no_other() {
    let text = "version = 1\ntime = 0.5\n[[effect]]\nkind = 'cloak'\ncenter = [0, 0]\nsize = [9, 9]\n\
        cull = { keys = [[0, 'none'], [1, 'front']] }";
    let scene = parse(&mut Renderer::without_device().unwrap(), text).unwrap();
    assert_eq!(scene.layers()[0].value_at("cull", 0.5).unwrap(), [0.0]);
    assert_eq!(scene.layers()[0].value_at("cull", 1.0).unwrap(), [2.0]);
}

#[test]
fn a_flat_wave_that_an_edit_puts_in_the_world_is_saved_without_its_quad() {
    let fx = &mut Renderer::without_device().unwrap();
    let text = "version = 1\ncamera = { eye = [0, 0, 5], look_at = [0, 0, 0] }\n\
        effect = [{ kind = 'shockwave', center = [9, 9], size = [9, 9] }]";
    let mut scene = parse(fx, text).unwrap();
    scene.layers_mut()[0].set("position", &[1.0, 2.0, 3.0]).unwrap();
    let again = parse(fx, &saved(&scene)).unwrap();
    assert_eq!(again.layers()[0].get("position").unwrap(), [1.0, 2.0, 3.0]);
}

#[test]
fn a_texture_may_be_a_table_which_survives_saving() {
    let fx = &mut Renderer::without_device().unwrap();
    let sprite = |keys: &str| {
        format!(
            "version = 1\n[[effect]]\nkind = 'sprite'\ncenter = [1, 1]\nsize = [9, 9]\nsprite = {{ path = 'disc.png', {keys} }}"
        )
    };
    let text = saved(&parse(fx, &sprite("filter = 'nearest', repeat = false")).unwrap());
    assert!(text.contains("filter = \"nearest\"") && text.contains("repeat = false"), "{text}");
    let text = saved(&parse(fx, &sprite("repeat = 'mirror', bleed = false")).unwrap());
    assert!(text.contains("repeat = \"mirror\"") && text.contains("bleed = false"), "{text}");
    let refusal = parse(fx, &sprite("filter = 'point'")).unwrap_err().to_string();
    assert!(
        refusal.contains("line 6: unknown filter `point`; choose from: linear, nearest"),
        "{refusal}"
    );
}

#[test]
fn a_path_may_be_written_with_backslashes() {
    let (fx, folder) = (&mut Renderer::without_device().unwrap(), tempfile::tempdir().unwrap());
    let at = |name: &str| folder.path().join(name);
    std::fs::create_dir(at("art")).unwrap();
    image::RgbImage::new(3, 2).save(at("art/noise.png")).unwrap();
    let hit = "version = 1\nduration = 1\n[[effect]]\nkind = 'sprite'\nsize = [9, 9]\n";
    std::fs::write(at("art/hit.toml"), format!(r"{hit}sprite = '..\art\noise.png'")).unwrap();
    let mut load = |keys: &str| Scene::parse(fx, &format!("version = 1\n{keys}"), at("a.toml"));

    for path in [r"'art\noise.png'", r#""art\\noise.png""#, r"{ path = '.\art\noise.png' }"] {
        assert_eq!(load(&format!("background = {path}")).unwrap().size().to_array(), [3, 2]);
    }
    load(r"effect = [{ kind = 'clip', clip = 'art\hit.toml' }]").unwrap();
    for path in [r#""art\noise.png""#, r#""art\hero.png""#] {
        let message = load(&format!("background = {path}")).unwrap_err().to_string();
        assert!(message.contains("line 2") && message.contains("single quotes"), "{message}");
    }
}
