//! Reads one value.

use super::{Reader, Reference, Result, Value, reader::Resolve};
use crate::limits::MAX_VALUE_NESTING;

impl Reader<'_> {
    pub(super) fn value(&mut self, resolve: Resolve, depth: usize) -> Result<Value> {
        if depth > MAX_VALUE_NESTING {
            return Err(self.error(format!("values may nest at most {MAX_VALUE_NESTING} deep")));
        }
        // These mark a `StringName` and a `NodePath`.
        if self.eat('&') || self.eat('^') || self.peek() == Some('"') {
            return self.string().map(Value::Text);
        }
        if self.eat('[') {
            return self.items(']', |it| it.value(resolve, depth + 1)).map(Value::List);
        }
        if self.eat('{') {
            let entry = |it: &mut Self| {
                let key = it.value(resolve, depth + 1)?;
                it.expect(':')?;
                Ok((key, it.value(resolve, depth + 1)?))
            };
            return self.items('}', entry).map(Value::Map);
        }
        match self.take_while(|it| it.is_ascii_alphanumeric() || "_+-.".contains(it)) {
            "" => Err(self.unexpected("a value")),
            "true" => Ok(Value::Bool(true)),
            "false" => Ok(Value::Bool(false)),
            "null" | "nil" => Ok(Value::Null),
            "inf_neg" => Ok(Value::Number(f64::NEG_INFINITY)),
            word => match word.parse() {
                Ok(number) => Ok(Value::Number(number)),
                Err(_) => self.constructor(word, resolve, depth),
            },
        }
    }

    /// What follows the name of a type, as in `Vector2(1, 2)` or `Array[int]([1, 2])`.
    fn constructor(&mut self, name: &str, resolve: Resolve, depth: usize) -> Result<Value> {
        if matches!(name, "Array" | "Dictionary") && self.eat('[') {
            self.take_while(|it| it != ']');
            self.expect(']')?;
        }
        if !self.rest.trim_start_matches(' ').starts_with('(') {
            return Err(self.error(format!("`{name}` is not a value")));
        }
        self.expect('(')?;
        if name == "Object" {
            return self.skip_object(resolve, depth);
        }
        let mut arguments = self.items(')', |it| it.value(resolve, depth + 1))?;
        match (name, arguments.as_slice()) {
            ("ExtResource" | "SubResource", [id]) => {
                let id = id.id().ok_or_else(|| self.error("expected a resource's id"))?;
                let reference = match name {
                    "ExtResource" => Reference::External(id.clone()),
                    _ => Reference::Embedded(id.clone()),
                };
                let unknown = || self.error(format!("no {name} above has the id `{id}`"));
                resolve(&reference)?.map(Value::Resource).ok_or_else(unknown)
            }
            ("PackedByteArray", [Value::Text(text)]) => match base64::decode(text) {
                Ok(bytes) => Ok(Value::Numbers(bytes.into_iter().map(f64::from).collect())),
                Err(_) => Err(self.error("a PackedByteArray's text is not Base64")),
            },
            ("NodePath" | "StringName" | "Array" | "Dictionary", [_]) => Ok(arguments.remove(0)),
            ("PackedStringArray", _) => Ok(Value::List(arguments)),
            _ => Ok(match arguments.iter().map(Value::number).collect() {
                Some(numbers) => Value::Numbers(numbers),
                None => Value::List(arguments),
            }),
        }
    }

    /// `Object(Class, "name": value)` holds such things as input events, which draw nothing.
    fn skip_object(&mut self, resolve: Resolve, depth: usize) -> Result<Value> {
        self.take_while(|it| !matches!(it, ',' | ')'));
        self.eat(',');
        self.items(')', |it| {
            it.string()?;
            it.expect(':')?;
            it.value(resolve, depth + 1).map(drop)
        })?;
        Ok(Value::Null)
    }

    /// Items with commas between them, up to and with `end`.
    fn items<T>(
        &mut self,
        end: char,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self)?);
            if !self.eat(',') && self.peek() != Some(end) {
                return Err(self.unexpected(&format!("`,` or `{end}`")));
            }
        }
        Ok(items)
    }

    pub(super) fn string(&mut self) -> Result<String> {
        self.expect('"')?;
        let first_line = self.line;
        let mut text = String::new();
        loop {
            text += self.take_while(|it| !matches!(it, '"' | '\\'));
            let mut letters = self.rest.chars();
            let (mark, after_mark) = (letters.next(), letters.as_str());
            if mark == Some('"') {
                self.rest = after_mark;
                return Ok(text);
            }
            let Some(escaped) = letters.next() else {
                self.line = first_line;
                return Err(self.error("this text has no closing quote"));
            };
            self.rest = letters.as_str();
            self.line += usize::from(escaped == '\n');
            text.push(match escaped {
                'b' => '\u{8}',
                'f' => '\u{c}',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'u' => self.code_point(4)?,
                'U' => self.code_point(6)?,
                other => other,
            });
        }
    }

    fn code_point(&mut self, digits: usize) -> Result<char> {
        let mut code = self.hexadecimal(digits)?;
        if (0xd800..0xdc00).contains(&code)
            && let Some(rest) = self.rest.strip_prefix("\\u")
        {
            self.rest = rest;
            code = 0x10000 + ((code & 0x3ff) << 10) + (self.hexadecimal(4)? & 0x3ff);
        }
        char::from_u32(code).ok_or_else(|| self.error(format!("U+{code:X} is not a character")))
    }

    fn hexadecimal(&mut self, digits: usize) -> Result<u32> {
        let number = self.rest.get(..digits).and_then(|it| u32::from_str_radix(it, 16).ok());
        let number = number.ok_or_else(|| self.error(format!("expected {digits} hex digits")))?;
        self.rest = &self.rest[digits..];
        Ok(number)
    }
}

impl Value {
    /// A resource's id, which early releases of Godot 4 wrote as a number.
    pub fn id(&self) -> Option<String> {
        self.text().map(String::from).or_else(|| self.number().map(|it| it.to_string()))
    }
}
