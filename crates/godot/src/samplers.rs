//! Godot's texture functions, written out for each sampler that they are called with.

use std::rc::Rc;

use ashfx_shader::Stage;

use crate::{Version, syntax::Kind};

pub(super) const SPRITE: &str = "TEXTURE";
pub(super) const FLAT_NORMAL: &str = "vec4(0.5, 0.5, 1.0, 1.0)";
const WHITE: &str = "vec4(1.0)";

/// What a sampler reads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Image {
    /// With the texture's name in GLSL.
    Slot(Rc<str>),
    Screen,
    Depth,
    /// A map for lights, which nothing can set.
    #[default]
    Nothing,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Sampler {
    pub image: Image,
    pub is_nearest: bool,
    pub repeats: bool,
    pub has_mips: bool,
    /// Whether it gives linear light for what is sRGB-encoded.
    pub gives_light: bool,
    /// Its colour when it has no texture, if that is not white.
    pub unset: Option<&'static str>,
}

/// How a read chooses its mip level.
#[derive(Clone, Copy)]
enum Level {
    Top,
    /// It is `lod`.
    Given,
    /// By the derivatives of `uv`, plus `bias`.
    Derived,
    /// By the derivatives `across` and `down`.
    Gradient,
}

/// Each form of each function: its name, result, parameters and body. In the bodies, `TOP`, `GIVEN`,
/// `DERIVED` and `GRADIENT` are the colour at `uv` and that [`Level`]. `SIZE` is that of level 0.
#[rustfmt::skip]
const FUNCTIONS: &[[&str; 4]] = &[
    ["texture", "vec4", "vec2 uv, float bias", "return DERIVED;"],
    ["texture", "vec4", "vec2 uv", "return SELF(uv, 0.0);"],
    ["textureLod", "vec4", "vec2 uv, float lod", "return GIVEN;"],
    ["textureGrad", "vec4", "vec2 uv, vec2 across, vec2 down", "return GRADIENT;"],
    ["textureProj", "vec4", "vec3 p, float bias", "vec2 uv = p.xy / p.z; return DERIVED;"],
    ["textureProj", "vec4", "vec4 p, float bias", "return SELF(p.xyw, bias);"],
    ["textureProj", "vec4", "vec3 p", "return SELF(p, 0.0);"],
    ["textureProj", "vec4", "vec4 p", "return SELF(p.xyw, 0.0);"],
    ["textureProjLod", "vec4", "vec3 p, float lod", "vec2 uv = p.xy / p.z; return GIVEN;"],
    ["textureProjLod", "vec4", "vec4 p, float lod", "return SELF(p.xyw, lod);"],
    ["textureProjGrad", "vec4", "vec3 p, vec2 across, vec2 down", "vec2 uv = p.xy / p.z; return GRADIENT;"],
    ["textureProjGrad", "vec4", "vec4 p, vec2 across, vec2 down", "return SELF(p.xyw, across, down);"],
    ["texelFetch", "vec4", "ivec2 texel, int lod",
        "vec2 uv = (vec2(texel) + 0.5) / vec2(max(ivec2(SIZE) >> lod, 1)); return INSIDE ? GIVEN : vec4(0.0);"],
    ["textureGather", "vec4", "vec2 p, int channel", GATHER],
    ["textureGather", "vec4", "vec2 p", "return SELF(p, 0);"],
    ["textureSize", "ivec2", "int lod", "return max(ivec2(SIZE) >> lod, 1);"],
    ["textureQueryLevels", "int", "", "return LEVELS;"],
    ["textureQueryLod", "vec2", "vec2 uv",
        "float lod = ashfx_level_for_(ashfx_steps_(uv * SIZE)); return vec2(clamp(lod, 0.0, float(LEVELS - 1)), lod);"],
];

const GATHER: &str = "vec2 first = floor(p * SIZE - 0.5), uv; vec4 four; \
    uv = (first + vec2(0.5, 1.5)) / SIZE; four.x = (TOP)[channel]; \
    uv = (first + vec2(1.5, 1.5)) / SIZE; four.y = (TOP)[channel]; \
    uv = (first + vec2(1.5, 0.5)) / SIZE; four.z = (TOP)[channel]; \
    uv = (first + vec2(0.5, 0.5)) / SIZE; four.w = (TOP)[channel]; return four;";

pub(super) fn is_function(name: &str) -> bool {
    FUNCTIONS.iter().any(|[known, ..]| *known == name)
}

/// Whether the function's last argument is a mip level.
pub(super) fn takes_level(function: &str) -> bool {
    FUNCTIONS.iter().any(|[known, .., body]| *known == function && body.contains("GIVEN"))
}

impl Sampler {
    pub fn sprite() -> Self {
        Self { image: Image::Slot(SPRITE.into()), ..Self::default() }
    }

    pub fn built_in(name: &str, kind: Kind, version: Version) -> Option<Self> {
        let gives_light = kind == Kind::Spatial;
        Some(match (name, version) {
            ("SCREEN_TEXTURE", Version::Three) => {
                Self { image: Image::Screen, has_mips: true, gives_light, ..Self::default() }
            }
            ("DEPTH_TEXTURE", Version::Three) if kind == Kind::Spatial => {
                Self { image: Image::Depth, ..Self::default() }
            }
            _ if kind == Kind::Spatial => return None,
            (SPRITE, _) => Self::sprite(),
            ("NORMAL_TEXTURE", _) => Self { unset: Some(FLAT_NORMAL), ..Self::default() },
            ("SPECULAR_SHININESS_TEXTURE", Version::Four) => Self::default(),
            _ => return None,
        })
    }

    /// Why a vertex stage cannot call `function`, if it cannot.
    pub fn lacks_in_vertex(&self, function: &str) -> Option<&'static str> {
        match function {
            "textureSize" | "textureQueryLevels" => None,
            "textureQueryLod" => Some("has no derivatives"),
            _ => matches!(self.image, Image::Screen | Image::Depth)
                .then_some("cannot read the screen"),
        }
    }

    /// Every form of `function` for this sampler, called `glsl_name`, on one line.
    pub fn define(
        &self,
        function: &str,
        glsl_name: &str,
        version: Version,
        stage: Stage,
    ) -> String {
        let read = |level| self.read(if self.has_mips { level } else { Level::Top }, version);
        let fill = |word: &str| match word {
            "TOP" => read(Level::Top),
            "GIVEN" => read(Level::Given),
            "DERIVED" if stage == Stage::Vertex => read(Level::Top),
            "DERIVED" => read(Level::Derived),
            "GRADIENT" => read(Level::Gradient),
            "SIZE" => self.size(version),
            "SELF" => glsl_name.into(),
            "LEVELS" => self.levels(),
            "INSIDE" => match &self.image {
                Image::Slot(name) => format!("ashfx_is_empty_({name}) || uv == fract(uv)"),
                _ => "true".into(),
            },
            other => other.into(),
        };
        let form = |[_, result, parameters, body]: &[&str; 4]| {
            let bytes =
                body.as_bytes().chunk_by(|a, b| a.is_ascii_uppercase() == b.is_ascii_uppercase());
            let body: String = bytes.map(|word| fill(&String::from_utf8_lossy(word))).collect();
            format!("{result} {glsl_name}({parameters}) {{ {body} }} ")
        };
        FUNCTIONS.iter().filter(|[known, ..]| *known == function).map(form).collect()
    }

    /// The texture `name` with the library's sampler for these hints.
    fn combined(&self, name: &str) -> String {
        let kind = match (self.is_nearest, self.repeats) {
            (false, false) => "clamp",
            (false, true) => "repeat",
            (true, false) => "nearest",
            (true, true) => "nearest_repeat",
        };
        let levels = if self.has_mips { "_levels" } else { "" };
        let decoding = if self.gives_light { "_decoding" } else { "" };
        format!("sampler2D({name}, ashfx_{kind}{levels}{decoding}_sampler)")
    }

    fn levels(&self) -> String {
        match &self.image {
            Image::Slot(name) if self.has_mips => {
                format!("textureQueryLevels({})", self.combined(name))
            }
            Image::Screen if self.has_mips => {
                "(1 + findMSB(int(max(ashfx_size().x, ashfx_size().y))))".into()
            }
            _ => "1".into(),
        }
    }

    fn size(&self, version: Version) -> String {
        // That of the texture which Godot binds where none is set.
        let unset = if version == Version::Three { "vec2(8.0)" } else { "vec2(4.0)" };
        match &self.image {
            Image::Slot(name) if &**name == SPRITE => "ashfx_sprite_size_()".into(),
            Image::Slot(name) => {
                let size = format!("textureSize({}, 0)", self.combined(name));
                format!("(ashfx_is_empty_({name}) ? {unset} : vec2({size}))")
            }
            Image::Screen | Image::Depth => "ashfx_size()".into(),
            Image::Nothing => unset.into(),
        }
    }

    fn read(&self, level: Level, version: Version) -> String {
        match &self.image {
            Image::Slot(name) => {
                let texture = self.combined(name);
                let read = match level {
                    Level::Top => format!("textureLod({texture}, uv, 0.0)"),
                    Level::Given => format!("textureLod({texture}, uv, float(lod))"),
                    Level::Derived => format!("texture({texture}, uv, bias)"),
                    Level::Gradient => format!("textureGrad({texture}, uv, across, down)"),
                };
                let read = match self.gives_light {
                    true => format!("ashfx_decoded_({read}, ashfx_slot_{name})"),
                    false => read,
                };
                let or_unset = |unset| format!("(ashfx_is_empty_({name}) ? {unset} : {read})");
                self.unset.map_or(read.clone(), or_unset)
            }
            Image::Screen => self.read_screen(level, version),
            Image::Depth => format!("ashfx_depth_texel_({})", screen_pixel(version)),
            Image::Nothing => self.unset.unwrap_or(WHITE).into(),
        }
    }

    fn read_screen(&self, level: Level, version: Version) -> String {
        let pixel = screen_pixel(version);
        let hints = format!("{}, {}", self.is_nearest, self.repeats);
        let at = |level| format!("ashfx_screen_at_level_({pixel}, {level}, {hints})");
        let seen = match level {
            Level::Top => format!("ashfx_sharp_screen_({pixel}, {hints})"),
            Level::Given => at("float(lod)"),
            Level::Derived => at("ashfx_level_for_(ashfx_screen_steps_(uv * ashfx_size())) + bias"),
            Level::Gradient => at("ashfx_level_for_(vec4(across, down) * ashfx_size().xyxy)"),
        };
        let seen = if self.gives_light { format!("ashfx_light_({seen})") } else { seen };
        match version {
            Version::Three => seen,
            _ => format!("vec4({seen}.rgb, 1.0)"),
        }
    }
}

/// The GLSL for the pixel at `uv`.
fn screen_pixel(version: Version) -> &'static str {
    match version {
        Version::Three => "ashfx_upside_down_(uv) * ashfx_size()",
        Version::Four => "uv * ashfx_size()",
    }
}
