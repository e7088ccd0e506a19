//! Works out constant expressions: defaults, hints, array lengths and `#if`s.

use std::rc::Rc;

use super::syntax::{Expression, Form, Length, Numeric, Scalar, Type, swizzle};
use crate::limits::MAX_NUMBERS;

#[derive(Clone, Debug)]
pub(super) struct Value {
    /// Its type, or that of an array's elements.
    pub of: Numeric,
    pub is_array: bool,
    /// Element by element, and column by column.
    pub numbers: Rc<[f64]>,
}

/// Gives the value of a named constant.
pub(super) type Lookup<'a> = &'a dyn Fn(&str) -> Option<Value>;

impl Value {
    pub fn vector(scalar: Scalar, numbers: &[f64]) -> Self {
        Self::new(Numeric { scalar, rows: numbers.len(), columns: 1 }, numbers)
    }

    pub fn whole(number: f64) -> Self {
        Self::vector(Scalar::Int, &[number])
    }

    fn new(of: Numeric, numbers: &[f64]) -> Self {
        let convert = |&number: &f64| match of.scalar {
            Scalar::Bool => f64::from(number != 0.0),
            Scalar::Int => (number as i64 as i32).into(),
            Scalar::Uint => (number as i64 as u32).into(),
            Scalar::Float => number,
        };
        Self { of, is_array: false, numbers: numbers.iter().map(convert).collect() }
    }

    /// A matrix with `number` along its diagonal.
    pub fn diagonal(of: Numeric, number: f64) -> Self {
        let at = |index| if index % of.rows == index / of.rows { number } else { 0.0 };
        Self::new(of, &(0..of.numbers()).map(at).collect::<Vec<_>>())
    }

    pub fn single(&self) -> Option<f64> {
        if let [number] = *self.numbers { Some(number) } else { None }
    }

    /// As a variable of the type `of` holds it. `None` where it has another shape.
    pub fn stored_as(&self, of: Numeric) -> Option<Self> {
        let fits = (of.rows, of.columns) == (self.of.rows, self.of.columns);
        fits.then(|| Self { is_array: self.is_array, ..Self::new(of, &self.numbers) })
    }
}

/// `None` where it is not constant, or uses what only the GLSL compiler works out.
pub(super) fn evaluate(expression: &Expression, lookup: Lookup<'_>) -> Option<Value> {
    let value = |inner| evaluate(inner, lookup);
    match &*expression.form {
        Form::Literal(scalar, number) => Some(Value::vector(*scalar, &[*number])),
        Form::Name(name) => lookup(&name.text),
        Form::Group(inner) => value(inner),
        Form::Prefix(operator, inner) => prefix(operator, value(inner)?),
        Form::Binary(left, operator, right) => binary(value(left)?, operator, value(right)?),
        Form::Choose { condition, then, otherwise } => {
            value(if value(condition)?.single()? != 0.0 { then } else { otherwise })
        }
        Form::Call(callee, arguments) => call(callee, &evaluate_all(arguments, lookup)?),
        Form::List(elements) => array(&evaluate_all(elements, lookup)?),
        Form::Index(whole, index) => element(value(whole)?, value(index)?.single()?),
        Form::Field(vector, field) => components(value(vector)?, &field.text),
        Form::Count(array) => {
            value(array).map(|it| Value::whole((it.numbers.len() / it.of.numbers()) as f64))
        }
        Form::Quoted | Form::Postfix(..) | Form::Assign(..) => None,
    }
}

/// No argument or element is itself an array.
fn evaluate_all(expressions: &[Expression], lookup: Lookup<'_>) -> Option<Vec<Value>> {
    expressions.iter().map(|it| evaluate(it, lookup).filter(|it| !it.is_array)).collect()
}

fn array(elements: &[Value]) -> Option<Value> {
    let of = elements.iter().map(|it| it.of).max_by_key(|it| it.scalar)?;
    let elements: Vec<_> = elements.iter().map(|it| it.stored_as(of)).collect::<Option<_>>()?;
    let numbers: Rc<[f64]> = elements.iter().flat_map(|it| it.numbers.iter().copied()).collect();
    (numbers.len() <= MAX_NUMBERS as usize).then_some(Value { of, is_array: true, numbers })
}

fn element(whole: Value, index: f64) -> Option<Value> {
    let of = match whole.of {
        of if whole.is_array => of,
        of if of.columns > 1 => Numeric { columns: 1, ..of },
        of => Numeric { rows: 1, ..of },
    };
    let numbers = whole.numbers.chunks(of.numbers()).nth(usize::try_from(index as i64).ok()?)?;
    Some(Value::new(of, numbers))
}

fn components(vector: Value, field: &str) -> Option<Value> {
    let picked = swizzle(field)?.into_iter().map(|index| vector.numbers.get(index).copied());
    Some(Value::vector(vector.of.scalar, &picked.collect::<Option<Vec<_>>>()?))
}

/// Applies `function` to each component, with a scalar standing for all of them.
fn each(
    arguments: &[Value],
    scalar: Option<Scalar>,
    function: impl Fn(&[f64]) -> Option<f64>,
) -> Option<Value> {
    let widest = arguments.iter().map(|it| it.of).max_by_key(|it| it.numbers())?;
    let scalar = scalar.or(arguments.iter().map(|it| it.of.scalar).max())?;
    let component = |index: usize| {
        let number = |it: &Value| it.single().or(it.numbers.get(index).copied());
        function(&arguments.iter().map(number).collect::<Option<Vec<_>>>()?)
    };
    let numbers: Vec<_> = (0..widest.numbers()).map(component).collect::<Option<_>>()?;
    Some(Value::new(Numeric { scalar, ..widest }, &numbers))
}

fn prefix(operator: &str, value: Value) -> Option<Value> {
    each(&[value], None, |it| match operator {
        "+" => Some(it[0]),
        "-" => Some(0.0 - it[0]),
        "!" => Some(f64::from(it[0] == 0.0)),
        "~" => Some(!(it[0] as i64) as f64),
        _ => None,
    })
}

fn binary(left: Value, operator: &str, right: Value) -> Option<Value> {
    let (a, b) = (*left.numbers.first()?, *right.numbers.first()?);
    let truth = match operator {
        "==" => left.numbers == right.numbers,
        "!=" => left.numbers != right.numbers,
        "<" => a < b,
        ">" => a > b,
        "<=" => a <= b,
        ">=" => a >= b,
        "&&" => a != 0.0 && b != 0.0,
        "||" => a != 0.0 || b != 0.0,
        _ => return arithmetic([left, right], operator),
    };
    Some(Value::vector(Scalar::Bool, &[truth.into()]))
}

fn arithmetic(sides: [Value; 2], operator: &str) -> Option<Value> {
    let has_matrix = sides.iter().any(|it| it.of.columns > 1);
    if operator == "*" && has_matrix && sides.iter().all(|it| it.single().is_none()) {
        return None;
    }
    each(&sides, None, |it| {
        let (a, b) = (it[0] as i64, it[1] as i64);
        Some(match operator {
            "+" => it[0] + it[1],
            "-" => it[0] - it[1],
            "*" => it[0] * it[1],
            "/" if it[1] != 0.0 => it[0] / it[1],
            "%" => a.checked_rem(b)? as f64,
            "&" => (a & b) as f64,
            "|" => (a | b) as f64,
            "^" => (a ^ b) as f64,
            "<<" => a.checked_shl(b.try_into().ok()?)? as u32 as f64,
            ">>" => a.checked_shr(b.try_into().ok()?)? as f64,
            _ => return None,
        })
    })
}

fn call(callee: &Type, arguments: &[Value]) -> Option<Value> {
    let name = &*callee.name.text;
    match (Numeric::named(name), &callee.length) {
        (Some(of), Length::NoArray) => construct(of, arguments),
        (Some(of), _) => array(arguments)?.stored_as(of),
        (None, _) => function(name, arguments),
    }
}

fn construct(of: Numeric, arguments: &[Value]) -> Option<Value> {
    let numbers: Vec<_> = arguments.iter().flat_map(|it| it.numbers.iter().copied()).collect();
    match (arguments, numbers.as_slice()) {
        (_, &[number]) if of.columns > 1 => Some(Value::diagonal(of, number)),
        (_, &[number]) => Some(Value::new(of, &vec![number; of.rows])),
        ([matrix], _) if matrix.of.columns > 1 && matrix.of != of => None,
        ([_], _) => Some(Value::new(of, numbers.get(..of.numbers())?)),
        _ => (numbers.len() == of.numbers()).then(|| Value::new(of, &numbers)),
    }
}

fn function(name: &str, arguments: &[Value]) -> Option<Value> {
    let length = arguments.first()?.numbers.iter().map(|it| it * it).sum::<f64>().sqrt();
    if name == "length" {
        return Some(Value::vector(Scalar::Float, &[length]));
    }
    let keeps_type = ["abs", "min", "max", "clamp"].contains(&name);
    each(arguments, (!keeps_type).then_some(Scalar::Float), |numbers| {
        Some(match (name, numbers) {
            ("normalize", [x]) => x / length,
            ("abs", [x]) => x.abs(),
            ("radians", [x]) => x.to_radians(),
            ("degrees", [x]) => x.to_degrees(),
            ("sin", [x]) => x.sin(),
            ("cos", [x]) => x.cos(),
            ("tan", [x]) => x.tan(),
            ("asin", [x]) => x.asin(),
            ("acos", [x]) => x.acos(),
            ("atan", [x]) => x.atan(),
            ("atan", [y, x]) => y.atan2(*x),
            ("sqrt", [x]) => x.sqrt(),
            ("exp", [x]) => x.exp(),
            ("exp2", [x]) => x.exp2(),
            ("log", [x]) => x.ln(),
            ("log2", [x]) => x.log2(),
            ("floor", [x]) => x.floor(),
            ("ceil", [x]) => x.ceil(),
            ("round", [x]) => x.round(),
            ("trunc", [x]) => x.trunc(),
            ("fract", [x]) => x - x.floor(),
            ("pow", [x, y]) => x.powf(*y),
            ("mod", [x, y]) => x - y * (x / y).floor(),
            ("min", [x, y]) => x.min(*y),
            ("max", [x, y]) => x.max(*y),
            ("clamp", [x, low, high]) => x.max(*low).min(*high),
            ("mix", [x, y, share]) => x + (y - x) * share,
            _ => return None,
        })
    })
}
