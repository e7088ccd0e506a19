//! A particle's size, turn and frame, and what it is drawn with.

use toml::Value as Toml;

use super::{
    Emitter, by_axis, set_unless_zero,
    varied::{Varied, spin_curve},
};
use crate::import::{
    Importer, Layer, Object, Result,
    spatial::trail_seconds,
    table,
    textures::{self, Curve, Texture},
};

impl Emitter<'_> {
    /// A layer for each pass of each mesh, or the one that a flat emitter has.
    pub(super) fn with_looks(
        &self,
        importer: &mut Importer,
        mut layer: Layer,
    ) -> Result<Vec<Layer>> {
        self.set_order(importer, &mut layer);
        if self.is_flat {
            self.set_flat_look(importer, &mut layer)?;
            return Ok(vec![layer]);
        }
        self.set_size(&mut layer, [1.0; 2]);
        self.set_frames(&mut layer, 1.0);
        let object = &self.node.object;
        let passes =
            (1..=object.whole("draw_passes", 1).min(4)).map(|it| format!("draw_pass_{it}"));
        let mut layers = Vec::new();
        for property in if self.is_gpu { passes.collect() } else { vec!["mesh".to_owned()] } {
            let mesh = object.resource(&property);
            let material = object
                .resource("material_override")
                .or(mesh.and_then(|it| it.resource("material")));
            let mut layer = layer.clone();
            let reader = material.filter(|it| reads_angle(importer, it));
            // Only a billboard with an even scale hides that the particle itself has turned too.
            let shows_turn = reader.is_some_and(|it| it.class == "ShaderMaterial")
                || importer.is_ever_uneven(self.node);
            self.set_orientation(&mut layer, reader.is_some(), shows_turn);
            layers.extend(importer.spatial_look(self.node, &property, &layer)?);
        }
        Ok(layers)
    }

    fn set_flat_look(&self, importer: &mut Importer, layer: &mut Layer) -> Result<()> {
        let object = &self.node.object;
        let texture = match object.resource("texture") {
            Some(texture) => importer.canvas_texture(self.node, texture)?,
            None => None,
        };
        // With no texture a particle is a white square of one pixel.
        let Texture { value, size, region, .. } = texture.unwrap_or_else(Texture::white);
        layer.set("sprite", value);
        if let Some(region) = region {
            layer.set("cell", region.to_vec());
        }
        importer.canvas_look(self.node, layer)?;
        if layer.get("shader").is_none() && !importer.filters_with_mipmaps(self.node) {
            layer.set("mipmaps", false);
        }

        let grid = layer.get("grid").and_then(Toml::as_array);
        let [columns, rows] = [0, 1].map(|axis| {
            let count = grid.and_then(|it| it.get(axis));
            count
                .and_then(|it| it.as_float().or(it.as_integer().map(|it| it as f64)))
                .unwrap_or(1.0)
        });
        self.set_size(layer, [size[0] / columns, size[1] / rows]);
        if layer.get("grid").is_some() || layer.get("shader").is_some() {
            self.set_frames(layer, columns * rows);
        }
        if self.is_gpu && object.flag("trail_enabled", false) {
            let sections = object.whole("trail_sections", 8).clamp(1, 256);
            let strip = [("shape", "quad".into()), ("segments", vec![1, sections].into())];
            layer.set("mesh", table(strip));
            layer.set("streak", trail_seconds(object, sections as u32));
            layer.set("shading", 0);
            layer.set("cull", "none");
        }
        if self.has_flag("align_y") {
            // Godot's y, which leads, is the picture's down.
            layer.set("orient", "velocity");
            layer.set("angle", 180);
        } else if self.is_planar() {
            self.set_angle(layer, -1.0);
        } else if self.has_flag("rotate_y") {
            layer.set("orient", "upright");
            self.set_angle(layer, 1.0);
        } else {
            layer.set("orient", "plane");
        }
        Ok(())
    }

    /// In 3D. The angle turns a particle only under a flag, but its material may use it too.
    fn set_orientation(&self, layer: &mut Layer, is_angle_read: bool, shows_turn: bool) {
        let is_aligned = self.has_flag("align_y");
        let is_upright = self.has_flag("rotate_y") && !self.is_planar();
        let (orient, turns) = match self.node.object.whole("transform_align", 0) {
            1 => ("camera", self.is_planar() && !is_aligned),
            2 => ("heading", false),
            3 => ("velocity", false),
            _ if is_upright => ("upright", true),
            _ if is_aligned => ("heading", false),
            _ if is_angle_read && shows_turn && !self.is_planar() => ("fixed", false),
            _ => ("plane", self.is_planar()),
        };
        layer.set("orient", orient);
        if turns || is_angle_read {
            self.set_angle(layer, 1.0);
        }
    }

    fn set_angle(&self, layer: &mut Layer, sign: f64) {
        set_unless_zero(layer, "angle", self.varied("angle", 0.0).times(sign));
        let spin = self.varied("angular_velocity", 0.0).times(sign);
        let curve = spin.curve.as_ref().map(spin_curve);
        set_unless_zero(layer, "spin", spin.with_curve(curve));
    }

    /// `width` and `height` are those of a particle whose scale is 1.
    fn set_size(&self, layer: &mut Layer, [width, height]: [f64; 2]) {
        let scale = self.varied(if self.is_gpu { "scale" } else { "scale_amount" }, 1.0);
        let mut size = scale.times(width * self.unit).within(0.0, f64::MAX);
        if let Some(axes) = self.scale_by_axis() {
            size.curve = None;
            let entries = [
                ("value", self.written([1.0, height / width, 1.0])),
                ("over_life", by_axis(axes, self.axes())),
            ];
            layer.set("proportions", table(entries));
        }
        if let Some(texture) = self.process.resource("scale_over_velocity_curve") {
            // Godot divides the speed by the range's length, and does not take its start off first.
            let range = self.varied("scale_over_velocity", 0.0);
            let curves = textures::curves_xyz(texture);
            if range.high > range.low {
                layer.set("scale_by_speed", table([("over_speed", by_axis(curves, self.axes()))]));
                layer.set("full_speed", ((range.high - range.low) * self.unit).clamp(0.001, 1e9));
            } else {
                let at_rest = curves.map(|curve| curve.at(0.0).clamp(-1000.0, 1000.0));
                layer.set("scale_by_speed", self.written(at_rest));
            }
        }
        layer.set("size", size);
    }

    fn scale_by_axis(&self) -> Option<[Curve; 3]> {
        if self.process.flag("split_scale", false) {
            let one = || Curve::constant(1.0);
            return Some(
                ["x", "y", "z"]
                    .map(|axis| self.curve(&format!("scale_curve_{axis}")).unwrap_or_else(one)),
            );
        }
        let texture =
            self.process.resource("scale_curve").filter(|it| it.class == "CurveXYZTexture")?;
        Some(textures::curves_xyz(texture))
    }

    /// Godot counts in whole flipbooks, of so many frames.
    fn set_frames(&self, layer: &mut Layer, frames: f64) {
        let mut offset = self.varied("anim_offset", 0.0);
        if let Some(curve) = offset.curve.clone().filter(|_| self.is_gpu) {
            // A process material adds its curve, where a CPU node multiplies by it.
            let points =
                curve.points.iter().map(|&[life, it]| [life, it + offset.middle()]).collect();
            offset = Varied::constant(1.0).with_curve(Some(Curve { points }));
        }
        set_unless_zero(layer, "frame", offset.times(frames));
        let cycles = self.varied("anim_speed", 0.0);
        // If it were unset, a flipbook would play once.
        if !cycles.is_zero() || frames > 1.0 {
            layer.set("cycles", cycles);
        }
    }
}

/// Whether a material turns a particle by `INSTANCE_CUSTOM.x`.
fn reads_angle(importer: &mut Importer, material: &Object) -> bool {
    const PARTICLE_BILLBOARD: i64 = 3;
    let Some(shader) = material.resource("shader") else {
        return material.whole("billboard_mode", 0) == PARTICLE_BILLBOARD;
    };
    // A shader that cannot be read is reported when its look is.
    let saved = shader.path.as_ref().and_then(|path| importer.project.read_text(path).ok());
    let code = shader.text("code").or(saved.as_deref()).unwrap_or_default();
    ["INSTANCE_CUSTOM.x", "INSTANCE_CUSTOM.r"].iter().any(|name| code.contains(name))
}
