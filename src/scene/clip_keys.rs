//! The keys that only a clip's file has.

use std::{borrow::Cow, path::Path};

use super::{error::Result, parameters::Context, texture_file::TextureFile, toml_file::Node};
use crate::{
    clip::{Ending, Head, Input, Layer, Script, Setting},
    effect::{Accepts, Parameter, ParameterKind},
};

pub(super) const OF_CLIP: [&str; 9] = [
    "name",
    "duration",
    "loop",
    "finish_loop",
    "hold",
    "on_top",
    "pixels_per_unit",
    "range",
    "params",
];
pub(super) const OF_LAYER: [&str; 3] = ["during", "flashes", "shakes"];

/// The name of a clip that has no `name`. It does not depend on the folder.
pub(super) fn name_of_file(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

pub(super) fn read_head(root: Node<'_>) -> Result<Head> {
    let toggle = |key| root.get(key).map(|node| node.toggle()).transpose();
    let node = root.require("duration")?;
    let mut head = Head::new(node.number("a number of seconds")?);
    node.blame(Head::check_duration(head.duration))?;
    let mut loops = None;
    if let Some(node) = root.get("loop") {
        if node.toggle().is_err() {
            head.loop_span = Some(node.numbers("true or false, or [start, end]")?);
            node.blame(head.check_loop())?;
        }
        loops = Some(node.toggle().unwrap_or(true));
    }
    head.ending = match (loops, toggle("hold")?) {
        (Some(true), Some(true)) => {
            return Err(root.require("hold")?.error("give `loop` or `hold`, not both"));
        }
        (Some(true), _) => Ending::Loop,
        (_, Some(true)) => Ending::Hold,
        _ => Ending::Stop,
    };
    if let Some(node) = root.get("finish_loop") {
        head.finishes_loop = node.toggle()?;
        node.blame(head.check_loop())?;
    }
    if let Some(node) = root.get("pixels_per_unit") {
        head.pixels_per_unit = node.number("a number")?;
        node.blame(Head::check_pixels_per_unit(head.pixels_per_unit))?;
    }
    if let Some(node) = root.get("range") {
        head.range = Some(node.number_or_infinity("a distance, or `inf`")?);
        node.blame(Head::check_fade_range(head.range))?;
    }
    head.is_on_top = toggle("on_top")?;
    Ok(head)
}

pub(super) fn read_cues(layer: &mut Layer, table: Node<'_>) -> Result<()> {
    let names = |key| -> Result<Vec<&str>> {
        let list = table.get(key).map(|node| node.list("a list of parameters' names"));
        list.transpose()?.into_iter().flatten().map(|name| name.text()).collect()
    };
    layer.set_flashes(&names("flashes")?);
    layer.set_shakes(&names("shakes")?);
    if let Some(node) = table.get("during") {
        let [start, end] = node.numbers("[start, end]")?;
        node.blame(layer.set_during(start, end))?;
    }
    Ok(())
}

/// Adds an entry of `[params]` to a script that has its layers.
pub(super) fn read_input(
    script: &mut Script,
    node: Node<'_>,
    context: &mut Context<'_>,
) -> Result<()> {
    let name = node.key;
    // A texture can be a table too.
    let has_details = node.is_table() && !TextureFile::is_in(node);
    let default = if has_details { node.get("default") } else { Some(node) };
    let is_one_number = default.is_some_and(|node| node.number("").is_ok());
    let Some(form) = form_of_default(script, name, is_one_number) else {
        let name = name.escape_debug();
        return Err(node.error(format!("no effect uses `{name}`; write {{ param = \"{name}\" }}")));
    };

    let mut input = Input { name: name.into(), about: String::new(), default: None, range: None };
    if has_details {
        node.allow(&["default", "about", "range"])?;
        input.about = node.get("about").map_or(Ok(""), |it| it.text())?.into();
        input.range = node.get("range").map(|it| it.numbers("[min, max]")).transpose()?;
        if input.range.is_some_and(|[min, max]| min > max) {
            return Err(node.require("range")?.must_be("[min, max], in order"));
        }
    }
    if let Some(node) = default.map(|node| node.named(name))
        && let Setting::Value(value) = input.default.insert(context.read_plain_value(node, &form)?)
    {
        node.blame(form.accepts.check(name, value))?;
        script.layers.iter_mut().for_each(|layer| layer.show_default(name, value));
    }
    script.inputs.push(input);
    Ok(())
}

/// The default of an input is written as the first parameter that uses it is, but one number can
/// multiply keyframes of any kind. `None` if nothing uses it.
pub(super) fn form_of_default(
    script: &Script,
    input: &str,
    is_one_number: bool,
) -> Option<Parameter> {
    let (layer, name) = script.first_use_of(input)?;
    let mut form = Parameter { name: input.into(), ..layer.parameter(name).ok()? };
    if is_one_number && layer.keyframes(name).is_some() {
        form.accepts = Accepts::any(ParameterKind::Number);
    }
    Some(form)
}
