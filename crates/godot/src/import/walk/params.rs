//! The uniforms of the root's material, as the clip's parameters.

use toml::Value as Toml;

use crate::{
    import::{Importer, Layer, table},
    limits::MAX_PARAM_NUMBERS,
};

impl Importer {
    /// Lets the game set the uniforms of `layer` that are plain numbers, while there is room for them.
    pub(super) fn expose_params(&mut self, layer: &mut Layer) {
        let Some(params) = layer.get("params").and_then(Toml::as_table).cloned() else { return };
        for (name, value) in params {
            let Some(count) = count_numbers(&value) else { continue };
            let taken: usize = self.clip.params.values().filter_map(count_numbers).sum();
            match self.clip.params.get(&name) {
                // Another pass of the material has it too.
                Some(default) if *default == value => {}
                None if taken + count <= MAX_PARAM_NUMBERS => {
                    _ = self.clip.params.insert(name.clone(), value)
                }
                _ => continue,
            }
            layer.set(&format!("params.{name}"), table([("param", name.into())]));
        }
    }
}

/// `None` for a texture, for keyframes and for a matrix or an array.
fn count_numbers(value: &Toml) -> Option<usize> {
    match value {
        Toml::Integer(_) | Toml::Float(_) | Toml::Boolean(_) => Some(1),
        // A colour gains an alpha.
        Toml::Array(items)
            if items.len() <= 4 && items.iter().all(|it| count_numbers(it) == Some(1)) =>
        {
            Some(if items.len() == 3 { 4 } else { items.len() })
        }
        _ => None,
    }
}
