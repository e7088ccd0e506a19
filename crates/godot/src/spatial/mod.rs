//! What the engine does round the `vertex()` and `fragment()` of a `spatial` shader. It draws as
//! Forward+ does under a white ambient light, with no other light and no reflections.

pub(super) mod builtins;
mod modes;

use ashfx_shader::{Stage, pragmas::Pragmas};

use self::modes::Drawing;
use crate::{
    Surface, Version,
    emit::{self, Code},
    source::{Result, Sources},
    stages::{Engine, Glsl, Links},
    syntax::Shader,
};

/// What `fragment()` may need of the vertex stage: its name after `ashfx_passed_`, its type and
/// interpolation, its value there, and the built-in variable that the value comes from.
#[rustfmt::skip]
const PASSED: [[&str; 5]; 5] = [
    ["point", "vec3", "smooth", "point.xyz", "VERTEX"],
    ["normal", "vec3", "smooth", "ashfx_direction_(normal)", "NORMAL"],
    ["color", "vec4", "smooth", "COLOR", "COLOR"],
    ["uv2", "vec2", "smooth", "UV2", "UV2"],
    ["model", "mat4", "flat", "ashfx_given_.model", "VERTEX"],
];

/// The names with which `vertex()` can move a vertex.
const MOVERS: [&str; 4] = ["VERTEX", "POSITION", "MODELVIEW_MATRIX", "PROJECTION_MATRIX"];

pub(super) fn write(
    shader: &Shader,
    version: Version,
    surface: Surface,
    sources: &Sources,
) -> Result<Glsl> {
    modes::check(shader)?;
    emit::check_helpers(shader, sources, version)?;
    let engine = Engine { shader, version, surface };
    let mut fragment = emit::write(shader, sources, version, Stage::Fragment)?;
    let mut vertex = emit::write(shader, sources, version, Stage::Vertex)?;
    let drawing = modes::drawing(shader, &fragment);
    let is_moved = shader.has_mode("skip_vertex_transform")
        || MOVERS.iter().any(|it| vertex.used.contains(*it));

    let fragment_main = shade(shader, &mut fragment, &drawing);
    let starts: String = engine.variables(Stage::Fragment, &fragment).map(|it| it.start).collect();
    let mut links = Links::default();
    let mut globals = String::new();
    for [name, of, interpolation, value, origin] in PASSED {
        let name = format!("ashfx_passed_{name}");
        if starts.contains(&name) || fragment_main.contains(&name) {
            links.add(of, value, &name, interpolation);
            globals += &format!("{of} {name};\n");
            vertex.used.insert(origin.into());
        }
    }
    links.add_varyings(&vertex, &fragment)?;
    let vertex_main = place(&engine, &mut vertex, is_moved, surface) + &links.writes;

    let shared = include_str!("camera.glsl");
    let (include, start) = match surface {
        Surface::Particles => (
            "ashfx_particle_vertex.glsl",
            concat!(include_str!("../instance.glsl"), include_str!("particle.glsl")),
        ),
        _ => ("ashfx_mesh.glsl", include_str!("mesh.glsl")),
    };
    let vertex_head = engine.head(
        &[include, "ashfx_color_spaces.glsl"],
        &[shared, include_str!("vertex.glsl"), start, &links.outputs],
    );
    let fragment_head = engine.head(
        &["ashfx_godot.glsl"],
        &[crate::stages::SCREEN, shared, include_str!("fragment.glsl"), &links.inputs, &globals],
    );
    let given = "    ashfx_given_ = ashfx_start_();\n";
    Ok(Glsl {
        vertex: Some(engine.stage(Stage::Vertex, &vertex, &vertex_head, [given, &vertex_main])),
        fragment: engine.stage(
            Stage::Fragment,
            &fragment,
            &fragment_head,
            [&links.reads, &fragment_main],
        ),
        pragmas: Pragmas {
            blend: Some(drawing.blend),
            displacement: (!is_moved).then_some(0.0),
            hints: fragment.uniforms.hints,
            material: Some(drawing.material),
            ..Pragmas::default()
        },
    })
}

/// Runs `vertex()`, and leaves the vertex's `point` and `normal` in the view's space.
fn place(engine: &Engine<'_>, code: &mut Code<'_>, is_moved: bool, surface: Surface) -> String {
    let shader = engine.shader;
    let is_skipped = shader.has_mode("skip_vertex_transform");
    let is_in_world = shader.has_mode("world_vertex_coords") && !is_skipped;
    code.used.extend(["VERTEX", "UV", "MODELVIEW_MATRIX", "PROJECTION_MATRIX"].map(Into::into));
    let uses = |name: &str| code.used.contains(name);

    let mut main = String::new();
    if is_in_world {
        main += "    VERTEX = (ashfx_given_.model * vec4(VERTEX, 1.0)).xyz;\n";
        for name in ["NORMAL", "TANGENT", "BINORMAL"].into_iter().filter(|it| uses(it)) {
            let turn = if name == "NORMAL" { "ashfx_normal_matrix_" } else { "mat3" };
            main +=
                &format!("    {name} = ashfx_direction_({turn}(ashfx_given_.model) * {name});\n");
        }
    }
    main += &format!("    {}\n", code.call);
    let to_view = match (is_skipped, is_in_world) {
        (true, _) => "mat4(1.0)",
        (false, true) => "ashfx_inverse_camera_()",
        (false, false) => "MODELVIEW_MATRIX",
    };
    main += &format!("    vec4 point = {to_view} * vec4(VERTEX, 1.0);\n    point.w = 1.0;\n");
    if uses("NORMAL") {
        let turn = match engine.version {
            _ if is_skipped || is_in_world => format!("mat3({to_view})"),
            Version::Three => "mat3(MODELVIEW_MATRIX)".into(),
            Version::Four if uses("MODELVIEW_NORMAL_MATRIX") => "MODELVIEW_NORMAL_MATRIX".into(),
            Version::Four => {
                "ashfx_normal_matrix_(ashfx_inverse_camera_() * ashfx_given_.model)".into()
            }
        };
        main += &format!("    vec3 normal = {turn} * NORMAL;\n");
    }
    let clip = match (is_moved, uses("POSITION")) {
        (false, _) => "ashfx_unmoved_()",
        (true, true) => "ashfx_from_godot_clip_(POSITION)",
        (true, false) => "ashfx_from_godot_clip_(PROJECTION_MATRIX * point)",
    };
    let mut clip = clip.to_owned();
    if !modes::tests_depth(shader) {
        clip = format!("ashfx_at_near_plane_({clip})");
    }
    if surface == Surface::Particles {
        clip = format!("ashfx_given_.shows ? {clip} : ASHFX_NOWHERE");
    }
    main + &format!("    gl_Position = {clip};\n    ashfx_uv = UV;\n")
}

/// Runs `fragment()`, and lights what it gives.
fn shade(shader: &Shader, code: &mut Code<'_>, drawing: &Drawing) -> String {
    code.used.extend(["ALBEDO", "ALPHA", "EMISSION", "METALLIC", "AO"].map(Into::into));
    let uses = |name: &str| code.used.contains(name);
    let mut main = format!("    {}\n", code.call);
    if uses("ALPHA_HASH_SCALE") {
        let point = "(ashfx_camera_() * vec4(ashfx_passed_point, 1.0)).xyz";
        let threshold = format!("ashfx_hashed_threshold_({point}, ALPHA_HASH_SCALE)");
        main += &format!("    if (ALPHA < {threshold}) discard;\n");
    }
    for threshold in ["ALPHA_SCISSOR", "ALPHA_SCISSOR_THRESHOLD"].into_iter().filter(|it| uses(it))
    {
        main += &format!("    if (ALPHA < {threshold}) discard;\n");
    }
    let ambient = match shader.has_mode("ambient_light_disabled") {
        true => "vec3(0.0)",
        false => "vec3(1.0)",
    };
    main += &format!("    vec3 ambient = {ambient};\n");
    if uses("IRRADIANCE") {
        main += "    ambient = mix(ambient, IRRADIANCE.rgb, IRRADIANCE.a);\n";
    }
    main += match shader.has_mode("unshaded") {
        true => "    vec3 light = ALBEDO;\n",
        false => "    vec3 light = ambient * ALBEDO * (AO * (1.0 - METALLIC)) + EMISSION;\n",
    };
    if uses("FOG") && !shader.has_mode("fog_disabled") {
        main += "    light = mix(light, FOG.rgb, FOG.a);\n";
    }
    if uses("PREMUL_ALPHA_FACTOR") {
        main += "    light *= PREMUL_ALPHA_FACTOR;\n";
    }
    let alpha = if drawing.is_cut_out { "1.0" } else { "ALPHA" };
    main += &format!("    vec4 color = ashfx_result_(light, {alpha});\n");
    main + &format!("    ashfx_color = {};\n", drawing.output)
}
