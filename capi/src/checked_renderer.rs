//! A renderer with its open recording. What Rust's borrows rule out is checked here at run time.

use std::{cell::Cell, ptr::NonNull};

use ashfx::{Effect, Error, Frame, Painter, Renderer};

use crate::error::{AshfxResult, Failure, Outcome};

pub(crate) struct CheckedRenderer {
    /// Borrows `renderer`, which is not touched while this is set. It is not really `'static`, so
    /// it is only handed out with a shorter lifetime.
    frame: Option<Frame<'static>>,
    /// Owned, but not as a `Box`, whose moves would invalidate that borrow.
    renderer: NonNull<Renderer>,
}

impl CheckedRenderer {
    pub fn new(renderer: Renderer) -> Self {
        Self { frame: None, renderer: Box::leak(Box::new(renderer)).into() }
    }

    /// The renderer, unless a recording is open.
    pub fn get(&mut self) -> Outcome<&mut Renderer> {
        if self.frame.is_some() {
            let message =
                "a recording is open; call ashfx_record, ashfx_finish or ashfx_discard first";
            return Err(Failure::new(AshfxResult::RecordingOpen, message));
        }
        // SAFETY: no frame borrows it.
        Ok(unsafe { self.renderer.as_mut() })
    }

    pub fn is_recording(&self) -> bool {
        self.frame.is_some()
    }

    /// Replaces the open recording.
    pub fn open(
        &mut self,
        begin: impl FnOnce(&mut Renderer) -> ashfx::Result<Frame<'_>>,
    ) -> Outcome {
        self.frame = None;
        // SAFETY: no other frame borrows it, and this one is dropped before its next use.
        self.frame = Some(begin(unsafe { self.renderer.as_mut() })?);
        Ok(())
    }

    pub fn with_frame<T>(&mut self, body: impl FnOnce(&mut Frame<'_>) -> T) -> Outcome<T> {
        self.frame.as_mut().map(body).ok_or_else(no_recording)
    }

    /// Asks the open recording's painter, without drawing.
    pub fn ask_painter<T>(&mut self, question: impl Fn(&Painter<'_>) -> T) -> Outcome<T> {
        let answer = Cell::new(None);
        // Only an effect gets a painter, and one that fails leaves no trace in the frame.
        let probe = FnEffect(|painter: &mut Painter<'_>| {
            answer.set(Some(question(painter)));
            Err(Error::NoFrame)
        });
        let refusal = self.with_frame(|frame| frame.draw(&probe))?;
        answer.take().ok_or_else(|| refusal.err().unwrap_or(Error::NoFrame).into())
    }

    pub fn close(&mut self) -> Outcome<Frame<'_>> {
        self.frame.take().ok_or_else(no_recording)
    }

    /// Drops the open recording, and says whether there was one.
    pub fn discard(&mut self) -> bool {
        self.frame.take().is_some()
    }
}

impl Drop for CheckedRenderer {
    fn drop(&mut self) {
        self.frame = None;
        // SAFETY: it came from a box, and no frame borrows it.
        drop(unsafe { Box::from_raw(self.renderer.as_ptr()) });
    }
}

fn no_recording() -> Failure {
    let message = "no recording is open; call ashfx_begin_frame or ashfx_continue_frame first";
    Failure::new(AshfxResult::NoRecording, message)
}

/// A closure as an effect.
pub(crate) struct FnEffect<F>(pub F);

impl<F: Fn(&mut Painter<'_>) -> ashfx::Result<()>> Effect for FnEffect<F> {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        self.0(painter)
    }
}
