//! A scene or a clip with a slider for every parameter, its GPU times and its planned copies. A clip
//! also loops, fires at a click and has a timeline. Files are reloaded when they are saved.

mod captures;
mod curves;
mod document;
mod draft;
mod edits;
mod effect_tables;
mod firing;
mod new_layer;
mod panels;
mod patch;
mod regions;
mod sliders;
mod spans;
mod stage;
#[cfg(test)]
mod tests;
mod timeline;
mod times;
mod track;
mod varied;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Result;
use ashfx::{
    CopyMode, Renderer, Sprite, TextureDesc, TextureId,
    glam::{UVec2, Vec2},
};
use clap::Parser;
use egui::Key;

use captures::Captures;
use document::Document;
use host::{Controls, Example, Frame, Input, Setup};
use new_layer::NewLayer;
use regions::Plan;
use timeline::Timeline;
use times::Times;

const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/demo.toml");
const STEP_SECONDS: f64 = 1.0 / 60.0;

#[derive(Parser)]
struct Arguments {
    /// The scene file, a clip or a shader. Default: scenes/demo.toml
    scene: Option<PathBuf>,
    /// Where Save writes. Default: a clip's own file, or else playground.toml
    #[arg(long, value_name = "OUT.toml")]
    save_to: Option<String>,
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
    captures: Captures,
    timeline: Timeline,
    new_layer: NewLayer,
    is_paused: bool,
    /// Whether a clip starts again at its end.
    repeats: bool,
    /// Whether a clip was edited, or its time jumped, since its playbacks were fired.
    is_stale: bool,
    shows_regions: bool,
    shows_reach: bool,
    /// The end of the time slider, in seconds.
    horizon: f64,
    open_path: String,
    /// What was typed or given as a flag. It may be empty.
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
        // SAFETY: it opens only the files that its user names, who vouches for them as for a program.
        unsafe { fx.trust_packed_clips(true) };
        Ok(Self {
            open_path: scene.display().to_string(),
            document: Document::new(gpu, fx, &scene)?,
            plan: Plan::default(),
            times: Times::new(gpu, fx),
            captures: Captures::new(),
            timeline: Timeline::default(),
            new_layer: NewLayer::default(),
            is_paused,
            repeats: true,
            is_stale: false,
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
                *time = self.jump_to(*time + direction * STEP_SECONDS);
            }
        }
        if pressed(Key::C) {
            self.capture();
        }
    }

    /// Pauses, and returns the time to show.
    fn jump_to(&mut self, time: f64) -> f64 {
        (self.is_paused, self.is_stale) = (true, true);
        time.max(0.0)
    }

    /// Only a clip is saved over its own file, because only a clip keeps its comments.
    fn default_save_path(&self) -> PathBuf {
        let stage = &self.document.stage;
        stage.draft.as_ref().map_or(Path::new("playground.toml"), |_| &stage.path).into()
    }

    fn save(&mut self, fx: &mut Renderer) {
        let path = match self.save_path.as_str() {
            "" => self.default_save_path(),
            typed => typed.into(),
        };
        match self.document.save(fx, &path) {
            Ok(()) => self.notify(format!("Saved {}", path.display())),
            Err(error) => self.notify(format!("Not saved: {error:#}")),
        }
    }

    /// Brings the stage to `time`, and plans its frame.
    fn advance(&mut self, fx: &mut Renderer, mut time: f64) -> Result<Plan> {
        let stage = &mut self.document.stage;
        if let Some(firing) = stage.firing.as_mut().filter(|_| self.repeats && !self.is_paused) {
            time = firing.repeat(time)?;
        }
        stage.scene.set_time(time)?;
        if self.is_stale {
            stage.refresh()?;
            self.is_stale = false;
        }
        stage.plan(fx)
    }

    fn capture(&mut self) {
        if let Err(notice) = self.captures.trigger() {
            self.notify(notice.into());
        }
    }

    fn announce_captures(&mut self) {
        while let Some(notice) = self.captures.next_finished() {
            self.notify(notice);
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
        if let Some(notice) = self.document.reload_saved_files(fx) {
            self.notify(notice);
        }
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
        self.timeline_panel(ui, &mut time);

        fx.set_copy_mode(if self.shows_reach { CopyMode::ShowReach } else { CopyMode::Planned });
        let planned = self.advance(fx, time);
        self.draw_error = planned.as_ref().err().map(ToString::to_string);
        self.plan = planned.unwrap_or_default();
        self.times.read(fx, &self.document.stage.scene);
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
    let (scene, save_to) = (scene.unwrap_or(DEMO.into()), save_to.unwrap_or_default());
    host::run(host, |setup| Playground::new(setup, scene, save_to, paused))
}
