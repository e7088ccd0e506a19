//! From a table of keyframes to their values.

use super::{error::Result, toml_file::Node};
use crate::{
    clip::{EASINGS, Keyframes},
    easing::Easing,
    effect::Parameter,
    error::check_time,
};

/// Only a clip has parameters for `times` to name.
pub(super) fn read(node: Node<'_>, parameter: &Parameter, is_in_clip: bool) -> Result<Keyframes> {
    const FORM: &str = Keyframes::FORM;
    let known = ["keys", "easing", "loop", "times"];
    node.allow(if is_in_clip { &known } else { &known[..3] })?;
    let list = node.require("keys")?;
    let mut keys: Vec<(f64, Vec<f64>)> = Vec::new();
    for key in list.list(FORM)? {
        let pair: Vec<_> = key.list(FORM)?.collect();
        let [time, mut value] = pair[..] else { return Err(key.must_be(FORM)) };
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
    let easing = node.get("easing").map_or(Ok(Easing::Linear), |it| it.choice(&EASINGS))?;
    let loops = node.get("loop").map_or(Ok(false), |it| it.toggle())?;
    let times = node.get("times").map(|it| it.text()).transpose()?.map(String::from);
    Ok(Keyframes { keys, easing, loops, times })
}
