//! Lays out the labels and timestamps of a plan ahead of recording, so that recording changes
//! nothing and any pass can be recorded by itself.

use std::{ffi::CStr, fmt::Display, io::Write, ops::Range};

use super::{TimingKind, commands::Commands, timing::Queries};
use crate::{
    draw::{DrawList, Owner},
    plan::{Op, Pass, Schedule, Scope},
    resources::Resources,
};

/// A command that only tools see, or the draws between two such.
#[derive(Clone)]
pub(super) enum Mark {
    /// Into `Scopes::labels`.
    BeginLabel(usize),
    EndLabel,
    Timestamp(u32),
    /// Into `Schedule::draws`.
    Draws(Range<usize>),
}

pub(super) struct Label {
    /// Into `Scopes::text`, with its NUL.
    text: Range<usize>,
    pub color: [f32; 4],
    /// The label that it is within.
    pub outer: Option<usize>,
}

/// Where an operation starts.
#[derive(Clone, Copy)]
struct Start {
    mark: usize,
    /// The innermost label that is open there.
    label: Option<usize>,
}

/// It is empty where there are neither labels nor timings.
#[derive(Default)]
pub(super) struct Scopes {
    marks: Vec<Mark>,
    /// One for each of `Schedule::ops`, and one for their end.
    starts: Vec<Start>,
    pub labels: Vec<Label>,
    text: Vec<u8>,
}

impl Scopes {
    pub fn clear(&mut self) {
        self.marks.clear();
        self.starts.clear();
        self.labels.clear();
        self.text.clear();
    }

    /// Those of a scope's begin or end, or all that is inside a pass.
    #[inline]
    pub fn marks_of(&self, op: usize) -> &[Mark] {
        match self.starts.get(op..op + 2) {
            Some([start, end]) => &self.marks[start.mark..end.mark],
            _ => &[],
        }
    }

    /// The innermost label that is open before an operation.
    pub fn open_before(&self, op: usize) -> Option<usize> {
        self.starts.get(op)?.label
    }

    pub fn text(&self, label: &Label) -> &CStr {
        CStr::from_bytes_with_nul(&self.text[label.text.clone()]).unwrap_or_default()
    }
}

pub(super) struct ScopeWriter<'a> {
    out: &'a mut Scopes,
    queries: &'a mut Queries,
    list: &'a DrawList,
    resources: &'a Resources,
    has_labels: bool,
    /// The innermost label that is open.
    open: Option<usize>,
    /// The innermost owner whose label is open.
    entered: Owner,
}

impl<'a> ScopeWriter<'a> {
    /// `out` is empty, and `queries` has room for two timestamps in each scope if it is timing.
    pub fn new(
        out: &'a mut Scopes,
        queries: &'a mut Queries,
        list: &'a DrawList,
        resources: &'a Resources,
        has_labels: bool,
    ) -> Self {
        Self { out, queries, list, resources, has_labels, open: None, entered: Owner::NOBODY }
    }

    pub fn run(mut self, schedule: &Schedule) {
        if !self.has_labels && !self.queries.is_timing() {
            return;
        }
        self.begin_label("ashfx", Commands::ROOT_COLOR);
        for op in &schedule.ops {
            self.note_start();
            match op {
                Op::Begin(scope) => self.begin_scope(*scope),
                Op::End => {
                    self.end();
                    self.enter(Owner::NOBODY);
                }
                Op::Pass(index) => self.pass(schedule, &schedule.passes[*index]),
                Op::Barrier(_) | Op::Clear(_) | Op::Copy { .. } => {}
            }
        }
        self.note_start();
    }

    fn note_start(&mut self) {
        self.out.starts.push(Start { mark: self.out.marks.len(), label: self.open });
    }

    fn pass(&mut self, schedule: &Schedule, pass: &Pass) {
        // The draws of other passes are part of a scope round the whole pass.
        if !pass.role.has_target_draws() {
            return;
        }
        let draws = &self.list.draws;
        let mut first = pass.draws.start;
        for run in schedule.draws[pass.draws.clone()].chunk_by(|one, other| {
            draws[one.draw as usize].owner == draws[other.draw as usize].owner
        }) {
            self.begin_draws(run[0].draw);
            self.out.marks.push(Mark::Draws(first..first + run.len()));
            self.end();
            first += run.len();
        }
        self.enter(Owner::NOBODY);
    }

    fn begin_scope(&mut self, scope: Scope) {
        match scope {
            Scope::Wave(wave) => {
                let label = format_args!("wave {wave}");
                self.begin(TimingKind::Wave, Owner::NOBODY, label, label);
            }
            Scope::Mask => {
                self.begin(TimingKind::Mask, Owner::NOBODY, "reactive mask", "reactive mask");
            }
            Scope::Copy => self.begin(TimingKind::Copy, Owner::NOBODY, "copy", "copy"),
            Scope::Steps { owner } => self.begin_passes(TimingKind::Steps, owner, "steps"),
            Scope::Scratch { owner } => {
                self.begin_passes(TimingKind::Effect, owner, "scratch passes");
            }
        }
    }

    /// Opens the scope of the passes that an effect needs before it is drawn.
    fn begin_passes(&mut self, kind: TimingKind, owner: Owner, what: &str) {
        let names = &self.list.names;
        let label = names.label(what, owner);
        if names.is_part(owner) {
            self.enter(owner);
            self.begin(kind, owner, what, label);
        } else {
            self.begin(kind, owner, label, label);
        }
    }

    /// Opens the scope of the draws in a row that have the same owner as `first`.
    fn begin_draws(&mut self, first: u32) {
        let Self { list, resources, .. } = *self;
        let (names, owner) = (&list.names, list.draws[first as usize].owner);
        let kind = if owner == Owner::NOBODY { TimingKind::Copy } else { TimingKind::Effect };
        let label = names.draw_label(list.shader_name(first, resources), owner);
        self.enter(names.outer(owner));
        match names.is_part(owner) {
            true => self.begin(kind, owner, names.name(owner), label),
            false => self.begin(kind, owner, label, label),
        }
    }

    /// Closes and opens labels, until those of `owner` and of all that it is within are open. They
    /// are not timed, so that no time is counted twice.
    fn enter(&mut self, owner: Owner) {
        let names = &self.list.names;
        // An owner comes after all that it is within.
        while self.entered > owner {
            if !names.name(self.entered).is_empty() {
                self.end_label();
            }
            self.entered = names.outer(self.entered);
        }
        if self.entered < owner {
            self.enter(names.outer(owner));
            if !names.name(owner).is_empty() {
                self.begin_label(names.name(owner), Commands::DRAW_COLOR);
            }
            self.entered = owner;
        }
    }

    /// Opens a labelled and timed scope. `in_full` has the names of the labels round it too.
    fn begin(
        &mut self,
        kind: TimingKind,
        owner: Owner,
        label: impl Display,
        in_full: impl Display,
    ) {
        let color = match kind {
            TimingKind::Steps => Commands::STEP_COLOR,
            TimingKind::Wave => Commands::WAVE_COLOR,
            TimingKind::Copy | TimingKind::Mask => Commands::COPY_COLOR,
            TimingKind::Effect => Commands::DRAW_COLOR,
        };
        self.begin_label(label, color);
        let query = self.queries.begin(kind, &self.list.names, owner, in_full);
        self.out.marks.extend(query.map(Mark::Timestamp));
    }

    fn end(&mut self) {
        self.out.marks.extend(self.queries.end().map(Mark::Timestamp));
        self.end_label();
    }

    #[inline]
    fn begin_label(&mut self, label: impl Display, color: [f32; 4]) {
        if !self.has_labels {
            return;
        }
        let Scopes { marks, labels, text, .. } = self.out;
        let start = text.len();
        // Writing to a Vec cannot fail.
        let _ = write!(text, "{label}");
        text[start..].iter_mut().filter(|byte| **byte == 0).for_each(|byte| *byte = b' ');
        text.push(0);
        marks.push(Mark::BeginLabel(labels.len()));
        let outer = self.open.replace(labels.len());
        labels.push(Label { text: start..text.len(), color, outer });
    }

    #[inline]
    fn end_label(&mut self) {
        if let Some(open) = self.open {
            self.open = self.out.labels[open].outer;
            self.out.marks.push(Mark::EndLabel);
        }
    }
}
