//! GLSL's built-in functions, as scalar operations.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E};

use spirv::GlslStd450Op as Glsl;

use super::{
    arithmetic::unsigned,
    graph::{Graph, Id, ONE, ZERO},
    operation::Operation::*,
    walker::Walker,
};

impl Walker<'_> {
    /// The numbers of the result, of which there are none where it is unknown.
    pub fn extended(&mut self, number: u32, operands: &[u32], size: usize) -> Option<Vec<Id>> {
        let Some(function) = Glsl::from_u32(number) else { return Some(Vec::new()) };
        Some(match (function, operands) {
            (Glsl::Modf, &[x, whole_part]) => {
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
            (Glsl::Frexp, &[_, exponent]) => {
                let unknown = self.unknowns(size);
                self.store(exponent, &unknown)?;
                Vec::new()
            }
            _ if function == Glsl::MatrixInverse
                || (Glsl::Length..=Glsl::Refract).contains(&function) =>
            {
                let operands = operands.iter().map(|&id| self.numbers(id));
                let operands = operands.collect::<Option<Vec<_>>>()?;
                let operands: Vec<&[Id]> = operands.iter().map(|it| &it[..]).collect();
                geometric(&mut self.graph, function, &operands)
            }
            _ => self
                .each_component(operands, size, |graph, it| component(graph, function, it))
                .unwrap_or_default(),
        })
    }
}

fn geometric(graph: &mut Graph, function: Glsl, operands: &[&[Id]]) -> Vec<Id> {
    match (function, operands) {
        (Glsl::Length, [vector]) => vec![graph.length(vector)],
        (Glsl::Distance, [one, other]) => {
            let way: Vec<_> = one.iter().zip(*other).map(|(&a, &b)| graph.subtract(a, b)).collect();
            vec![graph.length(&way)]
        }
        (Glsl::Normalize, [vector]) => {
            let length = graph.length(vector);
            vector.iter().map(|&it| graph.apply(Direction, [it, length, ZERO])).collect()
        }
        (Glsl::Cross, [a @ [_, _, _], b @ [_, _, _]]) => [(1, 2), (2, 0), (0, 1)]
            .map(|(i, j)| determinant(graph, [a[i], a[j], b[i], b[j]]))
            .to_vec(),
        (Glsl::Reflect, [ray, normal]) => {
            let along = graph.dot(ray, normal);
            let factor = graph.scale(along, -2.0);
            ray.iter().zip(*normal).map(|(&a, &b)| graph.dot(&[a, b], &[ONE, factor])).collect()
        }
        (Glsl::Refract, [ray, normal, [ratio]]) => {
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
        (Glsl::MatrixInverse, &[&[a, b, c, d]]) => {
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

fn component(graph: &mut Graph, function: Glsl, [a, b, c]: [Id; 3]) -> Option<Id> {
    let mut nested = |outer, inner| {
        let inner = graph.apply(inner, [a]);
        graph.apply(outer, [inner])
    };
    Some(match function {
        Glsl::SAbs => nested(Wrap, Abs),
        Glsl::Ceil => {
            let negated = nested(Floor, Negate);
            graph.apply(Negate, [negated])
        }
        Glsl::Round | Glsl::RoundEven => graph.apply(Round, [a]),
        Glsl::Trunc => graph.apply(Truncate, [a]),
        Glsl::FAbs => graph.apply(Abs, [a]),
        Glsl::FSign | Glsl::SSign => graph.apply(Sign, [a]),
        Glsl::Floor => graph.apply(Floor, [a]),
        Glsl::Fract => graph.apply(Fract, [a]),
        Glsl::Radians => graph.scale(a, 1f64.to_radians()),
        Glsl::Degrees => graph.scale(a, 1f64.to_degrees()),
        Glsl::Sin => graph.apply(Sin, [a]),
        Glsl::Cos => graph.apply(Cos, [a]),
        Glsl::Tan => {
            let sides = [Sin, Cos].map(|operation| graph.apply(operation, [a]));
            graph.apply(Divide, sides)
        }
        Glsl::Asin => graph.apply(Asin, [a]),
        Glsl::Acos => {
            let right_angle = graph.number(FRAC_PI_2);
            let angle = graph.apply(Asin, [a]);
            graph.subtract(right_angle, angle)
        }
        Glsl::Atan => graph.apply(Atan2, [a, ONE]),
        Glsl::Atan2 => graph.apply(Atan2, [a, b]),
        Glsl::Tanh => graph.apply(Tanh, [a]),
        Glsl::Pow => graph.apply(Pow, [a, b]),
        Glsl::Exp => {
            let exponent = graph.scale(a, LOG2_E);
            graph.apply(Exp2, [exponent])
        }
        Glsl::Log => {
            let binary = graph.apply(Log2, [a]);
            graph.scale(binary, LN_2)
        }
        Glsl::Exp2 => graph.apply(Exp2, [a]),
        Glsl::Log2 => graph.apply(Log2, [a]),
        Glsl::Sqrt => graph.apply(Sqrt, [a]),
        Glsl::InverseSqrt => {
            let root = graph.apply(Sqrt, [a]);
            graph.apply(Divide, [ONE, root])
        }
        Glsl::FMin | Glsl::SMin => graph.apply(Min, [a, b]),
        Glsl::FMax | Glsl::SMax => graph.apply(Max, [a, b]),
        Glsl::UMin => unsigned(graph, Min, [a, b]),
        Glsl::UMax => unsigned(graph, Max, [a, b]),
        Glsl::FClamp | Glsl::SClamp => {
            let raised = graph.apply(Max, [a, b]);
            graph.apply(Min, [raised, c])
        }
        Glsl::FMix => graph.apply(Mix, [a, b, c]),
        Glsl::Step => graph.apply(LessOrEqual, [a, b]),
        // A driver that sees the division by zero may drop the clamp with it.
        Glsl::SmoothStep if a == b => return None,
        Glsl::SmoothStep => graph.apply(Smoothstep, [a, b, c]),
        Glsl::Fma => graph.dot(&[a, c], &[b, ONE]),
        _ => return None,
    })
}
