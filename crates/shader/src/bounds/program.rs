//! The part of a graph that some results depend on, as a flat list to run at each draw.

use super::{
    graph::{Expression, Graph, Id},
    operation::Operation,
    range::Range,
};

/// What a draw tells a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A float in a block, at an offset in bytes.
    Float(Block, u32),
    /// The same for an integer or a boolean.
    Integer(Block, u32),
    /// Along an axis of `gl_FragCoord`.
    FragCoord(u8),
    /// `gl_VertexIndex`.
    VertexIndex,
    /// A varying of the fragment stage, or an attribute of the vertex stage.
    Varying(Component),
    /// How much a varying rises from one pixel to the next.
    Slope {
        /// The varying.
        component: Component,
        /// 0 across, and 1 down.
        axis: u8,
    },
    /// Any channel of the screen.
    Screen,
    /// A sample of a texture.
    Texel {
        /// The texture's slot.
        slot: u8,
        /// From 0 for red to 3 for alpha.
        channel: u8,
        /// Whether it may be premultiplied.
        is_color: bool,
    },
    /// A side of a texture, in texels.
    TextureSize {
        /// The texture's slot.
        slot: u8,
        /// 0 for the width, and 1 for the height.
        axis: u8,
    },
}

/// Values that are the same for a whole draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Block {
    /// A [`ViewBlock`](crate::bindings::ViewBlock).
    View,
    /// A [`DrawBlock`](crate::bindings::DrawBlock).
    Draw,
    /// The shader's own.
    Parameters,
    /// The specialization [`Constants`](crate::bindings::Constants).
    Constants,
}

/// One number of the variable at a location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Component {
    /// The variable's location.
    pub location: u32,
    /// Which of its numbers.
    pub index: u32,
}

/// A line of the source. It is all zero in a module that has no debug information.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// The id of the string that names its file.
    pub(super) file: u32,
    pub(super) number: u32,
}

/// A place among the values that a program works out.
pub type Register = usize;

struct Step {
    operation: Operation,
    operands: [u32; 4],
    /// The inputs that its result depends on, each by its `input_bit`.
    inputs: u64,
}

/// The last bit stands for all later inputs too.
#[inline]
fn input_bit(index: usize) -> u64 {
    1 << index.min(63)
}

/// What the latest run of one program left, so that the next need only redo what has changed.
/// It must not be given to another program.
#[derive(Default)]
pub struct Registers(Vec<Range>);

/// A list of scalar operations.
///
/// Its registers hold the fixed ranges, then the inputs, then the result of each step.
#[derive(Default)]
pub struct Program {
    fixed: Vec<Range>,
    inputs: Vec<Input>,
    steps: Vec<Step>,
    /// One for each register.
    lines: Vec<Line>,
}

impl Program {
    /// Also returns what finds the register of each of `results`.
    pub(super) fn slice(graph: &Graph, results: &[Id]) -> (Self, impl Fn(Id) -> Register + use<>) {
        let mut is_needed = vec![false; graph.nodes.len()];
        results.iter().for_each(|id| is_needed[id.0 as usize] = true);
        for (at, node) in graph.nodes.iter().enumerate().rev() {
            if is_needed[at]
                && let (Expression::Apply(_, operands), None) = (node.expression, node.fixed)
            {
                operands.iter().for_each(|id| is_needed[id.0 as usize] = true);
            }
        }
        let mut needed: Vec<_> =
            graph.nodes.iter().enumerate().filter(|&(at, _)| is_needed[at]).collect();
        // Fixed ranges come first, then inputs, then steps.
        needed.sort_by_key(|(_, node)| {
            (node.fixed.is_none(), matches!(node.expression, Expression::Apply(..)))
        });

        let mut program = Self::default();
        let mut registers = vec![0; graph.nodes.len()];
        let mut inputs_of = vec![0; graph.nodes.len()];
        for (at, node) in needed {
            registers[at] = program.lines.len() as u32;
            program.lines.push(node.line);
            match (node.fixed, node.expression) {
                (None, Expression::Input(input)) => {
                    inputs_of[at] = input_bit(program.inputs.len());
                    program.inputs.push(input);
                }
                (None, Expression::Apply(operation, operands)) => {
                    let inputs = operands.iter().fold(0, |all, id| all | inputs_of[id.0 as usize]);
                    inputs_of[at] = inputs;
                    let operands = operands.map(|id| registers[id.0 as usize]);
                    program.steps.push(Step { operation, operands, inputs });
                }
                (fixed, _) => program.fixed.push(fixed.unwrap_or(Range::ANY)),
            }
        }
        (program, move |id: Id| registers[id.0 as usize] as Register)
    }

    pub(super) fn steps(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn takes(&self, input: Input) -> bool {
        self.inputs.contains(&input)
    }

    pub(super) fn has(&self, operation: Operation) -> bool {
        self.steps.iter().any(|it| it.operation == operation)
    }

    /// Gives the value of every register. Only the steps that depend on an input which differs
    /// from the latest run's are taken again, so the values are those of a whole run.
    #[inline]
    pub fn run<'a>(
        &self,
        Registers(registers): &'a mut Registers,
        input: impl Fn(Input) -> Range,
    ) -> &'a [Range] {
        if registers.is_empty() {
            self.run_whole(registers, &input);
            return registers;
        }
        let mut changed = 0;
        let inputs = registers[self.fixed.len()..].iter_mut().zip(&self.inputs);
        for (index, (register, &wanted)) in inputs.enumerate() {
            let value = input(wanted);
            if !value.is_identical_to(register.get()) {
                register.set(value);
                changed |= input_bit(index);
            }
        }
        if changed != 0 {
            self.run_steps(registers, Some(changed));
        }
        registers
    }

    #[cold]
    fn run_whole(&self, registers: &mut Vec<Range>, input: &dyn Fn(Input) -> Range) {
        registers.reserve_exact(self.lines.len());
        registers.extend_from_slice(&self.fixed);
        registers.extend(self.inputs.iter().map(|&it| input(it)));
        registers.resize(self.lines.len(), Range::ANY);
        self.run_steps(registers, None);
    }

    /// Takes the steps that depend on the `changed` inputs, or else all. It is not generic, so that
    /// it is compiled here, where the operations can be inlined into it.
    fn run_steps(&self, registers: &mut [Range], changed: Option<u64>) {
        let first = self.fixed.len() + self.inputs.len();
        for (at, Step { operation, operands, inputs }) in (first..).zip(&self.steps) {
            if changed.is_none_or(|changed| changed & inputs != 0) {
                let result = operation.apply(|operand| registers[operands[operand] as usize].get());
                registers[at].set(result);
            }
        }
    }

    /// After a run, the line where the value in `register` first lost its bounds.
    pub fn blame(&self, registers: &[Range], mut register: Register) -> Line {
        let first_step = self.fixed.len() + self.inputs.len();
        let mut line = self.lines[register];
        while let Some(step) = register.checked_sub(first_step).map(|at| &self.steps[at]) {
            let operands = step.operands.map(|it| it as Register);
            let is_cause = |&it: &Register| match registers[register].is_infinite() {
                true => registers[it].is_infinite(),
                false => registers[it].may_be_nan,
            };
            let Some(cause) = operands.into_iter().find(is_cause) else { break };
            register = cause;
            // Inputs and constants have no line of their own.
            line = Some(self.lines[cause]).filter(|it| it.number > 0).unwrap_or(line);
        }
        line
    }
}
