//! The process that makes the checks on one device. It tells of each in a line of JSON.

use std::{io::Write, rc::Rc};

use anyhow::{Context, Result};
use ash::vk;
use ashfx_host::{Gpu, Instance, Messages, QueueChoice};
use serde_json::{Value, json};

use super::{
    checks::Check,
    outcome::{Outcome, Verdict},
};
use crate::options::Copying;

/// `index` is that of the device in `Instance::devices`.
pub fn run(index: usize, checks: &[Check], copy: Copying, out: &mut impl Write) -> Result<()> {
    // Once nobody listens this fails, and so ends the process.
    let mut tell = |event: Value| -> Result<()> {
        // A driver may have printed half a line.
        writeln!(out, "\n{event}")?;
        Ok(out.flush()?)
    };
    let messages = Messages::default();
    for checks in checks.chunk_by(|one, other| one.is_timed() == other.is_timed()) {
        tell(json!({ "begin": "open" }))?;
        let new_instance = |validation| Instance::new(vk::API_VERSION_1_1, &[], validation);
        let validated =
            (!checks[0].is_timed()).then(|| new_instance(Some(&messages)).ok()).flatten();
        if let Some(version) = validated.as_ref().and_then(|it| it.validation_layer_version()) {
            tell(json!({ "validation": version }))?;
        }
        let gpu = validated.map_or_else(|| new_instance(None), Ok).and_then(|it| open(&it, index));
        let gpu = match gpu {
            Ok(gpu) => gpu,
            Err(error) => return tell(fault(&error).to_json("open")),
        };
        for check in checks {
            let name = check.name();
            tell(json!({ "begin": name }))?;
            let mut outcome = check.run(&gpu, copy).unwrap_or_else(|error| fault(&error));
            let health = gpu.wait_idle().context("the device is lost, so its checks end here");
            for error in
                [messages.check().err().as_ref(), health.as_ref().err()].into_iter().flatten()
            {
                outcome.add_fault(error);
            }
            let mut event = outcome.to_json(&name);
            event["evidence"] = json!(outcome.evidence);
            tell(event)?;
            if health.is_err() {
                return Ok(());
            }
        }
        // Leaks are reported at teardown.
        tell(json!({ "begin": "close" }))?;
        drop(gpu);
        if let Err(error) = messages.check() {
            tell(fault(&error).to_json("close"))?;
        }
    }
    Ok(())
}

fn open(instance: &Rc<Instance>, index: usize) -> Result<Rc<Gpu>> {
    let device = instance.devices()?.into_iter().skip(index).take(1).collect();
    Gpu::open(instance, QueueChoice::best(device, |_, _| true).context("the device has gone")?, &[])
}

fn fault(error: &anyhow::Error) -> Outcome {
    Outcome::new(Verdict::Failed, format!("{error:#}"))
}
