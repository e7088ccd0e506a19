//! The device, with what it takes to draw on a window.

use std::{ffi::CStr, ops::Deref, rc::Rc};

use anyhow::{Context, Result};
use ash::{khr, vk};
use ashfx::{Renderer, RendererDesc};
use ashfx_host::{Instance, Messages, QueueChoice};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

use crate::choices::{self, PassMethod};

pub const FRAMES_IN_FLIGHT: usize = 2;

/// It dereferences to the device that the `ashfx` command and the tests also use.
pub struct Gpu {
    base: Rc<ashfx_host::Gpu>,
    pub swapchains: khr::swapchain::Device,
    pub dynamic_rendering: Option<khr::dynamic_rendering::Device>,
    pub surface: Surface,
}

impl Gpu {
    pub fn new(
        window: &Rc<Window>,
        validation: Option<&Messages>,
        preferred: PassMethod,
    ) -> Result<Rc<Self>> {
        let surface = Surface::new(window, validation)?;
        let instance = &surface.instance;
        let choice = QueueChoice::best(instance.devices()?, |device, family| {
            surface.can_present(device.handle, family)
        });
        let choice = choice.context("no Vulkan 1.1 device can draw to this window")?;
        // SAFETY: the handle is the instance's.
        let offered =
            unsafe { instance.raw.enumerate_device_extension_properties(choice.physical.handle) }?;
        let extensions = choices::device_extensions(&offered, preferred);
        let is_dynamic = extensions.contains(&khr::dynamic_rendering::NAME);
        let base = ashfx_host::Gpu::open(instance, choice, &extensions)?;
        Ok(Rc::new(Self {
            swapchains: khr::swapchain::Device::new(&instance.raw, &base.device),
            dynamic_rendering: base.dynamic_rendering.clone().filter(|_| is_dynamic),
            base,
            surface,
        }))
    }

    /// # Safety
    ///
    /// As for [`Renderer::new`]: it is dropped before this, and after its frames have finished.
    pub unsafe fn create_renderer(&self) -> Result<Renderer> {
        let Instance { raw, has_debug_utils, .. } = &*self.instance;
        let desc =
            RendererDesc::new(raw, self.physical.handle, &self.device, FRAMES_IN_FLIGHT as u32)
                .debug_utils(*has_debug_utils)
                .enabled_features(&self.features)
                .store_op_none(self.has_store_op_none);
        // SAFETY: the handles belong together, and the rest is the caller's promise.
        Ok(unsafe { Renderer::new(desc) }?)
    }
}

impl Deref for Gpu {
    type Target = Rc<ashfx_host::Gpu>;

    fn deref(&self) -> &Self::Target {
        &self.base
    }
}

/// A window's surface, on an instance that was made for it.
pub struct Surface {
    pub handle: vk::SurfaceKHR,
    pub functions: khr::surface::Instance,
    instance: Rc<Instance>,
    _window: Rc<Window>,
}

impl Surface {
    fn new(window: &Rc<Window>, validation: Option<&Messages>) -> Result<Self> {
        let display = window.display_handle()?.as_raw();
        let raw_window = window.window_handle()?.as_raw();
        let required = ash_window::enumerate_required_extensions(display)?.iter();
        // SAFETY: they are static C strings.
        let required: Vec<_> = required.map(|&name| unsafe { CStr::from_ptr(name) }).collect();
        let instance = Instance::new(vk::API_VERSION_1_1, &required, validation)?;
        let Instance { entry, raw, .. } = &*instance;
        // SAFETY: its extensions are enabled, and the result keeps the window alive.
        let handle = unsafe { ash_window::create_surface(entry, raw, display, raw_window, None) }?;
        let functions = khr::surface::Instance::new(entry, raw);
        Ok(Self { handle, functions, instance, _window: window.clone() })
    }

    fn can_present(&self, device: vk::PhysicalDevice, family: u32) -> bool {
        // SAFETY: the device is the instance's, and the family is the device's.
        unsafe { self.functions.get_physical_device_surface_support(device, family, self.handle) }
            .unwrap_or(false)
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its swapchains are gone, because each keeps the `Gpu` alive.
        unsafe { self.functions.destroy_surface(self.handle, None) }
    }
}
