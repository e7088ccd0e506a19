//! Godot's primitive meshes, as the clip format's shapes.

use super::count;
use crate::import::{Object, numbers};

/// The most `segments` that a shape takes.
pub(super) const MAX_SEGMENTS: u32 = 256;

pub(super) fn is_trail(mesh: &Object) -> bool {
    matches!(mesh.class.as_str(), "RibbonTrailMesh" | "TubeTrailMesh")
}

/// The value of `mesh` for one that has a shape of the format.
pub(super) fn shape(mesh: &Object) -> Option<toml::Value> {
    let length = |name, default| mesh.number(name, default).abs();
    let cuts = |name| count(mesh, name, 0, 0) + 1;
    let around = |name| count(mesh, name, 64, 3);
    let rings = |default| count(mesh, "rings", default, 0) + 1;
    let mut table = toml::Table::new();
    let mut set = |key: &str, value: toml::Value| drop(table.insert(key.into(), value));
    let segments = match mesh.class.as_str() {
        class @ ("QuadMesh" | "PlaneMesh") => {
            let (side, facing) = if class == "QuadMesh" { (1.0, 2) } else { (2.0, 1) };
            set("shape", "quad".into());
            set("size", numbers(&mesh.vector("size", [side; 2]).map(f64::abs)));
            match mesh.whole("orientation", facing) {
                0 => set("normal", "x".into()),
                1 => set("normal", "y".into()),
                _ => {}
            }
            if let offset = mesh.vector("center_offset", [0.0; 3])
                && offset != [0.0; 3]
            {
                set("offset", numbers(&offset));
            }
            vec![cuts("subdivide_width"), cuts("subdivide_depth")]
        }
        class @ ("BoxMesh" | "PrismMesh") => {
            set("shape", if class == "BoxMesh" { "cube" } else { "prism" }.into());
            set("size", numbers(&mesh.vector("size", [1.0; 3]).map(f64::abs)));
            set("atlas", true.into());
            if class == "PrismMesh" {
                set("apex", mesh.number("left_to_right", 0.5).into());
            }
            vec![cuts("subdivide_width"), cuts("subdivide_height"), cuts("subdivide_depth")]
        }
        "SphereMesh" => {
            set("shape", "sphere".into());
            set("radius", length("radius", 0.5).into());
            set("height", length("height", 1.0).into());
            if mesh.flag("is_hemisphere", false) {
                set("hemisphere", true.into());
            }
            vec![around("radial_segments").max(4), rings(32).max(2)]
        }
        "CylinderMesh" => {
            set("shape", "cylinder".into());
            set("radius", length("bottom_radius", 0.5).into());
            set("top_radius", length("top_radius", 0.5).into());
            set("height", length("height", 2.0).into());
            set("top_cap", mesh.flag("cap_top", true).into());
            set("bottom_cap", mesh.flag("cap_bottom", true).into());
            set("atlas", true.into());
            vec![around("radial_segments").max(4), rings(4)]
        }
        "CapsuleMesh" => {
            let radius = length("radius", 0.5);
            set("shape", "capsule".into());
            set("radius", radius.into());
            // The margin keeps the height valid after both are rounded.
            set("height", length("height", 2.0).max(2.001 * radius).into());
            vec![around("radial_segments").max(4), rings(8)]
        }
        "TorusMesh" => {
            let (one, other) = (length("inner_radius", 0.5), length("outer_radius", 1.0));
            let outer = one.max(other).max(0.001);
            set("shape", "torus".into());
            set("radius", outer.into());
            set("inner_radius", one.min(other).min(0.999 * outer).into());
            vec![around("rings"), count(mesh, "ring_segments", 32, 3)]
        }
        _ => return None,
    };
    if segments.iter().any(|&it| it != 1) {
        set("segments", segments.iter().map(|&it| it.min(MAX_SEGMENTS)).collect::<Vec<_>>().into());
    }
    if mesh.flag("flip_faces", false) {
        set("flip_faces", true.into());
    }
    Some(table.into())
}
