//! What each class of node is: which converter it gets, or why it is left out.

use crate::import::{Importer, Layer, Node, Object, Result};

/// What kind of transform a node has.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Space {
    #[default]
    None,
    Node2D,
    Control,
    Node3D,
}

impl Space {
    pub fn of(node: &Node) -> Self {
        let (object, class) = (&node.object, node.object.class.as_str());
        let is_control = ["Control", "Rect", "Container", "Panel", "Label", "Button", "Bar"]
            .iter()
            .any(|ending| class.ends_with(ending));
        match class {
            "BackBufferCopy" | "CanvasGroup" | "CanvasModulate" | "TileMap" | "TileMapLayer" => {
                Self::Node2D
            }
            _ if class.ends_with("2D") => Self::Node2D,
            _ if class.ends_with("3D") || object.numbers("transform").len() == 12 => Self::Node3D,
            _ if is_control || object.get("layout_mode").is_some() => Self::Control,
            _ => Self::None,
        }
    }

    pub fn is_flat(self) -> bool {
        matches!(self, Self::Node2D | Self::Control)
    }

    pub fn follows(self, parent: Self) -> bool {
        self == parent || (self.is_flat() && parent.is_flat())
    }
}

pub(super) fn is_emitter(node: &Node) -> bool {
    matches!(
        node.object.class.as_str(),
        "GPUParticles2D" | "GPUParticles3D" | "CPUParticles2D" | "CPUParticles3D"
    )
}

pub(super) fn material(node: &Node) -> Option<&Object> {
    let object = &node.object;
    let own = ["material_override", "surface_material_override/0", "material"];
    let own = own.into_iter().find_map(|name| object.resource(name));
    let of_mesh = |name| object.resource(name)?.resource("material");
    own.or_else(|| ["mesh", "draw_pass_1"].into_iter().find_map(of_mesh)).map(|it| &**it)
}

/// Whether a track on this node could change the picture, and no other note covers that.
pub(super) fn shows_its_tracks(node: &Node) -> bool {
    let is_unseen = ["Audio", "Collision", "Area", "Cast", "Camera", "Notifier"]
        .iter()
        .any(|word| node.object.class.contains(word));
    Space::of(node) != Space::None && !is_unseen && left_out(node).is_none()
}

impl Importer {
    /// What the node itself draws, in its own space.
    pub(super) fn layers_of(&mut self, node: &Node) -> Result<Vec<Layer>> {
        match Space::of(node) {
            _ if is_emitter(node) => self.emitter(node),
            Space::Node2D | Space::Control => self.canvas_item(node),
            Space::Node3D => self.mesh_instance(node),
            Space::None => Ok(Vec::new()),
        }
    }

    /// Returns whether anything at or below the node can be drawn.
    pub(super) fn note_what_is_left_out(&mut self, node: &Node) -> bool {
        let object = &node.object;
        if object.whole("clip_children", 0) != 0 || object.flag("clip_contents", false) {
            self.leave_out(node, "the clipping of its children");
        }
        if let Some(what) = left_out(node) {
            self.leave_out(node, what);
        }
        !matches!(object.class.as_str(), "SubViewport" | "Window" | "Skeleton3D" | "Skeleton2D")
    }
}

fn left_out(node: &Node) -> Option<&'static str> {
    let object = &node.object;
    let glows = object.resource("environment").is_some_and(|it| it.flag("glow_enabled", false));
    Some(match object.class.as_str() {
        _ if glows => "an environment's glow",
        "WorldEnvironment" => "an environment",
        "SubViewport" | "Window" => "a viewport, with all that is in it",
        "Skeleton2D" | "Skeleton3D" => "a skinned model",
        "AnimationTree" => "an animation tree",
        "CanvasGroup" => "a canvas group's merging of its children",
        "CanvasModulate" => "a tint of the whole canvas",
        "Decal" => "a decal",
        "FogVolume" => "fog",
        "Label" | "RichTextLabel" | "Label3D" => "text",
        "MeshInstance2D" => "a 2D mesh",
        "MultiMeshInstance2D" | "MultiMeshInstance3D" => "a multimesh",
        "NinePatchRect" | "Panel" | "PanelContainer" => "a panel",
        "RemoteTransform2D" | "RemoteTransform3D" => "a remote transform",
        "RigidBody2D" | "RigidBody3D" | "SoftBody3D" => "physics",
        "TileMap" | "TileMapLayer" | "GridMap" => "a tile map",
        "VideoStreamPlayer" => "a video",
        class if class.ends_with("Light2D") || class.ends_with("Light3D") => "a light",
        class if class.starts_with("GPUParticlesCollision") => "collisions",
        class if class.starts_with("GPUParticlesAttractor") => "an attractor",
        class if class.starts_with("CSG") => "a CSG shape",
        class if class.ends_with("Button") || class.ends_with("Bar") => "a widget",
        class if class.ends_with("Container") => "a container's layout",
        _ => return None,
    })
}
