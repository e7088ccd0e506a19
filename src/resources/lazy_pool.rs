//! A pool whose values may be made when they are first needed.

use std::{cell::LazyCell, hint::cold_path, ops::Index};

use crate::{
    error::Result,
    handle::{Key, Pool},
};

/// Making a value needs no device and changes nothing else, so there is nothing to take back when
/// its draw fails or its frame is dropped.
type Lazy<T> = LazyCell<Result<T>, Box<dyn FnOnce() -> Result<T> + Send>>;

/// A value has its key from the start, so the order of first uses cannot change a plan.
pub(crate) struct LazyPool<T>(Pool<Lazy<T>>);

impl<T> Default for LazyPool<T> {
    fn default() -> Self {
        Self(Pool::default())
    }
}

impl<T: Send + 'static> LazyPool<T> {
    /// As [`Pool::add`].
    pub fn add(&mut self, value: T, attach: impl FnOnce(Key, &T) -> Result<()>) -> Result<u64> {
        let key = self.0.values.try_insert_with_key(|key| -> Result<Lazy<T>> {
            attach(key, &value)?;
            Ok(LazyCell::new(Box::new(|| Ok(value))))
        })?;
        Ok(self.bits(key))
    }

    /// Adds what `make` will give.
    pub fn add_on_demand(&mut self, make: impl FnOnce() -> Result<T> + Send + 'static) -> Key {
        self.0.values.insert(LazyCell::new(Box::new(make)))
    }
}

impl<T> LazyPool<T> {
    pub fn bits(&self, key: Key) -> u64 {
        self.0.bits(key)
    }

    /// Checks a handle that was given as `parameter`, and makes its value.
    #[inline(always)]
    pub fn key(&self, bits: u64, parameter: &'static str) -> Result<Key> {
        let key = self.0.key(bits, parameter)?;
        made(&self.0[key])?;
        Ok(key)
    }

    /// `None` if it was removed.
    pub fn get(&self, key: Key) -> Option<&T> {
        made(self.0.values.get(key)?).ok()
    }

    pub fn remove(&mut self, bits: u64, parameter: &'static str) -> Result<Key> {
        self.0.remove(bits, parameter)
    }

    pub fn make_all(&self) -> Result<()> {
        self.0.values.values().try_for_each(|value| made(value).map(drop))
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = Key> {
        self.0.values.keys()
    }
}

#[inline(always)]
fn made<T>(value: &Lazy<T>) -> Result<&T> {
    LazyCell::force(value).as_ref().map_err(|error| {
        cold_path();
        error.clone()
    })
}

/// For a key that `key` or `make_all` has accepted, or that of one of the library's own shaders.
impl<T> Index<Key> for LazyPool<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, key: Key) -> &T {
        self.0[key].as_ref().expect("a value that cannot be made is refused with its handle")
    }
}
