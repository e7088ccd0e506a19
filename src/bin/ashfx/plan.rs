//! `ashfx plan`.

use std::{io::Write, path::PathBuf};

use anyhow::Result;
use ash::vk;
use ashfx::{
    Command, CommandKind, DepthDesc, HostPass, ImageState, InferredReads, Renderer, TargetDesc,
    View, scene::Scene,
};
use serde_json::{Value, json};

use crate::{
    description::{self, area_json},
    offscreen::{SOURCE_USAGE, load_scene},
    options::{FrameOptions, Recording},
    record,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene, a clip, or a .frag, .gdshader, .shader, .tscn or .tres file
    scene: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    frame: FrameOptions,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<()> {
    let mut renderer = Renderer::without_device()?;
    let mut scene = load_scene(&mut renderer, &arguments.scene, &arguments.frame)?;
    let view = add_view(&mut renderer, &mut scene, &arguments.frame)?;
    let recording = arguments.frame.record;
    // In this state the host needs no barrier of its own, so all that are counted are the effects'.
    let state = match recording {
        Recording::Whole | Recording::Passes => ImageState::TRANSFER_SRC,
        Recording::Inside => ImageState::COLOR_ATTACHMENT,
    };
    let mut described = None;
    if recording != Recording::Whole {
        let mut frame = renderer.begin_frame(view, scene.time())?;
        scene.draw(&mut frame)?;
        described = Some(frame.finish(state, state).map_err(record::with_hint)?);
    }
    // This ends the frame of that plan, which leaves no trace and can still be read.
    let mut frame = renderer.begin_frame(view, scene.time())?;
    scene.draw(&mut frame)?;
    let stats = frame.plan(state, state)?;

    if arguments.json {
        let mut plan = json!({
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
        if let Some(described) = &described {
            plan["description"] = description::to_json(described);
        }
        return Ok(writeln!(out, "{plan:#}")?);
    }

    let screens = |pixels: u64| pixels as f64 / f64::from(scene.size().element_product());
    let copied = screens(stats.copied_pixels);
    let stored = screens(stats.pass_pixels);
    let step_passes = renderer.commands().filter(|it| it.kind() == CommandKind::Step).count();
    match described.filter(|_| recording == Recording::Passes) {
        Some(plan) => description::write(&plan, out)?,
        None => write_commands(renderer.commands(), step_passes, out)?,
    }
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

/// The scene's view, on images like those that `render` would make.
fn add_view(renderer: &mut Renderer, scene: &mut Scene, options: &FrameOptions) -> Result<View> {
    const COLOR: vk::Format = vk::Format::R8G8B8A8_UNORM;
    let extent = vk::Extent2D { width: scene.size().x, height: scene.size().y };
    let describe = |usage| TargetDesc::new(vk::Image::null(), COLOR, extent, usage);
    // SAFETY: with no device the image is never used.
    let mut add = |desc| unsafe { renderer.add_target(&desc) };
    let mut target = describe(TargetDesc::USAGE);
    let mut depth_format = vk::Format::UNDEFINED;
    let is_inside = options.record == Recording::Inside;
    if is_inside && record::has_camera(scene) {
        depth_format = vk::Format::D32_SFLOAT;
        target = target.depth(DepthDesc::new(vk::Image::null(), depth_format, record::DEPTH_USAGE));
    }
    let mut view = scene.view(add(target)?);
    if is_inside {
        view = record::inside(view, HostPass::dynamic(&[COLOR], depth_format));
    }
    if options.separate {
        let source = add(describe(SOURCE_USAGE))?;
        view = view.source(source, ImageState::SHADER_READ, ImageState::SHADER_READ);
    }
    Ok(view)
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
    let areas: Vec<_> = command.areas().map(area_json).collect();
    let mut json = json!({
        "kind": kind,
        "wave": command.wave(),
        "names": command.names().collect::<Vec<_>>(),
        "areas": areas,
        "text": command.to_string(),
    });
    if let Some(reads) = command.inferred_reads() {
        let place = reads.defeated_at.map(|(file, line)| json!({ "file": file, "line": line }));
        json["reads"] = json!({ "area": reads.area.map(area_json), "bounded": reads.is_bounded, "defeated_at": place });
    }
    json
}
