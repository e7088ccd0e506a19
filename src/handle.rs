//! Generational handles, and the pools that they point into.

use std::hash::{BuildHasher, RandomState};

use slotmap::{Key as _, KeyData, SlotMap};

use crate::error::{Error, Result};

/// A handle that has been checked. It is valid while the renderer stays borrowed.
pub(crate) type Key = slotmap::DefaultKey;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        ///
        /// The default is a handle that is always refused.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) u64);

        impl $name {
            /// The handle as a number, to pass through a foreign interface. Only the default is 0.
            pub fn to_bits(self) -> u64 {
                self.0
            }

            /// The handle that gave `bits`. Any other number makes a handle that is refused.
            pub const fn from_bits(bits: u64) -> Self {
                Self(bits)
            }
        }
    )*};
}

handles! {
    /// An image to draw on, from [`Renderer::add_target`](crate::Renderer::add_target).
    TargetId,
    /// A texture, from [`Renderer::add_texture`](crate::Renderer::add_texture).
    TextureId,
    /// A pair of ping-pong images, from [`Renderer::add_canvas`](crate::Renderer::add_canvas).
    CanvasId,
    /// A triangle mesh, from [`Renderer::add_mesh`](crate::Renderer::add_mesh).
    MeshId,
    /// A shader, from [`Renderer::add_shader`](crate::Renderer::add_shader).
    ShaderId,
    /// One of the host's render passes, from
    /// [`Renderer::add_render_pass`](crate::Renderer::add_render_pass).
    RenderPassId,
    /// An image for the transients of plans, from
    /// [`Renderer::add_transient`](crate::Renderer::add_transient).
    TransientId,
    /// Something that a [`Player`](crate::Player) plays.
    PlaybackId,
}

/// Values named by numbers that no other pool accepts.
#[derive(Clone, Debug)]
pub(crate) struct Pool<T> {
    pub values: SlotMap<Key, T>,
    /// Scrambles the keys, which tells pools apart without a global counter.
    salt: u64,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        // No key's index is large enough to cancel this bit of the salt, so no handle is 0.
        const NEVER_ZERO: u64 = 1 << 31;
        Self { values: SlotMap::new(), salt: RandomState::new().hash_one(0) | NEVER_ZERO }
    }
}

impl<T> Pool<T> {
    pub fn bits(&self, key: Key) -> u64 {
        key.data().as_ffi() ^ self.salt
    }

    /// Checks a handle that was given as `parameter`.
    #[inline]
    pub fn key(&self, bits: u64, parameter: &'static str) -> Result<Key> {
        let key = Key::from(KeyData::from_ffi(bits ^ self.salt));
        if self.values.contains_key(key) && self.bits(key) == bits {
            Ok(key)
        } else {
            Err(Error::InvalidHandle { parameter })
        }
    }

    /// Adds `value`, unless `attach`, which makes whatever else goes under its key, fails.
    pub fn add(&mut self, value: T, attach: impl FnOnce(Key, &T) -> Result<()>) -> Result<u64> {
        let key = self.values.try_insert_with_key(|key| attach(key, &value).map(|()| value))?;
        Ok(self.bits(key))
    }

    pub fn remove(&mut self, bits: u64, parameter: &'static str) -> Result<Key> {
        let key = self.key(bits, parameter)?;
        self.values.remove(key);
        Ok(key)
    }
}

impl<T> std::ops::Index<Key> for Pool<T> {
    type Output = T;

    fn index(&self, key: Key) -> &T {
        &self.values[key]
    }
}

impl<T> std::ops::IndexMut<Key> for Pool<T> {
    fn index_mut(&mut self, key: Key) -> &mut T {
        &mut self.values[key]
    }
}
