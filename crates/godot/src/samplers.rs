//! Godot's texture functions, written out for each sampler that they are called with.

use std::rc::Rc;

use ashfx_shader::Stage;

use crate::Version;

pub(super) const SPRITE: &str = "TEXTURE";
pub(super) const FLAT_NORMAL: &str = "vec4(0.5, 0.5, 1.0, 1.0)";
const WHITE: &str = "vec4(1.0)";

/// What a sampler reads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Image {
    /// With the texture's name in GLSL.
    Slot(Rc<str>),
    Screen,
    /// A map for lights, which nothing can set.
    #[default]
    Nothing,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Sampler {
    pub image: Image,
    pub is_nearest: bool,
    pub repeats: bool,
    /// Only the screen's are read.
    pub has_mips: bool,
    /// Its colour when it has no texture, if that is not white.
    pub unset: Option<&'static str>,
}

/// Each form of each function: its name, result, parameters and body. In the bodies, `READ` is the
/// colour at `uv` and level 0, `LEVEL` that at level `lod`, and `SIZE` the size of level 0.
#[rustfmt::skip]
const FUNCTIONS: &[[&str; 4]] = &[
    ["texture", "vec4", "vec2 uv", "return READ;"],
    ["texture", "vec4", "vec2 uv, float bias", "return READ;"],
    ["textureLod", "vec4", "vec2 uv, float lod", "return LEVEL;"],
    ["textureGrad", "vec4", "vec2 uv, vec2 across, vec2 down", "return READ;"],
    ["textureProj", "vec4", "vec3 p", "vec2 uv = p.xy / p.z; return READ;"],
    ["textureProj", "vec4", "vec4 p", "vec2 uv = p.xy / p.w; return READ;"],
    ["textureProj", "vec4", "vec3 p, float bias", "vec2 uv = p.xy / p.z; return READ;"],
    ["textureProj", "vec4", "vec4 p, float bias", "vec2 uv = p.xy / p.w; return READ;"],
    ["textureProjLod", "vec4", "vec3 p, float lod", "vec2 uv = p.xy / p.z; return LEVEL;"],
    ["textureProjLod", "vec4", "vec4 p, float lod", "vec2 uv = p.xy / p.w; return LEVEL;"],
    ["textureProjGrad", "vec4", "vec3 p, vec2 across, vec2 down", "vec2 uv = p.xy / p.z; return READ;"],
    ["textureProjGrad", "vec4", "vec4 p, vec2 across, vec2 down", "vec2 uv = p.xy / p.w; return READ;"],
    ["texelFetch", "vec4", "ivec2 texel, int lod",
        "vec2 uv = (vec2(texel) + 0.5) * exp2(float(lod)) / SIZE; return INSIDE ? LEVEL : vec4(0.0);"],
    ["textureGather", "vec4", "vec2 p, int channel", GATHER],
    ["textureGather", "vec4", "vec2 p", "return SELF(p, 0);"],
    ["textureSize", "ivec2", "int lod", "return max(ivec2(SIZE) >> lod, 1);"],
    ["textureQueryLevels", "int", "", "return LEVELS;"],
    ["textureQueryLod", "vec2", "vec2 uv",
        "return vec2(0.0, log2(max(length(dFdx(uv) * SIZE), length(dFdy(uv) * SIZE))));"],
];

const GATHER: &str = "vec2 first = floor(p * SIZE - 0.5), uv; vec4 four; \
    uv = (first + vec2(0.5, 1.5)) / SIZE; four.x = (READ)[channel]; \
    uv = (first + vec2(1.5, 1.5)) / SIZE; four.y = (READ)[channel]; \
    uv = (first + vec2(1.5, 0.5)) / SIZE; four.z = (READ)[channel]; \
    uv = (first + vec2(0.5, 0.5)) / SIZE; four.w = (READ)[channel]; return four;";

pub(super) fn is_function(name: &str) -> bool {
    FUNCTIONS.iter().any(|[known, ..]| *known == name)
}

/// Whether the function's last argument is a mip level.
pub(super) fn takes_level(function: &str) -> bool {
    FUNCTIONS.iter().any(|[known, .., body]| {
        *known == function && body.contains("LEVEL") && !body.contains("LEVELS")
    })
}

impl Sampler {
    pub fn sprite() -> Self {
        Self { image: Image::Slot(SPRITE.into()), ..Self::default() }
    }

    pub fn built_in(name: &str, version: Version) -> Option<Self> {
        Some(match (name, version) {
            (SPRITE, _) => Self::sprite(),
            ("NORMAL_TEXTURE", _) => Self { unset: Some(FLAT_NORMAL), ..Self::default() },
            ("SPECULAR_SHININESS_TEXTURE", Version::Four) => Self::default(),
            ("SCREEN_TEXTURE", Version::Three) => {
                Self { image: Image::Screen, has_mips: true, ..Self::default() }
            }
            _ => return None,
        })
    }

    /// Whether the stage has what `function` needs. A vertex stage has no textures.
    pub fn allows(&self, function: &str, stage: Stage) -> bool {
        let has_known_size = !matches!(&self.image, Image::Slot(name) if &**name != SPRITE);
        stage == Stage::Fragment || (function == "textureSize" && has_known_size)
    }

    /// Every form of `function` for this sampler, called `glsl_name`, on one line.
    pub fn define(&self, function: &str, glsl_name: &str, version: Version) -> String {
        let has_levels = self.image == Image::Screen && self.has_mips;
        let level = match version {
            Version::Three => "ashfx_level_of_3_(float(lod))",
            _ => "float(lod)",
        };
        let fill = |word: &str| match word {
            "READ" => self.read(None, version),
            "LEVEL" => self.read(has_levels.then_some(level), version),
            "SIZE" => self.size(version),
            "SELF" => glsl_name.into(),
            "LEVELS" if has_levels => {
                "1 + findMSB(int(max(ashfx_size().x, ashfx_size().y)))".into()
            }
            "LEVELS" => "1".into(),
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

    fn library_sampler(&self) -> &'static str {
        match (self.is_nearest, self.repeats) {
            (false, false) => "ashfx_clamp_sampler",
            (false, true) => "ashfx_repeat_sampler",
            (true, false) => "ashfx_nearest_sampler",
            (true, true) => "ashfx_nearest_repeat_sampler",
        }
    }

    fn size(&self, version: Version) -> String {
        // That of the texture which Godot binds where none is set.
        let unset = if version == Version::Three { "vec2(8.0)" } else { "vec2(4.0)" };
        match &self.image {
            Image::Slot(name) if &**name == SPRITE => "ashfx_first_texture_size_()".into(),
            Image::Slot(name) => {
                let size = format!("textureSize(sampler2D({name}, {}), 0)", self.library_sampler());
                format!("(ashfx_is_empty_({name}) ? {unset} : vec2({size}))")
            }
            Image::Screen => "ashfx_size()".into(),
            Image::Nothing => unset.into(),
        }
    }

    fn read(&self, level: Option<&str>, version: Version) -> String {
        match &self.image {
            Image::Slot(name) => {
                let read =
                    format!("textureLod(sampler2D({name}, {}), uv, 0.0)", self.library_sampler());
                let or_unset = |unset| format!("(ashfx_is_empty_({name}) ? {unset} : {read})");
                self.unset.map_or(read.clone(), or_unset)
            }
            Image::Screen => self.read_screen(level, version),
            Image::Nothing => self.unset.unwrap_or(WHITE).into(),
        }
    }

    fn read_screen(&self, level: Option<&str>, version: Version) -> String {
        let uv = match version {
            Version::Three => "ashfx_upside_down_(uv)",
            _ if self.repeats => "fract(uv)",
            _ => "uv",
        };
        let pixel = format!("{uv} * ashfx_size()");
        let sharp = match self.is_nearest {
            true => format!("ashfx_seen_(ashfx_screen_nearest({pixel}))"),
            false => format!("ashfx_seen_filtered_({pixel})"),
        };
        let seen = match level {
            Some(level) => format!(
                "({level} > 0.0 ? ashfx_seen_(ashfx_screen_level({pixel}, {level})) : {sharp})"
            ),
            None => sharp,
        };
        match version {
            Version::Three => seen,
            _ => format!("vec4({seen}.rgb, 1.0)"),
        }
    }
}
