//! From a glTF file to triangles. Its materials, animations and morph targets are left out.

use std::{
    error::Error,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use glam::{Mat3, Mat4, Vec2, Vec3};
use gltf::{
    Accessor, Document, Gltf, Mesh, Node, Semantic,
    accessor::{DataType, Dimensions},
    buffer::{Data, Source},
    mesh::Mode,
};

use crate::{
    clip::Triangles,
    error::check_count,
    limits::{MAX_MESH_FILE_BYTES, MAX_MESH_TRIANGLES},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAX_CORNERS: u32 = 3 * MAX_MESH_TRIANGLES;
/// They store geometry in other ways. No other extension changes it.
const UNREAD_EXTENSIONS: [&str; 4] = ["draco", "meshopt", "quantization", "instancing"];

/// A glTF file, or the part of it that has a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ModelFile {
    pub path: PathBuf,
    pub name: Option<String>,
}

/// Also returns the files of its buffers.
pub(super) fn read(file: &ModelFile) -> Result<(Triangles, Vec<PathBuf>)> {
    let mut bytes_read = 0;
    let Gltf { document, mut blob } = parse(&read_file(&file.path, &mut bytes_read)?)?;
    let (mut buffers, mut paths) = (Vec::new(), Vec::new());
    for buffer in document.buffers() {
        buffers.push(match buffer.source() {
            Source::Uri(uri) if !uri.starts_with("data:") => {
                let path = paths.push_mut(file.path.with_file_name(&*urlencoding::decode(uri)?));
                read_file(path, &mut bytes_read).map_err(|cause| format!("{uri}: {cause}"))?
            }
            source => Data::from_source_and_blob(source, None, &mut blob)?.0,
        });
    }
    let mut triangles = Triangles::default();
    for (mesh, transform) in chosen_meshes(&document, file.name.as_deref())? {
        add_mesh(&mut triangles, &mesh, transform, &buffers).map_err(|cause| {
            match mesh.name() {
                Some(name) => format!("its mesh `{}`: {cause}", name.escape_debug()),
                None => format!("its mesh {}: {cause}", mesh.index()),
            }
        })?;
    }
    if triangles.indices.is_empty() {
        return Err("it has no triangles".into());
    }
    Ok((triangles, paths))
}

fn read_file(path: &Path, bytes_read: &mut usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(u64::from(MAX_MESH_FILE_BYTES) + 1).read_to_end(&mut bytes)?;
    *bytes_read += bytes.len();
    check_count("bytes of a glTF file and its buffers", *bytes_read, MAX_MESH_FILE_BYTES)?;
    Ok(bytes)
}

/// It also refuses what `gltf` would panic at.
fn parse(bytes: &[u8]) -> Result<Gltf> {
    if let [b'g', b'l', b'T', b'F', _, _, _, _, a, b, c, d, ..] = *bytes
        && !(12..=bytes.len()).contains(&(u32::from_le_bytes([a, b, c, d]) as usize))
    {
        return Err("it is cut off, or damaged".into());
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes)
        .map_err(|cause| format!("it is not glTF 2: {cause}"))?;
    let mut json = document.into_json();
    for name in json.extensions_required.drain(..) {
        if UNREAD_EXTENSIONS.iter().any(|unread| name.contains(unread)) {
            return Err(format!("it needs {}; export it without that", name.escape_debug()).into());
        }
    }
    let primitives = json.meshes.iter().flat_map(|mesh| &mesh.primitives);
    if primitives.flat_map(|it| it.attributes.values()).any(|it| it.value() >= json.accessors.len())
    {
        return Err("a mesh names an accessor that the file lacks".into());
    }
    Ok(Gltf { document: Document::from_json(json)?, blob })
}

/// With no name, all of its scene. A node that is named keeps its turn and its scale, but not its place.
fn chosen_meshes<'a>(document: &'a Document, name: Option<&str>) -> Result<Vec<(Mesh<'a>, Mat4)>> {
    let own = |node: &Node<'_>| Mat4::from_cols_array_2d(&node.transform().matrix());
    let mut waiting: Vec<(Node<'_>, Mat4)> = Vec::new();
    if let Some(name) = name {
        let Some(node) = document.nodes().find(|node| node.name() == Some(name)) else {
            let mesh = document.meshes().find(|mesh| mesh.name() == Some(name));
            return Ok(vec![(mesh.ok_or_else(|| unknown_name(document, name))?, Mat4::IDENTITY)]);
        };
        let to_origin = Mat4::from_translation(-own(&node).w_axis.truncate());
        waiting.push((node, to_origin));
    } else if let Some(scene) = document.default_scene().or(document.scenes().next()) {
        waiting.extend(scene.nodes().map(|node| (node, Mat4::IDENTITY)));
    } else {
        return Ok(document.meshes().map(|mesh| (mesh, Mat4::IDENTITY)).collect());
    }
    let (mut meshes, mut is_seen) = (Vec::new(), vec![false; document.nodes().len()]);
    while let Some((node, parent)) = waiting.pop() {
        if std::mem::replace(&mut is_seen[node.index()], true) {
            return Err("its nodes do not form a tree".into());
        }
        let transform = parent * own(&node);
        meshes.extend(node.mesh().map(|mesh| (mesh, transform)));
        waiting.extend(node.children().map(|child| (child, transform)));
    }
    Ok(meshes)
}

fn unknown_name(document: &Document, name: &str) -> String {
    let of_nodes = document.nodes().filter_map(|node| node.name());
    let names = of_nodes.chain(document.meshes().filter_map(|mesh| mesh.name()));
    let names: Vec<_> = names.take(32).map(|name| name.escape_debug().to_string()).collect();
    format!("it has no node or mesh `{}`; choose from: {}", name.escape_debug(), names.join(", "))
}

fn add_mesh(all: &mut Triangles, mesh: &Mesh<'_>, model: Mat4, buffers: &[Vec<u8>]) -> Result<()> {
    for primitive in mesh.primitives() {
        let part = read_part(&primitive, buffers)?;
        check_count("triangles", (all.indices.len() + part.indices.len()) / 3, MAX_MESH_TRIANGLES)?;
        check_count("vertices", all.positions.len() + part.positions.len(), MAX_CORNERS)?;
        let first = all.positions.len() as u32;
        for &[a, b, c] in part.indices.as_chunks().0 {
            let corners = if model.determinant() < 0.0 { [a, c, b] } else { [a, b, c] };
            all.indices.extend(corners.map(|corner| first + corner));
        }
        let for_normals = Mat3::from_mat4(model).inverse().transpose();
        all.positions.extend(part.positions.iter().map(|&it| model.transform_point3(it)));
        all.normals.extend(part.normals.iter().map(|&it| (for_normals * it).normalize_or(Vec3::Y)));
        all.uvs.extend(part.uvs);
    }
    Ok(())
}

fn read_part(primitive: &gltf::Primitive<'_>, buffers: &[Vec<u8>]) -> Result<Triangles> {
    use DataType::{F32, U8, U16, U32};
    const DAMAGED: &str = "its data is cut off, or damaged";

    if primitive.mode() != Mode::Triangles {
        return Err(format!("it is made of {:?}; export triangles", primitive.mode()).into());
    }
    if primitive.get(&Semantic::Joints(0)).is_some() {
        return Err("it is skinned; export it without its skin".into());
    }
    let count = count_of(primitive.get(&Semantic::Positions), Dimensions::Vec3, &[F32])?;
    let normal_count = count_of(primitive.get(&Semantic::Normals), Dimensions::Vec3, &[F32])?;
    let uv_count =
        count_of(primitive.get(&Semantic::TexCoords(0)), Dimensions::Vec2, &[F32, U8, U16])?;
    let index_count = count_of(primitive.indices(), Dimensions::Scalar, &[U8, U16, U32])?;

    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let uvs = reader.read_tex_coords(0).into_iter().flat_map(|uvs| uvs.into_f32());
    let indices = reader.read_indices().into_iter().flat_map(|indices| indices.into_u32());
    let mut part = Triangles {
        positions: reader.read_positions().ok_or(DAMAGED)?.take(count).map(Vec3::from).collect(),
        uvs: uvs.take(count).map(Vec2::from).collect(),
        normals: reader.read_normals().into_iter().flatten().take(count).map(Vec3::from).collect(),
        indices: indices.take(index_count).collect(),
    };
    let lengths = [part.positions.len(), part.uvs.len(), part.normals.len(), part.indices.len()];
    if lengths != [count, uv_count, normal_count, index_count]
        || [uv_count, normal_count].iter().any(|other| ![0, count].contains(other))
        || part.indices.iter().any(|&index| index as usize >= count)
    {
        return Err(DAMAGED.into());
    }
    part.uvs.resize(count, Vec2::ZERO);
    if index_count == 0 {
        part.indices.extend(0..count as u32);
    }
    Ok(if normal_count == 0 { with_flat_normals(&part) } else { part })
}

/// 0 if there is none. `gltf` trusts an accessor to have the form that its use calls for.
fn count_of(accessor: Option<Accessor<'_>>, form: Dimensions, types: &[DataType]) -> Result<usize> {
    let Some(accessor) = accessor else { return Ok(0) };
    check_count("items of an accessor", accessor.count(), MAX_CORNERS)?;
    let is_near = |offset: usize| offset <= MAX_MESH_FILE_BYTES as usize;
    let holds = |view: gltf::buffer::View<'_>| {
        is_near(view.offset())
            && is_near(view.length())
            && view.stride().is_none_or(|stride| stride >= accessor.size())
    };
    let is_sound = accessor.dimensions() == form
        && types.contains(&accessor.data_type())
        && accessor.count() > 0
        && is_near(accessor.offset())
        && accessor.view().is_some_and(holds);
    match accessor.sparse() {
        Some(_) => Err("it has a sparse accessor; export it without".into()),
        None if is_sound => Ok(accessor.count()),
        None => Err(format!("accessor {} has the wrong form", accessor.index()).into()),
    }
}

/// As glTF asks, where a mesh has no normals.
fn with_flat_normals(shared: &Triangles) -> Triangles {
    let mut flat = Triangles::default();
    for corners in shared.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|index| shared.positions[index as usize]);
        flat.positions.extend([a, b, c]);
        flat.normals.extend([(b - a).cross(c - a).normalize_or(Vec3::Y); 3]);
        flat.uvs.extend(corners.map(|index| shared.uvs[index as usize]));
    }
    flat.indices.extend(0..flat.positions.len() as u32);
    flat
}
