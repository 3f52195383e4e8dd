//! Replacing the aliases of a `.mlir` file by what they stand for.

use crate::{Attr, AttrKind, Field, Ir, NESTING_LIMIT, Type, name};

/// How many terms the aliases in one attribute may expand to.
const LARGEST_EXPANSION: usize = 1 << 16;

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
