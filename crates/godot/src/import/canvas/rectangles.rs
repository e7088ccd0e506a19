//! `ColorRect` and `TextureRect`. One that is anchored to the screen has no `size`, and covers it.

use toml::Value as Toml;

use super::set_unless;
use crate::import::{Importer, Layer, Node, Result, numbers, textures::Texture};

impl Importer {
    pub(super) fn color_rect(&self, node: &Node) -> Layer {
        let mut layer = self.flat_layer(node, Some("color"));
        layer.set("sprite", Texture::white().value);
        if let Some(size) = self.control_size() {
            cover(&mut layer, [0.0; 2], size);
        }
        layer
    }

    pub(super) fn texture_rect(&mut self, node: &Node) -> Result<Option<Layer>> {
        let object = &node.object;
        let Some(texture) = object.resource("texture") else { return Ok(None) };
        let Some(mut texture) = self.canvas_texture(node, texture)? else { return Ok(None) };
        let mut layer = self.flat_layer(node, None);
        let own = texture.size;
        let mut part = [0.0, 0.0, own[0], own[1]];
        if let Some(mut room) = self.control_size() {
            if object.whole("expand_mode", 0) == 0 {
                room = [0, 1].map(|axis| room[axis].max(own[axis]));
            }
            let ratios = [room[0] / own[0], room[1] / own[1]];
            let mode = object.whole("stretch_mode", 0);
            let size = match mode {
                // Kept as it is, or in its proportions. The second of each pair is centred.
                2 | 3 => own,
                4 | 5 => own.map(|side| side * ratios[0].min(ratios[1])),
                _ => room,
            };
            if mode == 1 && texture.region.is_none() {
                texture = texture.repeating();
                part = [0.0, 0.0, room[0], room[1]];
            } else if mode == 6 {
                let [width, height] = room.map(|side| side / ratios[0].max(ratios[1]).max(1e-9));
                part = [(own[0] - width) / 2.0, (own[1] - height) / 2.0, width, height];
            }
            let share = if matches!(mode, 3 | 5) { 0.5 } else { 0.0 };
            cover(&mut layer, [0, 1].map(|axis| (room[axis] - size[axis]) * share), size);
        }
        let whole = numbers(&[0.0, 0.0, texture.sheet[0], texture.sheet[1]]);
        set_unless(&mut layer, "cell", numbers(&texture.part(part).map(|it| it.max(0.0))), whole);
        layer.set("sprite", texture.value);
        self.fit_region(node, &mut layer, texture.sheet);
        Ok(Some(layer))
    }
}

pub(super) fn cover(layer: &mut Layer, [left, top]: [f64; 2], size: [f64; 2]) {
    let [width, height] = size.map(|side| side.max(0.0));
    layer.set("center", numbers(&[left + width / 2.0, top + height / 2.0]));
    layer.set("size", numbers(&[width, height]));
}

/// A shader sees a control as a `rect`, whose `VERTEX` counts pixels from its corner.
pub(super) fn suit_to_shader(node: &Node, layer: &mut Layer) {
    if node.object.class == "ColorRect" {
        layer.remove("sprite");
    } else if node.object.class != "TextureRect" {
        return;
    }
    let mut take = |key| {
        let pair = layer.remove(key)?;
        Some([0, 1].map(|axis| pair.get(axis).and_then(Toml::as_float).unwrap_or(0.0)))
    };
    if let Some(([x, y], [width, height])) = take("center").zip(take("size")) {
        layer.set("rect", numbers(&[x - width / 2.0, y - height / 2.0, width, height]));
    }
}
