//! The event loop: from opening the window to the exit code.

use std::process::ExitCode;

use anyhow::{Context, Result};
use ashfx_host::Messages;
use image::RgbImage;
use winit::{
    application::ApplicationHandler,
    dpi::{LogicalSize, Size},
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::NamedKey,
    window::{Window, WindowId},
};

use crate::{Example, Options, Setup, presenter::Outcome, screenshot, session::Session};

const NO_DISPLAY: &str =
    "there is no display to open a window on; `ashfx render` draws without one";

/// Runs the example that `create` makes, until it is closed or has drawn its frames.
pub fn run<E: Example>(options: Options, create: impl FnOnce(Setup<'_>) -> Result<E>) -> ExitCode {
    let app = App {
        options,
        messages: Messages::printed(),
        create: Some(create),
        session: None,
        drawn: 0,
        picture: None,
        result: Ok(()),
    };
    match app.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

struct App<E, C> {
    options: Options,
    messages: Messages,
    create: Option<C>,
    session: Option<Session<E>>,
    drawn: u32,
    picture: Option<RgbImage>,
    result: Result<()>,
}

impl<E: Example, C: FnOnce(Setup<'_>) -> Result<E>> App<E, C> {
    fn run(mut self) -> Result<()> {
        EventLoop::new().ok().context(NO_DISPLAY)?.run_app(&mut self)?;
        self.result?;
        self.messages.check()?;
        let Some(path) = &self.options.screenshot else { return Ok(()) };
        screenshot::save(
            &self.picture.context("the window had nothing to show for --screenshot")?,
            path,
        )
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(create) = self.create.take() else { return Ok(()) };
        let size = self.options.size.map_or(LogicalSize::<u32>::from(E::SIZE).into(), Size::from);
        let attributes = Window::default_attributes().with_title(format!("ashfx: {}", E::TITLE));
        let window = event_loop.create_window(attributes.with_inner_size(size))?;
        window.request_redraw();
        self.session = Some(Session::new(window, &self.options, &self.messages, create)?);
        Ok(())
    }

    /// Returns whether to go on.
    fn handle(&mut self, event: &WindowEvent) -> Result<bool> {
        let Some(session) = &mut self.session else { return Ok(false) };
        let wants_picture = self.options.screenshot.is_some();
        session.gui.handle(&session.window, event);
        let closes = match event {
            WindowEvent::CloseRequested => true,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                event.logical_key == NamedKey::Escape
                    && event.state.is_pressed()
                    && !session.gui.is_typing()
            }
            _ => false,
        };
        if closes {
            // One more frame, for the screenshot.
            session.wants_screenshot = wants_picture;
            let mut outcome = Outcome::OutOfDate;
            while wants_picture && outcome == Outcome::OutOfDate {
                outcome = session.draw()?;
            }
            return Ok(false);
        }
        match event {
            WindowEvent::Resized(_) | WindowEvent::Occluded(false) => {
                session.window.request_redraw()
            }
            WindowEvent::RedrawRequested => {
                let is_last = self.options.frames == Some(self.drawn.saturating_add(1));
                session.wants_screenshot = is_last && wants_picture;
                let outcome = session.draw()?;
                if outcome != Outcome::Paused {
                    session.window.request_redraw();
                }
                if outcome == Outcome::Drawn {
                    self.drawn = self.drawn.saturating_add(1);
                    return Ok(!is_last);
                }
            }
            _ => {}
        }
        Ok(true)
    }

    fn stop(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        self.picture = self.session.take().and_then(|mut session| session.screenshot.take());
        self.result = result;
        event_loop.exit();
    }
}

impl<E: Example, C: FnOnce(Setup<'_>) -> Result<E>> ApplicationHandler for App<E, C> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Err(error) = self.open(event_loop) {
            self.stop(event_loop, Err(error));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if !event_loop.exiting() {
            match self.handle(&event) {
                Ok(true) => {}
                ended => self.stop(event_loop, ended.map(drop)),
            }
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface has to go before the connection to the display does.
        self.session = None;
    }
}
