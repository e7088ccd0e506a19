//! The keys that only a clip's file has.

use super::{
    Item, Result,
    assets::Assets,
    body::Body,
    item::{Entry, Written},
    load::read_plain_value,
    source::Node,
};
use crate::{
    clip::script::{Cues, Ending, Head},
    effect::{Accepts, Parameter, ParameterKind},
    renderer::Renderer,
};

pub(super) const OF_CLIP: [&str; 6] =
    ["duration", "loop", "hold", "on_top", "pixels_per_unit", "params"];
pub(super) const OF_EFFECT: [&str; 3] = ["during", "flashes", "shakes"];
pub(super) const DEFAULT_PIXELS_PER_UNIT: f64 = 100.0;

/// An entry of `[params]`.
#[derive(Debug)]
pub(super) struct Declared {
    pub name: String,
    pub about: String,
    pub default: Option<Entry>,
    pub range: Option<[f64; 2]>,
}

pub(super) fn head(root: Node<'_>) -> Result<Head> {
    let toggle = |key| root.get(key).map(|node| node.toggle()).transpose();
    let node = root.require("duration")?;
    let duration = node.number("a number of seconds")?;
    node.blame(Head::check_duration(duration))?;
    let ending = match (toggle("loop")?, toggle("hold")?) {
        (Some(true), Some(true)) => {
            return Err(root.require("hold")?.error("give `loop` or `hold`, not both"));
        }
        (Some(true), _) => Ending::Loop,
        (_, Some(true)) => Ending::Hold,
        _ => Ending::Stop,
    };
    let mut pixels_per_unit = DEFAULT_PIXELS_PER_UNIT;
    if let Some(node) = root.get("pixels_per_unit") {
        pixels_per_unit = node.number("a number")?;
        node.blame(Head::check_pixels_per_unit(pixels_per_unit))?;
    }
    Ok(Head { duration, ending, is_on_top: toggle("on_top")?, pixels_per_unit })
}

pub(super) fn cues(table: Node<'_>) -> Result<Cues> {
    let names = |key| -> Result<Vec<String>> {
        let list = table.get(key).map(|node| node.list("a list of parameters' names"));
        list.transpose()?.into_iter().flatten().map(|name| name.text().map(String::from)).collect()
    };
    let mut cues = Cues { during: None, flashes: names("flashes")?, shakes: names("shakes")? };
    if let Some(node) = table.get("during") {
        node.blame(Cues::check_during(*cues.during.insert(node.numbers("[start, end]")?)))?;
    }
    Ok(cues)
}

/// Reads an entry of `[params]`, whose first use among `effects` says what kind it is.
pub(super) fn declared(
    node: Node<'_>,
    effects: &mut [Item],
    assets: &mut Assets,
    renderer: &mut Renderer,
) -> Result<Declared> {
    let name = node.key;
    let mut entries = effects.iter().flat_map(|item| &item.entries);
    let Some(first_use) = entries.find(|entry| entry.written.input() == Some(name)) else {
        let name = name.escape_debug();
        return Err(node.error(format!("no effect uses `{name}`; write {{ param = \"{name}\" }}")));
    };
    let mut declared =
        Declared { name: name.into(), about: String::new(), default: None, range: None };
    let mut default = Some(node);
    // A texture can be a table too.
    if node.is_table() && node.get("path").is_none() {
        node.allow(&["default", "about", "range"])?;
        declared.about = node.get("about").map_or(Ok(""), |it| it.text())?.into();
        declared.range = node.get("range").map(|it| it.numbers("[min, max]")).transpose()?;
        if declared.range.is_some_and(|[min, max]| min > max) {
            return Err(node.require("range")?.must_be("[min, max], in order"));
        }
        default = node.get("default");
    }
    let Some(node) = default.map(|node| node.named(name)) else { return Ok(declared) };

    let mut parameter = Parameter { name: name.into(), ..first_use.parameter.clone() };
    if matches!(first_use.written, Written::Keyframes(_)) && node.number("").is_ok() {
        parameter.accepts = Accepts::any(ParameterKind::Number);
    }
    let written = read_plain_value(node, &parameter, assets, renderer)?;
    if let Written::Value(value) = &written {
        node.blame(parameter.accepts.check(name, value))?;
        show_default(name, value, effects);
    }
    Ok(Declared { default: Some(Entry { parameter, written }), ..declared })
}

/// So that an editor shows what will be drawn.
fn show_default(input: &str, value: &[f64], effects: &mut [Item]) {
    for Item { body, entries, .. } in effects {
        let is_fed = |entry: &&Entry| matches!(&entry.written, Written::Input(it) if it == input);
        for Entry { parameter, .. } in entries.iter().filter(is_fed) {
            // One that does not fit is refused when the clip is put together.
            let _ = Body::values_mut(body).set(parameter.name(), value);
        }
    }
}
