//! Finds the system's Vulkan loader.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use ash::Entry;

/// Where the Vulkan SDK's installer and Homebrew put it. macOS searches neither by itself.
const MACOS_PREFIXES: [&str; 2] = ["/usr/local", "/opt/homebrew"];

pub fn load() -> Result<Entry> {
    let sdk = std::env::var_os("VULKAN_SDK").map(PathBuf::from);
    let prefixes = sdk.into_iter().chain(MACOS_PREFIXES.map(PathBuf::from));
    let on_macos = prefixes.map(|prefix| prefix.join("lib/libvulkan.1.dylib"));

    // SAFETY: this is the system's Vulkan loader.
    let mut loaded = unsafe { Entry::load() };
    for path in on_macos.filter(|path| path.is_absolute() && path.exists()) {
        // SAFETY: as above.
        loaded = loaded.or_else(|_| unsafe { Entry::load_from(path) });
    }
    loaded.map_err(|error| {
        anyhow!(
            "cannot load Vulkan; install your GPU's driver, or on macOS the Vulkan SDK: {}",
            anyhow!(error).root_cause()
        )
    })
}
