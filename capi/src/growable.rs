//! Structs that start with their size, so that later releases can append fields.
//!
//! The host's struct may be shorter than ours, so it is only ever copied by bytes, never borrowed.

use crate::{
    boundary::{check_pointer, guard},
    error::{AshfxResult, Failure, Outcome},
};

/// Implemented by `growable!`.
///
/// # Safety
///
/// The type is `repr(C)`, starts with a `u32`, and is valid whatever its bytes are. No entry of
/// `SIZES` is above its size.
pub(crate) unsafe trait Growable: Copy + Default {
    const NAME: &str;
    /// Its size in each release that changed it.
    const SIZES: &[usize];
}

/// Declares a growable struct by its last field in each release that changed it, oldest first.
///
/// To add fields, append them with defaults that keep the old behaviour, and name the last here.
/// Put the most aligned one last: a later field could hide in padding at the end, without changing
/// the size, so such padding does not compile. Never hold one growable struct in another by value.
macro_rules! growable {
    ($type:ident ends with $($last:ident),+) => {
        // SAFETY: the C structs hold only numbers, raw pointers and optional function pointers,
        // and the layout is asserted below.
        unsafe impl $crate::growable::Growable for $type {
            const NAME: &str = stringify!($type);
            const SIZES: &[usize] = &[$(
                std::mem::offset_of!($type, $last)
                    + $crate::growable::field_size(|it: &$type| &it.$last)
            ),+];
        }

        const _: () = {
            let sizes = <$type as $crate::growable::Growable>::SIZES;
            assert!(sizes[sizes.len() - 1] == size_of::<$type>(), "padding or a field at the end");
            assert!(std::mem::offset_of!($type, struct_size) == 0);
            assert!($crate::growable::field_size(|it: &$type| &it.struct_size) == 4);
        };
    };
}

pub(crate) const fn field_size<T, F>(_: fn(&T) -> &F) -> usize {
    size_of::<F>()
}

pub(crate) fn check_size<T: Growable>(size: usize) -> Outcome {
    if T::SIZES.contains(&size) {
        return Ok(());
    }
    let message = format!(
        "the size of an {} is {}, not {size}; initialise it, and use a library at least as new as \
         the header",
        T::NAME,
        size_of::<T>()
    );
    Err(Failure::new(AshfxResult::StructSize, message))
}

/// The size that the host's struct states.
///
/// # Safety
///
/// `pointer` is null, or its first four bytes can be read.
unsafe fn stated_size<T: Growable>(pointer: *const T, name: &str) -> Outcome<usize> {
    check_pointer(pointer.cast::<u32>(), name)?;
    // SAFETY: it was just checked, and the caller's promise.
    let size = unsafe { pointer.cast::<u32>().read() } as usize;
    check_size::<T>(size).map(|()| size)
}

/// Copies the host's struct. The fields that it is too old to have get their defaults.
///
/// # Safety
///
/// `pointer` is null, or points to a struct as large as it says.
pub(crate) unsafe fn read<T: Growable>(pointer: *const T, name: &str) -> Outcome<T> {
    let mut value = T::default();
    // SAFETY: the caller's promise; a known size fits in `T`, and any bytes are valid for it.
    unsafe {
        let size = stated_size(pointer, name)?;
        pointer.cast::<u8>().copy_to_nonoverlapping((&raw mut value).cast(), size);
    }
    Ok(value)
}

/// Copies the host's array into `values`. Its stride is the size that its first element states.
///
/// # Safety
///
/// `pointer` is null, or points to `count` structs as large as the first says.
pub(crate) unsafe fn read_array<T: Growable>(
    pointer: *const T,
    count: u32,
    name: &str,
    values: &mut Vec<T>,
) -> Outcome {
    values.clear();
    for index in 0..count as usize {
        // SAFETY: the caller's promise, and no element is read as larger than the stride.
        unsafe {
            let stride = stated_size(pointer, name)?;
            let element = pointer.byte_add(index * stride);
            if stated_size(element, name)? != stride {
                let message = format!("the elements of `{name}` must all be of one size");
                return Err(Failure::new(AshfxResult::StructSize, message));
            }
            values.push(read(element, name)?);
        }
    }
    Ok(())
}

/// Writes as much of `value` as the host's struct of `size` bytes has, with that size at its start.
///
/// # Safety
///
/// `pointer` is null, or points to `size` writable bytes.
pub(crate) unsafe fn write<T: Growable>(
    value: T,
    pointer: *mut T,
    size: usize,
    name: &str,
) -> Outcome {
    check_pointer(pointer.cast::<u32>(), name)?;
    check_size::<T>(size)?;
    // SAFETY: the caller's promise, and a known size fits in `T` and covers its first field.
    unsafe {
        pointer.cast::<u8>().copy_from_nonoverlapping((&raw const value).cast(), size);
        pointer.cast::<u32>().write(size as u32);
    }
    Ok(())
}

/// The whole of the `…_init` function `call`.
///
/// # Safety
///
/// As for `write`.
pub(crate) unsafe fn init<T: Growable>(call: &str, pointer: *mut T, size: usize) -> AshfxResult {
    // SAFETY: the caller's promise.
    guard(call, || unsafe { write(T::default(), pointer, size, "out") })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A struct that a second release has grown, from two words to four.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Grown {
        struct_size: u32,
        old: u32,
        new: u64,
    }

    growable!(Grown ends with old, new);

    impl Default for Grown {
        fn default() -> Self {
            Self { struct_size: 0, old: 1, new: 2 }
        }
    }

    #[test]
    fn init_stays_inside_an_older_struct() {
        let mut words = [9_u32; 4];
        // SAFETY: there are eight bytes.
        let result = unsafe { init("init", words.as_mut_ptr().cast::<Grown>(), 8) };
        assert_eq!((result, words), (AshfxResult::Ok, [8, 1, 9, 9]));
    }

    #[test]
    fn an_older_array_is_read_by_its_own_stride_and_gets_the_new_defaults() {
        let words = [8_u32, 5, 8, 6];
        let mut values = Vec::new();
        // SAFETY: there are two structs of eight bytes.
        unsafe { read_array(words.as_ptr().cast::<Grown>(), 2, "array", &mut values) }.unwrap();
        assert_eq!(values, [5, 6].map(|old| Grown { struct_size: 8, old, new: 2 }));
    }

    #[test]
    fn an_array_of_mixed_sizes_is_refused() {
        let words = [8_u32, 5, 16, 6];
        // SAFETY: there are two structs of eight bytes.
        let read = unsafe { read_array(words.as_ptr().cast::<Grown>(), 2, "array", &mut vec![]) };
        assert_eq!(read.unwrap_err().code, AshfxResult::StructSize);
    }

    #[test]
    fn only_declared_sizes_are_known() {
        let known: Vec<_> = (0..64).filter(|&size| check_size::<Grown>(size).is_ok()).collect();
        assert_eq!(known, [8, 16]);
    }
}
