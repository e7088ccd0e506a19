//! Mesh shaders with their own vertex stage, and with normals.

use std::{fs, rc::Rc};

use ashfx::{
    Camera, CommandKind, Draw, Effect, Error, MeshDesc, MeshId, Painter, Renderer, Result,
    ShaderDesc, ShaderId, Shape,
    ash::vk::{self, Format},
    bytemuck::cast_slice,
    glam::{Mat4, Vec3, vec3},
    scene::Scene,
};
use ashfx_host::{Buffer, Gpu};
use support::{
    Picture, Rig, SIZE,
    busy::{SQUARE_INDICES, SQUARE_UVS, square},
    on_gpu,
    picture::{BLUE, RED},
};

use crate::glsl;

struct OnMesh(ShaderId, MeshId, Mat4);

impl Effect for OnMesh {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        painter.draw(Draw::new(self.0, Shape::Mesh(self.1, self.2)))
    }
}

fn add(
    fx: &mut Renderer,
    vertex: Option<&str>,
    fragment: &str,
    change: impl FnOnce(ShaderDesc<'_>) -> ShaderDesc<'_>,
) -> Result<ShaderId> {
    let vertex = vertex.map(|body| glsl::vertex(&format!("#include <ashfx_mesh.glsl>\n{body}")));
    let fragment = glsl::fragment(&format!("#include <ashfx.glsl>\n{fragment}"));
    let desc = ShaderDesc::new("mine", cast_slice(&fragment));
    let desc = vertex.as_ref().map_or(desc, |vertex| desc.vertex(cast_slice(vertex)));
    // SAFETY: the SPIR-V is a compiler's output.
    unsafe { fx.add_shader(&change(desc.for_meshes())) }
}

fn corners() -> [Vec3; 4] {
    SQUARE_UVS.map(|uv| vec3(uv.x - 0.5, 0.5 - uv.y, 0.0))
}

fn square_with_normals(fx: &mut Renderer, normals: &[Vec3]) -> Result<MeshId> {
    fx.add_mesh(&MeshDesc::new(&corners(), &SQUARE_UVS, &SQUARE_INDICES).normals(normals))
}

/// The world is clip space, at half its depth.
fn rig(gpu: &Rc<Gpu>) -> Rig {
    let mut rig = Rig::new(gpu);
    rig.view = rig.view.camera(Camera::new(Mat4::from_translation(Vec3::Z * 0.5)));
    rig
}

const SHOW_NORMAL: &str = "#include <ashfx_surface.glsl>
void main() { ashfx_color = vec4(0.5 + 0.5 * normalize(ashfx_world_normal), 1.0); }";

#[test]
fn normals_reach_the_world_from_an_upload_and_from_the_hosts_buffer() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let shader = add(&mut rig.fx, None, SHOW_NORMAL, |desc| desc).unwrap();
        let uploaded = square_with_normals(&mut rig.fx, &[vec3(1.0, 1.0, 0.0); 4]).unwrap();
        let corners = corners();
        let parts: [&[u8]; 4] = [
            cast_slice(&corners),
            cast_slice(&SQUARE_UVS),
            &[127, 127, 0, 0].repeat(4),
            cast_slice(&SQUARE_INDICES),
        ];
        let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
        let buffers = parts.map(|part| Buffer::holding(gpu, part, usage).unwrap());
        // SAFETY: the buffers hold the square, and outlive each frame.
        let desc = unsafe {
            MeshDesc::in_buffers(Vec3::splat(-0.5), Vec3::splat(0.5))
                .positions(buffers[0].handle, 0, 12, Format::R32G32B32_SFLOAT)
                .uvs(buffers[1].handle, 0, 8, Format::R32G32_SFLOAT)
                .normals_in_buffer(buffers[2].handle, 0, 4, Format::R8G8B8A8_SNORM)
                .indices(buffers[3].handle, 0, 6, vk::IndexType::UINT32)
        };
        let lent = rig.fx.add_mesh(&desc).unwrap();
        let at = |x, scale| Mat4::from_translation(Vec3::X * x) * Mat4::from_scale(scale);
        let left = OnMesh(shader, uploaded, at(-0.5, vec3(0.8, 0.6, 1.0)));
        let mirrored = OnMesh(shader, lent, at(0.5, vec3(-0.6, 0.8, 1.0)));
        let picture = rig.picture(&Picture::plain(SIZE, BLUE), 0.0, &[&left, &mirrored]);
        for (x, normal) in [(40, vec3(0.6, 0.8, 0.0)), (120, vec3(-0.8, 0.6, 0.0))] {
            let [r, g, b, _] = picture.at(x, 48).map(f32::from);
            let drawn = vec3(r, g, b) / 127.5 - 1.0;
            assert!(drawn.abs_diff_eq(normal, 0.01), "{drawn} is not {normal}");
        }
    });
}

#[test]
fn only_a_shader_that_reads_normals_needs_them() {
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let plain = square(&mut rig.fx).unwrap();
        let by_position = "#include <ashfx_surface.glsl>
            void main() { ashfx_color = vec4(ashfx_world_position.x > 0.75, 0, 0, 1); }";
        let shader = add(&mut rig.fx, None, by_position, |desc| desc).unwrap();
        let moved = OnMesh(shader, plain, Mat4::from_translation(Vec3::X * 0.5));
        let picture = rig.picture(&Picture::plain(SIZE, BLUE), 0.0, &[&moved]);
        assert_eq!(picture.count(|pixel| pixel == RED), 20 * 48);

        let own = "void main() { ashfx_uv = vec2(ashfx_normal.x); gl_Position = vec4(0); }";
        let flat = "void main() { ashfx_color = vec4(1); }";
        for (vertex, fragment) in [(None, SHOW_NORMAL), (Some(own), flat)] {
            let shader = add(&mut rig.fx, vertex, fragment, |desc| desc).unwrap();
            rig.frame(0.0, |frame| {
                let error = frame.draw(&OnMesh(shader, plain, Mat4::IDENTITY)).unwrap_err();
                assert!(error.to_string().contains("reads normals, but the mesh has none"));
            });
        }
        for normals in [&[Vec3::Z; 3][..], &[Vec3::NAN; 4]] {
            let error = square_with_normals(&mut rig.fx, normals).unwrap_err();
            assert!(error.to_string().contains("`normals`"), "{error}");
        }
    });
}

#[test]
fn a_vertex_stage_displaces_past_its_bounds_and_passes_its_own_values() {
    let vertex = "layout(location = 1) flat out int kind;
        layout(location = 2) out vec2 pair[2];
        void main() {
            ashfx_uv = ashfx_vertex_uv;
            kind = 7;
            pair = vec2[](vec2(0), ashfx_model[3].xy);
            gl_Position = ashfx_model_view_projection * vec4(ashfx_position + 0.25 * ashfx_normal, 1);
        }";
    let fragment = "layout(location = 1) flat in int kind;
        layout(location = 2) in vec2 pair[2];
        void main() { ashfx_color = vec4(kind == 7 && abs(pair[1].x - 0.125) < 0.001, 0, 0, 1); }";
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let mesh = square_with_normals(&mut rig.fx, &corners().map(|it| 2.0 * it)).unwrap();
        let mut covered = |displacement| {
            let shader =
                add(&mut rig.fx, Some(vertex), fragment, |it| it.displacement(displacement));
            let swollen = OnMesh(shader.unwrap(), mesh, Mat4::from_translation(Vec3::X * 0.125));
            rig.picture(&Picture::plain(SIZE, BLUE), 0.0, &[&swollen]).count(|pixel| pixel == RED)
        };
        assert_eq!(covered(0.25), 120 * 72);
        assert_eq!(covered(0.0), 120 * 72, "a bound that is worked out wins");
    });
}

#[test]
fn a_moved_mesh_is_bounded_by_analysis_or_its_displacement_or_the_viewport() {
    const SWELL: &str = "vec4(ashfx_position + 0.25 * ashfx_normal, 1)";
    const OPAQUE: &str =
        "vec4(ashfx_position + uintBitsToFloat(floatBitsToUint(0.25 * ashfx_normal)), 1)";
    const MVP: &str = "ashfx_model_view_projection";
    let whole = SIZE.element_product();
    on_gpu(|gpu| {
        let mut rig = rig(gpu);
        let mesh = square_with_normals(&mut rig.fx, &corners().map(|it| 2.0 * it)).unwrap();
        // The red pixels, and those of the draw's bounds.
        let mut draw = |position: &str, displacement: Option<f32>, x: f32| {
            let vertex = format!("void main() {{ ashfx_uv = vec2(0); gl_Position = {position}; }}");
            let red = "void main() { ashfx_color = vec4(1, 0, 0, 1); }";
            let shader = add(&mut rig.fx, Some(&vertex), red, |desc| {
                displacement.map_or(desc, |it| desc.displacement(it))
            });
            let moved = OnMesh(shader.unwrap(), mesh, Mat4::from_translation(Vec3::X * x));
            let drawn = rig.picture(&Picture::plain(SIZE, BLUE), 0.0, &[&moved]);
            let draws = rig.fx.commands().filter(|it| it.kind() == CommandKind::Draw);
            let bounds = draws.filter_map(|it| it.areas().next()).map(|it| it.extent);
            (drawn.count(|pixel| pixel == RED), bounds.map(|it| it.width * it.height).sum::<u32>())
        };
        for position in [
            format!("{MVP} * {SWELL}"),
            format!("ashfx_view.view_projection * (ashfx_model * {SWELL})"),
            format!("2.0 * ({MVP} * {SWELL})"),
        ] {
            for displacement in [None, Some(0.01), Some(9.0)] {
                let (red, bounds) = draw(&position, displacement, 0.0);
                assert!(red == 120 * 72 && bounds <= 124 * 76, "{position}: {red}, {bounds}");
            }
            assert_eq!(draw(&position, None, 1.625).0, 10 * 72, "only what swells is in view");
            assert_eq!(draw(&position, None, 3.0), (0, 0), "{position}");
        }
        let opaque = format!("{MVP} * {OPAQUE}");
        assert_eq!(draw(&opaque, None, 0.0), (120 * 72, whole));
        assert_eq!(draw(&opaque, Some(0.25), 0.0), (120 * 72, 122 * 74));
    });
}

#[test]
fn stages_that_do_not_fit_are_refused_by_name() {
    let fx = &mut Renderer::without_device().unwrap();
    let vertex = |line: &str| format!("{line}\nvoid main() {{ gl_Position = vec4(0); }}");
    let fragment = |line: &str| format!("{line}\nvoid main() {{ ashfx_color = vec4(0); }}");
    for (gives, takes, cause) in [
        ("", "layout(location = 1) in float a;", "an input that nothing feeds"),
        ("layout(location = 1) out vec2 a;", "layout(location = 1) in vec3 a;", "with that type"),
        ("layout(location = 1) out int a;", "layout(location = 1) in float a;", "with that type"),
        (
            "layout(location = 1) out float a[2];",
            "layout(location = 1) in float a[3];",
            "that type",
        ),
        (
            "layout(location = 1) out float a;",
            "layout(location = 1, component = 1) in float a;",
            "nothing feeds",
        ),
        (
            "layout(location = 13) out mat4 a;",
            "layout(location = 13) in mat4 a;",
            "past location 15",
        ),
        ("", "in Block { layout(location = 1) float a; };", "a struct or a block"),
        ("layout(location = 11) in vec4 weights;", "", "in its vertex stage"),
    ] {
        let error = add(fx, Some(&vertex(gives)), &fragment(takes), |desc| desc).unwrap_err();
        assert!(matches!(error, Error::ShaderMismatch { .. }), "{error}");
        assert!(error.to_string().contains(cause), "{gives} {takes}: {error}");
    }
    let (vertex, fragment) = (vertex(""), fragment(""));
    let error = add(fx, Some(&vertex), &fragment, |desc| desc.for_scratch()).unwrap_err();
    assert!(error.to_string().contains("has a vertex stage"), "{error}");
    let error = add(fx, Some(&vertex), &fragment, |desc| desc.displacement(-1.0)).unwrap_err();
    assert!(error.to_string().contains("`displacement`"), "{error}");
}

#[test]
fn a_scene_names_a_vertex_stage_which_reloads_and_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let write_vertex = |swell: f32| {
        let text = format!(
            "#version 450
            #include <ashfx_mesh.glsl>
            #pragma ashfx displacement 1
            #pragma ashfx param swell default {swell}
            layout(push_constant) uniform Push {{ float swell; }};
            layout(location = 1) out vec3 normal;
            void main() {{
                ashfx_uv = ashfx_vertex_uv;
                normal = ashfx_normal_to_world(ashfx_normal);
                gl_Position = ashfx_model_view_projection * vec4(ashfx_position + swell * ashfx_normal, 1);
            }}"
        );
        fs::write(at("swell.vert"), text).unwrap();
    };
    // Red where the surface faces the camera, as all that shows of a solid should.
    let fragment = "#version 450
        #include <ashfx.glsl>
        layout(location = 1) in vec3 normal;
        void main() { ashfx_color = normal.z > -0.2 ? vec4(1, 0, 0, 1) : vec4(0, 0, 1, 1); }";
    fs::write(at("facing.frag"), fragment).unwrap();
    let text = |keys: &str| {
        format!(
            "version = 1\nsize = [160, 96]\n[camera]\neye = [0, 0, 4]\nlook_at = [0, 0, 0]\n\
             [[effect]]\nkind = 'shader'\nshader = 'facing.frag'\n{keys}"
        )
    };
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        for mesh in ["quad", "cube", "sphere", "torus"] {
            write_vertex(0.0);
            let text = text(&format!("mesh = '{mesh}'\nvertex = 'swell.vert'"));
            let mut scene = Scene::parse(&mut rig.fx, &text, at("scene.toml")).unwrap();
            assert!(scene.files().any(|file| file.ends_with("swell.vert")));
            let before = rig.scene(&scene);
            assert_eq!(before.count(|pixel| pixel == BLUE), 0, "{mesh}");

            write_vertex(0.3);
            scene.reload_shaders(&mut rig.fx).unwrap();
            let after = rig.scene(&scene);
            let [less, more] = [&before, &after].map(|it| it.count(|pixel| pixel == RED));
            assert!(less > 100 && more > less, "{mesh}: {less}, then {more}");

            scene.save(at("saved.toml")).unwrap();
            let saved = Scene::load(&mut rig.fx, at("saved.toml")).unwrap();
            assert_eq!(rig.scene(&saved), after);
        }
        for (keys, cause) in [
            ("vertex = 'swell.vert'", "an input that nothing feeds"),
            ("mesh = 'cube'\nvertex = 'facing.frag'", "a `.vert` file"),
            ("mesh = 'cube'\nvertex = 'gone.vert'", "gone.vert"),
        ] {
            let error = Scene::parse(&mut rig.fx, &text(keys), at("scene.toml")).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    });
}
