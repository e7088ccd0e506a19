//! An example as a running program.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus},
    sync::Once,
    time::{Duration, Instant, SystemTime},
};

use image::RgbImage;

use super::display::Display;

pub const EXAMPLES: [&str; 9] = [
    "minimal",
    "shockwave",
    "cloak",
    "manga",
    "whirlpool",
    "trail",
    "feedback",
    "arena",
    "playground",
];
/// Only so that a test that fails also ends.
const PATIENCE: Duration = Duration::from_secs(120);

/// It builds the examples if they are out of date, since `cargo test` does not build them all.
pub fn executable(name: &str) -> PathBuf {
    static BUILD: Once = Once::new();
    let folder = Path::new(env!("CARGO_BIN_EXE_ashfx")).with_file_name("examples");
    BUILD.call_once(|| {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let edited = ["crates", "examples", "src", "shaders-glsl"]
            .map(|source| last_change(&root.join(source)));
        if EXAMPLES
            .iter()
            .any(|name| edited.iter().any(|time| last_change(&folder.join(name)) < *time))
        {
            let mut cargo = Command::new(env!("CARGO"));
            cargo
                .args(["build", "--examples"])
                .args((!cfg!(debug_assertions)).then_some("--release"));
            assert!(cargo.current_dir(root).status().unwrap().success());
        }
    });
    folder.join(name)
}

fn last_change(path: &Path) -> Option<SystemTime> {
    match path.read_dir() {
        Ok(entries) => entries.filter_map(|entry| last_change(&entry.unwrap().path())).max(),
        Err(_) => path.metadata().and_then(|it| it.modified()).ok(),
    }
}

pub struct Program<'a> {
    child: Child,
    display: &'a Display,
}

impl<'a> Program<'a> {
    /// Starts an example under validation, with a screenshot of its last frame to come.
    pub fn example(display: &'a Display, name: &str, arguments: &str) -> Self {
        let mut command = display.command(executable(name));
        command.args(["--validate", "--screenshot", "screenshot.png"]);
        Self::start(display, command.args(arguments.split_whitespace()))
    }

    pub fn start(display: &'a Display, command: &mut Command) -> Self {
        let log = File::create(display.file("log")).unwrap();
        let child = command.stdout(log.try_clone().unwrap()).stderr(log).spawn();
        Self { child: child.unwrap_or_else(|error| panic!("{command:?}: {error}")), display }
    }

    /// All that it has printed.
    pub fn log(&self) -> String {
        fs::read_to_string(self.display.file("log")).unwrap()
    }

    /// Asks `find` again and again until it has an answer.
    pub fn wait_for<T>(&mut self, what: &str, mut find: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let has_ended = self.child.try_wait().unwrap().is_some();
            if let Some(found) = find(self) {
                return found;
            }
            if has_ended || start.elapsed() > PATIENCE {
                let name = format!("{}.png", what.replace('/', " "));
                let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
                self.display.screen().save(&kept).unwrap();
                panic!("never saw {what}; the screen is in {}\n{}", kept.display(), self.log());
            }
            std::thread::sleep(Duration::from_millis(40));
        }
    }

    /// Returns the first screen that passes `test`.
    pub fn wait_to_see(&mut self, what: &str, test: impl Fn(&RgbImage) -> bool) -> RgbImage {
        self.wait_for(what, |it| Some(it.display.screen()).filter(&test))
    }

    pub fn wait_to_read(&mut self, text: &str) {
        self.wait_for(text, |it| it.log().contains(text).then_some(()));
    }

    /// Waits until its window shows something, gives it the keyboard, and returns its number.
    pub fn focus(&mut self) -> String {
        self.wait_to_see("a window", |screen| screen.get_pixel(2, 2).0 != [0; 3]);
        let window = self.wait_for("a title", |it| it.display.xdotool("search --name ^ashfx:"));
        self.send(&format!("windowfocus --sync {window}"));
        window.trim().into()
    }

    /// Sends real input events, as a line of xdotool's commands.
    pub fn send(&self, line: &str) {
        assert!(self.display.xdotool(line).is_some(), "xdotool {line}\n{}", self.log());
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        self.wait_for("its exit", |it| it.child.try_wait().unwrap())
    }

    /// Waits for it to succeed, and returns its screenshot.
    pub fn finish(&mut self) -> RgbImage {
        assert!(self.wait_for_exit().success(), "{}", self.log());
        image::open(self.display.file("screenshot.png")).unwrap().into_rgb8()
    }

    pub fn close(&mut self) -> RgbImage {
        self.send("key Escape");
        self.finish()
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
