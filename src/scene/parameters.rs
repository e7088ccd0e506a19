//! From the keys of a table to a layer's settings.

use super::{error::Result, files::Files, keyframes, toml_file::Node, variation};
use crate::{
    clip::{Layer, Origin, Setting},
    effect::{OWN_PREFIX, Parameter, ParameterKind, Parameters, Variation},
    renderer::Renderer,
};

/// What reading any table needs.
pub(super) struct Context<'a> {
    pub renderer: &'a mut Renderer,
    pub files: &'a mut Files,
    /// Only a clip has parameters of its own, for its layers to use.
    pub is_clip: bool,
    /// The files of the clip that is being read and of those that play it, so that none plays itself.
    pub open_clips: &'a [std::path::PathBuf],
}

impl Context<'_> {
    /// Sets each parameter that `table` has a key for, and refuses any key but those and
    /// `other_keys`. A shader's or a clip's own parameters are in its table `params`.
    pub fn read_settings(
        &mut self,
        layer: &mut Layer,
        table: Node<'_>,
        other_keys: &[&str],
    ) -> Result<()> {
        let parameters = layer.parameters();
        let names = parameters.iter().map(Parameter::name);
        let mut keys = other_keys.to_vec();
        if matches!(layer.origin, Origin::Shader(_) | Origin::Clip(_))
            || names.clone().any(|name| name.starts_with(OWN_PREFIX))
        {
            keys.push("params");
        }
        keys.extend(names.clone().filter(|name| !name.starts_with(OWN_PREFIX)));
        table.allow(&keys)?;
        let own_table = table.get("params");
        if let Some(own_table) = own_table {
            own_table
                .allow(&names.filter_map(|it| it.strip_prefix(OWN_PREFIX)).collect::<Vec<_>>())?;
        }

        for parameter in &parameters {
            let node = match parameter.name.strip_prefix(OWN_PREFIX) {
                Some(key) => own_table.and_then(|own| own.get(key)),
                None => table.get(&parameter.name),
            };
            if let Some(node) = node {
                self.read_parameter(layer, node, parameter)?;
            }
        }
        // A scene may have a million of these lists.
        layer.settings.shrink_to_fit();
        Ok(())
    }

    fn read_parameter(
        &mut self,
        layer: &mut Layer,
        node: Node<'_>,
        parameter: &Parameter,
    ) -> Result<()> {
        let (name, varying) = (parameter.name(), variation::keys_of(parameter));
        if let Some(setting) = self.read_setting(node, parameter, &varying)? {
            node.blame(layer.write(name, setting))?;
        }
        if varying.is_empty() || !node.is_table() {
            return Ok(());
        }
        let values = ["value", "random", "keys", "param"];
        if let Some(second) = values.into_iter().filter_map(|key| node.get(key)).nth(1) {
            let cause = format!("`{name}` takes only one of `{}`", values.join("`, `"));
            return Err(second.error(cause));
        }
        match variation::read(node, parameter)? {
            variation if variation == Variation::default() => Ok(()),
            variation => node.blame(layer.set_variation(name, &variation)),
        }
    }

    /// `None` for a table that has only ranges and curves, which are among its `varying` keys.
    fn read_setting(
        &mut self,
        node: Node<'_>,
        parameter: &Parameter,
        varying: &[&str],
    ) -> Result<Option<Setting>> {
        if let Some(input) = node.get("param").filter(|_| self.is_clip) {
            node.allow(&[&["param"], varying].concat())?;
            Ok(Some(Setting::Input(input.text()?.into())))
        } else if !node.is_table() || parameter.kind() == ParameterKind::Texture {
            self.read_plain_value(node, parameter).map(Some)
        } else if node.get("keys").is_none() && varying.iter().any(|key| node.get(key).is_some()) {
            node.allow(varying)?;
            let value = node.get("value").map(|value| value.named(node.key));
            value.map(|value| self.read_plain_value(value, parameter)).transpose()
        } else {
            let keyframes = keyframes::read(node, parameter, self.is_clip, varying)?;
            Ok(Some(Setting::Keyframes(keyframes)))
        }
    }

    /// Numbers or a texture.
    pub fn read_plain_value(&mut self, node: Node<'_>, parameter: &Parameter) -> Result<Setting> {
        if parameter.kind() == ParameterKind::Texture {
            self.files.texture(self.renderer, node).map(Setting::Texture)
        } else {
            node.value(parameter).map(Setting::Value)
        }
    }
}
