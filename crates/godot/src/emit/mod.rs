//! The user's code as GLSL, for one stage.

mod call;
mod expression;
mod global;
mod statement;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    rc::Rc,
};

use ashfx_shader::Stage;

use super::{
    names::{Meaning, Names, Shape, mangled, mangled_function},
    samplers::Sampler,
    source::{Place, Result, Sources},
    syntax::{Function, Length, Name, Parameter, Shader},
    uniforms::Uniforms,
};
use crate::{
    Version,
    limits::{MAX_CALL_PAIRS, MAX_NESTING, MAX_OPERATIONS, MAX_OVERLOADS},
};

/// The functions that the engine calls.
const ENTRY_POINTS: [&str; 3] = ["vertex", "fragment", "light"];

pub(super) struct Varying {
    pub name: Name,
    pub shape: Shape,
    pub is_flat: bool,
}

/// What a stage needs of the user's code.
pub(super) struct Code<'a> {
    /// Structs, constants, varyings and functions.
    pub text: String,
    /// The statement that runs `vertex()` or `fragment()`, if there is one.
    pub call: String,
    pub uniforms: Uniforms<'a>,
    pub varyings: Vec<Varying>,
    /// The names of the built-in and global variables that it uses.
    pub used: HashSet<Rc<str>>,
    /// Whether it samples the screen or its depth.
    pub reads_picture: bool,
}

/// A function is written once for each choice of the samplers that it is given, because the
/// library must see which texture each sample reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FunctionCopy {
    /// An index into `Shader::functions`. Callees come before their callers.
    function: usize,
    /// Overloads share it, as they share their name.
    number: usize,
}

/// For each argument of a call, the sampler that it is.
type SamplerArguments = Vec<Option<Sampler>>;

/// The GLSL of one function, or of the globals.
#[derive(Default)]
struct Body {
    text: String,
    /// Where the GLSL compiler thinks that the text has got to.
    place: Option<Place>,
    operations: usize,
    /// For each call, the overloads that it may mean.
    calls: Vec<Vec<FunctionCopy>>,
}

struct Writer<'a> {
    shader: &'a Shader,
    sources: &'a Sources,
    version: Version,
    stage: Stage,
    names: Names,
    overloads: HashMap<Rc<str>, Vec<usize>>,
    /// The structs' fields that are arrays.
    array_fields: HashMap<Rc<str>, Shape>,
    copy_numbers: HashMap<(Rc<str>, SamplerArguments), usize>,
    to_write: Vec<(FunctionCopy, SamplerArguments)>,
    texture_functions: Body,
    used: HashSet<Rc<str>>,
    reads_picture: bool,
    /// The uniforms that are given sRGB-encoded, and used as linear light.
    linear_colors: HashSet<Rc<str>>,
    /// The function that is being written.
    function: Option<usize>,
    /// What that function returns, unless it is `void`.
    result: Option<Shape>,
    body: Body,
    operations: usize,
    /// Whether the GLSL compiler can work out all that was written since this was set.
    is_folded: bool,
}

pub(super) fn write<'a>(
    shader: &'a Shader,
    sources: &'a Sources,
    version: Version,
    stage: Stage,
) -> Result<Code<'a>> {
    let mut writer = Writer::new(shader, sources, version, stage)?;
    let mut code = writer.globals()?;
    let entry = if stage == Stage::Vertex { "vertex" } else { "fragment" };
    if let Some(&function) = writer.overloads.get(entry).and_then(|all| all.first()) {
        let number = writer.copy_number(&entry.into(), &Vec::new());
        writer.to_write.push((FunctionCopy { function, number }, Vec::new()));
        code.call = format!("{}();", mangled_function(entry, number));
    }
    let mut bodies = BTreeMap::new();
    while let Some((copy, samplers)) = writer.to_write.pop() {
        if let std::collections::btree_map::Entry::Vacant(entry) = bodies.entry(copy) {
            entry.insert(writer.function(copy, &samplers)?);
        }
    }
    check_calls(shader, &bodies)?;
    check_inlined_size(shader, &bodies)?;
    code.text += &writer.texture_functions.text;
    code.text.extend(bodies.values().map(|body| body.text.as_str()));
    Ok(Code { used: writer.used, reads_picture: writer.reads_picture, ..code })
}

/// Resolves the names in every helper function, so that one that nothing calls is checked too.
pub(super) fn check_helpers(shader: &Shader, sources: &Sources, version: Version) -> Result<()> {
    let mut writer = Writer::new(shader, sources, version, Stage::Fragment)?;
    writer.globals()?;
    for (function, written) in shader.functions.iter().enumerate() {
        if !ENTRY_POINTS.contains(&&*written.name.text) {
            let sampler = |it: &Parameter| is_sampler(it).then(Sampler::sprite);
            let samplers = written.parameters.iter().map(sampler).collect();
            writer.function(FunctionCopy { function, number: 0 }, &samplers)?;
        }
    }
    Ok(())
}

/// The GLSL compiler compares each call with each, and drivers recurse as deep as calls nest.
fn check_calls(shader: &Shader, bodies: &BTreeMap<FunctionCopy, Body>) -> Result<()> {
    let mut depths: BTreeMap<FunctionCopy, u32> = BTreeMap::new();
    let mut pairs = 0;
    for (copy, body) in bodies {
        let name = &shader.functions[copy.function].name;
        let callees: BTreeSet<_> = body.calls.iter().collect();
        let below = callees.iter().copied().flatten().filter_map(|it| depths.get(it)).max();
        let depth = below.map_or(0, |below| below + 1);
        if depth > MAX_NESTING {
            return name.place.refuse(format!("calls nest over {MAX_NESTING} deep from `{name}`"));
        }
        pairs += callees.len();
        if pairs > MAX_CALL_PAIRS as usize {
            let cause = format!("over {MAX_CALL_PAIRS} pairs of functions call one another");
            return name.place.refuse(cause);
        }
        depths.insert(*copy, depth);
    }
    Ok(())
}

/// Drivers inline every call, and functions that each call the one before twice double the work.
fn check_inlined_size(shader: &Shader, bodies: &BTreeMap<FunctionCopy, Body>) -> Result<()> {
    let mut sizes: BTreeMap<FunctionCopy, usize> = BTreeMap::new();
    for (copy, body) in bodies {
        let largest = |overloads: &Vec<_>| overloads.iter().filter_map(|it| sizes.get(it)).max();
        let size = body
            .calls
            .iter()
            .filter_map(largest)
            .fold(body.operations, |sum, it| sum.saturating_add(*it));
        if size > MAX_OPERATIONS as usize {
            let name = &shader.functions[copy.function].name;
            let cause = format!("`{name}` and its calls have over {MAX_OPERATIONS} operations");
            return name.place.refuse(cause);
        }
        sizes.insert(*copy, size);
    }
    Ok(())
}

fn is_sampler(parameter: &Parameter) -> bool {
    let of = &parameter.variable.of;
    &*of.name.text == "sampler2D" && matches!(of.length, Length::NoArray)
}

impl Body {
    /// Makes the GLSL compiler blame `place` for what follows.
    fn go_to(&mut self, place: Place, sources: &Sources) {
        match self.place.replace(place) {
            Some(last) if last == place => {}
            Some(last) if last.file == place.file => {
                self.text += &format!("\n#line {}\n", place.line)
            }
            _ => {
                let file = sources.files[place.file].label();
                self.text += &format!("\n#line {} \"{file}\"\n", place.line);
            }
        }
    }
}

impl<'a> Writer<'a> {
    fn new(
        shader: &'a Shader,
        sources: &'a Sources,
        version: Version,
        stage: Stage,
    ) -> Result<Self> {
        let mut overloads: HashMap<_, Vec<_>> = HashMap::new();
        for (index, Function { name, parameters, result, .. }) in
            shader.functions.iter().enumerate()
        {
            let same_name = overloads.entry(name.text.clone()).or_default();
            let is_plain =
                same_name.is_empty() && parameters.is_empty() && &*result.name.text == "void";
            if ENTRY_POINTS.contains(&&*name.text) && !is_plain {
                return name
                    .place
                    .refuse(format!("there can only be one `{name}`, as `void {name}()`"));
            }
            if same_name.len() >= MAX_OVERLOADS as usize {
                return name
                    .place
                    .refuse(format!("over {MAX_OVERLOADS} functions are called `{name}`"));
            }
            same_name.push(index);
        }
        Ok(Self {
            shader,
            sources,
            version,
            stage,
            names: Names::new(),
            overloads,
            array_fields: HashMap::new(),
            copy_numbers: HashMap::new(),
            to_write: Vec::new(),
            texture_functions: Body::default(),
            used: HashSet::new(),
            reads_picture: false,
            linear_colors: HashSet::new(),
            function: None,
            result: None,
            body: Body::default(),
            operations: 0,
            is_folded: true,
        })
    }

    fn put(&mut self, text: &str) {
        self.body.text += text;
    }

    /// Moves to `place` for so many operations.
    fn spend(&mut self, operations: usize, place: Place) -> Result<()> {
        self.body.go_to(place, self.sources);
        self.body.operations += operations;
        self.operations += operations;
        if self.operations > MAX_OPERATIONS as usize {
            return place.refuse(format!("the shader has over {MAX_OPERATIONS} operations"));
        }
        Ok(())
    }

    fn zero(&mut self, shape: &Shape, place: Place) -> Result<()> {
        self.spend(shape.numbers, place)?;
        self.put(&shape.zero());
        Ok(())
    }

    fn is_in_entry_point(&self) -> bool {
        self.function
            .is_some_and(|it| ENTRY_POINTS.contains(&&*self.shader.functions[it].name.text))
    }

    fn function(&mut self, copy: FunctionCopy, samplers: &SamplerArguments) -> Result<Body> {
        let Function { result, name, parameters, body } = &self.shader.functions[copy.function];
        self.function = Some(copy.function);
        self.spend(1 + parameters.len(), name.place)?;
        self.result = match &*result.name.text {
            "void" => None,
            _ => Some(self.names.shape(result, None)?),
        };
        let result = self.result.as_ref().map_or("void".into(), Shape::glsl);
        self.names.open_scope();
        let mut declared = Vec::new();
        let mut outputs = Vec::new();
        for (Parameter { direction, variable }, sampler) in parameters.iter().zip(samplers) {
            if let Some(sampler) = sampler {
                self.names.declare(&variable.name, Meaning::Sampler(sampler.clone()))?;
                continue;
            }
            let shape = self.names.shape(&variable.of, None)?;
            declared.push(format!("{direction} {} {}", shape.glsl(), mangled(&variable.name.text)));
            if *direction == "out" {
                outputs.push((&variable.name, shape.clone()));
            }
            let meaning = if variable.is_constant { Meaning::ReadOnly } else { Meaning::Variable };
            self.names.declare(&variable.name, meaning(shape))?;
        }
        let glsl_name = mangled_function(&name.text, copy.number);
        self.put(&format!("{result} {glsl_name}({}) {{ ", declared.join(", ")));
        for (name, shape) in outputs {
            self.put(&format!("{} = ", mangled(&name.text)));
            self.zero(&shape, name.place)?;
            self.put("; ");
        }
        self.block(body)?;
        self.put("}");
        self.names.close_scope();
        Ok(std::mem::take(&mut self.body))
    }
}
