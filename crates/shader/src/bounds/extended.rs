//! GLSL's built-in functions, as scalar operations.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E};

use super::{
    arithmetic::unsigned,
    codes::glsl,
    graph::{Graph, Id, ONE, ZERO},
    operation::Operation::*,
    walker::Walker,
};

impl Walker<'_> {
    /// The numbers of the result, of which there are none where it is unknown.
    pub fn extended(&mut self, instruction: u32, operands: &[u32], size: usize) -> Option<Vec<Id>> {
        Some(match (instruction, operands) {
            (glsl::MODF, &[x, whole_part]) => {
                let x = self.numbers(x)?;
                let whole: Vec<_> = x.iter().map(|&it| self.graph.apply(Truncate, [it])).collect();
                self.store(whole_part, &whole)?;
                let signed_fraction = |&it: &Id| {
                    let [sign, size] =
                        [Sign, Abs].map(|operation| self.graph.apply(operation, [it]));
                    let fraction = self.graph.apply(Fract, [size]);
                    self.graph.apply(Multiply, [sign, fraction])
                };
                x.iter().map(signed_fraction).collect()
            }
            (glsl::FREXP, &[_, exponent]) => {
                let unknown = self.unknowns(size);
                self.store(exponent, &unknown)?;
                Vec::new()
            }
            (glsl::MATRIX_INVERSE | glsl::LENGTH..=glsl::REFRACT, _) => {
                let operands = operands.iter().map(|&id| self.numbers(id));
                let operands = operands.collect::<Option<Vec<_>>>()?;
                let operands: Vec<&[Id]> = operands.iter().map(|it| &it[..]).collect();
                geometric(&mut self.graph, instruction, &operands)
            }
            _ => self
                .each_component(operands, size, |graph, it| component(graph, instruction, it))
                .unwrap_or_default(),
        })
    }
}

fn geometric(graph: &mut Graph, instruction: u32, operands: &[&[Id]]) -> Vec<Id> {
    match (instruction, operands) {
        (glsl::LENGTH, [vector]) => vec![graph.length(vector)],
        (glsl::DISTANCE, [one, other]) => {
            let way: Vec<_> = one.iter().zip(*other).map(|(&a, &b)| graph.subtract(a, b)).collect();
            vec![graph.length(&way)]
        }
        (glsl::NORMALIZE, [vector]) => {
            let length = graph.length(vector);
            vector.iter().map(|&it| graph.apply(Direction, [it, length, ZERO])).collect()
        }
        (glsl::CROSS, [a @ [_, _, _], b @ [_, _, _]]) => [(1, 2), (2, 0), (0, 1)]
            .map(|(i, j)| determinant(graph, [a[i], a[j], b[i], b[j]]))
            .to_vec(),
        (glsl::REFLECT, [ray, normal]) => {
            let along = graph.dot(ray, normal);
            let factor = graph.scale(along, -2.0);
            ray.iter().zip(*normal).map(|(&a, &b)| graph.dot(&[a, b], &[ONE, factor])).collect()
        }
        (glsl::REFRACT, [ray, normal, [ratio]]) => {
            let along = graph.dot(ray, normal);
            let [along_squared, ratio_squared] =
                [along, *ratio].map(|it| graph.apply(Square, [it]));
            let across = graph.subtract(ONE, along_squared);
            let square = determinant(graph, [ONE, ratio_squared, across, ONE]);
            let square = graph.apply(Max, [square, ZERO]);
            let root = graph.apply(Sqrt, [square]);
            let factor = graph.dot(&[*ratio, root], &[along, ONE]);
            let bent = |(&a, &b): (&Id, &Id)| {
                let bent = determinant(graph, [a, b, factor, *ratio]);
                // A ray that is wholly reflected gives zero.
                graph.between(bent, ZERO)
            };
            ray.iter().zip(*normal).map(bent).collect()
        }
        (glsl::MATRIX_INVERSE, &[&[a, b, c, d]]) => {
            let divisor = determinant(graph, [a, b, c, d]);
            let [b, c] = [b, c].map(|it| graph.apply(Negate, [it]));
            [d, b, c, a].map(|it| graph.apply(Divide, [it, divisor])).to_vec()
        }
        _ => Vec::new(),
    }
}

/// `a * d - b * c`.
fn determinant(graph: &mut Graph, [a, b, c, d]: [Id; 4]) -> Id {
    let [first, second] = [[a, d], [b, c]].map(|pair| graph.apply(Multiply, pair));
    graph.subtract(first, second)
}

fn component(graph: &mut Graph, instruction: u32, [a, b, c]: [Id; 3]) -> Option<Id> {
    let mut nested = |outer, inner| {
        let inner = graph.apply(inner, [a]);
        graph.apply(outer, [inner])
    };
    Some(match instruction {
        glsl::S_ABS => nested(Wrap, Abs),
        glsl::CEIL => {
            let negated = nested(Floor, Negate);
            graph.apply(Negate, [negated])
        }
        glsl::ROUND | glsl::ROUND_EVEN => graph.apply(Round, [a]),
        glsl::TRUNC => graph.apply(Truncate, [a]),
        glsl::F_ABS => graph.apply(Abs, [a]),
        glsl::F_SIGN | glsl::S_SIGN => graph.apply(Sign, [a]),
        glsl::FLOOR => graph.apply(Floor, [a]),
        glsl::FRACT => graph.apply(Fract, [a]),
        glsl::RADIANS => graph.scale(a, 1f64.to_radians()),
        glsl::DEGREES => graph.scale(a, 1f64.to_degrees()),
        glsl::SIN => graph.apply(Sin, [a]),
        glsl::COS => graph.apply(Cos, [a]),
        glsl::TAN => {
            let sides = [Sin, Cos].map(|operation| graph.apply(operation, [a]));
            graph.apply(Divide, sides)
        }
        glsl::ASIN => graph.apply(Asin, [a]),
        glsl::ACOS => {
            let (right_angle, angle) = (graph.number(FRAC_PI_2), graph.apply(Asin, [a]));
            graph.subtract(right_angle, angle)
        }
        glsl::ATAN => graph.apply(Atan2, [a, ONE]),
        glsl::ATAN2 => graph.apply(Atan2, [a, b]),
        glsl::TANH => graph.apply(Tanh, [a]),
        glsl::POW => graph.apply(Pow, [a, b]),
        glsl::EXP => {
            let exponent = graph.scale(a, LOG2_E);
            graph.apply(Exp2, [exponent])
        }
        glsl::LOG => {
            let binary = graph.apply(Log2, [a]);
            graph.scale(binary, LN_2)
        }
        glsl::EXP2 => graph.apply(Exp2, [a]),
        glsl::LOG2 => graph.apply(Log2, [a]),
        glsl::SQRT => graph.apply(Sqrt, [a]),
        glsl::INVERSE_SQRT => {
            let root = graph.apply(Sqrt, [a]);
            graph.apply(Divide, [ONE, root])
        }
        glsl::F_MIN | glsl::S_MIN => graph.apply(Min, [a, b]),
        glsl::F_MAX | glsl::S_MAX => graph.apply(Max, [a, b]),
        glsl::U_MIN => unsigned(graph, Min, [a, b]),
        glsl::U_MAX => unsigned(graph, Max, [a, b]),
        glsl::F_CLAMP | glsl::S_CLAMP => {
            let raised = graph.apply(Max, [a, b]);
            graph.apply(Min, [raised, c])
        }
        glsl::F_MIX => graph.apply(Mix, [a, b, c]),
        glsl::STEP => graph.apply(LessOrEqual, [a, b]),
        // A driver that sees the division by zero may drop the clamp with it.
        glsl::SMOOTHSTEP if a == b => return None,
        glsl::SMOOTHSTEP => graph.apply(Smoothstep, [a, b, c]),
        glsl::FMA => graph.dot(&[a, c], &[b, ONE]),
        _ => return None,
    })
}
