//! The stock explosion of version 1 shook with a shader, at a pass for each playback. Its layer
//! becomes the built-in effect, which moves alike and adds up with other shakes.

use crate::{
    clip::layer::{Cues, Layer},
    effect::{CompiledShader, ShaderFor},
    renderer::Renderer,
};

/// That of `clips/shake.frag`, as release 0.1.0 packed it.
const FINGERPRINT: u64 = 0xab49_aaa9_18be_3227;
/// The default of its only parameter, and of a `shake`'s `pixels`.
const DEFAULT_PIXELS: f64 = 8.0;

/// Whether it is that very shader, under any name.
pub(super) fn is_old_shake(shader: &CompiledShader) -> bool {
    let stages = &shader.stages;
    let pragmas = &stages.pragmas;
    shader.shader_for == ShaderFor::Quads
        && stages.vertex.is_none()
        && pragmas.blend.is_none()
        && !pragmas.is_sprite_shader
        && ashfx_shader::fingerprint(&stages.fragment) == Some(FINGERPRINT)
}

/// A layer of that shader as a `shake`. `None` if it says anything that a `shake` cannot, as when
/// it covers only a part of the screen.
pub(super) fn as_shake(old: &Layer, renderer: &Renderer) -> Option<Layer> {
    let own = old.instance().described().first()?;
    let pixels = Some(own.name()).filter(|_| own.default.as_deref() == Some(&[DEFAULT_PIXELS]))?;
    let renamed = |name: &String| (name == pixels).then(|| "pixels".to_owned());
    let mut layer = Layer::new(renderer.built_in_instance("shake")?);
    // A reach only says what it reads.
    for (name, setting) in old.settings.iter().filter(|(name, _)| name != "reach") {
        layer.write(&renamed(name)?, setting.clone()).ok()?;
    }
    let Cues { during, flashes, shakes } = &old.cues;
    layer.cues.during = *during;
    (flashes.is_empty() && shakes.iter().all(|name| name == pixels)).then_some(layer)
}
