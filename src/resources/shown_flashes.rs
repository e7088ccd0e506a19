//! The flashes that a renderer's frames have shown, so that all its players keep one limit.

/// The seconds that a limit on flashes applies to.
pub(crate) const FLASH_WINDOW: f64 = 1.0;

pub(crate) struct ShownFlashes {
    /// In order.
    pub times: Vec<f64>,
}

impl Default for ShownFlashes {
    fn default() -> Self {
        Self { times: Vec::with_capacity(32) }
    }
}

impl ShownFlashes {
    /// A moment that is drawn again takes the place of what it showed before. The players that
    /// are still drawn put their own flashes back.
    pub fn begin_frame(&mut self, clock: f64) {
        self.times.retain(|&time| time < clock && clock - time <= FLASH_WINDOW);
    }
}
