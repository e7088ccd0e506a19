//! A parameter that is a list of any length, up to a limit.

use std::{fmt::Debug, ops::Deref};

use bytemuck::Zeroable;

use super::{
    Accepts,
    fields::{Numbers, Value},
};
use crate::{
    error::{Error, Result, check_count},
    limits::MAX_LIST,
};

/// From 1 to [`MAX_LIST`] values, such as points or colours. They are stored inline so that an
/// effect stays `Copy`. It derefs to a slice.
///
/// By name it is all their numbers in a row. It has no keyframes.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct List<T> {
    length: usize,
    items: [T; MAX_LIST as usize],
}

impl<T: Copy + Zeroable> List<T> {
    /// Refuses a list that is empty or too long.
    pub fn new(items: &[T]) -> Result<Self> {
        check_count("list", items.len(), MAX_LIST)?;
        if items.is_empty() {
            return Err(Error::invalid("list", "of one value or more"));
        }
        let mut list = Self { length: items.len(), items: [T::zeroed(); MAX_LIST as usize] };
        list.items[..items.len()].copy_from_slice(items);
        Ok(list)
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.length]
    }
}

impl<T: Debug> Debug for List<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self[..].fmt(f)
    }
}

impl<T: Numbers + Zeroable> Value for List<T> {
    const NUMBERS: usize = MAX_LIST as usize * T::COUNT;
    const IS_F64: bool = false;
    const IS_LIST: bool = true;

    fn check(&self, name: &str, accepts: &Accepts) -> Result<()> {
        self.iter().try_for_each(|item| item.check(name, accepts))
    }

    fn numbers(&self) -> usize {
        self.length * T::COUNT
    }

    fn component(&self, index: usize) -> f64 {
        self[index / T::COUNT].number(index % T::COUNT)
    }

    fn of(numbers: &[f64], unit: f64) -> Self {
        let mut list =
            Self { length: numbers.len() / T::COUNT, items: [T::zeroed(); MAX_LIST as usize] };
        for (item, numbers) in list.items.iter_mut().zip(numbers.chunks_exact(T::COUNT)) {
            *item = T::from_numbers(numbers, unit);
        }
        list
    }
}
