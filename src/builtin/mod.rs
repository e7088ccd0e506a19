//! The built-in effects. They are defined and drawn with the same means as a host's own.

#[macro_use]
mod support;
mod art;
mod cloak_pace;
mod manga_marks;
#[cfg(test)]
mod manual;
mod whirlpool_noise;
mod whirlpool_surface;

use crate::{
    effect::{CatalogEntry, Loader},
    error::Result,
};

/// Declares each file as a module, exports its items and lists the first, which is its effect.
///
/// rustfmt does not look inside a macro, so `scripts/format` names these files to it.
macro_rules! effects {
    ($($file:ident: $effect:ident $(, $item:ident)*;)*) => {
        $(mod $file;)*
        $(pub use $file::{$effect $(, $item)*};)*

        pub(crate) const ALL: &[fn(&mut Loader<'_>) -> Result<CatalogEntry>] =
            &[$(CatalogEntry::load::<$effect>),*];
    };
}

effects! {
    sprite: Sprite;
    shockwave: Shockwave;
    cloak: Cloak, Dissolve;
    manga: Manga;
    whirlpool: Whirlpool;
    trail: Trail, Brush, BrushPoint;
    blur: Blur;
}
