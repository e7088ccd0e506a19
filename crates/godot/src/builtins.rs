//! The variables and functions that Godot provides.

use std::f64::consts;

use ashfx_shader::Stage::{self, Fragment, Vertex};

use crate::{
    Version::{self, Four, Three},
    spatial,
    syntax::Kind,
};

pub(super) struct Builtin {
    pub name: &'static str,
    pub of: &'static str,
    /// Its value when the stage starts, in GLSL.
    pub start: &'static str,
    pub is_writable: bool,
    /// `None` where both have it.
    pub version: Option<Version>,
    /// `None` where both `vertex()` and `fragment()` have it.
    pub stage: Option<Stage>,
}

pub(super) const fn input(of: &'static str, name: &'static str, start: &'static str) -> Builtin {
    Builtin { name, of, start, is_writable: false, version: None, stage: None }
}

pub(super) const fn output(of: &'static str, name: &'static str, start: &'static str) -> Builtin {
    Builtin { is_writable: true, ..input(of, name, start) }
}

impl Builtin {
    pub fn is_in(&self, version: Version, stage: Stage) -> bool {
        self.version.is_none_or(|only| only == version)
            && self.stage.is_none_or(|only| only == stage)
    }

    pub const fn only(self, version: Version) -> Self {
        Self { version: Some(version), ..self }
    }

    pub const fn within(self, stage: Stage) -> Self {
        Self { stage: Some(stage), ..self }
    }
}

/// Those of a `canvas_item` shader. `stages` gives `VERTEX`, `UV`, `COLOR` and `REGION_RECT` what depends on the rest of the shader.
#[rustfmt::skip]
static VARIABLES: &[Builtin] = &[
    input("float", "TIME", "ashfx_time()"),
    input("bool", "AT_LIGHT_PASS", "false"),
    input("vec2", "TEXTURE_PIXEL_SIZE", "1.0 / ashfx_sprite_size_()"),
    input("vec4", "MODULATE", "ashfx_draw.modulate").only(Three),
    output("vec4", "COLOR", "vec4(1.0)").only(Three),
    output("vec4", "COLOR", "ashfx_draw.modulate").only(Four),

    output("vec2", "VERTEX", "ashfx_to_local_(ashfx_corner_())").within(Vertex),
    output("vec2", "UV", "ashfx_quad_uv(ashfx_corner_())").within(Vertex),
    output("float", "POINT_SIZE", "1.0").within(Vertex),
    input("int", "INSTANCE_ID", "0").within(Vertex),
    input("int", "VERTEX_ID", "ashfx_corner_number_()").within(Vertex),
    input("vec4", "INSTANCE_CUSTOM", "vec4(0.0)").within(Vertex),
    input("vec4", "CUSTOM0", "vec4(0.0)").within(Vertex).only(Four),
    input("vec4", "CUSTOM1", "vec4(0.0)").within(Vertex).only(Four),
    input("mat4", "MODEL_MATRIX", "ashfx_local_to_world_()").within(Vertex).only(Four),
    input("mat4", "CANVAS_MATRIX", "ashfx_world_to_pixels_()").within(Vertex).only(Four),
    input("mat4", "SCREEN_MATRIX", "ashfx_pixels_to_clip_(1.0)").within(Vertex).only(Four),
    input("mat4", "WORLD_MATRIX", "ashfx_local_to_pixels_()").within(Vertex).only(Three),
    input("mat4", "EXTRA_MATRIX", "mat4(1.0)").within(Vertex).only(Three),
    input("mat4", "PROJECTION_MATRIX", "ashfx_pixels_to_clip_(-1.0)").within(Vertex).only(Three),

    input("vec2", "UV", "ashfx_uv").within(Fragment),
    input("vec2", "SCREEN_UV", "ashfx_screen_uv()").within(Fragment).only(Four),
    input("vec2", "SCREEN_UV", "ashfx_upside_down_(ashfx_screen_uv())").within(Fragment).only(Three),
    input("vec4", "FRAGCOORD", "vec4(ashfx_pixel(), 0.0, 1.0)").within(Fragment).only(Four),
    input("vec4", "FRAGCOORD", "vec4(ashfx_pixel().x, ashfx_size().y - ashfx_pixel().y, 0.5, 1.0)")
        .within(Fragment).only(Three),
    input("vec2", "SCREEN_PIXEL_SIZE", "ashfx_view.inverse_size").within(Fragment),
    input("vec2", "POINT_COORD", "vec2(0.5)").within(Fragment),
    input("vec4", "REGION_RECT", "vec4(0.0)").within(Fragment).only(Four),
    output("vec4", "SPECULAR_SHININESS", "vec4(1.0)").within(Fragment).only(Four),
    output("vec2", "VERTEX", "ashfx_pixel()").within(Fragment).only(Four),
    output("vec2", "SHADOW_VERTEX", "ashfx_pixel()").within(Fragment).only(Four),
    output("vec3", "LIGHT_VERTEX", "vec3(ashfx_pixel(), 0.0)").within(Fragment).only(Four),
    output("vec3", "NORMAL", "vec3(0.0, 0.0, 1.0)").within(Fragment),
    output("vec3", "NORMAL_MAP", "vec3(0.0, 0.0, 1.0)").within(Fragment).only(Four),
    output("float", "NORMAL_MAP_DEPTH", "1.0").within(Fragment).only(Four),
    output("vec3", "NORMALMAP", "vec3(0.0, 0.0, 1.0)").within(Fragment).only(Three),
    output("float", "NORMALMAP_DEPTH", "1.0").within(Fragment).only(Three),
];

pub(super) fn variables(kind: Kind) -> &'static [Builtin] {
    match kind {
        Kind::CanvasItem => VARIABLES,
        Kind::Spatial => spatial::builtins::VARIABLES,
    }
}

pub(super) fn find(
    name: &str,
    kind: Kind,
    version: Version,
    stage: Stage,
) -> Option<&'static Builtin> {
    variables(kind).iter().find(|it| it.name == name && it.is_in(version, stage))
}

/// Godot 4's constants.
pub(super) fn constant(name: &str) -> Option<f64> {
    match name {
        "PI" => Some(consts::PI),
        "TAU" => Some(consts::TAU),
        "E" => Some(consts::E),
        _ => None,
    }
}

/// What to say of a name that only the other version has.
pub(super) fn of_other_version(name: &str, version: Version) -> String {
    let (this, other) = if version == Three { (3, 4) } else { (4, 3) };
    format!("`{name}` is Godot {other}'s, but this is read as Godot {this}; set `godot = {other}`")
}

/// The functions that are GLSL's own, and that its compiler works out in a constant.
const FOLDED: &str = "radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt \
    inversesqrt abs sign floor round roundEven trunc ceil fract mod min max clamp mix step \
    smoothstep length distance dot cross normalize reflect refract faceforward outerProduct \
    lessThan greaterThan lessThanEqual greaterThanEqual equal notEqual any all not isnan isinf";

/// GLSL's other functions that Godot has, but for those of textures.
const NOT_FOLDED: &str = "sinh cosh tanh asinh acosh atanh modf fma ldexp frexp matrixCompMult \
    transpose determinant inverse floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat \
    dFdx dFdxCoarse dFdxFine dFdy dFdyCoarse dFdyFine fwidth fwidthCoarse fwidthFine \
    packHalf2x16 packUnorm2x16 packSnorm2x16 packUnorm4x8 packSnorm4x8 unpackHalf2x16 \
    unpackUnorm2x16 unpackSnorm2x16 unpackUnorm4x8 unpackSnorm4x8 bitfieldExtract bitfieldInsert \
    bitfieldReverse bitCount findLSB findMSB umulExtended imulExtended uaddCarry usubBorrow";

pub(super) const SDF_FUNCTIONS: [&str; 4] =
    ["texture_sdf", "texture_sdf_normal", "sdf_to_screen_uv", "screen_uv_to_sdf"];

pub(super) fn is_folded(function: &str) -> bool {
    FOLDED.split(' ').any(|it| it == function)
}

pub(super) fn is_function(name: &str) -> bool {
    is_folded(name) || NOT_FOLDED.split(' ').any(|it| it == name)
}
