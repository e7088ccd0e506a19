//! `ashfx check`.

mod bundle;
mod checks;
mod device;
mod evidence;
mod outcome;
mod random;
mod report;
mod worker;

use std::io::Write;

use anyhow::{Result, ensure};
use ash::vk;
use ashfx_host::Instance;

use self::{
    checks::Check,
    device::DeviceReport,
    outcome::{Outcome, Verdict},
    report::Report,
};
use crate::options::Copying;

#[derive(clap::Args)]
pub struct Arguments {
    /// Part of the name of the devices to check [default: all of them]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Part of the name of the checks to make, such as reference, random, time or battle-4K
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// The copy mode to check. `once` is wrong, and shows what a fault looks like
    #[arg(long, value_name = "MODE", default_value = "planned")]
    copy: Copying,
    /// Be the process that checks the device with this index
    #[arg(long, hide = true)]
    worker: Option<usize>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<()> {
    let only = arguments.only.as_deref().unwrap_or_default();
    let checks = Check::matching(only);
    ensure!(!checks.is_empty(), "--only: no check is called {only:?}; there are: {}", {
        Check::matching("").into_iter().map(Check::name).collect::<Vec<_>>().join(", ")
    });
    if let Some(index) = arguments.worker {
        return worker::run(index, &checks, arguments.copy, out);
    }

    let devices = check_devices(arguments.device.as_deref().unwrap_or_default(), checks.len())?;
    // The report is worth having even without its pictures.
    let kept = evidence::keep(&devices);
    let report = Report { devices, pictures: kept.as_ref().ok().cloned().flatten() };
    let written = match arguments.json {
        true => writeln!(out, "{:#}", report.to_json()),
        false => report.write(out),
    };
    // A reader that has left must not hide a fault.
    let written = written.and_then(|()| out.flush());
    kept?;
    ensure!(report.has_passed(), "the check did not pass");
    Ok(written?)
}

/// Makes `count` checks on each device whose name contains `wanted`.
fn check_devices(wanted: &str, count: usize) -> Result<Vec<DeviceReport>> {
    let instance = Instance::new(vk::API_VERSION_1_1, &[], None)?;
    let devices = instance.devices()?;
    let mut reports = Vec::new();
    for (index, device) in devices.iter().enumerate().filter(|(_, it)| it.is_called(wanted)) {
        let mut report = DeviceReport::new(&instance, device);
        if device.usable_families().next().is_some() {
            report.check(index, count);
        } else {
            let why = "the library needs Vulkan 1.1 and a graphics queue";
            report.outcomes.push(("open".into(), Outcome::new(Verdict::Skipped, why)));
        }
        reports.push(report);
    }
    ensure!(!reports.is_empty(), "--device: no device is called {wanted:?}; there are: {}", {
        devices.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ")
    });
    Ok(reports)
}
