//! Everything that can go wrong.

use ash::vk;

use crate::limits::{MAX_PARAMETER_BYTES, MAX_TIME};

/// The result of a call into this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. A call that fails has recorded nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is NaN or infinite.
    #[error("`{parameter}` must be finite, not NaN or infinity")]
    #[non_exhaustive]
    NotFinite {
        /// The value's name.
        parameter: String,
    },
    /// A value is outside its range, or past one of the [`limits`](crate::limits).
    #[error("`{parameter}` is {value}, but must be from {min} to {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// The value's name.
        parameter: String,
        /// What was given.
        value: f64,
        /// The least that is accepted.
        min: f64,
        /// The most that is accepted.
        max: f64,
    },
    /// A value has the wrong form.
    #[error("`{parameter}` must be {expected}")]
    #[non_exhaustive]
    InvalidValue {
        /// The value's name.
        parameter: String,
        /// What it must be.
        expected: String,
    },
    /// The points of a curve or a gradient break a rule.
    #[error("bad curve at point {point}: {reason}")]
    #[non_exhaustive]
    BadCurve {
        /// Which point, counted from 1.
        point: usize,
        /// The rule.
        reason: &'static str,
    },
    /// An effect has no parameter of this name.
    #[error("unknown parameter `{parameter}`; choose from: {}", known.join(", "))]
    #[non_exhaustive]
    UnknownParameter {
        /// The name that was given.
        parameter: String,
        /// The names that exist.
        known: Vec<String>,
    },
    /// The renderer has no effect of this name.
    #[error("unknown effect `{effect}`; choose from: {}", known.join(", "))]
    #[non_exhaustive]
    UnknownEffect {
        /// The name that was given.
        effect: String,
        /// The names that exist.
        known: Vec<String>,
    },
    /// A layer's parent cannot be found, or is its own descendant.
    #[error("`parent` is `{}`, but {reason}", parent.escape_debug())]
    #[non_exhaustive]
    InvalidParent {
        /// The name that was given.
        parent: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// An effect was drawn with a renderer that it was not added to.
    #[error("effect `{effect}` was not added to this renderer; call `add_effect`")]
    #[non_exhaustive]
    EffectNotAdded {
        /// Its name.
        effect: &'static str,
    },
    /// A handle was removed, or belongs to another renderer.
    #[error("the `{parameter}` handle was removed or belongs to another renderer")]
    #[non_exhaustive]
    InvalidHandle {
        /// What the handle was given as.
        parameter: &'static str,
    },
    /// An image lacks a usage flag.
    #[error("the {image} image must be created with VK_IMAGE_USAGE_{usage:?}_BIT")]
    #[non_exhaustive]
    MissingUsage {
        /// `"target"`, `"depth"`, `"source"`, `"screen copy"`, `"scene colour"`, `"scene depth"` or
        /// the name of a transient.
        image: &'static str,
        /// The missing flag.
        usage: vk::ImageUsageFlags,
    },
    /// This library or this device cannot use a format in that role.
    #[error("{format:?} cannot be used as a {role} format here; use {alternatives}")]
    #[non_exhaustive]
    UnsupportedFormat {
        /// What the format was meant for.
        role: &'static str,
        /// What was given.
        format: vk::Format,
        /// Formats to use instead.
        alternatives: &'static str,
    },
    /// The sample count is not one that the device can draw with.
    #[error("{} samples are not supported here; use 1 or 4", samples.as_raw())]
    #[non_exhaustive]
    UnsupportedSamples {
        /// What was given.
        samples: vk::SampleCountFlags,
    },
    /// The device lacks something that was asked for.
    #[error("the device does not support {what}")]
    #[non_exhaustive]
    UnsupportedDevice {
        /// What is missing.
        what: &'static str,
    },
    /// The viewport is not inside its target.
    #[error("the viewport {viewport:?} is not inside the target's {extent:?}")]
    #[non_exhaustive]
    ViewportOutsideTarget {
        /// The viewport.
        viewport: vk::Rect2D,
        /// The target's size.
        extent: vk::Extent2D,
    },
    /// A 3D effect was drawn in a view without a camera.
    #[error("a 3D effect needs a camera")]
    MissingCamera,
    /// A 3D effect was drawn on a target with the host's depth buffer, whose states were not given.
    #[error("a 3D effect needs the depth buffer's states; declare them with `View::depth_states`")]
    MissingDepthStates,
    /// A draw reads depth where [`Painter::has_readable_depth`](crate::Painter) is false.
    #[error("the draw reads depth, but this view has no readable depth buffer")]
    DepthNotReadable,
    /// Inside the host's pass, a draw reads what an earlier one wrote.
    #[error(
        "`{draw}` reads {reads} that `{writer}` wrote, and nothing can be copied inside the host's \
        pass; draw it in a later pass, or choose the copy mode `Once`"
    )]
    #[non_exhaustive]
    NeedsCopyInsidePass {
        /// The draw that reads, with its bounds.
        draw: String,
        /// `"colour"` or `"depth"`.
        reads: &'static str,
        /// The earlier draw.
        writer: String,
    },
    /// An attachment of the host's pass is not as its target was described.
    #[error("the {what} of the host's pass is {pass}, but the target's is {target}")]
    #[non_exhaustive]
    HostPassMismatch {
        /// `"colour format"`, `"depth format"` or `"sample count"`.
        what: &'static str,
        /// The pass's.
        pass: String,
        /// The target's.
        target: String,
    },
    /// The host's pass has other colour attachments, and Vulkan cannot be told to leave them alone.
    #[error(
        "a pass with other colour attachments needs the device feature `independentBlend`; enable \
        it, and give `enabled_features` when the renderer is created"
    )]
    MissingIndependentBlend,
    /// A draw writes depth inside a pass that has it read-only.
    #[error("`{draw}` writes depth, which is read-only in the host's pass")]
    #[non_exhaustive]
    DepthIsReadOnly {
        /// The draw, with its bounds.
        draw: String,
    },
    /// A 3D draw needs depth inside a pass that has none.
    #[error("`{draw}` is in 3D, and the host's pass has no depth attachment")]
    #[non_exhaustive]
    NoDepthAttached {
        /// The draw, with its bounds.
        draw: String,
    },
    /// A view that is inside the host's pass was to be recorded in one call.
    #[error(
        "the view is inside the host's pass; finish the frame, and record its plan pass by pass"
    )]
    RecordInsidePass,
    /// A frame was continued that was never begun, or was abandoned.
    #[error("there is no frame to continue; call `begin_frame` first")]
    NoFrame,
    /// A plan was used after its frame had ended or was abandoned, or its renderer was dropped.
    #[error("the plan's frame has ended; bind and record a plan before the next `begin_frame`")]
    PlanExpired,
    /// A plan was recorded before it was bound.
    #[error("the plan is not bound; call `bind_plan` first")]
    PlanNotBound,
    /// A plan was bound a second time.
    #[error("the plan is bound already")]
    PlanAlreadyBound,
    /// A plan was given to a renderer that did not make it.
    #[error("the plan belongs to another renderer")]
    ForeignPlan,
    /// Something that a plan draws with was removed or resized before the plan was bound.
    #[error("a {resource} of the plan was removed or replaced before the plan was bound")]
    #[non_exhaustive]
    PlanResourceRemoved {
        /// `"target"`, `"canvas"`, `"texture"`, `"mesh"`, `"shader"` or `"render pass"`.
        resource: &'static str,
    },
    /// A plan uses a canvas that an earlier plan was to step, and that plan was dropped unrecorded.
    #[error("the plan needs the canvas steps of an earlier plan, which was dropped unrecorded")]
    EarlierPlanDropped,
    /// A plan has no pass at this index.
    #[error("there is no pass {index}; the plan has {count}")]
    #[non_exhaustive]
    NoSuchPass {
        /// What was given.
        index: usize,
        /// How many passes there are.
        count: usize,
    },
    /// A call does not apply to this kind of pass.
    #[error("`{call}` cannot be used for {kind}")]
    #[non_exhaustive]
    WrongPassKind {
        /// The call.
        call: &'static str,
        /// The kind of pass, in words.
        kind: &'static str,
    },
    /// Some passes of a plan were recorded with the library's barriers, and some with the host's.
    #[error("all passes of a plan must be recorded with the same `Barriers`")]
    MixedBarriers,
    /// An image was supplied for an index that is not that of one of the plan's transients.
    #[error("image {index} is not one of the plan's transients")]
    #[non_exhaustive]
    NotTransient {
        /// What was given.
        index: usize,
    },
    /// Two images were supplied for one transient.
    #[error("the {image} was supplied twice")]
    #[non_exhaustive]
    SuppliedTwice {
        /// The transient's name in the plan.
        image: &'static str,
    },
    /// An image was supplied for a transient, and the plan has another use for it at that time.
    #[error("the image supplied as the {image} is the plan's {other} at the same time")]
    #[non_exhaustive]
    ImageInUse {
        /// The transient's name in the plan.
        image: &'static str,
        /// The name of its other use.
        other: &'static str,
    },
    /// An image that was supplied for a transient is too small.
    #[error("the {image} must be at least {}x{}, not {}x{}", needed.width, needed.height, given.width, given.height)]
    #[non_exhaustive]
    ImageTooSmall {
        /// The transient's name in the plan.
        image: &'static str,
        /// What the plan asks for.
        needed: vk::Extent2D,
        /// What the image has.
        given: vk::Extent2D,
    },
    /// An image that was supplied for a transient has the wrong format.
    #[error("the {image} must be {needed:?}, not {given:?}")]
    #[non_exhaustive]
    WrongImageFormat {
        /// The transient's name in the plan.
        image: &'static str,
        /// What the plan asks for.
        needed: vk::Format,
        /// What the image has.
        given: vk::Format,
    },
    /// An image that was supplied for a transient has the wrong sample count.
    #[error("the {image} must have {} samples, not {}", needed.as_raw(), given.as_raw())]
    #[non_exhaustive]
    WrongImageSamples {
        /// The transient's name in the plan.
        image: &'static str,
        /// What the plan asks for.
        needed: vk::SampleCountFlags,
        /// What the image has.
        given: vk::SampleCountFlags,
    },
    /// The call needs a device, and the renderer has none.
    #[error("this renderer has no device; it can only plan")]
    NoDevice,
    /// A [`WarmUp`](crate::WarmUp) was to build a pipeline after its renderer was dropped.
    #[error("the renderer of this warm-up is gone")]
    RendererDropped,
    /// A shader's bytes are not a SPIR-V module.
    #[error("shader `{shader}` is not SPIR-V")]
    #[non_exhaustive]
    NotSpirv {
        /// The shader's name.
        shader: String,
    },
    /// A shader's push-constant block is over
    /// [`MAX_PARAMETER_BYTES`](crate::limits::MAX_PARAMETER_BYTES).
    #[error(
        "shader `{shader}` has {size} bytes of push constants; at most {MAX_PARAMETER_BYTES} fit"
    )]
    #[non_exhaustive]
    PushConstantsTooLarge {
        /// The shader's name.
        shader: String,
        /// The block's size in bytes.
        size: u32,
    },
    /// The push constants given are not the size of the shader's block.
    #[error("shader `{shader}` takes {expected} bytes of push constants, not {given}")]
    #[non_exhaustive]
    PushConstantSize {
        /// The shader's name.
        shader: String,
        /// The size that the shader takes.
        expected: u32,
        /// The size that was given.
        given: usize,
    },
    /// A shader declares a resource that `ashfx.glsl` does not.
    #[error("shader `{shader}` has an unknown set {set}, binding {binding}; use ASHFX_TEXTURE")]
    #[non_exhaustive]
    UnknownBinding {
        /// The shader's name.
        shader: String,
        /// The descriptor set.
        set: u32,
        /// The binding.
        binding: u32,
    },
    /// A shader does not fit the way it is registered or drawn.
    #[error("shader `{shader}` {reason}")]
    #[non_exhaustive]
    ShaderMismatch {
        /// The shader's name.
        shader: String,
        /// How it does not fit.
        reason: &'static str,
    },
    /// A GLSL file could not be read, compiled or watched.
    #[error("{log}")]
    #[non_exhaustive]
    ShaderSource {
        /// The messages, each with its file and, from the compiler, its line.
        log: String,
    },
    /// The bytes do not begin as a packed clip does.
    #[error("it is not a packed clip; make one with `ashfx pack`")]
    NotPackedClip,
    /// A packed clip ends too soon.
    #[error("the packed clip is cut off after {length} bytes")]
    #[non_exhaustive]
    ClipCutOff {
        /// How many bytes there are.
        length: usize,
    },
    /// A packed clip is not as it was written.
    #[error("the packed clip is damaged: {reason}")]
    #[non_exhaustive]
    ClipDamaged {
        /// What gave it away.
        reason: &'static str,
    },
    /// A packed clip is in a format of a later release.
    #[error(
        "the packed clip is version {version}, but this release reads up to {newest}; use a newer ashfx"
    )]
    #[non_exhaustive]
    ClipTooNew {
        /// The file's version.
        version: u32,
        /// The newest that this release reads.
        newest: u32,
    },
    /// A Vulkan call or an allocation failed: out of memory, for instance, or the device is lost.
    #[error("{call} failed with {result:?}{}", for_shader(shader.as_deref()))]
    #[non_exhaustive]
    Vulkan {
        /// The call that failed.
        call: &'static str,
        /// What it returned.
        result: vk::Result,
        /// The name of the shader whose pipeline was being built, if one was.
        shader: Option<String>,
    },
}

impl Error {
    /// An [`InvalidValue`](Self::InvalidValue), which reads "`parameter` must be `expected`".
    pub fn invalid(parameter: &str, expected: impl Into<String>) -> Self {
        Self::InvalidValue { parameter: parameter.into(), expected: expected.into() }
    }

    /// An [`OutOfRange`](Self::OutOfRange), or a [`NotFinite`](Self::NotFinite) for such a `value`.
    #[cold]
    pub fn out_of_range(parameter: &str, value: f64, min: f64, max: f64) -> Self {
        let parameter = parameter.into();
        if !value.is_finite() {
            return Self::NotFinite { parameter };
        }
        let [value, min, max] = [value, min, max].map(as_typed);
        Self::OutOfRange { parameter, value, min, max }
    }

    /// An [`InvalidHandle`](Self::InvalidHandle) that names the `parameter` which held it.
    pub fn invalid_handle(parameter: &'static str) -> Self {
        Self::InvalidHandle { parameter }
    }

    pub(crate) fn mismatch(shader: &str, reason: &'static str) -> Self {
        Self::ShaderMismatch { shader: shader.into(), reason }
    }

    /// For `map_err` on the result of the Vulkan function `call`.
    pub(crate) fn from_vulkan(call: &'static str) -> impl Fn(vk::Result) -> Self {
        move |result| Self::Vulkan { call, result, shader: None }
    }

    /// Names the shader that a Vulkan call failed for.
    pub(crate) fn with_shader(mut self, name: &str) -> Self {
        if let Self::Vulkan { shader, .. } = &mut self {
            *shader = Some(name.into());
        }
        self
    }
}

fn for_shader(name: Option<&str>) -> String {
    name.map(|name| format!(" for shader `{name}`")).unwrap_or_default()
}

/// Refuses a value outside `min..=max`, NaN included.
#[inline]
pub(crate) fn check_range<T: Into<f64>>(parameter: &str, value: T, min: T, max: T) -> Result<()> {
    let (value, min, max) = (value.into(), min.into(), max.into());
    if value >= min && value <= max {
        Ok(())
    } else {
        Err(Error::out_of_range(parameter, value, min, max))
    }
}

/// Refuses a count above `max`.
#[inline]
pub(crate) fn check_count(parameter: &str, count: usize, max: u32) -> Result<()> {
    let too_many = || Error::out_of_range(parameter, count as f64, 0.0, max.into());
    if count <= max as usize { Ok(()) } else { Err(too_many()) }
}

/// Refuses NaN and infinity.
#[inline]
pub(crate) fn check_finite(parameter: &str, is_finite: bool) -> Result<()> {
    if is_finite { Ok(()) } else { Err(Error::out_of_range(parameter, f64::NAN, 0.0, 0.0)) }
}

/// The decimal that an `f32` was typed as: 0.2, not 0.20000000298. Other values stay as they are.
pub(crate) fn as_typed(value: f64) -> f64 {
    let narrow = value as f32;
    if f64::from(narrow) == value { narrow.to_string().parse().unwrap_or(value) } else { value }
}

/// Refuses a clock that is not finite or is past its limit.
pub(crate) fn check_time(name: &str, time: f64) -> Result<()> {
    check_range(name, time, -MAX_TIME, MAX_TIME)
}

/// Refuses a white level that is not finite and positive.
pub(crate) fn check_white_level(level: f32) -> Result<()> {
    check_finite("white_level", level.is_finite())?;
    // Anything less has no finite reciprocal.
    if level >= f32::MIN_POSITIVE { Ok(()) } else { Err(Error::invalid("white_level", "above 0")) }
}
