//! Meshes from glTF files, and shapes with sizes.

use std::{fs, path::Path};

use ashfx::{
    Clip, Place, Player, Renderer,
    glam::{Vec3, vec3},
    scene::{Scene, SceneError},
};
use support::{Picture, Rig, SIZE, on_gpu, repository};

use crate::{
    facing::{BLACK, looking},
    parents::assert_alike,
};

/// A quad like the built-in one, which a node mirrors and its parent moves. It has no normals.
const QUAD: &str = r#"{
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [
        {"name": "Root", "translation": [1, 0, 0], "scale": [2, 2, 2], "children": [1]},
        {"name": "Card", "translation": [0, 0.25, 0], "scale": [-1, 1, 1], "mesh": 0}
    ],
    "meshes": [{"name": "Square", "primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2}]}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-0.5, -0.5, 0], "max": [0.5, 0.5, 0]},
        {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
        {"bufferView": 0, "byteOffset": 80, "componentType": 5123, "count": 6, "type": "SCALAR"}
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 92}],
    "buffers": [{"uri": "a%20quad.bin", "byteLength": 92}]
}"#;

fn buffer() -> Vec<u8> {
    let positions = [-0.5, 0.5, 0.0, 0.5, 0.5, 0.0, -0.5, -0.5, 0.0, 0.5, -0.5, 0.0];
    let uvs = [0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0];
    let floats = positions.into_iter().chain(uvs).flat_map(f32::to_le_bytes);
    floats.chain([0, 2, 1, 1, 2, 3].into_iter().flat_map(u16::to_le_bytes)).collect()
}

fn binary() -> Vec<u8> {
    let json = QUAD.replace(r#""uri": "a%20quad.bin", "#, "");
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let [whole, text, data] =
        [28 + json.len() + 92, json.len(), 92].map(|it| (it as u32).to_le_bytes());
    [&b"glTF\x02\0\0\0"[..], &whole, &text, b"JSON", json.as_bytes(), &data, b"BIN\0", &buffer()]
        .concat()
}

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a quad.bin"), buffer()).unwrap();
    fs::write(folder.path().join("quad.gltf"), format!("\u{feff}{}", QUAD.replace('\n', "\r\n")))
        .unwrap();
    fs::write(folder.path().join("quad.glb"), binary()).unwrap();
    fs::copy(repository("tests/data/facing/uv.frag"), folder.path().join("uv.frag")).unwrap();
    folder
}

fn parse(fx: &mut Renderer, folder: &Path, keys: &str) -> Result<Scene, SceneError> {
    let (camera, _) = looking(Vec3::Z, Vec3::ZERO);
    let text = format!("version = 1\nduration = 1\n{camera}[[effect]]\n{keys}");
    Scene::parse(fx, &text, folder.join("clip.toml"))
}

#[test]
fn a_model_or_a_shape_draws_as_the_same_built_in_one_saved_and_packed_too() {
    let whole = "mesh = 'quad'\nposition = [1, 0.5, 0]\nscale = [-2, 2, 2]";
    let cases = [
        ("mesh = 'quad.gltf'", whole),
        ("mesh = 'quad.glb'", whole),
        ("mesh = { path = 'quad.glb', name = 'Card' }", "mesh = 'quad'\nscale = [-1, 1, 1]"),
        ("mesh = { path = 'quad.gltf', name = 'Square' }", "mesh = 'quad'"),
        (
            "mesh = { shape = 'quad', size = [2, 3], normal = 'y', segments = [3, 2], offset = [1, 0, 0] }",
            "mesh = 'quad'\nposition = [1, 0, 0]\nangles = [-90, 0, 0]\nscale = [2, 3, 1]",
        ),
        (
            "mesh = { shape = 'sphere', radius = 1, height = 1 }",
            "mesh = 'sphere'\nscale = [2, 1, 2]",
        ),
        ("mesh = 'cone'", "mesh = { shape = 'cylinder', top_radius = 0 }"),
    ];
    let folder = folder();
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(looking(vec3(1.0, 2.0, 3.5), Vec3::ZERO).1);
        let draw = |rig: &mut Rig, clip: &Clip| {
            let mut player = Player::new();
            player.fire_clip(0.0, clip, Place::default()).unwrap();
            rig.picture(&Picture::plain(SIZE, BLACK), 0.5, &[&player])
        };
        for (mesh, same) in cases {
            let [scene, same] = [mesh, same].map(|keys| {
                let keys = format!("kind = 'shader'\nshader = 'uv.frag'\ncull = 'back'\n{keys}");
                parse(&mut rig.fx, folder.path(), &keys).unwrap()
            });
            let expected = draw(&mut rig, &same.clip().unwrap());
            scene.save(folder.path().join("saved.toml")).unwrap();
            let saved = Clip::load(&mut rig.fx, folder.path().join("saved.toml")).unwrap();
            // SAFETY: it was packed just now.
            let packed = unsafe { Clip::from_bytes(&mut rig.fx, &scene.pack().unwrap()) }.unwrap();
            for clip in [scene.clip().unwrap(), saved, packed] {
                assert_alike(&draw(&mut rig, &clip), &expected, mesh);
            }
        }
    });
}

#[test]
fn a_mesh_that_cannot_be_made_is_refused_with_the_cause() {
    let (fx, folder) = (&mut Renderer::without_device().unwrap(), folder());
    let mut refusal = |mesh: &str| {
        let error =
            parse(fx, folder.path(), &format!("kind = 'cloak'\nmesh = {mesh}")).unwrap_err();
        assert_eq!(error.line(), Some(8), "{error}");
        error.to_string()
    };
    for (mesh, cause) in [
        ("'gone.glb'", "gone.glb"),
        ("'uv.frag'", "it is not glTF 2"),
        ("{ path = 'quad.glb', name = 'Rock' }", "choose from: Root, Card, Square"),
        ("{ radius = 1 }", "needs `shape` or `path`"),
        ("{ shape = 'cube', radius = 1 }", "unknown key `radius`"),
        ("{ shape = 'cone', segments = [2, 1] }", "at least 3"),
        ("{ shape = 'cone', segments = [1000, 1] }", "`segments` is 1000"),
        ("{ shape = 'torus', inner_radius = 1 }", "less than `radius`"),
        ("{ shape = 'capsule', radius = 1 }", "twice `radius`"),
    ] {
        assert!(refusal(mesh).contains(cause), "{}", refusal(mesh));
    }
    for (old, new, cause) in [
        (r#""indices": 2"#, r#""indices": 2, "mode": 1"#, "`Square`: it is made of Lines"),
        (r#""POSITION": 0"#, r#""POSITION": 0, "JOINTS_0": 1"#, "`Square`: it is skinned"),
        (r#""POSITION": 0"#, r#""POSITION": 9"#, "an accessor that the file lacks"),
        (r#""TEXCOORD_0": 1"#, r#""TEXCOORD_0": 2"#, "accessor 2 has the wrong form"),
        (r#""count": 6"#, r#""count": 0"#, "accessor 2 has the wrong form"),
        (r#""count": 6"#, r#""count": 60"#, "cut off"),
        (r#""count": 6"#, r#""count": 4000000000"#, "items of an accessor"),
        (r#""mesh": 0"#, r#""children": [0]"#, "do not form a tree"),
        (
            r#""scenes""#,
            r#""extensionsRequired": ["KHR_draco_mesh_compression"], "scenes""#,
            "draco",
        ),
        ("a%20quad", "gone", "gone.bin"),
    ] {
        fs::write(folder.path().join("bad.gltf"), QUAD.replace(old, new)).unwrap();
        assert!(refusal("'bad.gltf'").contains(cause), "{}", refusal("'bad.gltf'"));
    }
    let whole = binary();
    for length in (0..whole.len()).step_by(7) {
        fs::write(folder.path().join("bad.glb"), &whole[..length]).unwrap();
        assert!(refusal("'bad.glb'").contains("bad.glb"));
    }
}
