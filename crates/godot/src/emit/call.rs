//! Calls of constructors, of the user's functions and of Godot's.

use std::rc::Rc;

use ashfx_shader::Stage;

use super::{ENTRY_POINTS, FunctionCopy, SamplerArguments, Writer, is_sampler};
use crate::{
    Version, builtins,
    names::{Meaning, Shape, mangled_function},
    samplers::{self, Image},
    source::{Place, Result},
    syntax::{Expression, Form, Length, Name, Numeric, Type},
};

/// How a call is written.
struct Call<'e> {
    callee: String,
    /// Those that are not samplers.
    arguments: Vec<&'e Expression>,
    is_negated: bool,
}

impl Writer<'_> {
    pub(super) fn call(&mut self, callee: &Type, arguments: &[Expression]) -> Result<()> {
        let call = self.resolve(callee, arguments)?;
        if let Some(Meaning::Struct { fields, .. }) = self.names.find(&callee.name.text)
            && matches!(callee.length, Length::NoArray)
        {
            return self.construct(&call.callee, &fields.clone(), arguments, callee.name.place);
        }
        self.put(if call.is_negated { "(-" } else { "" });
        self.arguments(&call.callee, call.arguments, callee.name.place)?;
        self.put(if call.is_negated { ")" } else { "" });
        Ok(())
    }

    /// A struct's constructor, in which a field that is an array may be given a list.
    fn construct(
        &mut self,
        callee: &str,
        fields: &[Shape],
        arguments: &[Expression],
        place: Place,
    ) -> Result<()> {
        self.body.text.extend([callee, "("]);
        for (index, argument) in arguments.iter().enumerate() {
            self.put(if index > 0 { ", " } else { "" });
            match fields.get(index) {
                Some(field) => self.value_for(field, argument)?,
                None => self.expression(argument)?,
            }
        }
        self.body.go_to(place, self.sources);
        self.put(")");
        Ok(())
    }

    /// The length of the array that `value` gives.
    pub(super) fn length_of(&self, value: &Expression) -> Option<usize> {
        match &*value.form {
            Form::Group(inner) | Form::Choose { then: inner, .. } => self.length_of(inner),
            Form::Field(_, field) => self.array_fields.get(&field.text)?.length,
            Form::Call(callee, arguments) if matches!(callee.length, Length::NoArray) => {
                let functions = self.callable(&callee.name).map(|it| &self.shader.functions[it]);
                let mut fitting = functions.filter(|it| it.parameters.len() == arguments.len());
                fitting.find_map(|it| self.names.shape(&it.result, None).ok()?.length)
            }
            _ => self.names.length_of(value),
        }
    }

    fn resolve<'e>(&mut self, callee: &Type, arguments: &'e [Expression]) -> Result<Call<'e>> {
        let name = &callee.name;
        let text = &*callee.name.text;
        let plain =
            |callee| Call { callee, arguments: arguments.iter().collect(), is_negated: false };
        let is_struct = matches!(self.names.find(text), Some(Meaning::Struct { .. }));
        if is_struct || Numeric::named(text).is_some() || !matches!(callee.length, Length::NoArray)
        {
            return Ok(plain(self.names.shape(callee, Some(arguments.len()))?.glsl()));
        }
        let samplers: SamplerArguments = arguments.iter().map(|it| self.sampler(it)).collect();
        let values = arguments.iter().zip(&samplers).filter(|(_, sampler)| sampler.is_none());
        let values = values.map(|(argument, _)| argument).collect();
        let callee = if let Some(callee) = self.user_function(name, &samplers) {
            callee
        } else if samplers::is_function(text) {
            self.texture_function(name, arguments)?
        } else if builtins::is_function(text) {
            self.is_folded &= builtins::is_folded(text);
            // Godot 3's y runs up the screen.
            let is_negated = self.version == Version::Three && text.starts_with("dFdy");
            return Ok(Call { is_negated, ..plain(text.into()) });
        } else {
            return name.place.refuse(self.why_no_function(name, arguments));
        };
        self.is_folded = false;
        Ok(Call { callee, arguments: values, is_negated: false })
    }

    pub(super) fn copy_number(&mut self, function: &Rc<str>, samplers: &SamplerArguments) -> usize {
        let next = self.copy_numbers.len();
        *self.copy_numbers.entry((function.clone(), samplers.clone())).or_insert(next)
    }

    /// The functions of that name above the present one. Godot has no recursion.
    fn callable(&self, name: &Name) -> impl Iterator<Item = usize> {
        let all = self.overloads.get(&name.text).filter(|_| !ENTRY_POINTS.contains(&&*name.text));
        all.into_iter().flatten().copied().filter(|it| Some(*it) < self.function)
    }

    fn user_function(&mut self, name: &Name, samplers: &SamplerArguments) -> Option<String> {
        let fits = |function: &usize| {
            let parameters = &self.shader.functions[*function].parameters;
            parameters.iter().map(is_sampler).eq(samplers.iter().map(Option::is_some))
        };
        let functions: Vec<_> = self.callable(name).filter(fits).collect();
        if functions.is_empty() {
            return None;
        }
        let number = self.copy_number(&name.text, samplers);
        let copies: Vec<_> =
            functions.iter().map(|&function| FunctionCopy { function, number }).collect();
        self.to_write.extend(copies.iter().map(|copy| (*copy, samplers.clone())));
        self.body.calls.push(copies);
        Some(mangled_function(&name.text, number))
    }

    fn texture_function(&mut self, name: &Name, arguments: &[Expression]) -> Result<String> {
        let Some(mut sampler) = arguments.first().and_then(|it| self.sampler(it)) else {
            let cause = self.first_unknown(arguments);
            return name.place.refuse(cause.unwrap_or(format!("`{name}` takes a sampler first")));
        };
        if arguments[1..].iter().any(|it| self.sampler(it).is_some()) {
            return name.place.refuse(format!("`{name}` takes only one sampler"));
        }
        if self.function.is_none() {
            return name.place.refuse(format!("a constant cannot call `{name}`"));
        }
        if self.stage == Stage::Vertex
            && let Some(lack) = sampler.lacks_in_vertex(&name.text)
        {
            return name.place.refuse(format!("`{name}` is in `vertex()`, which {lack}"));
        }
        let level = arguments.last().and_then(|it| self.names.evaluate(it)?.single());
        if samplers::takes_level(&name.text) && level == Some(0.0) && sampler.image == Image::Screen
        {
            sampler.has_mips = false;
        }
        self.reads_picture |= matches!(sampler.image, Image::Screen | Image::Depth);
        let known = self.copy_numbers.len();
        // The brackets keep it apart from a function of the user's with the same name.
        let key = format!("{name}()").into();
        let number = self.copy_number(&key, &vec![Some(sampler.clone())]);
        let glsl_name = mangled_function(&name.text, number);
        if number == known {
            self.texture_functions.go_to(name.place, self.sources);
            self.texture_functions.text +=
                &sampler.define(&name.text, &glsl_name, self.version, self.stage);
        }
        Ok(glsl_name)
    }

    /// A sampler that is misspelt, or the other version's, shows as a call that does not fit.
    fn first_unknown(&self, arguments: &[Expression]) -> Option<String> {
        arguments.iter().find_map(|argument| {
            let Form::Name(name) = &*argument.form else { return None };
            let is_known = self.names.find(&name.text).is_some()
                || self.sampler(argument).is_some()
                || builtins::constant(&name.text).is_some()
                || builtins::find(&name.text, self.shader.kind, self.version, self.stage).is_some();
            (!is_known).then(|| self.why_unknown(name))
        })
    }

    fn why_no_function(&self, name: &Name, arguments: &[Expression]) -> String {
        if self.callable(name).next().is_some() {
            self.first_unknown(arguments)
                .unwrap_or(format!("`{name}` does not take these arguments"))
        } else if self.overloads.contains_key(&name.text) {
            format!("`{name}` cannot be called here: a function can only call helpers above it")
        } else if builtins::SDF_FUNCTIONS.contains(&&*name.text) {
            format!("`{name}` is not supported, as there is no distance field of occluders")
        } else {
            format!("unknown function `{name}`")
        }
    }
}
