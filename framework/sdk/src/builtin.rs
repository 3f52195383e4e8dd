//! The builtin types and attributes that dialects share, besides integers.

use crate::abi::cast;
use crate::{Attr, AttrKind, Field, Ir, NESTING_LIMIT, Type, name};

/// How many terms the aliases in one attribute may expand to.
const LARGEST_EXPANSION: usize = 1 << 16;

impl Type {
    /// `(inputs) -> (results)`.
    pub fn function(inputs: &[Self], results: &[Self]) -> Self {
        let lists = [inputs, results].map(|types| Attr::list(cast::types_as_attrs(types)));
        Self::new(name!("builtin.function"), &lists)
    }

    /// The inputs and the results, if it is a builtin function type.
    pub fn as_function(self) -> Option<(&'static [Self], &'static [Self])> {
        match *self.params() {
            [inputs, results] if self.head() == name!("builtin.function") => {
                Some((cast::attrs_as_types(inputs.items()), cast::attrs_as_types(results.items())))
            }
            _ => None,
        }
    }

    /// Whether it is an integer type such as `i32`.
    pub fn is_integer(self) -> bool {
        self.int_width().is_some()
    }
}

impl Attr {
    /// `value : ty`. An integer of type `i64` is the plain integer, as in MLIR.
    pub fn typed(value: Self, ty: Type) -> Self {
        if value.as_int().is_some() && ty.int_width() == Some(64) {
            return value;
        }
        Self::node(name!("builtin.typed"), &[value, ty.into()])
    }

    /// The value and the type, if it is written with a type.
    pub fn as_typed(self) -> Option<(Self, Type)> {
        match self.kind() {
            AttrKind::Node(head, &[value, ty]) if head == name!("builtin.typed") => {
                Some((value, ty.as_type()?))
            }
            _ => None,
        }
    }
}

impl Ir {
    /// `term` without the aliases of a `.mlir` file, which what [`Ir::symbol`] returns may hold.
    /// None if an alias refers to itself, or expands to more than 65,536 terms.
    pub fn resolve_aliases(&self, term: Attr) -> Option<Attr> {
        Resolver { ir: self, budget: LARGEST_EXPANSION }.resolve(term, 0)
    }
}

struct Resolver<'a> {
    ir: &'a Ir,
    budget: usize,
}

impl Resolver<'_> {
    fn aliased(&self, term: Attr) -> Option<Attr> {
        let symbol = match term.kind() {
            AttrKind::Symbol(symbol) if symbol.space() == name!("#") => symbol,
            AttrKind::Type(ty) if ty.head() == name!("builtin.alias") => {
                ty.params().first()?.as_symbol()?
            }
            _ => return None,
        };
        let summary = self.ir.symbol(symbol)?;
        summary.field(name!("value")).filter(|_| summary.head() == Some(name!("builtin.alias")))
    }

    /// `depth` counts from the outermost alias, and is 0 outside any.
    fn resolve(&mut self, term: Attr, depth: usize) -> Option<Attr> {
        self.budget = self.budget.checked_sub(usize::from(depth > 0))?;
        if depth > NESTING_LIMIT {
            return None;
        } else if let Some(value) = self.aliased(term) {
            return self.resolve(value, depth + 1);
        }
        let depth = depth + usize::from(depth > 0);
        Some(match term.kind() {
            AttrKind::Type(ty) => Type::new(ty.head(), &self.items(ty.params(), depth)?).into(),
            AttrKind::List(items) => Attr::list(&self.items(items, depth)?),
            AttrKind::Node(head, items) => Attr::node(head, &self.items(items, depth)?),
            AttrKind::Dict(fields) => Attr::dict(&self.fields(fields, depth)?),
            AttrKind::Record(head, fields) => Attr::record(head, &self.fields(fields, depth)?),
            _ => term,
        })
    }

    fn items(&mut self, items: &[Attr], depth: usize) -> Option<Vec<Attr>> {
        items.iter().map(|&item| self.resolve(item, depth)).collect()
    }

    fn fields(&mut self, fields: &[Field], depth: usize) -> Option<Vec<Field>> {
        let field = |field: &Field| Some(Field::new(field.name, self.resolve(field.value, depth)?));
        fields.iter().map(field).collect()
    }
}
