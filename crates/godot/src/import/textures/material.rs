//! A `ShaderMaterial` as a layer's `shader` and `params`.

use super::{Sampling, uniforms};
use crate::{
    import::{Importer, Layer, Node, Object, Result, Value, numbers, table},
    syntax::Uniform,
};

/// The most numbers, of which a colour has four, and the most textures in a clip's `[params]`.
const MAX_CLIP_PARAMS: [usize; 2] = [32, 4];

impl Importer {
    /// Gives `layer` the shader and the values of a material of `node`. `false` if it has no shader.
    pub fn shader_material(
        &mut self,
        node: &Node,
        material: &Object,
        layer: &mut Layer,
    ) -> Result<bool> {
        let Some(shader) = material.resource("shader") else { return Ok(false) };
        if shader.class == "VisualShader" && shader.text("code").is_none() {
            self.leave_out(node, "a VisualShader that was saved without its code");
            return Ok(false);
        }
        let code = self.shader_source(shader)?;
        let path = shader.path.as_ref().unwrap_or(&shader.file);
        let declared = uniforms::declared(path, &code)
            .map_err(|why| shader.error(format!("in its shader: {why}")))?;
        layer.set("shader", self.add_shader(shader, &code)?);
        for uniform in declared.iter().filter(|it| !it.shows_the_frame()) {
            let value = self.value_of(uniform, node, material)?;
            if let Some(value) = self.exposed(uniform, node, value) {
                layer.set(&format!("params.{}", uniform.variable.name.text), value);
            }
        }
        Ok(true)
    }

    /// `None` where the shader's own default holds.
    fn value_of(
        &mut self,
        uniform: &Uniform,
        node: &Node,
        material: &Object,
    ) -> Result<Option<toml::Value>> {
        let name = &uniform.variable.name.text;
        let owners = [
            (&node.object, format!("instance_shader_parameters/{name}")),
            (material, format!("shader_parameter/{name}")),
            (material, format!("shader_param/{name}")),
        ];
        if uniform.holds_texture() {
            let texture = owners.iter().find_map(|(owner, key)| owner.resource(key));
            let Some(texture) = texture else { return Ok(None) };
            return Ok(self.texture(node, texture, Sampling::default())?.map(|it| it.value));
        }
        let is_set = |(owner, key): &&(&Object, String)| {
            self.is_animated(owner, key) || owner.get(key).is_some_and(|it| *it != Value::Null)
        };
        let Some((owner, key)) = owners.iter().find(is_set) else { return Ok(None) };
        Ok(Some(self.animated_in(owner, key, Value::Null, |it| uniform.converted(it))))
    }

    /// Makes a uniform of the root a parameter of the clip, unless a track drives it or there is no
    /// room. Gives what the layer's key then is.
    fn exposed(
        &mut self,
        uniform: &Uniform,
        node: &Node,
        value: Option<toml::Value>,
    ) -> Option<toml::Value> {
        let (name, is_texture) = (&*uniform.variable.name.text, uniform.holds_texture());
        let params = &mut self.clip.params;
        let kind = usize::from(is_texture);
        let taken = self.exposed_counts[kind] + if is_texture { 1 } else { uniform.width() };
        let is_fixed = value.as_ref().map_or(!is_texture, |it| it.get("keys").is_none());
        if node.path != self.chosen
            || !(is_fixed && uniform.is_simple())
            || taken > MAX_CLIP_PARAMS[kind]
        {
            return value;
        }
        let about = (!uniform.about.is_empty()).then(|| uniform.about.as_str().into());
        let range = uniform.slider().map(|it| numbers(&it));
        let keys = [("default", value.clone()), ("about", about), ("range", range)];
        let entry = table(keys.into_iter().filter_map(|(key, value)| Some((key, value?))));
        // Another pass of the root may have a different uniform of this name.
        if *params.entry(name).or_insert(entry.clone()) != entry {
            return value;
        }
        self.exposed_counts[kind] = taken;
        Some(table([("param", name.into())]))
    }
}
