//! Which keys of a layer may stand together. It all follows from the roles that its effect declares.

use glam::UVec2;

use super::{error::Result, toml_file::Node};
use crate::{
    clip::{Layer, Setting},
    effect::{Parameter, ParameterKind, ParameterRole, Parameters, Placement},
};

/// Whether its effect has a centre and a size whatever is set. Ask before anything is.
pub(super) fn is_always_a_quad(layer: &Layer) -> bool {
    let Placement { center, size, .. } = layer.instance().roles().placement();
    [center, size].into_iter().all(|name| name.is_some_and(|name| layer.get(name).is_some()))
}

/// Refuses a table that has two keys of which one overrides the other.
pub(super) fn check_rivals(layer: &Layer, table: Node<'_>) -> Result<()> {
    let roles = layer.instance().roles();
    let Placement { center, size, rect, position, diameter, .. } = roles.placement();
    let declared = roles.iter().filter_map(|(name, role)| match role {
        ParameterRole::Overrides(other) => Some((name, other)),
        _ => None,
    });
    let placing = [rect.zip(size), position.zip(center), position.zip(rect), diameter.zip(size)];
    for (one, other) in declared.chain(placing.into_iter().flatten()) {
        if let (Some(_), Some(second)) = (table.get(one), table.get(other)) {
            return Err(second.error(format!("give `{one}` or `{other}`, not both")));
        }
    }

    let Some((position, diameter)) = position.zip(diameter) else { return Ok(()) };
    if table.get(position).is_none() {
        let cause = format!("`{diameter}` is in the world, so it needs a `{position}`");
        return table.get(diameter).map_or(Ok(()), |node| Err(node.error(cause)));
    }
    match size.and_then(|size| table.get(size)) {
        Some(node) if layer.get(diameter).is_some() => Err(node
            .error(format!("with a `{position}`, give `{diameter}` in place of `{}`", node.key))),
        _ => Ok(()),
    }
}

/// Puts it at the 3D world's origin, if it has no position but a vector of three numbers that could have had two.
pub(super) fn imply_position(layer: &mut Layer, table: Node<'_>) -> Result<()> {
    let Placement { center, position, .. } = layer.instance().roles().placement();
    let Some(position) = position.filter(|name| table.get(name).is_none()) else { return Ok(()) };
    let vectors = layer.instance().described().iter().filter(|it| it.accepts.may_lack_z);
    let Some(vector) = vectors.filter_map(|it| table.get(&it.name)).find(|node| has_z(*node))
    else {
        return Ok(());
    };
    if let Some(center) = center.filter(|name| table.get(name).is_some()) {
        let cause = format!("`{}` is 3D, so give `{position}` in place of `{center}`", vector.key);
        return Err(vector.error(cause));
    }
    table.blame(layer.write(position, Setting::Value(vec![0.0; 3])))
}

/// Whether it is three numbers, or has such a list among its points or its keyframes.
fn has_z(node: Node<'_>) -> bool {
    let Ok(items) = node.get("keys").unwrap_or(node).list("") else { return false };
    let items: Vec<_> = items.collect();
    (items.len() == 3 && items.iter().all(|it| it.number("").is_ok()))
        || items.into_iter().any(has_z)
}

/// A flat effect's vectors are written with no z, which would make it 3D.
pub(super) fn without_z(
    layer: &Layer,
    setting: &Setting,
    parameter: &Parameter,
) -> Option<(Setting, Parameter)> {
    if !parameter.accepts.may_lack_z || is_3d(layer) {
        return None;
    }
    let flatten = |numbers: &mut Vec<f64>| {
        *numbers = numbers.chunks(3).flat_map(|it| &it[..2]).copied().collect()
    };
    let (mut setting, mut parameter) = (setting.clone(), parameter.clone());
    match &mut setting {
        Setting::Value(numbers) => flatten(numbers),
        Setting::Keyframes(keyframes) => {
            keyframes.keys.iter_mut().for_each(|(_, key)| flatten(key))
        }
        _ => {}
    }
    parameter.accepts.kind = ParameterKind::Vec2;
    Some((setting, parameter))
}

/// Whether it is in the 3D world, or will be once the game has given its position.
pub(super) fn is_3d(layer: &Layer) -> bool {
    layer.instance().needs().camera || has(layer, layer.instance().roles().placement().position)
}

/// Refuses a quad that lacks its size, or its centre where `needs_center`.
pub(super) fn check_quad(
    layer: &Layer,
    table: Node<'_>,
    is_always_a_quad: bool,
    needs_center: bool,
) -> Result<()> {
    let placement = layer.instance().roles().placement();
    let Some((center, size)) = placement.center.zip(placement.size) else { return Ok(()) };
    if is_always_a_quad || table.get(center).or(table.get(size)).is_some() {
        if needs_center {
            table.require(center)?;
        }
        table.require(size)?;
    }
    Ok(())
}

/// Refuses a quad in the world that lacks its size, where the default is one in pixels.
pub(super) fn check_world_size(layer: &Layer, table: Node<'_>) -> Result<()> {
    match layer.instance().roles().placement() {
        Placement { position: Some(_), diameter: None, size: Some(size), .. }
            if layer.solid().is_none() =>
        {
            table.require(size).map(drop)
        }
        _ => Ok(()),
    }
}

/// Edits can leave a value that another overrides, and that a file may not have with it.
pub(super) fn is_overridden(layer: &Layer, name: &str) -> bool {
    let roles = layer.instance().roles();
    let Placement { size, rect, position, diameter, .. } = roles.placement();
    let is_in_world = has(layer, position);
    let is_overridden_as = |role| match role {
        ParameterRole::Center | ParameterRole::Rect if is_in_world => true,
        ParameterRole::Size if is_in_world => diameter.is_some_and(|it| layer.get(it).is_some()),
        ParameterRole::Diameter => !is_in_world,
        ParameterRole::Center | ParameterRole::Size if has_optional_quad(layer) => {
            has(layer, rect) || !has(layer, size)
        }
        _ => false,
    };
    roles.iter().any(|(declared, role)| match role {
        ParameterRole::Overrides(other) => other == name && has(layer, Some(declared)),
        _ => declared == name && is_overridden_as(role),
    })
}

/// The name of its centre, where an edit has made it a quad and given it none.
pub(super) fn missing_center(layer: &Layer) -> Option<&'static str> {
    let Placement { center, size, rect, position, .. } = layer.instance().roles().placement();
    let is_quad = has_optional_quad(layer) && has(layer, size) && !has(layer, rect);
    center.filter(|_| is_quad && !has(layer, position) && !has(layer, center))
}

/// One texel for each pixel of its rectangle, if it has one.
pub(super) fn natural_resolution(layer: &Layer) -> Option<UVec2> {
    let rect = layer.instance().roles().placement().rect?;
    let [_, _, width, height] = layer.get(rect)?[..] else { return None };
    Some(glam::dvec2(width, height).round().as_uvec2().max(UVec2::ONE))
}

/// Whether its file needs no `resolution`.
pub(super) fn implies_resolution(layer: &Layer) -> bool {
    let rect = layer.instance().roles().placement().rect.and_then(|rect| layer.setting(rect));
    matches!(rect, None | Some(Setting::Value(_))) && layer.resolution == natural_resolution(layer)
}

/// As a shader does, it covers a rectangle, a quad or else the viewport.
fn has_optional_quad(layer: &Layer) -> bool {
    let Placement { size, rect, .. } = layer.instance().roles().placement();
    size.is_some() && rect.is_some() && layer.solid().is_none()
}

fn has(layer: &Layer, name: Option<&str>) -> bool {
    name.is_some_and(|name| layer.setting(name).is_some())
}
