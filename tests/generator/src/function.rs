//! One function as it is written, and the values that are in scope at its end.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use fastrand::Rng;

use crate::Recipe;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Int(u32),
    /// Lanes, and their width.
    Vector(u32, u32),
    Float(&'static str),
}

pub(crate) const BOOL: Type = Type::Int(1);
pub(crate) const I64: Type = Type::Int(64);

impl Type {
    /// The width of an integer or of its lanes.
    pub(crate) fn width(self) -> u32 {
        match self {
            Self::Int(width) | Self::Vector(_, width) => width,
            Self::Float(name) => {
                if name == "float" {
                    32
                } else {
                    64
                }
            }
        }
    }

    pub(crate) fn with_width(self, width: u32) -> Self {
        if let Self::Vector(lanes, _) = self {
            Self::Vector(lanes, width)
        } else {
            Self::Int(width)
        }
    }

    /// As the name of an intrinsic spells it.
    pub(crate) fn suffix(self) -> String {
        match self {
            Self::Int(width) => format!("i{width}"),
            Self::Vector(lanes, width) => format!("v{lanes}i{width}"),
            Self::Float(_) => format!("f{}", self.width()),
        }
    }

    /// The constant with `number` in every lane.
    pub(crate) fn constant(self, number: i64) -> Value {
        let unused = 64 - self.width().min(64);
        let wrapped = number << unused >> unused;
        let name = match self {
            Self::Int(_) => wrapped.to_string(),
            Self::Vector(_, width) => format!("splat (i{width} {wrapped})"),
            Self::Float(_) => format!("{:.2}", (number % 4096) as f64 / 4.0),
        };
        Value { ty: self, name, definition: None }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(width) => write!(f, "i{width}"),
            Self::Vector(lanes, width) => write!(f, "<{lanes} x i{width}>"),
            Self::Float(name) => f.write_str(name),
        }
    }
}

/// It is displayed with its type.
#[derive(Clone)]
pub(crate) struct Value {
    pub(crate) ty: Type,
    pub(crate) name: String,
    /// Its instruction, if that may be written again.
    pub(crate) definition: Option<String>,
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

pub(crate) struct Function<'a> {
    pub(crate) recipe: &'a Recipe,
    pub(crate) random: Rng,
    pub(crate) lines: Vec<String>,
    /// The label of the block being written.
    pub(crate) block: String,
    pub(crate) scope: Vec<Value>,
    /// Values that are known to index an array within its bounds.
    pub(crate) indices: Vec<Value>,
    /// The type and the name of each stack slot.
    pub(crate) slots: Vec<(Type, String)>,
    pub(crate) declarations: BTreeSet<String>,
    /// How many branches and loops are open.
    pub(crate) depth: usize,
    parameters: Vec<Type>,
    names: usize,
    statements_left: usize,
}

impl<'a> Function<'a> {
    pub(crate) fn new(recipe: &'a Recipe, random: Rng) -> Self {
        Self {
            recipe,
            random,
            lines: Vec::new(),
            block: String::new(),
            scope: Vec::new(),
            indices: Vec::new(),
            slots: Vec::new(),
            declarations: BTreeSet::new(),
            depth: 0,
            parameters: Vec::new(),
            names: 0,
            statements_left: recipe.statements,
        }
    }

    pub(crate) fn definition(&mut self, name: &str) -> String {
        self.parameters = vec![Type::Int(32), I64, self.any_type(), self.any_type()];
        self.scope = self.parameters.clone().into_iter().map(|ty| self.fresh(ty)).collect();
        let parameters: String =
            self.scope.iter().map(|parameter| format!("{parameter}, ")).collect();
        self.start("entry");
        self.reserve_memory();
        self.early_splat();
        while self.statements_left > 0 {
            self.statements(1);
        }
        let mut checksum = I64.constant(0);
        for value in self.scope.clone().iter().rev().take(32) {
            if self.chance(50) {
                let (digest, scaled) =
                    (self.digest(value), self.emit(I64, format!("mul {checksum}, 31")));
                checksum = self.emit(I64, format!("add {scaled}, {}", digest.name));
            }
        }
        format!(
            "\ndefine i64 {name}({parameters}ptr %memory) {{\n{}\n  ret {checksum}\n}}\n",
            self.lines.join("\n")
        )
    }

    /// Constants to call it with.
    pub(crate) fn arguments(&mut self) -> String {
        let constants =
            self.parameters.clone().into_iter().map(|ty| format!("{}, ", self.constant(ty)));
        constants.collect::<String>() + "ptr @buffer"
    }

    pub(crate) fn statements(&mut self, count: usize) {
        let (recipe, may_nest) = (self.recipe, u32::from(self.depth < 3));
        let kinds = [
            (recipe.arithmetic.max(1), Self::arithmetic as fn(&mut Self)),
            (recipe.floats, Self::floats),
            (recipe.vectors, Self::vectors),
            (recipe.memory, Self::memory),
            (recipe.repeats, Self::repeat),
            (recipe.calls, Self::observe),
            (recipe.branches * may_nest, Self::branch),
            (recipe.loops * may_nest, Self::counted_loop),
        ];
        let choices =
            kinds.iter().flat_map(|&(weight, write)| std::iter::repeat_n(write, weight as usize));
        let choices: Vec<_> = choices.collect();
        for _ in 0..count {
            let Some(left) = self.statements_left.checked_sub(1) else { return };
            self.statements_left = left;
            self.pick(&choices)(self);
        }
    }

    fn repeat(&mut self) {
        let earlier = self.scope[self.random.usize(..self.scope.len())].clone();
        if let Some(definition) = earlier.definition {
            let is_weaker = self.chance(50);
            self.emit(
                earlier.ty,
                if is_weaker { definition.replace(" nsw", "") } else { definition },
            );
        }
    }

    fn observe(&mut self) {
        let ty = self.any_type();
        let value = self.value(ty);
        let digest = self.digest(&value);
        self.line(format!("call void @observe({digest})"));
    }

    /// An `i64` that depends on all of `value`, but not on which NaN it is.
    fn digest(&mut self, value: &Value) -> Value {
        let bits = match value.ty {
            Type::Int(_) => value.clone(),
            Type::Vector(lanes, width) => self.cast("bitcast", value, Type::Int(lanes * width)),
            Type::Float(_) => {
                let is_number = self.emit(BOOL, format!("fcmp ord {value}, 0.0"));
                let number =
                    self.emit(value.ty, format!("select {is_number}, {value}, {} 0.0", value.ty));
                self.cast("bitcast", &number, Type::Int(value.ty.width()))
            }
        };
        let mut digest = self.resize(&bits, 64);
        for shift in (64..bits.ty.width()).step_by(64) {
            let high = self.emit(bits.ty, format!("lshr {bits}, {shift}"));
            let high = self.resize(&high, 64);
            digest = self.emit(I64, format!("add {digest}, {}", high.name));
        }
        digest
    }

    pub(crate) fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    /// Whether to write something that may be poison.
    pub(crate) fn dares(&mut self) -> bool {
        self.chance(self.recipe.flags)
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    /// One of `choices` with a space before it, or more often nothing.
    pub(crate) fn flag(&mut self, choices: &[&str]) -> String {
        if !choices.is_empty() && self.dares() {
            format!(" {}", self.pick(choices))
        } else {
            String::new()
        }
    }

    pub(crate) fn int_type(&mut self) -> Type {
        Type::Int(self.pick(self.recipe.widths))
    }

    pub(crate) fn any_type(&mut self) -> Type {
        let Recipe { arithmetic, vectors, floats, .. } = *self.recipe;
        match self.random.u32(..=arithmetic + vectors + floats) {
            roll if roll < floats => self.float_type(),
            roll if roll < floats + vectors => self.vector_type(),
            _ => self.int_type(),
        }
    }

    pub(crate) fn label(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub(crate) fn fresh(&mut self, ty: Type) -> Value {
        Value { ty, name: self.label("%v"), definition: None }
    }

    pub(crate) fn start(&mut self, label: &str) {
        self.lines.push(format!("{label}:"));
        label.clone_into(&mut self.block);
    }

    pub(crate) fn line(&mut self, text: String) {
        self.lines.push(format!("  {text}"));
    }

    /// Writes an instruction, and brings its result into scope.
    pub(crate) fn emit(&mut self, ty: Type, instruction: String) -> Value {
        let mut value = self.fresh(ty);
        self.line(format!("{} = {instruction}", value.name));
        value.definition = Some(instruction).filter(|text| !text.starts_with("phi"));
        self.scope.push(value.clone());
        value
    }

    pub(crate) fn cast(&mut self, opcode: &str, value: &Value, ty: Type) -> Value {
        self.emit(ty, format!("{opcode} {value} to {ty}"))
    }

    pub(crate) fn intrinsic(&mut self, name: &str, result: Type, arguments: &[&Value]) -> Value {
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty.to_string()).collect();
        self.declarations.insert(format!("declare {result} @llvm.{name}({})", types.join(", ")));
        let arguments: Vec<_> = arguments.iter().map(ToString::to_string).collect();
        self.emit(result, format!("call {result} @llvm.{name}({})", arguments.join(", ")))
    }

    pub(crate) fn constant(&mut self, ty: Type) -> Value {
        if let Type::Vector(lanes, width) = ty {
            let lanes: Vec<_> =
                (0..lanes).map(|_| self.constant(Type::Int(width)).to_string()).collect();
            return Value { ty, name: format!("<{}>", lanes.join(", ")), definition: None };
        }
        let least = i64::MIN >> (64 - ty.width().min(64));
        let choices =
            [0, 1, -1, 2, 7, least, !least, self.random.i64(-20..200), self.random.i64(..)];
        ty.constant(self.pick(&choices))
    }

    /// A value of type `ty`, more likely a recent one. It may write an instruction to make it.
    pub(crate) fn value(&mut self, ty: Type) -> Value {
        if self.dares() && self.chance(8) {
            return Value {
                ty,
                name: self.pick(&["poison", "undef"]).to_owned(),
                definition: None,
            };
        }
        let reach = self.pick(&[2, 5, usize::MAX]);
        let known: Vec<_> =
            self.scope.iter().rev().filter(|value| value.ty == ty).take(reach).cloned().collect();
        match ty {
            _ if self.chance(15) => self.constant(ty),
            _ if !known.is_empty() && self.chance(90) => self.pick(&known),
            Type::Int(width) => {
                let integers: Vec<_> = self
                    .scope
                    .iter()
                    .filter(|value| matches!(value.ty, Type::Int(_)))
                    .cloned()
                    .collect();
                let source = self.pick(&integers);
                self.resize(&source, width)
            }
            Type::Vector(lanes, width) => self.new_vector(lanes, width),
            Type::Float(_) => {
                let (source, opcode) = (self.int_type(), self.pick(&["sitofp", "uitofp"]));
                let source = self.value(Type::Int(source.width().min(64)));
                self.cast(opcode, &source, ty)
            }
        }
    }
}
