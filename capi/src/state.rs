//! A renderer with its open recording. What Rust's borrows rule out is checked here at run time.

use std::{cell::Cell, ffi::CString, ptr::NonNull, rc::Rc};

use ashfx::{Effect, Error, Frame, Painter, Renderer, Stats};

use crate::{
    clips::AshfxClip,
    draw::DrawScratch,
    effects::trail::BrushScratch,
    error::{AshfxResult, Failure, Outcome},
    log::Log,
};

pub(crate) struct State {
    pub engine: Engine,
    pub log: Log,
    /// The host points to them, which the moves of a `Box` would not allow.
    pub clips: Vec<Rc<AshfxClip>>,
    /// Of the latest recording.
    pub stats: Stats,
    /// The rest only keep their memory, so that a steady frame does not allocate.
    pub draws: DrawScratch,
    pub brushes: BrushScratch,
    pub labels: Vec<u8>,
    pub effect_name: CString,
}

impl State {
    pub fn new(renderer: Renderer, log: Log) -> Self {
        Self {
            engine: Engine { frame: None, renderer: Box::leak(Box::new(renderer)).into() },
            log,
            clips: Vec::new(),
            stats: Stats::default(),
            draws: DrawScratch::default(),
            brushes: BrushScratch::default(),
            labels: Vec::new(),
            effect_name: CString::default(),
        }
    }
}

pub(crate) struct Engine {
    /// Borrows `renderer`, which is not touched while this is set. Its lifetime is a lie that must
    /// not leave this file.
    frame: Option<Frame<'static>>,
    /// Owned, but not as a `Box`, whose moves would invalidate that borrow.
    renderer: NonNull<Renderer>,
}

impl Engine {
    pub fn renderer(&mut self) -> Outcome<&mut Renderer> {
        if self.frame.is_some() {
            let message = "a recording is open; call ashfx_record or ashfx_discard first";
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

impl Drop for Engine {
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
