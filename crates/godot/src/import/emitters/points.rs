//! Emission points, which a CPU node lists and a process material keeps in pictures.

use toml::Value as Toml;

use super::{Emitter, Vector, normalized, vector_of};
use crate::import::{Importer, Layer, Object};

/// The most that a clip's list holds.
const MAX_POINTS: usize = 128;

impl Emitter<'_> {
    pub(super) fn set_points(
        &self,
        importer: &mut Importer,
        layer: &mut Layer,
        are_directed: bool,
    ) {
        let axes = if self.is_flat { 2 } else { 3 };
        let points = self.listed("emission_points", "emission_point_texture", axes);
        let count = match self.is_gpu {
            true => points.len().min(self.process.whole("emission_point_count", 1).max(1) as usize),
            false => points.len(),
        };
        if count == 0 {
            if self.process.resource("emission_point_texture").is_some() {
                importer.leave_out(self.node, "emission points that are not saved as text");
            }
            return;
        }
        if count > MAX_POINTS {
            importer
                .leave_out(self.node, format!("all but {MAX_POINTS} of {count} emission points"));
        }
        let kept = count.min(MAX_POINTS);
        let mut set = |key, items: &[Vec<f64>], convert: &dyn Fn(&[f64]) -> Toml| {
            if items.len() >= count {
                let picked = (0..kept).map(|index| convert(&items[index * count / kept]));
                layer.set(key, picked.collect::<Vec<_>>());
            }
        };
        let vector =
            |numbers: &[f64]| vector_of(&numbers[..numbers.len().min(3)]).unwrap_or([0.0; 3]);
        set("points", &points, &|point| self.written(vector(point)));
        if are_directed {
            let normals = self.listed("emission_normals", "emission_normal_texture", axes);
            set("point_directions", &normals, &|it| self.written(self.direction_at(vector(it))));
        }
        let colors = self.listed("emission_colors", "emission_color_texture", 4);
        set("point_colors", &colors, &|color| {
            let channel = |index| color.get(index).map_or(1.0, |it: &f64| it.clamp(0.0, 1.0));
            (0..4).map(channel).collect::<Vec<_>>().into()
        });
    }

    fn listed(&self, array: &str, texture: &str, width: usize) -> Vec<Vec<f64>> {
        match self.process.resource(texture) {
            Some(texture) => texels(texture).unwrap_or_default(),
            None => self.process.numbers(array).chunks_exact(width).map(<[_]>::to_vec).collect(),
        }
    }

    /// Godot's `direction` is about the point's normal, which is its x in a plane and else its z.
    fn direction_at(&self, normal: Vector) -> Vector {
        let [x, y, z] = self.direction();
        if self.is_planar() {
            return [x * normal[0] + y * normal[1], x * normal[1] - y * normal[0], 0.0];
        }
        let pole = if normal[2].abs() < 0.999 { [0.0, 0.0, 1.0] } else { [0.0, 1.0, 0.0] };
        let tangent = normalized(cross(pole, normal)).unwrap_or([1.0, 0.0, 0.0]);
        let bitangent = cross(tangent, normal);
        [0, 1, 2].map(|axis| x * tangent[axis] + y * bitangent[axis] + z * normal[axis])
    }
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// Those of an `ImageTexture`, in the formats that Godot's editor writes for emission points.
fn texels(texture: &Object) -> Option<Vec<Vec<f64>>> {
    let image = texture.resource("image")?.get("data")?;
    let bytes = image.get("data")?.numbers();
    let float = |bytes: &[f64]| {
        let number = f32::from_le_bytes([0, 1, 2, 3].map(|index| bytes[index] as u8));
        if number.is_finite() { f64::from(number) } else { 0.0 }
    };
    let floats = |count: usize| {
        bytes.chunks_exact(4 * count).map(|it| it.chunks_exact(4).map(float).collect()).collect()
    };
    Some(match image.get("format")?.text()? {
        "RGFloat" => floats(2),
        "RGBFloat" => floats(3),
        "RGBAFloat" => floats(4),
        "RGBA8" => {
            bytes.chunks_exact(4).map(|it| it.iter().map(|it| it / 255.0).collect()).collect()
        }
        _ => return None,
    })
}
