//! The built-in effects. They are defined and drawn with the same means as a host's own.

#[macro_use]
mod support;

mod art;
mod blur;
mod cloak;
mod cloak_look;
mod cloak_pace;
mod manga;
mod manga_marks;
mod manga_meter;
#[cfg(test)]
mod manual;
mod particles;
mod ribbon;
mod shake;
mod shockwave;
mod shockwave_rim;
mod sprite;
mod trail;
mod whirlpool;
mod whirlpool_neighbours;
mod whirlpool_noise;
mod whirlpool_ripples;
mod whirlpool_surface;

#[cfg(feature = "hot-reload")]
pub(crate) use self::particles::ShadedParticles;
pub(crate) use self::particles::shader_instance;
pub use self::{
    blur::Blur,
    cloak::{Cloak, Dissolve},
    manga::Manga,
    particles::{EmitterShape, InFront, Orient, ParticleSpace, Particles, SpreadPattern},
    ribbon::{Ribbon, RibbonCap, RibbonJoint},
    shake::Shake,
    shockwave::Shockwave,
    sprite::Sprite,
    trail::{Brush, Trail},
    whirlpool::Whirlpool,
};
use crate::{
    effect::{CatalogEntry, Loader},
    error::Result,
};

/// The effects that every renderer has.
pub(crate) const ALL: &[fn(&mut Loader<'_>) -> Result<CatalogEntry>] = &[
    CatalogEntry::load::<Sprite>,
    CatalogEntry::load::<Shockwave>,
    CatalogEntry::load::<Cloak>,
    CatalogEntry::load::<Manga>,
    CatalogEntry::load::<Whirlpool>,
    CatalogEntry::load::<Trail>,
    CatalogEntry::load::<Blur>,
    CatalogEntry::load::<Shake>,
    CatalogEntry::load::<Particles>,
    CatalogEntry::load::<Ribbon>,
];
