//! A scene file with a slider for every parameter, its GPU times and its planned copies. It reloads
//! the scene and its `.frag` files when they are saved.

#[path = "../host/mod.rs"]
mod host;

mod document;
mod panels;
mod regions;
mod sliders;
mod stage;
mod times;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use ashfx::{
    CopyMode, Renderer, Sprite, TextureDesc, TextureId,
    glam::{UVec2, Vec2},
};
use clap::Parser;
use egui::Key;
use renderdoc::{RenderDoc, V112};

use document::Document;
use host::{Controls, Example, Frame, Input, Setup};
use regions::Plan;
use times::Times;

const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/demo.toml");
const STEP_SECONDS: f64 = 1.0 / 60.0;

#[derive(Parser)]
struct Arguments {
    /// The scene file, or a shader. Default: scenes/demo.toml
    scene: Option<PathBuf>,
    /// Where Save writes
    #[arg(long, value_name = "OUT.toml", default_value = "playground.toml")]
    save_to: String,
    /// Start paused, at the scene's own time
    #[arg(long)]
    paused: bool,
    #[command(flatten)]
    host: host::Options,
}

struct Playground {
    document: Document,
    plan: Plan,
    times: Times,
    /// Present when RenderDoc launched this program.
    renderdoc: Option<RenderDoc<V112>>,
    captures: u32,
    is_paused: bool,
    shows_regions: bool,
    shows_reach: bool,
    /// The end of the time slider, in seconds.
    horizon: f64,
    open_path: String,
    save_path: String,
    /// What the last command did.
    notice: String,
    /// Why this frame's effects cannot be drawn.
    draw_error: Option<String>,
    /// The scene's centre and size in the window, in pixels.
    picture: (Vec2, Vec2),
    surround: TextureId,
}

impl Playground {
    fn new(
        Setup { gpu, fx, .. }: Setup<'_>,
        scene: PathBuf,
        save_path: String,
        is_paused: bool,
    ) -> Result<Self> {
        Ok(Self {
            open_path: scene.display().to_string(),
            document: Document::new(gpu, fx, &scene)?,
            plan: Plan::default(),
            times: Times::new(gpu, fx),
            renderdoc: RenderDoc::new().ok(),
            captures: 0,
            is_paused,
            shows_regions: false,
            shows_reach: false,
            horizon: 10.0,
            save_path,
            notice: String::new(),
            draw_error: None,
            picture: Default::default(),
            surround: fx.add_texture(&TextureDesc::rgba8(UVec2::ONE, &[12, 12, 14, 255]))?,
        })
    }

    fn read_keys(&mut self, ui: &egui::Ui, time: &mut f64) {
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        self.is_paused ^= pressed(Key::Space);
        self.shows_regions ^= pressed(Key::W);
        self.shows_reach ^= pressed(Key::R);
        for (key, direction) in [(Key::ArrowLeft, -1.0), (Key::ArrowRight, 1.0)] {
            if pressed(key) {
                (*time, self.is_paused) = ((*time + direction * STEP_SECONDS).max(0.0), true);
            }
        }
        if pressed(Key::C) {
            self.capture();
        }
    }

    fn save(&mut self, fx: &mut Renderer) {
        // A trail remembers earlier edits, which the file cannot hold.
        self.document.stage.replay_trails(fx);
        match self.document.stage.scene.save(&self.save_path) {
            Ok(()) => self.notify(format!("Saved {}", self.save_path)),
            Err(error) => self.notify(format!("Not saved: {error}")),
        }
    }

    fn capture(&mut self) {
        match &mut self.renderdoc {
            Some(renderdoc) => renderdoc.trigger_capture(),
            None => self
                .notify("To capture, launch this from RenderDoc or `renderdoccmd capture`".into()),
        }
    }

    fn announce_captures(&mut self) {
        while let Some((path, _)) =
            self.renderdoc.as_ref().and_then(|it| it.get_capture(self.captures))
        {
            self.captures += 1;
            self.notify(format!("Captured {}", path.display()));
        }
    }

    fn notify(&mut self, notice: String) {
        eprintln!("{notice}");
        self.notice = notice;
    }
}

impl Example for Playground {
    const TITLE: &str = "Playground";
    const SIZE: [u32; 2] = [1440, 780];
    const CONTROLS: Controls = &[
        ("Space", "pause"),
        ("Left, Right", "step"),
        ("W", "copies by wave"),
        ("R", "show reach"),
        ("C", "RenderDoc capture"),
        ("Ctrl+S", "save"),
        ("Esc", "quit"),
    ];

    fn interface(&mut self, ui: &mut egui::Ui, fx: &mut Renderer, input: &Input) {
        self.document.reload_saved_files(fx);
        self.announce_captures();
        // Asked before the bar too, because Enter ends typing in the frame of its last letters.
        let was_typing = ui.egui_wants_keyboard_input();
        self.files_bar(ui, fx);

        let mut time = self.document.stage.scene.time();
        if !was_typing && !ui.egui_wants_keyboard_input() {
            self.read_keys(ui, &mut time);
        }
        if !self.is_paused && ui.current_pass_index() == 0 {
            time += f64::from(input.elapsed);
        }
        self.effects_panel(ui, fx);
        self.time_bar(ui, &mut time);

        fx.set_copy_mode(if self.shows_reach { CopyMode::ShowReach } else { CopyMode::Planned });
        let stage = &mut self.document.stage;
        let planned = stage.scene.set_time(time).map_err(Into::into).and_then(|()| stage.plan(fx));
        self.draw_error = planned.as_ref().err().map(ToString::to_string);
        self.plan = planned.unwrap_or_default();
        self.times.read(fx, &stage.scene);
        self.picture_area(ui);
    }

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let stage = &self.document.stage;
        stage.record(frame, self.draw_error.is_none())?;
        let ((center, size), window) = (self.picture, frame.input.size);
        frame.effects(|effects| {
            effects
                .draw_named("surround", &Sprite::new(0.5 * window, window).sprite(self.surround))?;
            effects.draw_named("scene", &Sprite::new(center, size).sprite(stage.texture))
        })
    }
}

fn main() -> ExitCode {
    let Arguments { scene, save_to, paused, host } = Arguments::parse();
    host::run(host, |setup| Playground::new(setup, scene.unwrap_or(DEMO.into()), save_to, paused))
}
