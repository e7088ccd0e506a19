//! `Sprite3D` and `AnimatedSprite3D`: a quad, and a shader that shows a part of a picture on it.

use super::{
    like,
    program::{Program, sampler_hints},
    standard::Geometry,
};
use crate::import::{
    Importer, Layer, Node, Object, Result, Value, numbers, table,
    textures::{Sampling, Texture},
};

impl Importer {
    pub(super) fn sprite_3d(&mut self, node: &Node, layer: &Layer) -> Result<Vec<Layer>> {
        let sprite = &node.object;
        let Some(picture) = sprite.resource("texture") else { return Ok(Vec::new()) };
        let Some(texture) = self.texture(node, picture, Sampling::default())? else {
            return Ok(Vec::new());
        };
        let sheet = match sprite.flag("region_enabled", false) {
            true => texture.part(sprite.vector("region_rect", [0.0; 4])),
            false => cell_of(&texture),
        };
        let [columns, rows] = ["hframes", "vframes"].map(|it| sprite.whole(it, 1).max(1) as f64);
        let [width, height] = [sheet[2] / columns, sheet[3] / rows];
        let cell = self.animated(node, "frame", Value::Number(0.0), |frame| {
            let frame = frame.number().unwrap_or(0.0).floor().clamp(0.0, columns * rows - 1.0);
            let (column, row) = (frame % columns, (frame / columns).floor());
            numbers(&[sheet[0] + column * width, sheet[1] + row * height, width, height])
        });
        let layer = self.sprite_quad(node, layer, texture.value, [width, height], stepped(cell))?;
        Ok(layer.into_iter().collect())
    }

    /// Frames that share a picture and a size share a layer, whose cell is empty during the others.
    pub(super) fn animated_sprite_3d(&mut self, node: &Node, layer: &Layer) -> Result<Vec<Layer>> {
        let sprite = &node.object;
        let animations =
            sprite.resource("sprite_frames").map_or(&[][..], |it| it.list("animations"));
        let named = |name: &str| {
            animations.iter().find(|it| it.get("name").and_then(Value::text) == Some(name))
        };
        let wanted = [self.animation.as_deref(), sprite.text("autoplay")];
        let playing = wanted.into_iter().flatten().find_map(named);
        let Some(animation) =
            playing.or_else(|| named(sprite.text("animation").unwrap_or("default")))
        else {
            return Ok(Vec::new());
        };
        let number =
            |it: &Value, key, default| it.get(key).and_then(Value::number).unwrap_or(default);
        let rate = number(animation, "speed", 5.0) * sprite.number("speed_scale", 1.0).abs();
        let (mut frames, mut starts) = (Vec::new(), vec![0.0]);
        for frame in animation.get("frames").map_or(&[][..], Value::list) {
            frames.push(match frame.get("texture").and_then(Value::resource) {
                Some(picture) => self.texture(node, picture, Sampling::default())?,
                None => None,
            });
            starts.push(starts[starts.len() - 1] + number(frame, "duration", 1.0).max(0.0) / rate);
        }
        let plays = playing.is_some() && rate > 0.0 && !self.is_animated(sprite, "frame");
        let is_like =
            |one: &Texture, other: &Texture| one.value == other.value && one.size == other.size;
        let mut layers = Vec::new();
        for (index, texture) in frames.iter().enumerate() {
            let Some(texture) = texture else { continue };
            if frames[..index].iter().flatten().any(|earlier| is_like(earlier, texture)) {
                continue;
            }
            let cell_at = |frame: usize| {
                let shown = frames[frame.min(frames.len() - 1)].as_ref();
                numbers(&shown.filter(|it| is_like(it, texture)).map_or([0.0; 4], cell_of))
            };
            let cell = if plays {
                let key = |(frame, &start): (usize, &f64)| vec![start.into(), cell_at(frame)];
                let keys: Vec<_> = starts.iter().enumerate().map(key).collect();
                let loops = number(animation, "loop", 1.0) != 0.0;
                table([("keys", keys.into()), ("loop", loops.into())])
            } else {
                let convert = |frame: &Value| cell_at(frame.number().unwrap_or(0.0) as usize);
                self.animated(node, "frame", Value::Number(0.0), convert)
            };
            layers.extend(self.sprite_quad(
                node,
                layer,
                texture.value.clone(),
                texture.size,
                stepped(cell),
            )?);
        }
        Ok(layers)
    }

    /// `size` and `cell` are in texels.
    fn sprite_quad(
        &mut self,
        node: &Node,
        layer: &Layer,
        picture: toml::Value,
        size: [f64; 2],
        cell: toml::Value,
    ) -> Result<Option<Layer>> {
        let mut layer = layer.clone();
        layer.set("mesh", quad(&node.object, size));
        if let Some(material) = node.object.resource("material_override") {
            let is_drawn = self.material(node, material, Geometry::Triangles, &mut layer)?;
            return Ok(is_drawn.then_some(layer));
        }
        let white = Value::Numbers(vec![1.0; 4]);
        let tint = self.animated(node, "modulate", white.clone(), |value| like(&white, value));
        layer.set("shader", self.add_file("sprite.gdshader", program(&node.object).text()));
        layer.set("params.picture", picture).set("params.region", cell).set("params.tint", tint);
        if node.object.whole("alpha_cut", 0) == 1 {
            layer.set("params.threshold", node.object.number("alpha_scissor_threshold", 0.5));
        }
        Ok(Some(layer))
    }
}

fn cell_of(texture: &Texture) -> [f64; 4] {
    texture.region.unwrap_or([0.0, 0.0, texture.size[0], texture.size[1]])
}

/// Makes keyframes jump, since there is no cell between two frames.
fn stepped(mut cell: toml::Value) -> toml::Value {
    if let Some(table) = cell.as_table_mut() {
        table.insert("easing".into(), "step".into());
    }
    cell
}

fn quad(sprite: &Object, size: [f64; 2]) -> toml::Value {
    let texel = sprite.number("pixel_size", 0.01).abs();
    let corner = if sprite.flag("centered", true) { 0.0 } else { 0.5 };
    let offset = sprite.vector("offset", [0.0; 2]);
    let [right, up] = [0, 1].map(|axis| (offset[axis] + corner * size[axis]) * texel);
    let (normal, offset) = match sprite.whole("axis", 2) {
        0 => ("x", [0.0, up, -right]),
        1 => ("y", [right, 0.0, -up]),
        _ => ("z", [right, up, 0.0]),
    };
    table([
        ("shape", "quad".into()),
        ("size", numbers(&size.map(|side| side.abs() * texel))),
        ("normal", normal.into()),
        ("offset", numbers(&offset)),
    ])
}

fn program(sprite: &Object) -> Program {
    let mut program = Program::default();
    let cut = sprite.whole("alpha_cut", 0);
    let modes = [
        Some("unshaded"),
        sprite.flag("double_sided", true).then_some("cull_disabled"),
        sprite.flag("no_depth_test", false).then_some("depth_test_disabled"),
        (cut == 2).then_some("depth_prepass_alpha"),
    ];
    program.modes.extend(modes.into_iter().flatten());
    let hints = sampler_hints(sprite.whole("texture_filter", 3), false);
    program.uniform(format!("sampler2D picture : source_color, {hints}"));
    program.uniform("vec4 region".into());
    program.uniform("vec4 tint : source_color".into());
    if sprite.flag("flip_h", false) {
        program.vertex("UV.x = 1.0 - UV.x;");
    }
    if sprite.flag("flip_v", false) {
        program.vertex("UV.y = 1.0 - UV.y;");
    }
    program.vertex("if (region.z == 0.0) { VERTEX = vec3(0.0); }");
    program.billboard(sprite.whole("billboard", 0).min(2), true);
    if sprite.flag("fixed_size", false) {
        program.fixed_size();
    }
    program.fragment(
        "vec2 place = (region.xy + UV * region.zw) / vec2(textureSize(picture, 0));
        vec4 surface = tint * texture(picture, place);
        ALBEDO = surface.rgb;",
    );
    if sprite.flag("transparent", true) {
        program.fragment("ALPHA = surface.a;");
    }
    if cut == 1 {
        program.uniform("float threshold".into());
        program.fragment("ALPHA_SCISSOR_THRESHOLD = threshold;");
    }
    program
}
