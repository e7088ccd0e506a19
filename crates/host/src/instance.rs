//! The Vulkan instance and its physical devices.

use std::{
    ffi::{CStr, c_char},
    rc::Rc,
};

use anyhow::{Context, Result, ensure};
use ash::{ext::debug_utils, vk};

use crate::{Messages, extensions, loader};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const NO_DRIVER: &str =
    "no Vulkan driver was found; install your GPU's, or Mesa's software one (mesa-vulkan-drivers)";

/// A Vulkan instance, under validation if that was asked for.
pub struct Instance {
    /// The instance and its functions.
    pub raw: ash::Instance,
    /// The loader.
    pub entry: ash::Entry,
    /// Whether `VK_EXT_debug_utils` is enabled.
    pub has_debug_utils: bool,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    _messages: Option<Messages>,
}

/// A device that could be opened.
pub struct PhysicalDevice {
    /// The Vulkan object.
    pub handle: vk::PhysicalDevice,
    /// What its driver calls it.
    pub name: String,
    /// Its type, versions and limits.
    pub properties: vk::PhysicalDeviceProperties,
    /// In the order of their indices.
    pub queue_families: Vec<vk::QueueFamilyProperties>,
}

impl Instance {
    /// With `validation`, the layer's warnings and errors go there.
    pub fn new(
        api_version: u32,
        required_extensions: &[&CStr],
        validation: Option<&Messages>,
    ) -> Result<Rc<Self>> {
        let entry = loader::load()?;
        // SAFETY: it takes no handle.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }?;
        let mut names = [required_extensions, &extensions::for_instance(&offered)].concat();
        let flags = extensions::instance_flags(&names);
        let application =
            vk::ApplicationInfo::default().application_name(c"ashfx").api_version(api_version);
        let mut info =
            vk::InstanceCreateInfo::default().flags(flags).application_info(&application);

        let layers = [VALIDATION_LAYER.as_ptr()];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&[
            vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION,
        ]);
        if validation.is_some() {
            ensure!(
                validation_layer(&entry).is_some(),
                "the Khronos validation layer is missing; install vulkan-validationlayers or the Vulkan SDK"
            );
            // The layer itself offers both.
            names.extend([debug_utils::NAME, ash::ext::validation_features::NAME]);
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        names.sort();
        names.dedup();
        let pointers: Vec<*const c_char> = names.iter().map(|name| name.as_ptr()).collect();
        let info = info.enabled_extension_names(&pointers);
        // SAFETY: the names are C strings that outlive the call.
        let raw = unsafe { entry.create_instance(&info, None) }.context(NO_DRIVER)?;
        let mut instance = Self {
            raw,
            entry,
            has_debug_utils: names.contains(&debug_utils::NAME),
            messenger: None,
            _messages: validation.cloned(),
        };
        if let Some(messages) = validation {
            let info = messages.messenger_info();
            // SAFETY: the extension is enabled, and the instance keeps the messages alive.
            let made = unsafe { instance.debug_utils().create_debug_utils_messenger(&info, None) };
            instance.messenger = Some(made?);
        }
        Ok(Rc::new(instance))
    }

    /// Its devices, with the fastest type first.
    pub fn devices(&self) -> Result<Vec<PhysicalDevice>> {
        use vk::PhysicalDeviceType as Type;
        // SAFETY: the instance is alive.
        let handles = unsafe { self.raw.enumerate_physical_devices() }.context(NO_DRIVER)?;
        ensure!(!handles.is_empty(), NO_DRIVER);
        // SAFETY: each handle is one of this instance's.
        let describe = |handle| unsafe {
            let properties = self.raw.get_physical_device_properties(handle);
            let name = properties.device_name_as_c_str().unwrap_or_default();
            let queue_families = self.raw.get_physical_device_queue_family_properties(handle);
            PhysicalDevice {
                handle,
                name: name.to_string_lossy().into(),
                properties,
                queue_families,
            }
        };
        let mut devices: Vec<_> = handles.into_iter().map(describe).collect();
        devices.sort_by_key(|device| match device.properties.device_type {
            Type::DISCRETE_GPU => 0,
            Type::INTEGRATED_GPU => 1,
            Type::VIRTUAL_GPU => 2,
            _ => 3,
        });
        Ok(devices)
    }

    /// The version of Vulkan that the validation layer was made for, if it is installed.
    pub fn validation_layer_version(&self) -> Option<u32> {
        validation_layer(&self.entry).map(|layer| layer.spec_version)
    }

    fn debug_utils(&self) -> debug_utils::Instance {
        debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

fn validation_layer(entry: &ash::Entry) -> Option<vk::LayerProperties> {
    // SAFETY: it takes no handle.
    let installed = unsafe { entry.enumerate_instance_layer_properties() }.ok()?;
    installed.into_iter().find(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER))
}

impl PhysicalDevice {
    /// Whether `part` is in its name, in any case.
    pub fn is_called(&self, part: &str) -> bool {
        // Mesa's software driver calls its device llvmpipe.
        self.name.to_lowercase().contains(&part.to_lowercase().replace("lavapipe", "llvmpipe"))
    }

    /// The numbers of the queue families that the library can record for.
    pub fn usable_families(&self) -> impl Iterator<Item = u32> {
        let is_recent = self.properties.api_version >= vk::API_VERSION_1_1;
        (0..).zip(&self.queue_families).filter_map(move |(number, family)| {
            (is_recent && family.queue_flags.contains(vk::QueueFlags::GRAPHICS)).then_some(number)
        })
    }

    /// 0 if the queue family has no timestamps.
    pub fn timestamp_bits(&self, family: u32) -> u32 {
        self.queue_families[family as usize].timestamp_valid_bits
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: its device and surface are gone, because each holds an `Rc` of this.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
