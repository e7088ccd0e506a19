//! Meshes that the clip format has no shape for. They are written as glTF files.

use std::f64::consts::{PI, TAU};

use super::{count, meshes::MAX_SEGMENTS};
use crate::import::{Object, textures};

struct Vertex {
    position: [f64; 3],
    normal: [f64; 3],
    uv: [f64; 2],
}

#[derive(Default)]
pub(super) struct Model {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

/// How many quads a trail mesh has from its head to its tail.
fn trail_rows(mesh: &Object) -> u32 {
    let each = if mesh.class == "TubeTrailMesh" { "section_rings" } else { "section_segments" };
    (count(mesh, "sections", 5, 1) * count(mesh, each, 3, 1)).min(MAX_SEGMENTS)
}

impl Model {
    /// A `RibbonTrailMesh` or a `TubeTrailMesh` at rest: upright, with its head at the top.
    pub fn trail(mesh: &Object, length: f64) -> Self {
        let curve = mesh.resource("curve").map(|curve| textures::curve(curve));
        let width = |v: f64| curve.as_ref().map_or(1.0, |curve| curve.at(v));
        let (height, rows) = (|v: f64| (0.5 - v) * length, trail_rows(mesh));
        let mut model = Self::default();
        if mesh.class == "RibbonTrailMesh" {
            let across = |u: f64, v: f64| (u - 0.5) * mesh.number("size", 1.0) * width(v);
            model.add_grid([1, rows], |u, v| Vertex {
                position: [across(u, v), height(v), 0.0],
                normal: [0.0, 0.0, 1.0],
                uv: [u, v],
            });
            if mesh.whole("shape", 1) == 1 {
                model.add_grid([1, rows], |u, v| Vertex {
                    position: [0.0, height(v), across(u, v)],
                    normal: [1.0, 0.0, 0.0],
                    uv: [u, v],
                });
            }
            return model;
        }
        let (radius, around) = (mesh.number("radius", 0.5), count(mesh, "radial_steps", 8, 3));
        model.add_grid([around, rows], |u, v| {
            let ((x, z), radius) = ((u * TAU).sin_cos(), radius * width(v));
            let position = [x * radius, height(v), z * radius];
            Vertex { position, normal: [x, 0.0, z], uv: [u, 0.5 * v] }
        });
        for (cap, end) in [("cap_top", 0.0), ("cap_bottom", 1.0)] {
            if mesh.flag(cap, true) {
                let up = 1.0 - 2.0 * end;
                model.add_grid([around, 1], |u, v| {
                    let ((x, z), out) = ((u * TAU).sin_cos(), (v - end).abs());
                    let radius = radius * width(end) * out;
                    Vertex {
                        position: [x * radius, height(end), z * radius],
                        normal: [0.0, up, 0.0],
                        uv: [0.25 + 0.5 * end + 0.25 * x * out, 0.75 + 0.25 * z * up * out],
                    }
                });
            }
        }
        model
    }

    /// A quad of no size at each vertex of a mesh, which the shader opens to a point's size.
    pub fn points(mesh: &Object) -> Option<Self> {
        let mut model = Self::default();
        let mut add = |position, normal| {
            model.add_grid([1, 1], |u, v| Vertex { position, normal, uv: [u, v] });
        };
        match mesh.class.as_str() {
            "PointMesh" => add([0.0; 3], [0.0, 0.0, 1.0]),
            "SphereMesh" if !mesh.flag("is_hemisphere", false) => {
                let (radius, height) = (mesh.number("radius", 0.5), mesh.number("height", 1.0));
                let steps =
                    [count(mesh, "radial_segments", 64, 4), count(mesh, "rings", 32, 1) + 1];
                for [u, v] in grid_points(steps) {
                    let ((x, z), (out, y)) = ((u * TAU).sin_cos(), (v * PI).sin_cos());
                    let position = [x * out * radius, 0.5 * y * height, z * out * radius];
                    add(position, [x * out, y, z * out]);
                }
            }
            _ => return None,
        }
        Some(model)
    }

    /// Its front is the side from which u runs to the right and v runs down.
    fn add_grid(&mut self, [columns, rows]: [u32; 2], vertex: impl Fn(f64, f64) -> Vertex) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(grid_points([columns, rows]).map(|[u, v]| vertex(u, v)));
        for row in 0..rows {
            for column in 0..columns {
                let above = first + row * (columns + 1) + column;
                let below = above + columns + 1;
                self.indices.extend([above, below, above + 1, above + 1, below, below + 1]);
            }
        }
    }

    pub fn to_glb(&self) -> Vec<u8> {
        let float = |number: f64| if (number as f32).is_finite() { number as f32 } else { 0.0 };
        let (mut data, mut low, mut high) = (Vec::new(), [f32::MAX; 3], [f32::MIN; 3]);
        for Vertex { position, normal, uv } in &self.vertices {
            let numbers = position.iter().chain(normal).chain(uv);
            data.extend(numbers.flat_map(|&number| float(number).to_le_bytes()));
            low = [0, 1, 2].map(|axis| low[axis].min(float(position[axis])));
            high = [0, 1, 2].map(|axis| high[axis].max(float(position[axis])));
        }
        let vertex_bytes = data.len();
        data.extend(self.indices.iter().flat_map(|index| index.to_le_bytes()));
        let (vertices, indices, bytes) = (self.vertices.len(), self.indices.len(), data.len());
        let index_bytes = bytes - vertex_bytes;
        let floats = format!(r#""bufferView":0,"componentType":5126,"count":{vertices}"#);
        let mut json = format!(
            r#"{{"asset":{{"version":"2.0"}},"buffers":[{{"byteLength":{bytes}}}],
"bufferViews":[{{"buffer":0,"byteLength":{vertex_bytes},"byteStride":32}},
{{"buffer":0,"byteOffset":{vertex_bytes},"byteLength":{index_bytes}}}],
"accessors":[{{{floats},"type":"VEC3","min":{low:?},"max":{high:?}}},
{{{floats},"type":"VEC3","byteOffset":12}},{{{floats},"type":"VEC2","byteOffset":24}},
{{"bufferView":1,"componentType":5125,"count":{indices},"type":"SCALAR"}}],
"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2}},"indices":3}}]}}],
"nodes":[{{"mesh":0}}],"scenes":[{{"nodes":[0]}}]}}"#
        )
        .into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + bytes), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(bytes), b"BIN\0", &data].concat()
    }
}

/// Row by row, from (0, 0) to (1, 1).
fn grid_points([columns, rows]: [u32; 2]) -> impl Iterator<Item = [f64; 2]> {
    let share = |step: u32, steps: u32| f64::from(step) / f64::from(steps);
    (0..=rows).flat_map(move |y| (0..=columns).map(move |x| [share(x, columns), share(y, rows)]))
}
