//! The report, as text to paste into a bug report or as JSON.

use std::{
    env::consts::{ARCH, OS},
    io::{Result, Write},
    path::PathBuf,
};

use serde_json::{Value, json};

use super::{
    device::DeviceReport,
    outcome::{Times, Verdict},
};
use crate::bench::FRAMES;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const BUILD: &str = if cfg!(debug_assertions) { "debug" } else { "release" };
/// The first part of the names of the checks that compare pictures, and what they compare.
const COMPARISONS: [(&str, &str); 2] =
    [("reference/", "reference frames"), ("random/", "random scenes")];

pub struct Report {
    pub devices: Vec<DeviceReport>,
    /// The folder of the evidence.
    pub pictures: Option<PathBuf>,
}

impl Report {
    pub fn has_passed(&self) -> bool {
        let any_has = |verdict| self.devices.iter().any(|device| device.has(verdict));
        any_has(Verdict::Passed) && !any_has(Verdict::Failed)
    }

    pub fn to_json(&self) -> Value {
        let device = |device: &DeviceReport| {
            let checks = device.outcomes.iter().map(|(name, outcome)| outcome.to_json(name));
            json!({
                "name": device.name,
                "type": device.kind,
                "ids": device.ids,
                "driver": device.driver,
                "vulkan": device.vulkan,
                "validation": device.validation,
                "seconds": device.seconds,
                "checks": checks.collect::<Value>(),
            })
        };
        json!({
            "version": VERSION,
            "build": BUILD,
            "system": format!("{OS} {ARCH}"),
            "passed": self.has_passed(),
            "pictures": self.pictures.as_ref().map(|it| it.display().to_string()),
            "devices": self.devices.iter().map(device).collect::<Value>(),
        })
    }

    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        writeln!(out, "ashfx {VERSION}, a {BUILD} build on {OS} {ARCH}")?;
        for (number, device) in (1..).zip(&self.devices) {
            let DeviceReport { name, kind, ids, driver, vulkan, seconds, .. } = device;
            writeln!(out, "\nDevice {number}: {name} ({kind}, {ids}), checked in {seconds:.0} s")?;
            writeln!(out, "  driver:            {driver}, Vulkan {vulkan}")?;
            write_results(device, out)?;
            write_times(device, out)?;
        }
        if let Some(folder) = &self.pictures {
            writeln!(out, "\nThe pictures of what differs are in {}", folder.display())?;
        }
        writeln!(out, "\n{}", if self.has_passed() { "PASSED" } else { "FAILED" })
    }
}

fn write_results(device: &DeviceReport, out: &mut impl Write) -> Result<()> {
    let verdicts = |prefix: &str| -> Vec<_> {
        let outcomes = device.outcomes.iter().filter(|(name, _)| name.starts_with(prefix));
        outcomes.map(|(_, outcome)| outcome.verdict).collect()
    };
    let has_compared = COMPARISONS.iter().any(|(prefix, _)| !verdicts(prefix).is_empty());
    let validation = match &device.validation {
        Some(version) => format!("on, except while timing (layer {version})"),
        None if has_compared => "off: the Khronos layer is not installed, or does not load".into(),
        None => "off".into(),
    };
    writeln!(out, "  validation:        {validation}")?;
    for (prefix, heading) in COMPARISONS {
        let verdicts = verdicts(prefix);
        let passed = verdicts.iter().filter(|&&it| it == Verdict::Passed).count();
        if !verdicts.is_empty() {
            let heading = format!("{heading}:");
            writeln!(out, "  {heading:19}{passed} of {} checks passed", verdicts.len())?;
        }
    }
    for (name, outcome) in device.outcomes.iter().filter(|(_, it)| it.verdict != Verdict::Passed) {
        let detail = outcome.detail.replace('\n', "\n    ");
        writeln!(out, "  {} {name}: {detail}", outcome.verdict.name().to_uppercase())?;
    }
    Ok(())
}

fn write_times(device: &DeviceReport, out: &mut impl Write) -> Result<()> {
    let timed = device.outcomes.iter().filter_map(|(name, outcome)| Some((name, outcome.times?)));
    let timed: Vec<_> = timed.collect();
    if !timed.is_empty() {
        writeln!(out, "\n  {:18} frame ms  record us  frames", "scene")?;
    }
    for (name, Times { frame_ms, record_us, frames }) in &timed {
        let name = name.trim_start_matches("time/");
        writeln!(out, "  {name:17} {frame_ms:9.3} {record_us:10.1} {frames:7}")?;
    }
    if timed.iter().any(|(_, times)| times.frames < FRAMES.into()) {
        writeln!(out, "  Those with under {FRAMES} frames were shortened, as the device is slow.")?;
    }
    Ok(())
}
