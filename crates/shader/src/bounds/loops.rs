//! Loops. A short one with a constant count is written out. Any other is walked once, with each
//! variable that it changes standing for its values in all trips.

use std::{collections::BTreeMap, ops::Range};

use super::{
    flow::Call,
    graph::{FALSE, Id, TRUE},
    operation::Operation::*,
    walker::{Path, Value, Walker},
};

/// One trip of a loop that is being walked.
pub(super) struct OpenLoop {
    pub blocks: Range<usize>,
    /// The path into the next trip.
    pub next: Option<Path>,
    /// When the trip is made.
    condition: Id,
    /// What every trip must pass for the loop to go on.
    test: Option<Id>,
    /// Cells whose range is narrower after that test.
    narrowed: Vec<Narrowed>,
}

#[derive(PartialEq)]
enum Trip {
    /// It starts the loop afresh, and forgets what earlier trips found.
    First,
    Next,
}

struct Narrowed {
    cell: usize,
    before: Id,
    after: Id,
}

impl OpenLoop {
    /// `passed` goes on in the loop, after a `test` that is made under `condition`.
    pub fn note_test(&mut self, test: Id, condition: Id, passed: &mut Path) {
        if self.test.is_none() && condition == self.condition {
            self.test = Some(test);
            for it in &self.narrowed {
                if let Some(cell) =
                    passed.memory.get_mut(it.cell).filter(|cell| **cell == it.before)
                {
                    *cell = it.after;
                }
            }
        }
    }
}

/// A number of a variable that a loop changes.
struct Changed {
    start: Id,
    /// The unknown that stands for it at the top of a trip, and its value at the bottom.
    top: Id,
    bottom: Id,
}

impl<'a> Walker<'a> {
    pub fn walk_loop(
        &mut self,
        call: &mut Call<'a>,
        blocks: Range<usize>,
        entry: Path,
        cells: usize,
    ) -> Option<()> {
        let body = call.function.blocks.get(blocks.clone()).filter(|it| !it.is_empty())?;
        // A block within the loop that is reached from outside would be walked in every trip.
        call.waiting.range(blocks.clone()).next().is_none().then_some(())?;
        let outer = call.open_loop.take();
        let waiting = call.waiting.clone();
        let reads = self.reads.len();
        let mut trip = |walker: &mut Self, path: Path, narrowed, kind: Trip| {
            if kind == Trip::First {
                call.waiting.clone_from(&waiting);
                walker.reads.truncate(reads);
            }
            let Range { start, end } = blocks;
            let condition = path.condition;
            call.open_loop =
                Some(OpenLoop { blocks: start..end, next: None, condition, test: None, narrowed });
            walker.walk_block(call, start, path, cells)?;
            walker.walk_blocks(call, end, cells)?;
            call.open_loop.take()
        };

        let first_line = self.module.body(body).find_map(|it| self.line_of(it));
        let line = first_line.unwrap_or(self.graph.line);
        let mut next = Some(entry.clone());
        for count in 0..self.max_unrolled {
            let Some(path) = next.take() else { break };
            let kind = if count == 0 { Trip::First } else { Trip::Next };
            let made = trip(self, path, Vec::new(), kind)?;
            next = made.next;
            if made.test.is_some_and(|test| test != TRUE) {
                break;
            }
        }
        if next.is_some() {
            let mut top = entry.clone();
            let probe = loop {
                let probe = trip(self, top.clone(), Vec::new(), Trip::First)?;
                self.graph.line = line;
                if !self.forget_changes(&entry, &mut top, probe.next.as_ref()) {
                    break probe;
                }
            };
            let narrowed = self.sum_up(&entry, &mut top, &probe);
            trip(self, top, narrowed, Trip::First)?;
        }
        call.open_loop = outer;

        // Optimised code may use a loop's results after it, which would be those of the last trip alone.
        for instruction in self.module.body(body) {
            if let [type_id, id, ..] = *instruction.operands
                && self.module.types.flat_length(type_id).is_some()
                && let Some(Value::Numbers { numbers, .. }) = self.values.remove(&id)
            {
                let numbers = self.unknowns(numbers.len()).into();
                self.values.insert(id, Value::Numbers { type_id, numbers });
            }
        }
        Some(())
    }

    /// Makes unknown at the `top` what a trip has changed. Returns whether there was more of that.
    fn forget_changes(&mut self, entry: &Path, top: &mut Path, bottom: Option<&Path>) -> bool {
        let mut is_more = false;
        let bottom = bottom.map_or(&[][..], |it| &it.memory);
        for ((cell, &start), &end) in top.memory.iter_mut().zip(&entry.memory).zip(bottom) {
            if *cell == start && end != start {
                *cell = self.graph.unknown();
                is_more = true;
            }
        }
        is_more
    }

    /// Replaces the unknowns at the `top` with what `probe`, a trip from them, shows.
    fn sum_up(&mut self, entry: &Path, top: &mut Path, probe: &OpenLoop) -> Vec<Narrowed> {
        let bottom = probe.next.as_ref().map_or(&entry.memory, |it| &it.memory);
        let cells = entry.memory.iter().zip(&top.memory).zip(bottom).enumerate();
        let changed: BTreeMap<_, _> = cells
            .map(|(cell, ((&start, &top), &bottom))| (cell, Changed { start, top, bottom }))
            .filter(|(_, it)| it.start != it.top)
            .collect();
        let trips = probe.test.and_then(|test| self.trips(test, &changed));

        let mut narrowed = Vec::new();
        for (&cell, it) in &changed {
            let Some((step, trips)) = self.step(it.top, it.bottom).zip(trips) else {
                top.memory[cell] = self.graph.between(it.start, it.bottom);
                continue;
            };
            let minus_one = self.graph.number(-1.0);
            let earlier_trips = self.graph.apply(Add, [trips, minus_one]);
            let [before, after] = [trips, earlier_trips].map(|times| {
                let mut sum = self.graph.apply(Accumulate, [it.start, step.size, times]);
                if step.is_integer {
                    let whole = self.graph.apply(Round, [sum]);
                    sum = self.graph.apply(Wrap, [whole]);
                }
                self.graph.like(sum)
            });
            top.memory[cell] = before;
            narrowed.push(Narrowed { cell, before, after });
        }
        narrowed
    }

    /// What is added to `top` to make `bottom`.
    fn step(&self, top: Id, bottom: Id) -> Option<Step> {
        let of_integers = self.graph.operands(bottom, IntegerAdd);
        let [a, b, ..] = of_integers.or(self.graph.operands(bottom, Add))?;
        let size = if a == top { b } else { Some(a).filter(|_| b == top)? };
        Some(Step { size, is_integer: of_integers.is_some() })
    }

    /// How often `test` can pass, if it compares a counter with a limit.
    fn trips(&mut self, test: Id, changed: &BTreeMap<usize, Changed>) -> Option<Id> {
        if let Some([one, other, ..]) = self.graph.operands(test, And) {
            let one = self.trips_of_comparison(one, changed);
            return one.or_else(|| self.trips_of_comparison(other, changed));
        }
        self.trips_of_comparison(test, changed)
    }

    fn trips_of_comparison(&mut self, test: Id, changed: &BTreeMap<usize, Changed>) -> Option<Id> {
        let inclusive = self.graph.operands(test, LessOrEqual);
        let [low, high, ..] = inclusive.or(self.graph.operands(test, Less))?;
        let is_inclusive = if inclusive.is_some() { TRUE } else { FALSE };
        let counter = |side: Id| {
            let unsigned = self.graph.operands(side, Unsigned).filter(|_| side == low);
            let side = unsigned.or(self.graph.operands(side, ToFloat)).map_or(side, |it| it[0]);
            let it = changed.values().find(|it| it.top == side)?;
            Some((it.start, self.step(it.top, it.bottom)?.size))
        };
        let [start, step, limit] = match (counter(low), counter(high)) {
            (Some((start, step)), _) => [start, step, high],
            (_, Some((start, step))) => [start, step, low].map(|id| self.graph.apply(Negate, [id])),
            _ => return None,
        };
        Some(self.graph.apply(Trips, [start, step, limit, is_inclusive]))
    }
}

#[derive(Clone, Copy)]
struct Step {
    size: Id,
    is_integer: bool,
}
