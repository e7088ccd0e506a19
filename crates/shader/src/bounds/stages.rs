//! What is kept of the analysis of each stage.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use super::{
    images::Descriptor,
    memory::OutputKind,
    operation::Operation,
    program::{Component, Input, Line, Program, Register},
    walker::Walker,
};
use crate::{ParsedStage, module::Module};

/// The most trips of a loop that are written out. If that makes too much, none are.
const MAX_UNROLLED: usize = 65;
/// A longer program is worth trading for wider bounds.
const MANY_STEPS: usize = 2000;

/// Which copy of the screen a sample reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReadKind {
    /// The screen as it is, or depth.
    Sharp,
    /// The blurred screen.
    Blurred,
    /// One of its mip levels.
    Level,
}

/// One sample of the screen.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ScreenRead {
    /// What it reads.
    pub kind: ReadKind,
    /// Whether the shader gets to it.
    pub condition: Register,
    /// Where it reads.
    pub pixel: [Register; 2],
    /// Its mip level.
    pub level: Register,
}

/// Where a fragment stage reads the screen.
#[derive(Default)]
pub struct FragmentBounds {
    /// Works out the registers of `reads`.
    pub program: Program,
    /// Each distinct sample once.
    pub reads: Vec<ScreenRead>,
    /// Where the analysis gave up, if it did. The stage may then read anything.
    pub given_up_at: Option<Line>,
    /// Whether a derivative has a say in where it reads. The program's inputs must then hold the
    /// helper pixels round the shape too.
    pub takes_derivatives: bool,
    files: HashMap<u32, String>,
}

/// A fragment stage that is analysed when first asked, since most draws declare their reads.
#[derive(Default)]
pub struct LazyBounds {
    /// `None` if it has no use of the screen.
    module: Option<Arc<Module>>,
    bounds: OnceLock<FragmentBounds>,
}

impl LazyBounds {
    /// It analyses nothing yet.
    pub fn of(fragment: &ParsedStage) -> Self {
        let mut used = fragment.resources.iter().filter(|it| it.is_used);
        let uses_screen = used.any(|it| Descriptor::at(it.set, it.binding).is_of_screen());
        Self { module: uses_screen.then(|| fragment.module.clone()), bounds: OnceLock::new() }
    }

    /// The first call runs the analysis.
    #[inline]
    pub fn get(&self) -> &FragmentBounds {
        self.bounds
            .get_or_init(|| self.module.as_deref().map(FragmentBounds::of).unwrap_or_default())
    }
}

impl FragmentBounds {
    fn of(module: &Module) -> Self {
        let mut bounds = Self::walk(module, MAX_UNROLLED);
        if bounds.given_up_at.is_some() || bounds.program.steps() + bounds.reads.len() > MANY_STEPS
        {
            bounds = Self::walk(module, 0);
        }
        Self { files: module.user_files.clone(), ..bounds }
    }

    fn given_up(line: Line) -> Self {
        Self { given_up_at: Some(line), ..Self::default() }
    }

    fn walk(module: &Module, max_unrolled: usize) -> Self {
        let mut walker = Walker::new(module, max_unrolled);
        if walker.run_main().is_none() {
            return Self::given_up(walker.graph.line);
        }
        let results =
            walker.reads.iter().flat_map(|it| [it.condition, it.pixel[0], it.pixel[1], it.level]);
        let (program, register) = Program::slice(&walker.graph, &results.collect::<Vec<_>>());
        let reads = walker.reads.iter().map(|it| ScreenRead {
            kind: it.kind,
            condition: register(it.condition),
            pixel: it.pixel.map(&register),
            level: register(it.level),
        });
        let mut reads: Vec<_> = reads.collect();
        reads.sort();
        reads.dedup();
        let takes_derivatives =
            program.has(Operation::Change) || program.has(Operation::IdealChange);
        Self { program, reads, takes_derivatives, ..Self::default() }
    }

    /// Whether any draw with it can read the screen.
    #[inline]
    pub fn may_read(&self) -> bool {
        self.given_up_at.is_some() || !self.reads.is_empty()
    }

    /// The file and the number of a line, if the module has them.
    pub fn source_of(&self, line: Line) -> Option<(&str, u32)> {
        Some((self.files.get(&line.file)?, line.number))
    }
}

/// The two factors of a position that is a matrix times a point.
pub struct Projection {
    /// Column by column.
    pub matrix: [Register; 16],
    /// With its w.
    pub point: [Register; 4],
}

/// Where a vertex stage puts a vertex, and what it tells the fragment stage.
pub struct VertexBounds {
    /// Works out the registers below, for one vertex.
    pub program: Program,
    /// Its `gl_Position`.
    pub position: [Register; 4],
    /// What that is the product of, if it is one.
    pub projection: Option<Projection>,
    /// Only those that have a say in where the screen is read.
    pub varyings: Vec<(Component, Register)>,
}

impl VertexBounds {
    /// `None` where the analysis gives up.
    pub fn of(vertex: &ParsedStage, fragment: &FragmentBounds) -> Option<Self> {
        let module = &*vertex.module;
        let unrolled = Self::walk(module, fragment, MAX_UNROLLED);
        unrolled
            .filter(|it| it.program.steps() <= MANY_STEPS)
            .or_else(|| Self::walk(module, fragment, 0))
    }

    fn walk(module: &Module, fragment: &FragmentBounds, max_unrolled: usize) -> Option<Self> {
        let mut walker = Walker::new(module, max_unrolled);
        walker.run_main()?;
        let mut position = Vec::new();
        let mut varyings = Vec::new();
        for output in &walker.outputs {
            let id = *walker.path.memory.get(output.cell)?;
            match output.kind {
                OutputKind::Position(0..4) => position.push(id),
                OutputKind::Varying(it) if fragment.program.takes(Input::Varying(it)) => {
                    varyings.push((it, id));
                }
                _ => {}
            }
        }
        let position = *position.first_chunk()?;
        let factors = walker.products.get(&position);
        let mut results = position.to_vec();
        results.extend(varyings.iter().map(|&(_, id)| id));
        results.extend(factors.iter().flat_map(|(matrix, point)| matrix.iter().chain(point)));
        let (program, register) = Program::slice(&walker.graph, &results);
        Some(Self {
            program,
            position: position.map(&register),
            projection: factors.map(|(matrix, point)| Projection {
                matrix: matrix.map(&register),
                point: point.map(&register),
            }),
            varyings: varyings.into_iter().map(|(varying, id)| (varying, register(id))).collect(),
        })
    }
}
