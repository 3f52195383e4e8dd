//! Finding and replacing the symbols that ops name.

use rustc_hash::FxHashMap;

use crate::abi::host;
use crate::{Attr, AttrKind, Field, Ir, Op, SYM_NAME, Symbol, Type, Value};

impl Ir {
    /// The symbols in the attributes, types and constants of `op` and of all inside it, each once.
    /// In a pass on symbols, those in the body that is left out count too.
    pub fn symbols_used_by(&self, op: Op) -> Vec<Symbol> {
        host!(self.symbols_used_by(op)).get().to_vec()
    }

    /// Wherever `ops`, or the ops inside them, define or name a symbol for which `replacement` has
    /// another, puts that one.
    pub fn replace_symbols(&mut self, ops: &[Op], replacement: impl Fn(Symbol) -> Option<Symbol>) {
        let all: Vec<Op> =
            ops.iter().flat_map(|&op| [op].into_iter().chain(self.walk(op))).collect();
        self.replace_symbols_in_each(&all, replacement);
    }

    /// The same, without the ops inside them.
    pub(crate) fn replace_symbols_in_each(
        &mut self,
        ops: &[Op],
        replacement: impl Fn(Symbol) -> Option<Symbol>,
    ) {
        let mut replacer = Replacer { replacement, done: FxHashMap::default() };
        for &op in ops {
            for field in self.attrs(op).to_vec() {
                let new = match field.value.as_bytes().filter(|_| field.name == SYM_NAME.get()) {
                    Some(name) => (replacer.replacement)(Symbol::new(name))
                        .map_or(field.value, |symbol| Attr::string(symbol.text())),
                    None => replacer.term(field.value),
                };
                self.set_attr(op, field.name, new);
            }
            for (index, operand) in self.operands(op).to_vec().into_iter().enumerate() {
                if let Some(content) = self.as_constant(operand) {
                    let new =
                        self.constant(replacer.ty(self.type_of(operand)), replacer.term(content));
                    self.set_operand(op, index, new);
                }
            }
            let blocks = self.regions(op).iter().flat_map(|&region| self.blocks(region));
            let arguments = blocks.flat_map(|block| self.arguments(block));
            for value in self.results(op).iter().chain(arguments).copied().collect::<Vec<Value>>() {
                let (old, new) = (self.type_of(value), replacer.ty(self.type_of(value)));
                if new != old {
                    self.set_type(value, new);
                }
            }
        }
    }
}

struct Replacer<F> {
    replacement: F,
    done: FxHashMap<Attr, Attr>,
}

impl<F: Fn(Symbol) -> Option<Symbol>> Replacer<F> {
    fn ty(&mut self, ty: Type) -> Type {
        self.term(ty.into()).as_type().unwrap_or(ty)
    }

    /// Recurses as deep as terms nest, which has a limit.
    fn term(&mut self, term: Attr) -> Attr {
        if let Some(&known) = self.done.get(&term) {
            return known;
        }
        let new = match term.kind() {
            AttrKind::Symbol(symbol) => (self.replacement)(symbol).map_or(term, Symbol::as_attr),
            AttrKind::Type(ty) => Type::new(ty.head(), &self.items(ty.params())).into(),
            AttrKind::List(items) => Attr::list(&self.items(items)),
            AttrKind::Node(head, items) => Attr::node(head, &self.items(items)),
            AttrKind::Dict(fields) => Attr::dict(&self.fields(fields)),
            AttrKind::Record(head, fields) => Attr::record(head, &self.fields(fields)),
            _ => return term,
        };
        self.done.insert(term, new);
        new
    }

    fn items(&mut self, items: &[Attr]) -> Vec<Attr> {
        items.iter().map(|&item| self.term(item)).collect()
    }

    fn fields(&mut self, fields: &[Field]) -> Vec<Field> {
        fields.iter().map(|field| Field::new(field.name, self.term(field.value))).collect()
    }
}
