//! From a table of keyframes to their values.

use toml::Value;

use super::{error::Result, toml_file::Node, variation::number};
use crate::{
    clip::{EASINGS, Keyframes},
    easing::{Bezier, Easing},
    effect::Parameter,
    error::check_time,
};

/// Only a clip has parameters for `times` to name. The table may have `other_keys` too.
pub(super) fn read(
    node: Node<'_>,
    parameter: &Parameter,
    is_in_clip: bool,
    other_keys: &[&str],
) -> Result<Keyframes> {
    const FORM: &str = Keyframes::FORM;
    let known = ["keys", "easing", "loop", "times"];
    node.allow(&[if is_in_clip { &known } else { &known[..3] }, other_keys].concat())?;
    let list = node.require("keys")?;
    let mut keys: Vec<(f64, Vec<f64>)> = Vec::new();
    let mut easings = Vec::new();
    for key in list.list(FORM)? {
        let parts: Vec<_> = key.list(FORM)?.collect();
        let ([time, mut value] | [time, mut value, _]) = parts[..] else {
            return Err(key.must_be(FORM));
        };
        if let Some(easing) = parts.get(2) {
            easings.resize(keys.len(), None);
            easings.push(Some(read_easing(easing.named("easing"))?));
        }
        let time = time.number(FORM)?;
        key.blame(check_time("keys", time))?;
        if keys.last().is_some_and(|(before, _)| *before > time) {
            return Err(key.must_be(FORM));
        }
        value.key = node.key;
        let numbers = value.value(parameter)?;
        value.blame(parameter.accepts.check(&parameter.name, &numbers))?;
        keys.push((time, numbers));
    }
    if keys.is_empty() {
        return Err(list.must_be(FORM));
    }
    let easing = node.get("easing").map_or(Ok(Easing::Linear), read_easing)?;
    let loops = node.get("loop").map_or(Ok(false), |it| it.toggle())?;
    let times = node.get("times").map(|it| it.text()).transpose()?.map(String::from);
    Ok(Keyframes { keys, easing, easings, loops, times })
}

fn read_easing(node: Node<'_>) -> Result<Easing> {
    if node.text().is_ok() {
        return node.choice(&EASINGS);
    }
    let handles = node.numbers("a name such as \"out\", or a Bézier curve's [x1, y1, x2, y2]")?;
    node.blame(Bezier::new(handles.map(|number| number as f32))).map(Easing::Bezier)
}

pub(super) fn write_easing(easing: Easing) -> Value {
    if let Easing::Bezier(curve) = easing {
        return curve.handles().map(number).to_vec().into();
    }
    EASINGS.iter().find(|(_, named)| *named == easing).map_or("linear", |(name, _)| name).into()
}
