//! The names and decorations of a module's ids, and of their members.

use std::collections::HashMap;

use spirv::{BuiltIn, Decoration, Op};

use super::instruction::{Instruction, text};

/// An id, or one member of the struct with that id.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Subject {
    id: u32,
    member: Option<u32>,
}

impl Subject {
    pub fn member(id: u32, member: usize) -> Self {
        Self { id, member: Some(member as u32) }
    }
}

impl From<u32> for Subject {
    fn from(id: u32) -> Self {
        Self { id, member: None }
    }
}

#[derive(Default)]
pub(crate) struct Annotations {
    names: HashMap<Subject, String>,
    /// The first operand of each decoration, or 0 if it has none.
    decorations: HashMap<(Subject, Decoration), u32>,
}

impl Annotations {
    pub(super) fn add(&mut self, instruction: Instruction<'_>) {
        let (subject, rest) = match (instruction.op, instruction.operands) {
            (Op::Name | Op::Decorate, [id, rest @ ..]) => (Subject::from(*id), rest),
            (_, [id, member, rest @ ..]) => (Subject::member(*id, *member as usize), rest),
            _ => return,
        };
        if matches!(instruction.op, Op::Name | Op::MemberName) {
            self.names.insert(subject, text(rest));
        } else if let [kind, values @ ..] = rest
            && let Some(kind) = Decoration::from_u32(*kind)
        {
            self.decorations.insert((subject, kind), values.first().copied().unwrap_or(0));
        }
    }

    /// Empty in a module that was stripped of its names.
    pub fn name(&self, subject: impl Into<Subject>) -> &str {
        self.names.get(&subject.into()).map_or("", String::as_str)
    }

    pub fn decoration(&self, subject: impl Into<Subject>, kind: Decoration) -> Option<u32> {
        self.decorations.get(&(subject.into(), kind)).copied()
    }

    pub fn built_in(&self, subject: impl Into<Subject>) -> Option<BuiltIn> {
        BuiltIn::from_u32(self.decoration(subject, Decoration::BuiltIn)?)
    }
}
