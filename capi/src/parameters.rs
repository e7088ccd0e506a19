//! The descriptions of parameters, which instances and clips share.

use std::ffi::{CString, c_char};

use ashfx::{Parameter, ParameterKind, Varies};

use crate::error::{AshfxResult, Failure, Outcome};

/// A parameter, with its texts as C takes them.
pub(crate) struct Described {
    pub parameter: Parameter,
    name: CString,
    about: CString,
}

pub(crate) struct Descriptions(Vec<Described>);

impl Descriptions {
    pub fn new(parameters: Vec<Parameter>) -> Self {
        let describe = |parameter: Parameter| Described {
            name: CString::new(parameter.name()).unwrap_or_default(),
            about: CString::new(parameter.about()).unwrap_or_default(),
            parameter,
        };
        Self(parameters.into_iter().map(describe).collect())
    }

    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn get(&self, index: u32) -> Outcome<&Described> {
        self.0.get(index as usize).ok_or_else(|| {
            let message = format!("`index` is {index}, but there are {} parameters", self.count());
            Failure::new(AshfxResult::OutOfRange, message)
        })
    }
}

/// What a parameter holds. Later releases may add kinds.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum AshfxParameterKind {
    /// Numbers that have no kind of their own.
    Other = 0,
    /// 0 or 1.
    Toggle = 1,
    /// A whole number.
    Whole = 2,
    /// A number.
    Number = 3,
    /// Degrees.
    Angle = 4,
    /// Two numbers.
    Vec2 = 5,
    /// Three numbers.
    Vec3 = 6,
    /// Four numbers.
    Vec4 = 7,
    /// x, y, width and height.
    Rect = 8,
    /// An sRGB-encoded colour.
    Rgb = 9,
    /// An sRGB-encoded colour with straight alpha.
    Rgba = 10,
    /// A texture.
    Texture = 11,
}

/// `AshfxParameterKind` in the header.
pub type RawParameterKind = u32;

/// The description of one parameter. Its pointers are valid as long as its instance or clip is.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxParameter {
    struct_size: u32,
    /// What it holds. An array holds several of these, and a matrix one for each column.
    kind: RawParameterKind,
    /// How many numbers make its whole value. 0 for a texture.
    number_count: u32,
    /// Its name. Those of a shader's own parameters start with "params.".
    name: *const c_char,
    /// What it does.
    about: *const c_char,
    /// Its default, or null for a texture and for an option that is unset by default.
    default_value: *const f64,
    /// The least useful value of each number, for a slider. Others may be accepted too.
    range_min: f64,
    /// The greatest useful value of each number.
    range_max: f64,
    /// Any of `ASHFX_PARAMETER_MAY_BE_RANDOM` and `ASHFX_PARAMETER_TAKES_CURVE`.
    flags: u64,
}

growable!(AshfxParameter ends with range_max, flags);

/// It takes `ashfx_set_random` or, if it is a colour, `ashfx_set_palette` too.
pub const ASHFX_PARAMETER_MAY_BE_RANDOM: u64 = 1;
/// It takes `ashfx_set_curve` or, if it is a colour, `ashfx_set_gradient`.
pub const ASHFX_PARAMETER_TAKES_CURVE: u64 = 2;

impl From<&Described> for AshfxParameter {
    fn from(Described { parameter, name, about }: &Described) -> Self {
        let kind = match parameter.kind() {
            ParameterKind::Toggle => AshfxParameterKind::Toggle,
            ParameterKind::Whole => AshfxParameterKind::Whole,
            ParameterKind::Number => AshfxParameterKind::Number,
            ParameterKind::Angle => AshfxParameterKind::Angle,
            ParameterKind::Vec2 => AshfxParameterKind::Vec2,
            ParameterKind::Vec3 => AshfxParameterKind::Vec3,
            ParameterKind::Vec4 => AshfxParameterKind::Vec4,
            ParameterKind::Rect => AshfxParameterKind::Rect,
            ParameterKind::Rgb => AshfxParameterKind::Rgb,
            ParameterKind::Rgba => AshfxParameterKind::Rgba,
            ParameterKind::Texture => AshfxParameterKind::Texture,
            _ => AshfxParameterKind::Other,
        };
        Self {
            struct_size: 0,
            kind: kind as u32,
            number_count: (parameter.kind().components() * parameter.count()) as u32,
            name: name.as_ptr(),
            about: about.as_ptr(),
            default_value: parameter.default_value().map_or(std::ptr::null(), <[f64]>::as_ptr),
            range_min: *parameter.range().start(),
            range_max: *parameter.range().end(),
            flags: match parameter.varies() {
                Varies::No => 0,
                Varies::AtRandom => ASHFX_PARAMETER_MAY_BE_RANDOM,
                _ => ASHFX_PARAMETER_MAY_BE_RANDOM | ASHFX_PARAMETER_TAKES_CURVE,
            },
        }
    }
}
