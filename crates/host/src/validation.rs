//! What the validation layer says.

use std::{
    ffi::c_void,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Result, ensure};
use ash::vk::{
    self, DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type,
};

/// How many messages an error quotes.
const QUOTED: usize = 5;

/// Warnings and errors. It outlives the instance, which reports leaks as it goes.
#[derive(Clone, Default)]
pub struct Messages(Arc<Mutex<Log>>);

#[derive(Default)]
struct Log {
    prints: bool,
    count: usize,
    quotes: String,
}

impl Messages {
    /// Prints each message as it comes, for a program that runs until it is closed.
    pub fn printed() -> Self {
        Self(Arc::new(Mutex::new(Log { prints: true, ..Log::default() })))
    }

    /// Fails if there were any since the last call.
    pub fn check(&self) -> Result<()> {
        let mut log = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let count = std::mem::take(&mut log.count);
        let quotes = std::mem::take(&mut log.quotes);
        ensure!(count == 0, "validation gave {count} messages{quotes}");
        Ok(())
    }

    /// A messenger made from this must be destroyed before the last clone of `self` is dropped.
    pub(crate) fn messenger_info(&self) -> vk::DebugUtilsMessengerCreateInfoEXT<'_> {
        vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(collect))
            .user_data(Arc::as_ptr(&self.0).cast_mut().cast())
    }
}

/// # Safety
///
/// The layer calls it, with the user data of `messenger_info`.
unsafe extern "system" fn collect(
    _: Severity,
    _: Type,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer's data is valid during the call.
    let text = unsafe { (*data).message_as_c_str() }.unwrap_or_default().to_string_lossy();
    // SAFETY: the caller's promise.
    let log = unsafe { &*log.cast::<Mutex<Log>>() };
    let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
    log.count += 1;
    if log.prints {
        eprintln!("{text}");
    } else if log.count <= QUOTED {
        log.quotes.extend(["\n", &text]);
    }
    vk::FALSE
}
