//! `ashfx plan`.

use std::{io::Write, path::PathBuf};

use anyhow::Result;
use ash::vk;
use ashfx::{Command, CommandKind, ImageState, InferredReads, Renderer, TargetDesc};
use serde_json::{Value, json};

use crate::{
    offscreen::{SOURCE_USAGE, load_scene},
    options::FrameOptions,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene, a clip, or a .frag, .gdshader or .shader file
    scene: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    frame: FrameOptions,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<()> {
    let mut renderer = Renderer::without_device()?;
    let scene = load_scene(&mut renderer, &arguments.scene, &arguments.frame)?;
    let extent = vk::Extent2D { width: scene.size().x, height: scene.size().y };
    let mut add_target = |usage| {
        let desc = TargetDesc::new(vk::Image::null(), vk::Format::R8G8B8A8_UNORM, extent, usage);
        // SAFETY: with no device the image is never used.
        unsafe { renderer.add_target(&desc) }
    };
    let mut view = scene.view(add_target(TargetDesc::USAGE)?);
    if arguments.frame.separate {
        view = view.source(
            add_target(SOURCE_USAGE)?,
            ImageState::SHADER_READ,
            ImageState::SHADER_READ,
        );
    }
    let mut frame = renderer.begin_frame(view, scene.time())?;
    scene.draw(&mut frame)?;
    // In this state the host needs no barrier of its own, so all that are counted are the effects'.
    let stats = frame.plan(ImageState::TRANSFER_SRC, ImageState::TRANSFER_SRC)?;

    if arguments.json {
        let plan = json!({
            "draws": stats.draws,
            "culled": stats.culled,
            "waves": stats.waves,
            "passes": stats.passes,
            "copied_pixels": stats.copied_pixels,
            "pass_pixels": stats.pass_pixels,
            "barriers": stats.barriers,
            "steps": stats.steps,
            "commands": renderer.commands().map(command_json).collect::<Vec<_>>(),
        });
        return Ok(writeln!(out, "{plan:#}")?);
    }

    let screens = |pixels: u64| pixels as f64 / f64::from(extent.width * extent.height);
    let copied = screens(stats.copied_pixels);
    let stored = screens(stats.pass_pixels);
    let step_passes = renderer.commands().filter(|it| it.kind() == CommandKind::Step).count();
    write_commands(renderer.commands(), step_passes, out)?;
    writeln!(
        out,
        "{} draws ({} effects culled), {} passes, {} steps, {} barriers, {} pixels copied \
         ({copied:.3} of the screen), {} loaded and stored ({stored:.3})",
        stats.draws,
        stats.culled,
        stats.passes,
        stats.steps,
        stats.barriers,
        stats.copied_pixels,
        stats.pass_pixels,
    )?;
    Ok(())
}

/// One to a line, indented under its wave.
fn write_commands<'a>(
    commands: impl Iterator<Item = Command<'a>>,
    total_steps: usize,
    out: &mut impl Write,
) -> Result<()> {
    // A trail's first frame can have hundreds of passes, all alike.
    const SHOWN_STEPS: usize = 2;
    let hidden_steps = total_steps.saturating_sub(SHOWN_STEPS);
    let mut steps_passed = 0;
    let mut last_wave = None;
    for command in commands {
        if let Some(wave) = command.wave().filter(|&wave| last_wave != Some(wave)) {
            writeln!(out, "wave {wave}")?;
        }
        last_wave = command.wave();

        let is_hidden = hidden_steps > 1 && (SHOWN_STEPS..total_steps).contains(&steps_passed);
        if command.kind() == CommandKind::Step {
            steps_passed += 1;
        }
        if !is_hidden {
            let levels = usize::from(command.wave().is_some())
                + usize::from(command.kind() == CommandKind::Draw);
            let reads = command.inferred_reads().map(reads_text).unwrap_or_default();
            writeln!(out, "{}{command}{reads}", "  ".repeat(levels))?;
        } else if steps_passed == total_steps {
            writeln!(out, "... and {hidden_steps} more passes of steps, with their barriers")?;
        }
    }
    Ok(())
}

fn reads_text(reads: InferredReads<'_>) -> String {
    let Some(vk::Rect2D { offset, extent }) = reads.area else { return ", reads nothing".into() };
    let cause = match reads.defeated_at {
        Some((file, line)) => format!(": no bound at {file}:{line}"),
        None if reads.is_bounded => String::new(),
        None => ": no bound".into(),
    };
    format!(", reads {}x{} at ({}, {}){cause}", extent.width, extent.height, offset.x, offset.y)
}

fn command_json(command: Command<'_>) -> Value {
    let kind = match command.kind() {
        CommandKind::Barrier => "barrier",
        CommandKind::Step => "step",
        CommandKind::Clear => "clear",
        CommandKind::Copy => "copy",
        CommandKind::Mask => "mask",
        CommandKind::DepthCopy => "depth_copy",
        CommandKind::Scratch => "scratch",
        CommandKind::Pass => "pass",
        CommandKind::Draw => "draw",
        _ => "other",
    };
    let area =
        |it: vk::Rect2D| json!([it.offset.x, it.offset.y, it.extent.width, it.extent.height]);
    let areas: Vec<_> = command.areas().map(area).collect();
    let mut json = json!({
        "kind": kind,
        "wave": command.wave(),
        "names": command.names().collect::<Vec<_>>(),
        "areas": areas,
        "text": command.to_string(),
    });
    if let Some(reads) = command.inferred_reads() {
        let place = reads.defeated_at.map(|(file, line)| json!({ "file": file, "line": line }));
        json["reads"] = json!({ "area": reads.area.map(area), "bounded": reads.is_bounded, "defeated_at": place });
    }
    json
}
