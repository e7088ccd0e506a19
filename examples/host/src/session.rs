//! An example with all that it draws with, and the order of a frame.

use std::{rc::Rc, time::Instant};

use anyhow::Result;
use ash::vk;
use ashfx::{ImageState, Renderer, glam::Vec2, scene::Scene};
use ashfx_host::Messages;
use image::RgbImage;
use winit::window::Window;

use crate::{
    Example, Frame, Gpu, Input, Options, Pass, Setup,
    choices::PassMethod,
    gui::Gui,
    presenter::{Outcome, Presenter},
    screenshot::Readback,
};

/// The clock's step with `--frames`, so that a screenshot is the same on any machine.
const FIXED_STEP: f64 = 1.0 / 30.0;
/// After a stall, or a time minimised, the clock goes on from where it was.
const LONGEST_STEP: f64 = 0.1;

/// Its fields are dropped in this order.
pub struct Session<E> {
    example: E,
    fx: Renderer,
    pub gui: Gui,
    presenter: Presenter,
    pass: Pass,
    gpu: Rc<Gpu>,
    pub window: Rc<Window>,
    empty_scene: Scene,
    input: Input,
    /// `None` with a fixed step.
    last_frame: Option<Instant>,
    /// Whether `draw` reads its frame back into `screenshot`.
    pub wants_screenshot: bool,
    pub screenshot: Option<RgbImage>,
}

impl<E: Example> Session<E> {
    pub fn new(
        window: Window,
        options: &Options,
        messages: &Messages,
        create: impl FnOnce(Setup<'_>) -> Result<E>,
    ) -> Result<Self> {
        let window = Rc::new(window);
        let preferred =
            if options.render_pass { PassMethod::RenderPass } else { PassMethod::DynamicRendering };
        let gpu = Gpu::new(&window, options.validate.then_some(messages), preferred)?;
        let pass = Pass::new(&gpu)?;
        let method = if pass.render_pass.is_some() { "a render pass" } else { "dynamic rendering" };
        eprintln!("Drawing on {} with {method}", gpu.physical.name);
        // SAFETY: the presenter waits for old frames, and `drop` for all, before the `Gpu` goes.
        let mut fx = unsafe { gpu.create_renderer() }?;
        Ok(Self {
            empty_scene: Scene::parse(&mut fx, "version = 1", "backdrop")?,
            example: create(Setup { gpu: &gpu, pass: &pass, fx: &mut fx })?,
            gui: Gui::new(&gpu, &pass, &window)?,
            presenter: Presenter::new(&gpu)?,
            input: Input::default(),
            last_frame: options.frames.is_none().then(Instant::now),
            wants_screenshot: false,
            screenshot: None,
            fx,
            pass,
            gpu,
            window,
        })
    }

    /// Draws a frame if the window allows it.
    pub fn draw(&mut self) -> Result<Outcome> {
        let Self {
            example,
            fx,
            gui,
            presenter,
            pass,
            gpu,
            window,
            empty_scene,
            input,
            last_frame,
            ..
        } = self;
        let (width, height) = window.inner_size().into();
        let mut readback = None;
        let outcome = presenter.draw(pass, fx, vk::Extent2D { width, height }, |fx, recording| {
            let step = last_frame.as_mut().map_or(FIXED_STEP, |last| {
                std::mem::replace(last, Instant::now()).elapsed().as_secs_f64().min(LONGEST_STEP)
            });
            let vk::Extent2D { width, height } = recording.swapchain.extent;
            input.advance(step, Vec2::new(width as f32, height as f32));
            gui.update(window, input, |ui, input| example.interface(ui, fx, input))?;

            let mut frame = Frame {
                fx,
                input,
                gpu,
                pass,
                recording,
                backdrop: empty_scene.background(),
                state: ImageState::UNDEFINED,
                has_begun: false,
                has_depth: false,
            };
            example.draw(&mut frame)?;
            gui.draw(&mut frame)?;
            if self.wants_screenshot {
                readback = Some(Readback::record(gpu, &mut frame)?);
            }
            frame.transition(ImageState::PRESENT);
            window.pre_present_notify();
            Ok(())
        });
        // Before `outcome`'s error, because the buffer must not be dropped while it is in use.
        let picture = readback.map(|readback| readback.finish(gpu)).transpose();
        let outcome = outcome?;
        self.screenshot = picture?;
        Ok(outcome)
    }
}

impl<E> Drop for Session<E> {
    fn drop(&mut self) {
        // It fails only on a lost device, whose objects can be destroyed anyway.
        let _ = self.gpu.wait_idle();
    }
}
