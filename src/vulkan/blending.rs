//! How a pipeline's output meets its attachment: the blend state, and the epilogue that goes with it.

use ash::vk::{self, BlendFactor as Factor, ColorComponentFlags as Channels};
use ashfx_shader::{
    Blend, Epilogue, FadedOn, FadedOutput, LightOutput, Mark, Stored, with_fade, with_mark,
};

use crate::{
    draw::{Fading, Marking, Raster},
    resources::{Encoding, Shader},
};

pub(super) struct Blending {
    pub state: vk::PipelineColorBlendAttachmentState,
    /// `None` where the shader's own code will do.
    pub fragment: Option<Vec<u32>>,
    /// What the shader is told that it draws in.
    pub encoding: Encoding,
}

impl Blending {
    /// For a draw with `raster`, in a recording on a target in `encoding`.
    pub fn new(
        shader: &Shader,
        encoding: Encoding,
        is_premultiplied: bool,
        samples: vk::SampleCountFlags,
        raster: Raster,
    ) -> Self {
        match raster.marking {
            Marking::Off if raster.carries_alpha => Self::carrying_alpha(shader, encoding),
            Marking::Off => Self::faded(shader, encoding, is_premultiplied, samples, raster.fading),
            Marking::Resolving => Self { state: keeping_greatest(), fragment: None, encoding },
            _ => Self::marking(shader, encoding, is_premultiplied, samples, raster),
        }
    }

    fn marking(
        shader: &Shader,
        target: Encoding,
        is_premultiplied: bool,
        samples: vk::SampleCountFlags,
        raster: Raster,
    ) -> Self {
        // A shader that blends itself would not tell its alpha.
        let encoding = match shader.blends_itself_in(target) {
            true => Encoding::Srgb,
            false => told(shader, target, is_premultiplied),
        };
        let is_multisampled = samples != vk::SampleCountFlags::TYPE_1;
        let on = FadedOn { clamps: false, is_hdr10: false, is_premultiplied, is_multisampled };
        let mark = Mark {
            blend: shader.blend_on(encoding, is_premultiplied),
            output: stored(encoding),
            screen: (raster.marking == Marking::Changing).then_some(stored(target)),
            is_premultiplied,
            fade: (raster.fading != Fading::Off).then_some(on),
        };
        Self { state: keeping_greatest(), fragment: with_mark(&shader.fragment, mark), encoding }
    }

    /// For a draw that writes the screen's alpha in place of leaving it.
    fn carrying_alpha(shader: &Shader, encoding: Encoding) -> Self {
        let fragment = shader.epilogue.as_ref().and_then(Epilogue::carry_alpha);
        Self { state: state(Blend::Replace), fragment, encoding }
    }

    fn of(shader: &Shader, encoding: Encoding, is_premultiplied: bool) -> Self {
        let blend = shader.blend_on(encoding, is_premultiplied);
        let is_apart = shader.blends_apart(encoding, is_premultiplied);
        let encoding = told(shader, encoding, is_premultiplied);
        let output = match encoding {
            _ if !shader.surface.is_target() || blend.replaces_color() => None,
            Encoding::Srgb | Encoding::Linear => None,
            Encoding::Float if is_apart || blend == Blend::Multiply => Some(LightOutput::Relative),
            Encoding::Float => Some(LightOutput::Kept),
            Encoding::Pq => Some(LightOutput::FromHdr10),
        };
        let epilogue = shader.epilogue.as_ref().zip(output);
        let fragment = epilogue.map(|(epilogue, output)| epilogue.to_light(output, blend));
        Self { state: if is_apart { state_apart(blend) } else { state(blend) }, fragment, encoding }
    }

    /// For any other draw. With [`Fading::Off`] it pays nothing for fades.
    fn faded(
        shader: &Shader,
        encoding: Encoding,
        is_premultiplied: bool,
        samples: vk::SampleCountFlags,
        fading: Fading,
    ) -> Self {
        let whole = Self::of(shader, encoding, is_premultiplied);
        let blend = shader.blend_on(encoding, is_premultiplied);
        let (output, state) = match (fading, blend) {
            (Fading::Off, _) => return whole,
            (Fading::Mixed, _) => (FadedOutput::Mixed(blend), whole.state),
            (Fading::MissingAlpha, _) => (FadedOutput::MissingAlpha, taking_alpha()),
            (Fading::Blended, Blend::Replace) => (FadedOutput::Blended(blend), state(Blend::Over)),
            (Fading::Blended, Blend::ReplaceColor) => {
                (FadedOutput::Blended(blend), state(Blend::OverColor))
            }
            (Fading::Blended, _) => (FadedOutput::Blended(blend), whole.state),
        };
        let on = FadedOn {
            clamps: encoding != Encoding::Float && !shader.blends_apart(encoding, is_premultiplied),
            is_hdr10: encoding == Encoding::Pq,
            is_premultiplied,
            is_multisampled: samples != vk::SampleCountFlags::TYPE_1,
        };
        match with_fade(whole.fragment.as_deref().unwrap_or(&shader.fragment), output, on) {
            None => whole,
            fragment => Self { state, fragment, ..whole },
        }
    }
}

/// What a shader is told that it draws in, on a target in `encoding`.
fn told(shader: &Shader, encoding: Encoding, is_premultiplied: bool) -> Encoding {
    // Shaders premultiply before they convert or after. Only in linear light are both the same.
    let needs_light = shader.blends_apart(encoding, is_premultiplied)
        && shader.blend_on(encoding, is_premultiplied) == Blend::Premultiplied
        && shader.makes_its_own_colors;
    if needs_light { Encoding::Float } else { encoding }
}

fn stored(encoding: Encoding) -> Stored {
    match encoding {
        Encoding::Srgb => Stored::Encoded,
        Encoding::Linear | Encoding::Float => Stored::Light,
        Encoding::Pq => Stored::Hdr10,
    }
}

/// For a reactive mask. This operation takes no factors.
fn keeping_greatest() -> vk::PipelineColorBlendAttachmentState {
    state(Blend::Add).color_write_mask(Channels::R).color_blend_op(vk::BlendOp::MAX)
}

/// It subtracts the output's alpha from the attachment's, and leaves colour.
fn taking_alpha() -> vk::PipelineColorBlendAttachmentState {
    state(Blend::Add).color_write_mask(Channels::A).alpha_blend_op(vk::BlendOp::REVERSE_SUBTRACT)
}

/// On the blend image, which starts clear and gathers all that `blend.glsl` will apply.
fn state_apart(blend: Blend) -> vk::PipelineColorBlendAttachmentState {
    match blend {
        Blend::OverColor => state(Blend::Over),
        Blend::Subtract => state(Blend::Add),
        // The first triangle stores its colour and an alpha of 1, and later ones multiply that.
        Blend::Multiply => state(Blend::Over)
            .src_color_blend_factor(Factor::ONE_MINUS_DST_ALPHA)
            .dst_color_blend_factor(Factor::SRC_COLOR),
        _ => state(blend),
    }
}

fn state(blend: Blend) -> vk::PipelineColorBlendAttachmentState {
    let channels = match blend {
        Blend::Replace | Blend::Over | Blend::Premultiplied => Channels::RGBA,
        _ => Channels::R | Channels::G | Channels::B,
    };
    let state = vk::PipelineColorBlendAttachmentState::default().color_write_mask(channels);
    // How much of the output is taken, and how much of what was there stays.
    let (taken, kept) = match blend {
        Blend::Over | Blend::OverColor => (Factor::SRC_ALPHA, Factor::ONE_MINUS_SRC_ALPHA),
        Blend::Add | Blend::Subtract => (Factor::SRC_ALPHA, Factor::ONE),
        Blend::Multiply => (Factor::DST_COLOR, Factor::ZERO),
        Blend::Premultiplied => (Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA),
        // `Replace` and `ReplaceColor`.
        _ => return state,
    };
    let operation =
        if blend == Blend::Subtract { vk::BlendOp::REVERSE_SUBTRACT } else { vk::BlendOp::ADD };
    state
        .blend_enable(true)
        .color_blend_op(operation)
        .src_color_blend_factor(taken)
        .dst_color_blend_factor(kept)
        .src_alpha_blend_factor(Factor::ONE)
        .dst_alpha_blend_factor(kept)
}
