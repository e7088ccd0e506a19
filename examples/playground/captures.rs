//! RenderDoc captures. Each call gives what to tell the user.

#[cfg(not(target_vendor = "apple"))]
pub use supported::Captures;
#[cfg(target_vendor = "apple")]
pub use unsupported::Captures;

#[cfg(not(target_vendor = "apple"))]
mod supported {
    use renderdoc::{RenderDoc, V112};

    pub struct Captures {
        /// Present when RenderDoc launched this program.
        renderdoc: Option<RenderDoc<V112>>,
        announced: u32,
    }

    impl Captures {
        pub fn new() -> Self {
            Self { renderdoc: RenderDoc::new().ok(), announced: 0 }
        }

        pub fn trigger(&mut self) -> Result<(), &'static str> {
            let missing = "To capture, launch this from RenderDoc or `renderdoccmd capture`";
            self.renderdoc.as_mut().map(|it| it.trigger_capture()).ok_or(missing)
        }

        pub fn next_finished(&mut self) -> Option<String> {
            let (path, _) = self.renderdoc.as_ref()?.get_capture(self.announced)?;
            self.announced += 1;
            Some(format!("Captured {}", path.display()))
        }
    }
}

#[cfg(target_vendor = "apple")]
mod unsupported {
    pub struct Captures;

    impl Captures {
        pub fn new() -> Self {
            Self
        }

        pub fn trigger(&mut self) -> Result<(), &'static str> {
            Err("RenderDoc does not support macOS")
        }

        pub fn next_finished(&mut self) -> Option<String> {
            None
        }
    }
}
