//! The parameters that a clip exposes, and the values that one playback has for them.

use std::ops::Range;

use super::{given_effect::GivenEffect, layer::Setting, script::Input};
use crate::{
    effect::{Accepts, Parameter, ParameterKind, Varies, unknown_parameter},
    error::{Error, Result, check_count},
    handle::TextureId,
    limits::{MAX_CLIP_NUMBERS, MAX_CLIP_TEXTURES},
};

/// The numbers of a parameter that has no default, until the game sets it. No value that is accepted has one.
const UNSET: f32 = f32::NEG_INFINITY;

/// What the game gives one playback. It has a fixed size, so that firing does not allocate.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Arguments {
    /// A value for each parameter that the clip exposes.
    Parameters(ParameterValues),
    /// All the values of the clip's one layer, as a tween has them.
    Effect(GivenEffect),
}

impl Arguments {
    pub fn parameters(&self) -> &ParameterValues {
        match self {
            Self::Parameters(values) => values,
            Self::Effect(_) => &ParameterValues::NONE,
        }
    }

    pub fn parameters_mut(&mut self) -> Option<&mut ParameterValues> {
        match self {
            Self::Parameters(values) => Some(values),
            Self::Effect(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ParameterValues {
    pub(super) numbers: [f32; MAX_CLIP_NUMBERS as usize],
    pub(super) textures: [Option<TextureId>; MAX_CLIP_TEXTURES as usize],
}

impl ParameterValues {
    const NONE: Self = Self { numbers: [0.0; _], textures: [None; _] };

    /// The numbers at `place`, unless that parameter is unset.
    pub(super) fn numbers_at(&self, place: &Range<usize>) -> Option<&[f32]> {
        Some(&self.numbers[place.clone()])
            .filter(|it| it.first().is_some_and(|&first| first != UNSET))
    }
}

/// The parameters that a clip exposes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs {
    pub parameters: Vec<Parameter>,
    /// For each parameter, where it is in a playback's numbers or textures.
    places: Vec<Range<usize>>,
    pub defaults: ParameterValues,
}

/// How a parameter of an effect uses an input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    AsValue,
    AsFactor,
}

impl Inputs {
    pub fn find(&self, name: &str) -> Result<usize> {
        let index = self.parameters.iter().position(|parameter| parameter.name == name);
        index.ok_or_else(|| unknown_parameter(name, &self.parameters))
    }

    /// `value` has been checked.
    pub fn store(&self, values: &mut ParameterValues, index: usize, value: &[f64]) {
        let numbers = &mut values.numbers[self.places[index].clone()];
        // One number may stand for every axis.
        let given = value.iter().cycle();
        numbers.iter_mut().zip(given).for_each(|(stored, &given)| *stored = given as f32);
    }

    /// The parameter is a texture.
    pub fn store_texture(&self, values: &mut ParameterValues, index: usize, id: Option<TextureId>) {
        values.textures[self.places[index].start] = id;
    }

    /// `None` for a texture, and for one that is unset.
    pub fn load(&self, values: &ParameterValues, index: usize) -> Option<Vec<f64>> {
        let numbers = values.numbers_at(&self.places[index])?.iter();
        let is_numbers = self.parameters[index].kind() != ParameterKind::Texture;
        is_numbers.then(|| numbers.map(|&it| crate::error::as_typed(it.into())).collect())
    }

    pub fn reset(&self, values: &mut ParameterValues, index: usize) {
        let place = self.places[index].clone();
        match self.parameters[index].kind() {
            ParameterKind::Texture => {
                values.textures[place.start] = self.defaults.textures[place.start];
            }
            _ => values.numbers[place.clone()].copy_from_slice(&self.defaults.numbers[place]),
        }
    }

    /// Takes note that `input` feeds `fed`, and returns its place in the arguments. It comes to
    /// accept only what all that it feeds accept.
    pub(super) fn connect(
        &mut self,
        input: &Input,
        fed: &Parameter,
        usage: Usage,
    ) -> Result<Range<usize>> {
        let offered = as_used(input, fed, usage)?;
        let index = match self.find(&input.name) {
            Ok(index) => index,
            Err(_) => self.add(input, offered.clone())?,
        };
        let Parameter { name, accepts, default, .. } = &mut self.parameters[index];
        let form = |it: &Accepts| (it.kind, it.count, it.choices);
        if form(accepts) != form(&offered.accepts) {
            let expected = format!("of one kind wherever it is used, but `{}` is not", fed.name);
            return Err(Error::invalid(name, expected));
        }
        if default.is_none() && !may_be_unset(&offered) {
            return Err(Error::invalid(name, "given a default"));
        }
        let [min, max] = offered.accepts.limits;
        accepts.limits = [accepts.limits[0].max(min), accepts.limits[1].min(max)];
        default.iter().try_for_each(|value| accepts.check(name, value))?;
        Ok(self.places[index].clone())
    }

    fn add(&mut self, input: &Input, offered: Parameter) -> Result<usize> {
        let Parameter { mut accepts, default: usual, .. } = offered;
        // A playback holds plain numbers.
        accepts.varies = Varies::No;
        let is_texture = accepts.kind == ParameterKind::Texture;
        let earlier = self.parameters.iter().zip(&self.places);
        let alike = earlier.filter(|(it, _)| (it.kind() == ParameterKind::Texture) == is_texture);
        let start = alike.map(|(_, place)| place.end).max().unwrap_or(0);
        let end = start + accepts.numbers().max(1);
        let default = match &input.default {
            _ if is_texture => {
                check_count("textures among a clip's parameters", end, MAX_CLIP_TEXTURES)?;
                if let Some(Setting::Texture(texture)) = input.default {
                    self.defaults.textures[start] = Some(texture);
                }
                None
            }
            given => {
                check_count("numbers in a clip's parameters", end, MAX_CLIP_NUMBERS)?;
                let mut given = match given {
                    Some(Setting::Value(value)) => Some(value.clone()),
                    _ => usual,
                };
                let stored = &mut self.defaults.numbers[start..end];
                stored.fill(UNSET);
                if let Some(value) = &mut given {
                    accepts.check(&input.name, value)?;
                    accepts.widen(value);
                    stored
                        .iter_mut()
                        .zip(&*value)
                        .for_each(|(stored, &given)| *stored = given as f32);
                }
                given
            }
        };
        accepts.slider = input.range.map_or(accepts.slider, |range| range.map(|end| end as f32));
        let about = if input.about.is_empty() { offered.about } else { input.about.clone() };
        self.parameters.push(Parameter { name: input.name.clone(), about, accepts, default });
        self.places.push(start..end);
        Ok(self.places.len() - 1)
    }

    /// Puts them in the order of `declared`, and not in that of their use.
    pub(super) fn sort_as(&mut self, declared: &[Input]) {
        let mut both: Vec<_> = self.parameters.drain(..).zip(self.places.drain(..)).collect();
        both.sort_by_key(|(it, _)| declared.iter().position(|input| input.name == it.name));
        (self.parameters, self.places) = both.into_iter().unzip();
    }
}

/// Only a texture and a sheet's cell may. Another option, such as a position, can change where its layer is drawn.
fn may_be_unset(fed: &Parameter) -> bool {
    let form = |it: &Accepts| (it.kind, it.limits);
    fed.kind() == ParameterKind::Texture
        || (fed.default.is_none() && form(&fed.accepts) == form(&Accepts::CELL))
}

/// What an input is if this is its only use. A factor is one number, unless its default has more.
fn as_used(input: &Input, fed: &Parameter, usage: Usage) -> Result<Parameter> {
    if usage == Usage::AsValue {
        return Ok(fed.clone());
    }
    if fed.kind() == ParameterKind::Toggle || !fed.accepts.choices.is_empty() {
        return Err(Error::invalid("times", "left out for a toggle or a choice"));
    }
    let accepts = match &input.default {
        Some(Setting::Value(value)) if value.len() > 1 => fed.accepts,
        _ => Accepts::any(ParameterKind::Number).slider(0.0, 2.0),
    };
    let default = Some(vec![1.0; accepts.numbers()]);
    Ok(Parameter { name: input.name.clone(), about: String::new(), accepts, default })
}
