//! A scene's nodes, with its instances expanded and their overrides applied.

use std::rc::Rc;

use super::{Contents, Project, files::extension};
use crate::{
    limits::{MAX_NAME_BYTES, MAX_NODE_DEPTH, MAX_NODES},
    text::{Object, Problem, Result, Section, Value},
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub name: String,
    /// From the root of the outermost scene, such as `Fire/Sparks`. The root's own is `.`.
    pub path: String,
    /// An instance that cannot be had, such as a model, is a `PackedScene` with a `problem`.
    pub object: Object,
    pub children: Vec<Node>,
}

impl Node {
    /// The node at a path below this one.
    pub fn find(&self, path: &str) -> Option<&Node> {
        names(path).try_fold(self, |node, name| node.children.iter().find(|it| it.name == name))
    }

    fn find_mut(&mut self, path: &str) -> Option<&mut Node> {
        names(path)
            .try_fold(self, |node, name| node.children.iter_mut().rfind(|it| it.name == name))
    }

    /// This node and all below it, parents first.
    pub fn descendants(&self) -> Vec<&Node> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            found.push(node);
            pending.extend(node.children.iter().rev());
        }
        found
    }

    /// Gives it and all below it their paths, and counts them.
    fn place(&mut self, path: String, depth: usize) -> Result<usize> {
        if depth > MAX_NODE_DEPTH {
            return Err(self.object.error(format!("nodes may nest at most {MAX_NODE_DEPTH} deep")));
        }
        let mut count = 1;
        for child in &mut self.children {
            count += child.place(join(&path, &child.name), depth + 1)?;
        }
        self.path = path;
        Ok(count)
    }
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !matches!(*name, "" | "."))
}

fn join(parent: &str, name: &str) -> String {
    if parent == "." { name.into() } else { format!("{parent}/{name}") }
}

/// A scene while its `[node]` sections are read.
#[derive(Default)]
pub(super) struct Tree {
    root: Option<Node>,
    nodes: usize,
    bytes: usize,
    /// Whether it has an instance whose nodes are unknown.
    has_gaps: bool,
}

impl Tree {
    pub fn add(&mut self, project: &mut Project, section: Section) -> Result<()> {
        let Section { heading, body, bytes } = section;
        self.bytes += bytes;
        let name = heading.text("name").ok_or_else(|| heading.error("the node has no `name`"))?;
        if name.len() > MAX_NAME_BYTES {
            return Err(heading.error(format!("a name may have at most {MAX_NAME_BYTES} bytes")));
        }
        let parent = heading.text("parent");
        let mut node = match heading.get("instance") {
            Some(Value::Resource(scene)) => {
                let mut node = self.instance(project, scene)?;
                node.object.properties.extend(body.properties);
                (node.object.file, node.object.line) = (body.file, body.line);
                node
            }
            _ if body.class.is_empty() && self.root.is_some() => {
                // Godot too ignores an override of a node that the instance no longer has.
                let path = join(parent.unwrap_or("."), name);
                match self.root.as_mut().and_then(|root| root.find_mut(&path)) {
                    Some(node) => node.object.properties.extend(body.properties),
                    None => self.has_gaps = true,
                }
                return Ok(());
            }
            _ => Node { object: body, ..Node::default() },
        };
        node.name = name.into();
        match (&mut self.root, parent) {
            (None, None) => {
                self.nodes += node.place(".".into(), 0)?;
                self.root = Some(node);
            }
            (Some(root), Some(path)) => {
                // A node below an unknown one goes to the nearest ancestor that is known.
                let mut known: Vec<_> = names(path).take(MAX_NODE_DEPTH + 1).collect();
                while self.has_gaps && root.find(&known.join("/")).is_none() {
                    known.pop();
                }
                let unknown = || heading.error(format!("its parent `{path}` is not in the scene"));
                let parent = root.find_mut(&known.join("/")).ok_or_else(unknown)?;
                self.nodes += node.place(join(&parent.path, name), known.len() + 1)?;
                let last = parent.children.len();
                let index = heading.text("index").and_then(|it| it.parse().ok()).unwrap_or(last);
                parent.children.insert(index.min(last), node);
            }
            (None, Some(_)) => return Err(heading.error("the first node cannot have a `parent`")),
            (Some(_), None) => return Err(heading.error("the node has no `parent`")),
        }
        if self.nodes > MAX_NODES {
            let why = format!("a scene may have at most {MAX_NODES} nodes, with its instances");
            return Err(heading.error(why));
        }
        Ok(())
    }

    fn instance(&mut self, project: &mut Project, scene: &Object) -> Result<Node> {
        let is_scene = |path: &&std::path::Path| matches!(extension(path).as_str(), "tscn" | "scn");
        let path = scene.path.as_deref().filter(is_scene);
        let Some(path) = path.filter(|_| scene.problem != Some(Problem::Missing)) else {
            self.has_gaps = true;
            let problem = scene.problem.clone().or(Some(Problem::Binary));
            let object = Object { class: "PackedScene".into(), problem, ..scene.clone() };
            return Ok(Node { object, ..Node::default() });
        };
        let Contents::Scene(root, bytes) = project.load(path)? else {
            return Err(scene.error(format!("{} is not a scene", path.display())));
        };
        project.count_bytes(&scene.file, bytes)?;
        self.bytes += bytes;
        self.has_gaps |= root.descendants().iter().any(|it| it.object.problem.is_some());
        Ok(Node::clone(&root))
    }

    pub fn finish(self) -> Option<Contents> {
        Some(Contents::Scene(Rc::new(self.root?), self.bytes))
    }
}
