//! Loads a `.tscn` or `.tres` file, with the resources that it embeds and names.

use std::{collections::HashMap, path::Path, rc::Rc};

use super::{
    Contents, Project,
    files::{binary, extension},
    tree::Tree,
};
use crate::{
    limits::{MAX_FILE_NESTING, MAX_RESOURCE_NESTING},
    text::{Error, Object, Problem, Reader, Reference, Result, Section, Value},
};

impl Project {
    pub(super) fn load(&mut self, path: &Path) -> Result<Contents> {
        let real = path.canonicalize().unwrap_or(path.into());
        if let Some(contents) = self.loaded.get(&real) {
            return contents.clone();
        }
        if self.loading.contains(&real) {
            let through = self.loading.last().unwrap_or(&real).display();
            return Err(Error::new(path, 0, format!("it contains itself, through {through}")));
        }
        if self.loading.len() >= MAX_FILE_NESTING {
            let why =
                format!("scenes and resources may nest at most {MAX_FILE_NESTING} files deep");
            return Err(Error::new(path, 0, why));
        }
        self.loading.push(real.clone());
        let contents = self.parse(path);
        self.loading.pop();
        self.loaded.insert(real, contents.clone());
        contents
    }

    fn parse(&mut self, path: &Path) -> Result<Contents> {
        if matches!(extension(path).as_str(), "scn" | "res") {
            return Err(binary(path));
        }
        let text = self.read_text(path)?;
        let mut reader = Reader::new(path, &text);
        let header = header(path, &mut reader)?;
        let mut headings = HashMap::new();
        let mut resources = HashMap::new();
        let mut tree = Tree::default();
        loop {
            // An external resource is loaded at its first use.
            let mut resolve = |reference: &Reference| {
                if let Some(heading) = headings.remove(reference) {
                    resources.insert(reference.clone(), self.external(&heading));
                }
                Ok(resources.get(reference).cloned())
            };
            let Some(mut section) = reader.section(&mut resolve)? else { break };
            let id = section.heading.get("id").and_then(Value::id);
            let id = id.ok_or_else(|| section.heading.error("it has no `id`"));
            match section.heading.class.as_str() {
                "ext_resource" => {
                    headings.insert(Reference::External(id?), section.heading);
                }
                "sub_resource" => {
                    resources.insert(Reference::Embedded(id?), resource(section.body)?);
                }
                "resource" => {
                    section.body.class = header.text("type").unwrap_or_default().into();
                    return resource(section.body).map(Contents::Resource);
                }
                "node" => tree.add(self, section)?,
                _ => {}
            }
        }
        match header.class.as_str() {
            "gd_scene" => tree.finish().ok_or_else(|| header.error("the scene has no nodes")),
            _ => Err(header.error("it has no `[resource]` section")),
        }
    }

    /// The resource that an `[ext_resource]` names. One that cannot be had gets a `problem`.
    fn external(&mut self, heading: &Object) -> Rc<Object> {
        let mut object = Object {
            class: heading.text("type").unwrap_or_default().into(),
            file: heading.file.clone(),
            line: heading.line,
            ..Object::default()
        };
        match self.fill_external(heading, &mut object) {
            Ok(Some(loaded)) => return loaded,
            Ok(None) => {}
            Err(error) => object.problem = Some(Problem::Invalid(error)),
        }
        Rc::new(object)
    }

    /// Gives the resource of a `.tres` file. For any other file, it describes that in `object`.
    fn fill_external(
        &mut self,
        heading: &Object,
        object: &mut Object,
    ) -> Result<Option<Rc<Object>>> {
        let name = heading.text("path").or(heading.text("uid"));
        let name = name.ok_or_else(|| heading.error("it has no `path`"))?;
        let path = self.locate(&heading.file, name).map_err(|why| heading.error(why))?;
        if object.draws_nothing() {
            object.path = Some(path);
            return Ok(None);
        }
        let path = self.follow(path, heading.text("uid"));
        self.inputs.insert(path.clone());
        object.path = Some(path.clone());
        match extension(&path).as_str() {
            _ if !path.exists() => object.problem = Some(Problem::Missing),
            "tres" => {
                if let Contents::Resource(resource) = self.load(&path)? {
                    return Ok(Some(resource));
                }
            }
            // A scene is loaded only where a node is an instance of it.
            "tscn" => {}
            "gdshader" | "gdshaderinc" | "shader" => object.class = "Shader".into(),
            "png" | "jpg" | "jpeg" | "webp" | "tga" | "bmp" | "exr" | "hdr" | "svg" | "dds"
            | "ktx" => {
                if !object.class.contains("3D") && !object.class.contains("Array") {
                    object.class = "Texture2D".into();
                }
                let settings = path.with_added_extension("import");
                if settings.is_file() {
                    object.import = Some(Box::new(self.settings(&settings, "params")?));
                }
            }
            _ => object.problem = Some(Problem::Binary),
        }
        Ok(None)
    }
}

/// The first heading, if it is that of a scene or a resource of Godot 4.
fn header(path: &Path, reader: &mut Reader) -> Result<Object> {
    let heading = match reader.section(&mut |_| Ok(None)) {
        Ok(Some(Section { heading, .. })) if heading.class.starts_with("gd_") => heading,
        _ => {
            let why =
                "it is not a Godot scene or resource: expected `[gd_scene]` or `[gd_resource]`";
            return Err(Error::new(path, 1, why));
        }
    };
    match heading.whole("format", 3) {
        ..=2 => Err(heading.error("it is a Godot 3 scene or resource: convert it with Godot 4")),
        3 | 4 => Ok(heading),
        later => Err(heading.error(format!("its format is {later}, and Godot 4 writes 3 or 4"))),
    }
}

fn resource(mut object: Object) -> Result<Rc<Object>> {
    object.depth = object.resources().iter().map(|it| it.depth + 1).max().unwrap_or(0);
    if object.depth > MAX_RESOURCE_NESTING {
        return Err(object.error(format!("resources may nest at most {MAX_RESOURCE_NESTING} deep")));
    }
    Ok(Rc::new(object))
}
