//! The host's swapchain on a real window, told sizes that an X server never gives.

use std::{collections::HashMap, rc::Rc};

use ash::vk;
use ashfx::{ImageState, Shockwave, Sprite, glam::Vec2};
use ashfx_host::Messages;
use host::{FRAMES_IN_FLIGHT, Gpu, Outcome, Pass, Presenter, choices::PassMethod};
use winit::{event_loop::EventLoop, platform::x11::EventLoopBuilderExtX11, window::Window};

use super::{display::Display, program::Program};

const IS_CHILD: &str = "ASHFX_TEST_HAS_DISPLAY";

#[test]
fn drawing_pauses_at_no_size_and_recovers_with_a_semaphore_for_each_image() {
    if std::env::var_os(IS_CHILD).is_some() {
        let messages = Messages::default();
        draw_through_a_pause(&messages);
        return messages.check().unwrap();
    }
    // winit takes its display from the environment, so this test runs again in a process of its own.
    let display = Display::start();
    let mut again = display.command(std::env::current_exe().unwrap());
    again.args(["--nocapture", "drawing_pauses_at_no_size"]).env(IS_CHILD, "1");
    let mut program = Program::start(&display, &mut again);
    assert!(
        program.wait_for_exit().success() && program.log().contains("1 passed"),
        "{}",
        program.log()
    );
}

fn draw_through_a_pause(messages: &Messages) {
    let event_loop = EventLoop::builder().with_any_thread(true).build().unwrap();
    #[expect(deprecated, reason = "the test needs a window and none of its events")]
    let window = Rc::new(event_loop.create_window(Window::default_attributes()).unwrap());
    let gpu = Gpu::new(&window, Some(messages), PassMethod::DynamicRendering).unwrap();
    let (pass, mut presenter) = (Pass::new(&gpu).unwrap(), Presenter::new(&gpu).unwrap());
    // SAFETY: it is dropped first, after the wait below.
    let mut fx = unsafe { gpu.create_renderer() }.unwrap();

    let (width, height) = window.inner_size().into();
    let (shown, minimised) = (vk::Extent2D { width, height }, vk::Extent2D::default());
    for size in [minimised, shown, minimised, shown] {
        let (mut semaphores, mut recorded) = (HashMap::new(), 0);
        for _ in 0..8 {
            let outcome = presenter.draw(&pass, &mut fx, size, |fx, recording| {
                let images = &recording.swapchain.images;
                assert!(images.len() > FRAMES_IN_FLIGHT);
                for image in images {
                    assert_eq!(*semaphores.entry(*image.drawn).or_insert(image.raw), image.raw);
                }
                assert_eq!(semaphores.len(), images.len());
                recorded += 1;
                let mut frame = fx.begin_frame(recording.image.target, 0.0)?;
                frame.draw(&Sprite::new(Vec2::splat(100.0), Vec2::splat(200.0)))?;
                frame.draw(&Shockwave::new(Vec2::splat(100.0), 200.0))?;
                // SAFETY: the presenter is recording, and submits it.
                unsafe {
                    frame.record(recording.commands, ImageState::UNDEFINED, ImageState::PRESENT)
                }?;
                Ok(())
            });
            assert_eq!(
                outcome.unwrap(),
                if size == shown { Outcome::Drawn } else { Outcome::Paused }
            );
        }
        assert_eq!(recorded, if size == shown { 8 } else { 0 });
    }
    gpu.wait_idle().unwrap();
}
