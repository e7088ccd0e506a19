//! What a plan tells its host of its images and passes, for `ashfx plan`.

use std::{fmt::Debug, io::Write};

use anyhow::Result;
use ash::vk;
use ashfx::{ImageRole, ImageState, ImageUse, PassKind, Plan, PlanImage, PlanPass};
use serde_json::{Value, json};

pub fn write(plan: &Plan, out: &mut impl Write) -> Result<()> {
    for (index, image) in plan.images().iter().enumerate() {
        let vk::Extent2D { width, height } = image.extent();
        let (name, role, format) = (image.name(), role(image), image.format());
        let (samples, usage) = (image.samples().as_raw(), image.usage());
        writeln!(
            out,
            "image {index}, {name} ({role}): {width}x{height} {format:?} x{samples}, usage {usage:?}"
        )?;
        writeln!(out, "  enters in {}", state_text(image.entry()))?;
        if let Some(exit) = image.exit() {
            writeln!(out, "  exits in {}", state_text(exit))?;
        }
    }
    for (index, pass) in plan.passes().enumerate() {
        write!(out, "pass {index}, {} ({})", pass.name(), kind(pass))?;
        let vk::Rect2D { offset, extent } = pass.area();
        if extent.width > 0 {
            write!(out, ": {}x{} at ({}, {})", extent.width, extent.height, offset.x, offset.y)?;
        }
        writeln!(out)?;
        for used in pass.uses() {
            let (name, state) = (plan.images()[used.image].name(), state_text(used.state));
            writeln!(out, "  {} image {}, {name}, in {state}", verb(used), used.image)?;
        }
    }
    Ok(())
}

pub fn to_json(plan: &Plan) -> Value {
    let image = |image: &PlanImage| {
        json!({
            "name": image.name(),
            "role": role(image),
            "size": [image.extent().width, image.extent().height],
            "format": format!("{:?}", image.format()),
            "samples": image.samples().as_raw(),
            "usage": flags_json(image.usage()),
            "entry": state_json(image.entry()),
            "exit": image.exit().map(state_json),
        })
    };
    let used = |used: &ImageUse| {
        json!({
            "image": used.image,
            "state": state_json(used.state),
            "reads": used.reads,
            "writes": used.writes,
            "needs_contents": used.needs_contents,
        })
    };
    let pass = |pass: PlanPass<'_>| {
        json!({
            "name": pass.name(),
            "kind": kind(pass),
            "area": area_json(pass.area()),
            "uses": pass.uses().iter().map(used).collect::<Value>(),
        })
    };
    json!({
        "images": plan.images().iter().map(image).collect::<Value>(),
        "passes": plan.passes().map(pass).collect::<Value>(),
    })
}

pub fn area_json(area: vk::Rect2D) -> Value {
    json!([area.offset.x, area.offset.y, area.extent.width, area.extent.height])
}

fn role(image: &PlanImage) -> &'static str {
    match image.role() {
        ImageRole::Target => "target",
        ImageRole::Depth => "depth",
        ImageRole::Lent => "lent",
        ImageRole::Canvas => "canvas",
        ImageRole::Texture => "texture",
        ImageRole::Transient => "transient",
        _ => "other",
    }
}

fn kind(pass: PlanPass<'_>) -> &'static str {
    match pass.kind() {
        PassKind::Upload => "upload",
        PassKind::ResetTimestamps => "reset_timestamps",
        PassKind::Copy => "copy",
        PassKind::Render => "render",
        PassKind::Host => "host",
        PassKind::Barrier => "barrier",
        _ => "other",
    }
}

fn verb(used: &ImageUse) -> &'static str {
    match (used.reads, used.writes) {
        (_, true) if !used.needs_contents => "discards and writes",
        (true, true) => "reads and writes",
        (false, true) => "writes",
        (true, false) => "reads",
        (false, false) => "leaves",
    }
}

fn state_text(state: ImageState) -> String {
    let (layout, stage, access) = (state.layout(), state.stage(), state.access());
    let access = if access.is_empty() { "none".into() } else { format!("{access:?}") };
    format!("{layout:?}, stages {stage:?}, accesses {access}")
}

fn state_json(state: ImageState) -> Value {
    json!({
        "layout": format!("{:?}", state.layout()),
        "stages": flags_json(state.stage()),
        "accesses": flags_json(state.access()),
    })
}

/// ash prints flags as `A | B`.
fn flags_json(flags: impl Debug) -> Value {
    format!("{flags:?}").split(" | ").filter(|name| !name.is_empty()).collect()
}
