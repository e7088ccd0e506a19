//! Checks one device in a process of its own, so that a driver which crashes or hangs ends only that.

use std::{
    env,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use ash::{khr, vk};
use ashfx_host::{Instance, PhysicalDevice};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value;

use super::outcome::{Outcome, Verdict};
use crate::info::version_text;

/// A check that takes longer has hung.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct DeviceReport {
    pub name: String,
    pub kind: String,
    /// The vendor's and the device's.
    pub ids: String,
    pub driver: String,
    pub vulkan: String,
    /// The version of the validation layer, if it was used.
    pub validation: Option<String>,
    /// With the names of their checks.
    pub outcomes: Vec<(String, Outcome)>,
    pub seconds: f64,
}

impl DeviceReport {
    /// With no outcomes yet.
    pub fn new(instance: &Instance, device: &PhysicalDevice) -> Self {
        let properties = &device.properties;
        Self {
            name: device.name.clone(),
            kind: format!("{:?}", properties.device_type).to_lowercase().replace('_', " "),
            ids: format!("{:04x}:{:04x}", properties.vendor_id, properties.device_id),
            driver: driver_name(instance, device)
                .unwrap_or_else(|| format!("version {:#x}", properties.driver_version)),
            vulkan: version_text(properties.api_version),
            validation: None,
            outcomes: Vec::new(),
            seconds: 0.0,
        }
    }

    pub fn has(&self, verdict: Verdict) -> bool {
        self.outcomes.iter().any(|(_, outcome)| outcome.verdict == verdict)
    }

    /// Runs this command again for the device at `index`, where it makes `count` checks.
    pub fn check(&mut self, index: usize, count: usize) {
        let (start, mut under_way) = (Instant::now(), String::from("open"));
        if let Err(error) = self.follow_worker(index, count, &mut under_way) {
            self.outcomes.push((under_way, Outcome::new(Verdict::Failed, format!("{error:#}"))));
        }
        self.seconds = start.elapsed().as_secs_f64();
    }

    fn follow_worker(&mut self, index: usize, count: usize, under_way: &mut String) -> Result<()> {
        eprintln!("Checking {}", self.name);
        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} {msg}")?;
        let bar = ProgressBar::new(count as u64).with_style(style);
        let bar = bar.with_finish(ProgressFinish::AndClear);

        let mut command = Command::new(env::current_exe()?);
        command.args(env::args_os().skip(1)).arg(format!("--worker={index}"));
        let mut worker =
            command.stdout(Stdio::piped()).spawn().context("cannot start a process")?;
        let output = BufReader::new(worker.stdout.take().context("the process has no output")?);
        let (sender, events) = mpsc::channel::<Value>();
        thread::spawn(move || {
            // What is not JSON is a driver's or a layer's.
            let lines = output.split(b'\n').map_while(Result::ok);
            lines
                .filter_map(|it| serde_json::from_slice(&it).ok())
                .try_for_each(|it| sender.send(it))
        });
        loop {
            let event = match events.recv_timeout(PATIENCE) {
                Ok(event) => event,
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {
                    // It is not waited for, since a process that is stuck in a driver may never end.
                    worker.kill()?;
                    bail!("it hung for {PATIENCE:?}, so this device's checks end here");
                }
            };
            if let Some(name) = event["begin"].as_str() {
                name.clone_into(under_way);
                bar.set_message(under_way.clone());
            } else if let Some(version) = event["validation"].as_u64() {
                self.validation = Some(version_text(version as u32));
            } else if let Some(outcome) = Outcome::from_json(&event) {
                bar.inc(1);
                if bar.is_hidden() {
                    let verdict = outcome.verdict.name();
                    eprintln!("  {} of {count}: {under_way} {verdict}", bar.position());
                }
                self.outcomes.push((under_way.clone(), outcome));
            }
        }
        let status = worker.wait()?;
        ensure!(status.success(), "it crashed ({status}), so this device's checks end here");
        Ok(())
    }
}

fn driver_name(instance: &Instance, device: &PhysicalDevice) -> Option<String> {
    // SAFETY: the device is one of this instance's.
    let offered =
        unsafe { instance.raw.enumerate_device_extension_properties(device.handle) }.ok()?;
    offered.iter().find(|it| it.extension_name_as_c_str() == Ok(khr::driver_properties::NAME))?;
    device.usable_families().next()?;
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
    // SAFETY: a usable device has Vulkan 1.1, and this one has the extension.
    unsafe { instance.raw.get_physical_device_properties2(device.handle, &mut properties) };
    let [name, info] = [driver.driver_name_as_c_str().ok()?, driver.driver_info_as_c_str().ok()?];
    Some(format!("{} {}", name.to_string_lossy(), info.to_string_lossy()).trim().into())
}
