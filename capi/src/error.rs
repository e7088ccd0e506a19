//! Result codes, and the message of a thread's latest failure.

use std::{cell::Cell, ffi::c_char};

use ashfx::{Error, ash::vk};

/// What a call returns. Later releases may add codes: take any but `ASHFX_RESULT_OK` for a failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum AshfxResult {
    /// The call succeeded.
    #[default]
    Ok = 0,
    /// A failure that has no code of its own.
    Other = 1,
    /// A bug in the library. The renderer of the call can now only be destroyed.
    Panic = 2,
    /// A pointer or a Vulkan handle is null.
    Null = 3,
    /// A struct's size is not one that this release knows: it was not initialised, or the header
    /// is newer than the library.
    StructSize = 4,
    /// An enum is out of range.
    InvalidEnum = 5,
    /// The call needs an open recording.
    NoRecording = 6,
    /// The call cannot be made while a recording is open.
    RecordingOpen = 7,
    /// A callback called into its own renderer.
    Reentered = 8,
    /// A value is NaN or infinite.
    NotFinite = 9,
    /// A value is outside its range, or past a limit.
    OutOfRange = 10,
    /// A value has the wrong form.
    InvalidValue = 11,
    /// A handle was removed, or belongs to another renderer.
    InvalidHandle = 12,
    /// An image lacks a usage flag.
    MissingUsage = 13,
    /// The library or the device cannot use a format in that role.
    UnsupportedFormat = 14,
    /// The device cannot draw with that sample count.
    UnsupportedSamples = 15,
    /// The device lacks something that was asked for.
    UnsupportedDevice = 16,
    /// The viewport is not inside its target.
    ViewportOutsideTarget = 17,
    /// A 3D effect was drawn in a view without a camera.
    MissingCamera = 18,
    /// A 3D effect was drawn over your depth buffer, whose states the view does not give.
    MissingDepthStates = 19,
    /// A draw reads depth where `ashfx_has_readable_depth` says that it cannot.
    DepthNotReadable = 20,
    /// A frame was continued that was never begun, or was abandoned.
    NoFrame = 21,
    /// A shader's bytes are not a SPIR-V module.
    NotSpirv = 22,
    /// A shader has more than 1024 bytes of push constants.
    PushConstantsTooLarge = 23,
    /// The push constants given are not the size of the shader's block.
    PushConstantSize = 24,
    /// A shader declares a resource that `ashfx.glsl` does not.
    UnknownBinding = 25,
    /// A shader does not fit the way it is registered or drawn.
    ShaderMismatch = 26,
    /// A Vulkan call or an allocation failed. See `ashfx_error_vulkan_result`.
    Vulkan = 27,
    /// No effect has that name. The message lists those that exist.
    UnknownEffect = 28,
    /// No parameter has that name. The message lists those that exist.
    UnknownParameter = 29,
    /// A pragma is malformed, or does not fit its shader.
    ShaderSource = 30,
    /// The bytes do not begin as a packed clip does. Make one with `ashfx pack`.
    NotPackedClip = 31,
    /// A packed clip ends too soon.
    ClipCutOff = 32,
    /// A packed clip is not as it was written.
    ClipDamaged = 33,
    /// A packed clip is in a format of a later release.
    ClipTooNew = 34,
    /// A plan was used after its frame had ended or was abandoned, or its renderer was destroyed.
    PlanExpired = 35,
    /// A plan was recorded before `ashfx_bind_plan`.
    PlanNotBound = 36,
    /// A plan was bound a second time.
    PlanAlreadyBound = 37,
    /// Something that a plan draws with was removed or resized before the plan was bound.
    PlanResourceRemoved = 38,
    /// A plan needs the canvas steps of an earlier one, which was destroyed unrecorded.
    EarlierPlanDropped = 39,
    /// The call does not apply to this kind of pass.
    WrongPassKind = 40,
    /// The passes of one plan were recorded with different `AshfxBarriers`.
    MixedBarriers = 41,
    /// An image was supplied for one that is not a transient of the plan.
    NotTransient = 42,
    /// An image was supplied for a transient, and the plan has another use for it at that time.
    ImageInUse = 43,
    /// An image that was supplied for a transient is too small, or has the wrong format or samples.
    WrongImage = 44,
    /// Inside your pass, a draw reads what an earlier one wrote. The message names both.
    NeedsCopyInsidePass = 45,
    /// An attachment of your pass is not as its target was described.
    HostPassMismatch = 46,
    /// Your pass has other colour attachments, and `enabled_features` lacks `independentBlend`.
    MissingIndependentBlend = 47,
    /// A draw writes depth inside a pass that has it read-only.
    DepthIsReadOnly = 48,
    /// A 3D draw needs depth inside a pass that has none.
    NoDepthAttached = 49,
    /// `ashfx_record` was called for a view that is inside your pass. Call `ashfx_finish`.
    RecordInsidePass = 50,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub(crate) struct Failure {
    pub code: AshfxResult,
    pub message: String,
    vulkan: vk::Result,
}

impl Failure {
    pub fn new(code: AshfxResult, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), vulkan: vk::Result::SUCCESS }
    }

    pub fn invalid(parameter: &str, expected: &str) -> Self {
        Self::new(AshfxResult::InvalidValue, format!("`{parameter}` must be {expected}"))
    }

    pub fn null(parameter: &str) -> Self {
        Self::new(AshfxResult::Null, format!("`{parameter}` must not be null"))
    }

    /// Makes this the thread's latest failure.
    pub fn publish(&self) {
        let mut text = [0; MESSAGE_BYTES];
        let length = self.message.floor_char_boundary(MESSAGE_BYTES - 1);
        text[..length].copy_from_slice(&self.message.as_bytes()[..length]);
        MESSAGE.set(text);
        VULKAN_RESULT.set(self.vulkan);
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use AshfxResult as Code;
        let code = match error {
            Error::Vulkan { result, .. } => {
                return Self { vulkan: result, ..Self::new(Code::Vulkan, error.to_string()) };
            }
            // Its own message names a Rust method.
            Error::MissingDepthStates => {
                let message = "a 3D effect needs the view's `depth_entry` and `depth_exit`";
                return Self::new(Code::MissingDepthStates, message);
            }
            Error::NotFinite { .. } => Code::NotFinite,
            Error::OutOfRange { .. } => Code::OutOfRange,
            Error::InvalidValue { .. } | Error::BadCurve { .. } => Code::InvalidValue,
            Error::InvalidHandle { .. } | Error::RendererDropped => Code::InvalidHandle,
            Error::MissingUsage { .. } => Code::MissingUsage,
            Error::UnsupportedFormat { .. } => Code::UnsupportedFormat,
            Error::UnsupportedSamples { .. } => Code::UnsupportedSamples,
            Error::UnsupportedDevice { .. } => Code::UnsupportedDevice,
            Error::ViewportOutsideTarget { .. } => Code::ViewportOutsideTarget,
            Error::MissingCamera => Code::MissingCamera,
            Error::DepthNotReadable => Code::DepthNotReadable,
            Error::NoFrame => Code::NoFrame,
            Error::NotSpirv { .. } => Code::NotSpirv,
            Error::PushConstantsTooLarge { .. } => Code::PushConstantsTooLarge,
            Error::PushConstantSize { .. } => Code::PushConstantSize,
            Error::UnknownBinding { .. } => Code::UnknownBinding,
            Error::ShaderMismatch { .. } => Code::ShaderMismatch,
            Error::UnknownEffect { .. } => Code::UnknownEffect,
            Error::EffectNotAdded { .. } => Code::UnknownEffect,
            Error::UnknownParameter { .. } => Code::UnknownParameter,
            Error::ShaderSource { .. } => Code::ShaderSource,
            Error::InvalidParent { .. } => Code::ClipDamaged,
            Error::NotPackedClip => Code::NotPackedClip,
            Error::ClipCutOff { .. } => Code::ClipCutOff,
            Error::ClipDamaged { .. } => Code::ClipDamaged,
            Error::ClipTooNew { .. } => Code::ClipTooNew,
            Error::ForeignPlan => Code::InvalidHandle,
            Error::NoSuchPass { .. } => Code::OutOfRange,
            Error::PlanExpired => Code::PlanExpired,
            Error::PlanNotBound => Code::PlanNotBound,
            Error::PlanAlreadyBound => Code::PlanAlreadyBound,
            Error::PlanResourceRemoved { .. } => Code::PlanResourceRemoved,
            Error::EarlierPlanDropped => Code::EarlierPlanDropped,
            Error::WrongPassKind { .. } => Code::WrongPassKind,
            Error::MixedBarriers => Code::MixedBarriers,
            Error::NotTransient { .. } => Code::NotTransient,
            Error::ImageInUse { .. } => Code::ImageInUse,
            Error::ImageTooSmall { .. }
            | Error::WrongImageFormat { .. }
            | Error::WrongImageSamples { .. } => Code::WrongImage,
            Error::NeedsCopyInsidePass { .. } => Code::NeedsCopyInsidePass,
            Error::HostPassMismatch { .. } => Code::HostPassMismatch,
            Error::MissingIndependentBlend => Code::MissingIndependentBlend,
            Error::DepthIsReadOnly { .. } => Code::DepthIsReadOnly,
            Error::NoDepthAttached { .. } => Code::NoDepthAttached,
            Error::RecordInsidePass => Code::RecordInsidePass,
            _ => Code::Other,
        };
        Self::new(code, error.to_string())
    }
}

const MESSAGE_BYTES: usize = 512;

// Neither has a destructor, which would keep the library from being unloaded.
thread_local! {
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
    static VULKAN_RESULT: Cell<vk::Result> = const { Cell::new(vk::Result::SUCCESS) };
}

/// Why the latest failed call on this thread failed, or "" if none has. The text is UTF-8 and is
/// overwritten by the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn ashfx_error_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

/// What Vulkan or your allocator returned, if the latest failure on this thread was
/// `ASHFX_RESULT_VULKAN`. Otherwise `VK_SUCCESS`.
#[unsafe(no_mangle)]
pub extern "C" fn ashfx_error_vulkan_result() -> vk::Result {
    VULKAN_RESULT.get()
}
