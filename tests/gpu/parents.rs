//! A child is drawn as it would be with its parents' place written into it.

use ashfx::{
    Clip, CopyMode, Error, Layer, Parameters, Place, Player, Script, Sprite, WarmUpDesc,
    glam::{Affine2, Mat4, Vec2, Vec3, vec2, vec3},
    scene::Scene,
};
use support::{Picture, Rig, SIZE, on_gpu, repository};

use crate::facing::{BLACK, hit, looking, on_black, parse};

const UV: &str = "kind = 'shader'\nshader = 'uv.frag'";

/// The tables of a group named `a` and of its child.
fn under(group: &str, child: &str) -> String {
    format!("[[effect]]\nkind = 'group'\nname = 'a'\n{group}\n[[effect]]\nparent = 'a'\n{child}\n")
}

/// What `uv.frag` draws, where `to_quad` takes a pixel to its quad of side 1 about the origin.
fn traced(to_quad: impl Fn(u32, u32) -> Option<Vec2>) -> Picture {
    Picture::new(SIZE, |x, y| {
        let inside = to_quad(x, y).filter(|it| it.abs().max_element() < 0.5).map(|it| it + 0.5);
        inside.map_or(BLACK, |uv| [uv.x, uv.y, 1.0, 1.0].map(|it| (255.0 * it).round() as u8))
    })
}

#[track_caller]
pub fn assert_alike(drawn: &Picture, expected: &Picture, what: &str) {
    assert!(expected.count(|pixel| pixel != BLACK) > 50, "nothing shows in {what}");
    // The rasteriser's rounding may move an edge across a pixel's centre.
    let differences = drawn.differences(expected, 2);
    assert!(differences <= 4, "{differences} pixels differ in {what}");
}

#[test]
fn flat_children_are_turned_stretched_sheared_and_mirrored_exactly() {
    let transform = |scale, degrees: f32, center| {
        Affine2::from_scale_angle_translation(scale, degrees.to_radians(), center)
    };
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        for scale in [vec2(1.5, 1.5), vec2(2.0, 0.5), vec2(-1.0, 1.0), vec2(1.0, -1.5)] {
            let text = format!(
                "time = 1\n{}[[effect]]\nkind = 'group'\nname = 'root'\nrotation = 20\n\
                center = {{ keys = [[0, [0, 0]], [2, [160, 96]]] }}",
                under(
                    &format!("parent = 'root'\ncenter = [4, -2]\nscale = {scale}"),
                    &format!("{UV}\ncenter = [6, 3]\nsize = [40, 24]\nrotation = 30")
                )
            );
            let to_quad = (transform(Vec2::ONE, 20.0, vec2(80.0, 48.0))
                * transform(scale, 0.0, vec2(4.0, -2.0))
                * transform(vec2(40.0, 24.0), 30.0, vec2(6.0, 3.0)))
            .inverse();
            let expected =
                traced(|x, y| Some(to_quad.transform_point2(vec2(x as f32, y as f32) + 0.5)));
            assert_alike(&on_black(&mut rig, &text), &expected, &text);
        }
    });
}

#[test]
fn children_in_the_world_are_where_rays_meet_them() {
    let (table, camera) = looking(vec3(3.0, 2.0, 5.0), Vec3::ZERO);
    let group = "position = [0.5, 0, 0]\nangles = [0, 30, 0]\nscale = [-2, 0.75, 1]";
    let model = Mat4::from_translation(0.5 * Vec3::X)
        * Mat4::from_rotation_y(30f32.to_radians())
        * Mat4::from_scale(vec3(-2.0, 0.75, 1.0))
        * Mat4::from_translation(vec3(0.2, 0.4, 0.0))
        * Mat4::from_scale(vec3(2.0, -3.0, 1.0));
    let children = [
        format!("{UV}\nmesh = 'quad'\nposition = [0.2, 0.4, 0]\nscale = [2, 3, 1]\ncull = 'back'"),
        format!("{UV}\nposition = [0.2, 0.4, 0]\nsize = [2, 3]\nfacing = 'plane'"),
        format!("{UV}\ncenter = [20, -40]\nsize = [200, 300]\nfacing = 'plane'"),
    ];
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        for child in &children {
            let drawn = on_black(&mut rig, &format!("{table}{}", under(group, child)));
            assert_alike(&drawn, &traced(|x, y| hit(&camera, model, x, y)), child);
        }
    });
}

#[test]
fn a_child_looks_as_a_layer_that_says_the_same_by_itself() {
    let (camera, _) = looking(vec3(3.0, 2.0, 5.0), Vec3::ZERO);
    let middle = "center = [80, 48]";
    let clip = "kind = 'clip'\nclip = '../nested/blink.toml'";
    let cases = [
        (
            format!("{middle}\nscale = [-1, 0.5]\nmodulate = [1, 0.5, 0.25, 1]"),
            "kind = 'sprite'\nsprite = '../nested/white.png'\ncenter = [10, 0]\nsize = [40, 60]"
                .into(),
            "kind = 'sprite'\nsprite = '../nested/white.png'\ncenter = [70, 48]\nsize = [40, 30]\n\
                modulate = [1, 0.5, 0.25, 1]"
                .into(),
        ),
        (
            format!("{middle}\nmodulate = [1, 1, 1, 0.5]"),
            "kind = 'sprite'\nsize = [40, 60]".into(),
            format!("kind = 'sprite'\n{middle}\nsize = [40, 60]\nmodulate = [1, 1, 1, 0.5]"),
        ),
        (
            "position = [1, 0, 0]\nangles = [0, 90, 0]\nscale = [-2, 1, 3]".into(),
            format!("{UV}\nposition = [0, 0, -0.5]\nsize = [1, 2]"),
            format!("{UV}\nposition = [-0.5, 0, 0]\nsize = [2, 2]\nflip_x = true"),
        ),
        (
            "position = [1, 0, 0]\nscale = 2".into(),
            format!("{UV}\nsize = [100, 50]"),
            format!("{UV}\nposition = [1, 0, 0]\nsize = [2, 1]"),
        ),
        (
            format!("{middle}\nscale = 2"),
            format!("{clip}\ncenter = [5, -5]"),
            format!("{clip}\ncenter = [90, 38]\nscale = 2"),
        ),
        (
            "position = [1, 0, 0]\nscale = 8".into(),
            clip.into(),
            format!("{clip}\nposition = [1, 0, 0]\nscale = 8"),
        ),
    ];
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        for (group, child, alone) in &cases {
            let expected = on_black(&mut rig, &format!("{camera}[[effect]]\n{alone}"));
            let drawn = on_black(&mut rig, &format!("{camera}{}", under(group, child)));
            assert_alike(&drawn, &expected, alone);
        }
    });
}

#[test]
fn a_stretched_shockwave_pushes_within_its_shape_and_reads_what_was_copied() {
    let wave = "kind = 'shockwave'\nstrength = 0.9\nrelative = true";
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mut draw = |mode, text: &str| {
            let scene = parse(&mut rig, text);
            rig.fx.set_copy_mode(mode);
            rig.fill(&Picture::busy(SIZE));
            rig.frame(0.0, |frame| scene.draw(frame).unwrap());
            rig.read()
        };
        let child =
            under("center = [80, 48]\nscale = [-1, 0.5]", &format!("{wave}\nsize = [120, 120]"));
        let drawn = draw(CopyMode::Planned, &child);
        assert_eq!(drawn.differences(&draw(CopyMode::EveryDraw, &child), 0), 0);
        let unmirrored = draw(CopyMode::Planned, &child.replace("[-1,", "[1,"));
        assert!(drawn.differences(&unmirrored, 4) < 20);
        let untouched = Picture::busy(SIZE);
        assert!(drawn.differences(&untouched, 4) > 500);
        assert_eq!(drawn.crop(0, 0, 160, 17).differences(&untouched.crop(0, 0, 160, 17), 0), 0);
    });
}

#[test]
fn particles_stay_where_their_parents_were_when_they_were_born() {
    let (camera, _) = looking(vec3(0.3, 0.2, 1.5), Vec3::ZERO);
    let dots = "kind = 'particles'\nrate = 10\nlifetime = 1.05\nspeed = 0";
    let flat = "center = { keys = [[0, [10, 20]], [2, [190, 90]]] }";
    let solid = "position = { keys = [[0, [-1, 0, 0]], [2, [1, 0.3, 0]]] }";
    let played = "kind = 'clip'\nclip = '../nested/dots.toml'";
    let cases = [
        (flat, format!("{dots}\nsize = 8"), format!("{dots}\nsize = 8\n{flat}")),
        (
            solid,
            format!("{dots}\nsize = 0.1\nposition = [0, 0, 0]"),
            format!("{dots}\nsize = 0.1\n{solid}"),
        ),
        (solid, format!("{dots}\nsize = 8"), format!("{played}\n{solid}")),
        (flat, played.into(), format!("{played}\n{flat}")),
        (solid, played.into(), format!("{played}\n{solid}")),
    ];
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        for (group, child, alone) in &cases {
            let expected = on_black(&mut rig, &format!("time = 1.52\n{camera}[[effect]]\n{alone}"));
            let text = format!("{camera}{}", under(group, child));
            assert_alike(&on_black(&mut rig, &format!("time = 1.52\n{text}")), &expected, &text);
            let mut player = Player::new();
            player
                .fire_clip(0.0, &clip(&mut rig, &format!("duration = 2\n{text}")), Place::default())
                .unwrap();
            assert_alike(
                &rig.picture(&Picture::plain(SIZE, BLACK), 1.52, &[&player]),
                &expected,
                &text,
            );
        }
    });
}

pub fn clip(rig: &mut Rig, text: &str) -> Clip {
    let path = repository("tests/data/facing/typed.toml");
    Scene::parse(&mut rig.fx, &format!("version = 1\n{text}"), path).unwrap().clip().unwrap()
}

#[test]
fn a_parent_hides_its_children_and_a_warm_up_knows_all_that_it_does() {
    let group = "during = [0.1, 0.9]\nvisible = { keys = [[0, true], [0.4, false], [0.6, true]] }\n\
        scale = { keys = [[0.2, 1], [0.3, [2, 1]]] }\n\
        modulate = { keys = [[0.7, [1, 1, 1, 1]], [0.8, [1, 1, 1, 0.5]]] }";
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let clip = clip(
            &mut rig,
            &format!("duration = 1\n{}", under(group, &format!("{UV}\nsize = [9, 9]"))),
        );
        rig.fx.warm_up(&WarmUpDesc::new(rig.view).clip(&clip)).unwrap().build(usize::MAX).unwrap();
        let mut player = Player::new();
        player.fire_clip(0.0, &clip, Place::at(vec2(80.0, 48.0))).unwrap();
        for (time, shows) in
            [(0.05, false), (0.15, true), (0.35, true), (0.5, false), (0.85, true), (0.95, false)]
        {
            let stats = rig.draw(time, &[&player]);
            assert_eq!((stats.draws > 0, stats.built_pipelines), (shows, 0), "at {time}");
        }
    });
}

#[test]
fn a_child_that_its_parents_carry_into_view_is_not_culled() {
    let (table, camera) = looking(vec3(0.0, 0.0, 5.0), Vec3::ZERO);
    let cases = [
        ("position = { keys = [[0, [0, 0, 0]], [0.5, [-40, 0, 0]]] }", "size = [100, 100]"),
        ("center = { keys = [[0, [0, 0]], [0.5, [-4000, 0]]] }", "size = [100, 100]"),
        ("scale = { keys = [[0, 1], [0.5, [40, 1, 1]]] }", "position = [-1, 0, 0]\nmesh = 'cube'"),
        (
            "position = [-20, 0, 0]\nangles = { keys = [[0, [0, 0, 0]], [0.5, [0, 0, 180]]] }",
            "position = [20, 0, 0]",
        ),
    ];
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(camera);
        for (group, child) in cases {
            let clip = clip(
                &mut rig,
                &format!("duration = 1\n{table}{}", under(group, &format!("{UV}\n{child}"))),
            );
            let mut player = Player::new();
            player.fire_clip(0.0, &clip, Place::in_world(40.0 * Vec3::X)).unwrap();
            let drawn = rig.picture(&Picture::plain(SIZE, BLACK), 0.6, &[&player]);
            assert_ne!(drawn.at(80, 48), BLACK, "{group}");
        }
    });
}

#[test]
fn parents_that_cannot_be_followed_are_refused_by_name() {
    let script = |layers: &[(&str, Option<&str>)]| {
        let script = layers.iter().fold(Script::new(1.0), |script, &(name, parent)| {
            let mut layer = if name.is_empty() {
                Layer::new(Sprite::new(Vec2::ZERO, Vec2::ONE))
            } else {
                Layer::group()
            };
            layer.set_name(name);
            layer.set_parent(parent);
            layer.set("modulate", &[1.0; 4]).unwrap();
            script.layer(layer)
        });
        Clip::new(script)
    };
    let mistakes: [(&[_], _); 4] = [
        (&[("a", None), ("", Some("b"))], "`parent` is `b`, but no layer has that name"),
        (&[("a", None), ("a", None), ("", Some("a"))], "more than one layer"),
        (&[("a", Some("a"))], "lead back"),
        (&[("", Some("a")), ("a", Some("b")), ("b", Some("a"))], "lead back"),
    ];
    for (layers, cause) in mistakes {
        let error = script(layers).unwrap_err();
        assert!(
            matches!(error, Error::InvalidParent { .. }) && error.to_string().contains(cause),
            "{error}"
        );
    }
    let names: Vec<_> = (0..34).map(|number| number.to_string()).collect();
    let chain: Vec<_> =
        (0..34).map(|it| (names[it].as_str(), names.get(it + 1).map(String::as_str))).collect();
    assert!(script(&chain[1..]).is_ok());
    assert!(script(&chain).unwrap_err().to_string().contains("parents above a layer"));
}
