//! Tells of what a node names but cannot have: its script, and files that are missing or not text.

use std::{collections::HashSet, rc::Rc};

use super::{Importer, Node, Object, Result};
use crate::text::Problem;

/// A property with one of these in its name is drawn with. Others, such as a sound or most of a
/// script's variables, may name anything.
const DRAWN_WITH: [&str; 8] =
    ["material", "mesh", "draw_pass", "texture", "frames", "libraries", "curve", "ramp"];

impl Importer {
    pub(super) fn note_unavailable(&mut self, root: &Node) -> Result<()> {
        let mut seen = HashSet::new();
        for node in root.descendants() {
            self.note_problem(node, &node.object)?;
            let mut pending: Vec<&Rc<Object>> = Vec::new();
            for (name, value) in &node.object.properties {
                match value.resources().as_slice() {
                    [script] if name == "script" => {
                        self.leave_out(node, format!("a script{}", file_name(script)));
                    }
                    resources if DRAWN_WITH.iter().any(|it| name.contains(it)) => {
                        pending.extend(resources);
                    }
                    _ => {}
                }
            }
            while let Some(resource) = pending.pop() {
                if !resource.is_read_at_use() && seen.insert(Rc::as_ptr(resource)) {
                    self.note_problem(node, resource)?;
                    pending.extend(resource.resources());
                }
            }
        }
        Ok(())
    }

    fn note_problem(&mut self, node: &Node, object: &Object) -> Result<()> {
        let is_scene = object.class == "PackedScene";
        let what = match &object.problem {
            None => return Ok(()),
            Some(_) if object.draws_nothing() => return Ok(()),
            Some(Problem::Invalid(error)) => return Err(error.clone()),
            Some(Problem::Missing) if is_scene => "a scene that is missing".into(),
            Some(Problem::Binary) if is_scene => "a model".into(),
            Some(Problem::Missing) => format!("a missing {}", object.class),
            Some(Problem::Binary) => format!("a binary or imported {}", object.class),
        };
        self.leave_out(node, what + &file_name(object));
        Ok(())
    }
}

/// To follow the words for the object. It is empty for an embedded one.
fn file_name(object: &Object) -> String {
    let name = object.path.as_ref().and_then(|path| path.file_name());
    name.map(|name| format!(", {}", name.display())).unwrap_or_default()
}
