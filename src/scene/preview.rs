//! The scene that a shader or a packed clip is shown in when it has none.

use std::path::Path;

use super::cameras::Lens;
use crate::effect::ShaderRequest;

/// The text of a scene for the shader at `path`, whose own text is `source`. `None` if it is no shader.
pub(super) fn scene_for(path: &Path, source: &str) -> Option<String> {
    let is_godot = ShaderRequest::of(path).godot_version().is_some();
    if !is_godot && !path.extension()?.eq_ignore_ascii_case("frag") {
        return None;
    }
    // Only a guess at what shows it best: a screen effect, one for a sprite, or a pattern.
    let mentions = |words: &[&str]| words.iter().any(|word| source.contains(word));
    let name = toml::Value::from(path.file_name()?.to_str()?);
    let is_spatial = |it: &str| it.trim_start().starts_with("spatial");
    if is_godot && source.split("shader_type").skip(1).any(is_spatial) {
        return Some(format!(
            "effect = [{{ kind = 'shader', shader = {name}, stand_ins = true, mesh = 'sphere' }}]
            camera = {{ eye = [0, 0.4, 1.5], look_at = [0, 0, 0] }}
            version = 1"
        ));
    }
    let place = if !is_godot || mentions(&["SCREEN_TEXTURE", "hint_screen_texture"]) {
        ""
    } else if mentions(&["TEXTURE"]) {
        ", center = [640, 360], size = [384, 576]"
    } else {
        ", center = [640, 360], size = [576, 576]"
    };
    Some(format!(
        "effect = [{{ kind = 'shader', shader = {name}, stand_ins = true{place} }}]\nversion = 1"
    ))
}

/// The text of a scene that fires the packed clip at `path` in its middle.
pub(super) fn scene_for_packed(path: &Path) -> Option<String> {
    let name = toml::Value::from(path.file_name()?.to_str()?);
    let Lens { eye, look_at, .. } = Lens::DEFAULT;
    Some(format!(
        "effect = [{{ kind = 'clip', clip = {name}, center = [640, 360] }}]
        camera = {{ eye = {eye}, look_at = {look_at} }}
        version = 1"
    ))
}
