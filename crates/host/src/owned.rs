//! Vulkan objects that destroy themselves.

use std::{ops::Deref, rc::Rc};

use ash::vk;

use crate::Gpu;

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>);

/// A Vulkan object that keeps its device alive.
pub struct Owned<T: Copy> {
    handle: T,
    destroy: Destroy<T>,
    gpu: Rc<Gpu>,
}

impl Gpu {
    /// Has `handle` destroyed when the result is dropped.
    ///
    /// # Safety
    ///
    /// `destroy` is the function for `handle`, which is this device's and is idle by then.
    pub unsafe fn own<T: Copy>(self: &Rc<Self>, handle: T, destroy: Destroy<T>) -> Owned<T> {
        Owned { handle, destroy, gpu: self.clone() }
    }
}

impl<T: Copy> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the promise made to `Gpu::own`.
        unsafe { (self.destroy)(&self.gpu.device, self.handle, None) }
    }
}
