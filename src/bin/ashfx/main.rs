//! The `ashfx` command. It uses the library's public interface, as any host would.

mod bench;
mod capture;
mod check;
mod description;
mod encode;
mod files;
#[cfg(feature = "godot")]
mod import;
mod info;
mod interrupt;
mod offscreen;
mod options;
mod pack;
mod palette;
mod plan;
mod record;
mod render;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use clap::Parser;

use crate::capture::Capture;

/// Draws, plans and times ashfx scenes and clips, packs clips, and checks devices.
#[derive(Parser)]
#[command(name = "ashfx", version)]
enum Command {
    /// Draw a scene off screen, to a PNG or an animation
    Render(render::Arguments),
    /// Print a frame's copies, barriers, passes and draws; needs no GPU
    Plan(plan::Arguments),
    /// Time the effects of scenes against their baselines
    Bench(bench::Arguments),
    /// Check that the effects draw rightly on each device, and time them; needs no files
    Check(check::Arguments),
    /// Make a clip of a Godot 4 scene or material
    #[cfg(feature = "godot")]
    Import(import::Arguments),
    /// Make one file of a clip, its textures and its compiled shaders, for a game to load
    Pack(pack::Arguments),
    /// List the devices and what each supports
    Info,
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has seen enough.
        Err(error)
            if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("ashfx: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    let capture_path = match &command {
        Command::Render(arguments) => arguments.device.capture.as_deref(),
        Command::Bench(arguments) => arguments.device.capture.as_deref(),
        _ => None,
    };
    // SAFETY: nothing has started a thread yet.
    let mut capture = capture_path.map(|path| unsafe { Capture::request(path) }).transpose()?;
    let mut out = io::BufWriter::new(io::stdout());
    match &command {
        Command::Render(arguments) => render::run(arguments, capture.as_mut()),
        Command::Plan(arguments) => plan::run(arguments, &mut out),
        Command::Bench(arguments) => bench::run(arguments, capture.as_mut(), &mut out),
        Command::Check(arguments) => check::run(arguments, &mut out),
        #[cfg(feature = "godot")]
        Command::Import(arguments) => import::run(arguments),
        Command::Pack(arguments) => pack::run(arguments),
        Command::Info => info::run(&mut out),
    }?;
    out.flush()?;
    capture.map_or(Ok(()), Capture::save)
}
