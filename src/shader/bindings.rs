//! Where shaders find what the library binds.

pub(crate) fn texture_slot(set: u32, _: u32) -> Option<u32> {
    set.checked_sub(1)
}
