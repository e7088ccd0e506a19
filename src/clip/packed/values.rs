//! The layout of easings, keyframes, curves and gradients.

use glam::Vec4;

use super::codec::{Field, Reader, UNKNOWN_CHOICE, Writer};
use crate::{
    clip::keyframes::{EASINGS, Keyframes},
    curve::{Curve, Gradient},
    easing::{Bezier, Easing},
    error::Result,
};

/// The byte of a Bézier curve, which its handles follow. That of any other easing is its place in
/// `EASINGS`.
const BEZIER: u8 = 255;

impl Field<'_> for Easing {
    fn write(&self, writer: &mut Writer) {
        let named = EASINGS.iter().position(|(_, easing)| easing == self);
        named.map_or(BEZIER, |place| place as u8).write(writer);
        if let Self::Bezier(curve) = self {
            curve.handles().write(writer);
        }
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        match u8::read(reader)? {
            BEZIER => Bezier::new(Field::read(reader)?).map(Self::Bezier),
            place => EASINGS.get(usize::from(place)).map(|it| it.1).ok_or(UNKNOWN_CHOICE),
        }
    }
}

impl Field<'_> for Keyframes {
    fn write(&self, writer: &mut Writer) {
        self.keys.write(writer);
        self.easing.write(writer);
        self.loops.write(writer);
        self.times.write(writer);
        self.easings.write(writer);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        Ok(Self {
            keys: Field::read(reader)?,
            easing: Field::read(reader)?,
            loops: Field::read(reader)?,
            times: Field::read(reader)?,
            easings: if reader.version >= 2 { Field::read(reader)? } else { Vec::new() },
        })
    }
}

impl Field<'_> for Vec4 {
    fn write(&self, writer: &mut Writer) {
        self.to_array().write(writer);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        Field::read(reader).map(Self::from_array)
    }
}

macro_rules! made_of_points {
    ($($type:ty),*) => {$(
        impl Field<'_> for $type {
            fn write(&self, writer: &mut Writer) {
                self.points().collect::<Vec<_>>().write(writer);
                self.is_stepped().write(writer);
            }

            fn read(reader: &mut Reader<'_>) -> Result<Self> {
                let points = Self::new(Vec::read(reader)?)?;
                Ok(if bool::read(reader)? { points.stepped() } else { points })
            }
        }
    )*};
}

made_of_points!(Curve, Gradient);
