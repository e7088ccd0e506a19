//! Emitters in files and by name, their limits, and what they give the planner.

use ashfx::{
    Clip, EmitterShape, Error, List, Parameters, Particles, Varied,
    glam::{Vec2, Vec3},
    limits::{MAX_LIST, MAX_PARTICLES},
    scene::Scene,
};

use crate::Planner;

fn text(keys: &str) -> String {
    format!(
        "version = 1\nduration = 1\n[camera]\neye = [0, 0, 9]\nlook_at = [0, 0, 0]\n[[effect]]\nkind = 'particles'\n{keys}"
    )
}

fn emitter() -> Particles {
    Particles::new(Vec2::splat(100.0))
}

#[test]
fn too_many_are_refused_by_name_before_they_are_born() {
    let mut planner = Planner::new();
    assert_eq!(planner.plan(0.0, &emitter().count(MAX_PARTICLES)).unwrap().draws, 1);
    const ALIVE: &str = "particles alive at once";
    for (emitter, name) in [
        (emitter().count(MAX_PARTICLES + 1), "count"),
        (emitter().rate(1e6).lifetime(Varied::random(1.0, 4.1)), ALIVE),
        (emitter().count(1_000_000).period(0.2), ALIVE),
        (emitter().lifetime(3601.0), "lifetime"),
        (emitter().grid([2, 2]).first_frame(4), "first_frame"),
        (emitter().grid([2, 2]).first_frame(1).frame_count(4), "frame_count"),
    ] {
        let error = planner.plan(0.0, &emitter).unwrap_err();
        assert!(
            matches!(&error, Error::OutOfRange { parameter, .. } if parameter == name),
            "{error}"
        );
    }
    let one = List::new(&[Vec3::X]).unwrap();
    let two = List::new(&[Vec3::X; 2]).unwrap();
    for (emitter, name) in [
        (emitter().shape(EmitterShape::Points), "points"),
        (emitter().points(one).point_directions(two), "point_directions"),
    ] {
        let error = planner.plan(0.0, &emitter).unwrap_err();
        assert!(
            matches!(&error, Error::InvalidValue { parameter, .. } if parameter == name),
            "{error}"
        );
    }
    assert!(List::new(&[Vec3::X; MAX_LIST as usize + 1]).is_err());
}

#[test]
fn one_with_nothing_alive_or_out_of_view_is_no_draw() {
    let mut planner = Planner::new();
    for (time, emitter, draws) in [
        (0.99, emitter().count(5), 1),
        (1.0, emitter().count(5), 0),
        (1.5, emitter().count(5).period(2.0), 0),
        (0.0, emitter().count(0), 0),
        (0.0, emitter().lifetime(0.0), 0),
        (0.2, emitter().center(Vec2::new(-100.0, 100.0)).speed(200.0), 0),
        (0.6, emitter().center(Vec2::new(-100.0, 100.0)).speed(200.0), 1),
    ] {
        assert_eq!(planner.plan(time, &emitter).unwrap().draws, draws, "at {time}");
    }
}

#[test]
fn every_parameter_at_each_end_of_its_range_is_drawn_or_refused() {
    let mut planner = Planner::new();
    let busy =
        emitter().count(3).rate(5.0).speed(9.0).stretch(0.1).shape(EmitterShape::Ring).radius(5.0);
    for parameter in busy.parameters() {
        for number in [-1e10, -1e6, -1000.0, 0.0, 1e-30, 0.001, 100.0, 3600.0, 1e6, 1e10] {
            let mut changed = busy;
            let value = vec![number; parameter.kind().components() * parameter.count()];
            if changed.set(parameter.name(), &value).is_ok() {
                for time in [0.0, 0.5, 1e9] {
                    let refusal =
                        planner.plan_in_world(time, &changed).err().map(|it| it.to_string());
                    assert!(
                        refusal.as_ref().is_none_or(|it| it.contains("alive")),
                        "{}: {refusal:?}",
                        parameter.name()
                    );
                }
            }
        }
    }
}

#[test]
fn three_numbers_make_it_3d_and_a_saved_or_packed_file_keeps_that() {
    let fx = &mut Planner::new().fx;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("emitter.toml");
    for (keys, is_3d) in [
        (
            "direction = [0, -1]\ngravity = { keys = [[0, [0, 1]], [1, [0, 2]], [2, [0, 3]]] }",
            false,
        ),
        (
            "points = [[1, 2], [3, 4], [5, 6]]\npoint_colors = ['#ff0000', [0, 1, 0], '#00000000']",
            false,
        ),
        ("proportions = [1, 2, 3]\ngrid = [2, 3]\norient = 'tumble'", false),
        ("direction = [0, 1, 0]", true),
        ("gravity = { keys = [[0, [0, 1, 0]]] }", true),
        ("points = [[1, 2, 3]]", true),
        ("position = [1, 2, 3]\ndirection = [0, 1]", true),
    ] {
        let scene = Scene::parse(fx, &text(keys), &path).unwrap();
        scene.save(&path).unwrap();
        let saved = Scene::load(fx, &path).unwrap();
        for name in ["direction", "gravity", "points", "point_colors", "position", "grid", "orient"]
        {
            assert_eq!(saved.layers()[0].get(name), scene.layers()[0].get(name), "{name}");
        }
        let bytes = scene.pack().unwrap();
        // SAFETY: this project packed it.
        let packed = unsafe { Clip::from_bytes(fx, &bytes) }.unwrap();
        for clip in [scene.clip().unwrap(), saved.clip().unwrap(), packed] {
            assert_eq!(clip.needs_camera(), is_3d, "{keys}");
        }
    }
    let mut by_name = fx.instance("particles").unwrap();
    by_name.set("gravity", &[1.0, 2.0]).and(by_name.set("points", &[1.0, 2.0, 3.0])).unwrap();
    assert_eq!(by_name.get("gravity").unwrap(), [1.0, 2.0, 0.0]);
    assert_eq!(by_name.get("points").unwrap(), [1.0, 2.0, 3.0]);
}

#[test]
fn a_mistake_in_a_file_names_its_key() {
    let fx = &mut Planner::new().fx;
    let too_long = format!("points = [{}]", "[0, 0],".repeat(MAX_LIST as usize + 1));
    for (keys, cause) in [
        ("count = 5000000", "`count` is 5000000"),
        ("direction = [1]", "`direction` must be a list of 2 or 3 numbers"),
        ("center = [0, 0]\ngravity = [0, -9, 0]", "`gravity` is 3D"),
        ("lifetime = { over_life = [[0, 1]] }", "over_life"),
        ("size = { over_life = [[1, 1], [0, 2]] }", "over_life"),
        ("points = { keys = [[0, [[0, 0]]]] }", "`points` must be a plain list"),
        ("points = []", "`points` must be from 1 to 128"),
        (&too_long, "`points` must be from 1 to 128"),
        ("shape = 'cube'", "sphere_surface"),
    ] {
        let error = Scene::parse(fx, &text(keys), "emitter.toml").unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
