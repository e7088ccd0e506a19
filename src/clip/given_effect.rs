//! An effect of any type that a playback holds by value, so that firing a tween does not allocate.

use std::{any::TypeId, fmt, mem::MaybeUninit};

use crate::effect::{Definition, EffectInstance};

/// Room for the largest effect that has a tween. A larger one does not compile.
const CAPACITY: usize = 320;

type Bytes = [MaybeUninit<u8>; CAPACITY];

/// What is known of the type in the bytes.
struct Type {
    id: TypeId,
    copy_into: unsafe fn(&Bytes, &mut EffectInstance),
}

#[derive(Clone, Copy)]
pub(crate) struct GivenEffect {
    bytes: Bytes,
    of_type: &'static Type,
    /// Those of a [`Ramp::Between`](super::Ramp::Between).
    pub ends: [f32; 2],
}

impl GivenEffect {
    #[inline]
    pub fn new<E: Definition>(effect: &E, ends: [f32; 2]) -> Self {
        let of_type = const { &Type { id: TypeId::of::<E>(), copy_into: copy_into::<E> } };
        let mut given = Self { bytes: [MaybeUninit::uninit(); _], of_type, ends };
        given.write(effect);
        given
    }

    /// Returns whether it holds an effect of that type, and so was replaced.
    #[inline]
    pub fn replace<E: Definition>(&mut self, effect: &E) -> bool {
        let is_same_type = self.of_type.id == TypeId::of::<E>();
        if is_same_type {
            self.write(effect);
        }
        is_same_type
    }

    /// Gives all its values to an instance of the same effect.
    pub fn copy_into(&self, instance: &mut EffectInstance) {
        // SAFETY: `new` and `replace` write only the type that the function was made for.
        unsafe { (self.of_type.copy_into)(&self.bytes, instance) }
    }

    fn write<E: Definition>(&mut self, effect: &E) {
        const { assert!(size_of::<E>() <= CAPACITY) };
        // SAFETY: it fits, and an effect is `Copy`, so there is nothing to drop.
        unsafe { self.bytes.as_mut_ptr().cast::<E>().write_unaligned(*effect) }
    }
}

/// # Safety
///
/// `bytes` begin with an `E`.
unsafe fn copy_into<E: Definition>(bytes: &Bytes, instance: &mut EffectInstance) {
    if let Some(effect) = instance.values_as_mut::<E>() {
        // SAFETY: the caller's promise.
        *effect = unsafe { bytes.as_ptr().cast::<E>().read_unaligned() };
    }
}

impl fmt::Debug for GivenEffect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GivenEffect").field("ends", &self.ends).finish_non_exhaustive()
    }
}
