//! The interfaces that follow from a definition's clauses.

use std::ops::Range;

use super::views::{range, set_operands};
use super::{
    Access, Clause, Constraint, Count, DeclarationTable, Definition, ImpliedRegion, Part, Role,
    Sort, Step,
};
use crate::builtin::BuiltinAttr;
use crate::interfaces::{
    Branch, Call, Callable, Constants, Effect, EffectKind, Exit, Inline, LoopLike, MemoryEffects,
};
use crate::{
    Attachment, Attr, Dispatch, Field, Ir, Methods, Name, Op, OpSpec, Region, Symbol, Type, Value,
    name,
};

crate::define_interface! {
    /// What the reader, the printer and the editor ask about the declarations of a dialect.
    pub trait Declarations = "phiral.declarations" {
        /// The properties of the op called `name`, each with its default.
        fn properties(&self, ir: &Ir, name: Name) -> Vec<(Name, Option<Attr>)> { Vec::new() }

        /// The prefix that the ops directly in its regions may leave out.
        fn default_dialect(&self, ir: &Ir, name: Name) -> Option<Name> { None }

        /// The keywords of the enums and flags in the op, or else the attribute, called `name`.
        /// Each comes with the name of its property or parameter.
        fn cases(&self, ir: &Ir, name: Name) -> Vec<(Name, Name)> { Vec::new() }

        /// The types and attributes of the dialect, each with its sigil.
        fn terms(&self, ir: &Ir) -> Vec<Name> { Vec::new() }

        /// How many regions it has at least.
        fn least_regions(&self, ir: &Ir, name: Name) -> u32 { 0 }

        /// Fills the region that the syntax of `op` leaves out. If its operands allow none, the
        /// verifier says why.
        fn add_implied_region(&self, ir: &mut Ir, op: Op) {}

        /// Whether its syntax is blind to how values and blocks are named, and to all that comes
        /// after the first token of the next statement.
        fn is_read_by_line(&self, ir: &Ir, name: Name) -> bool { false }
    }
}

impl Declarations for DeclarationTable {
    fn properties(&self, _: &Ir, name: Name) -> Vec<(Name, Option<Attr>)> {
        let Some(linked) = self.get(Sort::Op, name).map(|it| it.linked()) else {
            return Vec::new();
        };
        let declared = linked.definition.parts_of(Role::Property);
        let segments = [Role::Operand, Role::Result].map(|role| linked.segments(role));
        let segments = segments.into_iter().flatten().map(|name| (name, None));
        declared.map(|(at, _)| (linked.names[at], linked.defaults[at])).chain(segments).collect()
    }

    fn default_dialect(&self, _: &Ir, name: Name) -> Option<Name> {
        let mut clauses = self.get(Sort::Op, name)?.declaration.definition.clauses.iter();
        clauses.find_map(|clause| match *clause {
            Clause::DefaultDialect(dialect) => Some(Name::new(dialect)),
            _ => None,
        })
    }

    fn is_read_by_line(&self, _: &Ir, name: Name) -> bool {
        let steps = self.get(Sort::Op, name).and_then(|it| it.declaration.definition.syntax);
        let mut is_plain = steps.is_some();
        Step::walk(steps.unwrap_or_default(), &mut |step| {
            is_plain &= !matches!(step, Step::Rust(..) | Step::Ahead(..));
        });
        is_plain
    }

    fn cases(&self, ir: &Ir, name: Name) -> Vec<(Name, Name)> {
        let op = self.get(Sort::Op, name);
        let declared = op.or_else(|| self.get(Sort::Attribute, name));
        let mut found = Vec::new();
        for part in declared.iter().flat_map(|it| it.declaration.definition.attributes()) {
            let mut add = |keyword| found.push((Name::new(part.name), keyword));
            part.constraint.walk(&mut |one| match *one {
                Constraint::Case(cases) => cases.cases.iter().for_each(|it| add(Name::new(it.0))),
                // An enum of another dialect.
                Constraint::Term(Sort::Attribute, other, _) if op.is_some() => {
                    let other = Name::new(other);
                    let table = ir.interface::<Methods<dyn Declarations>>(other.dialect());
                    let table = table.filter(|_| other.dialect() != name.dialect());
                    table.iter().flat_map(|it| it.cases(ir, other)).for_each(|it| add(it.1));
                }
                _ => {}
            });
        }
        found
    }

    fn terms(&self, _: &Ir) -> Vec<Name> {
        let terms = self.definitions().filter(|it| it.sort != Sort::Op);
        terms.map(|it| Name::new([it.sort.sigil(), it.name].concat())).collect()
    }

    fn least_regions(&self, _: &Ir, name: Name) -> u32 {
        self.get(Sort::Op, name).map_or(0, |it| {
            let [.., regions, _] = it.declaration.definition.arities();
            regions.least
        })
    }

    fn add_implied_region(&self, ir: &mut Ir, op: Op) {
        if let Some(declared) = self.get(Sort::Op, ir.op_name(op))
            && let Some(Ok(region)) = ImpliedRegion::of(declared.linked(), ir, op)
        {
            region.build(ir);
        }
    }
}

/// The interfaces of one op as its declaration gives them. An implementation in Rust takes their
/// place, and may hand some of its methods on to the view's constant `DECLARED`.
#[derive(Clone, Copy)]
pub struct DeclaredInterfaces(#[doc(hidden)] pub &'static Definition);

/// What the clauses of `definition` attach to its op.
pub(crate) fn attachments(definition: &'static Definition) -> impl Iterator<Item = Attachment> {
    fn attach<I: Dispatch + ?Sized>(name: &'static str, implementation: &'static I) -> Attachment {
        Attachment::new(name, Box::leak(Box::new(Methods::of(implementation))))
    }
    let name = definition.name;
    let declared = || &*Box::leak(Box::new(DeclaredInterfaces(definition)));
    let has = |is: fn(&Clause) -> bool| definition.clauses.iter().any(is);
    let forwards = |part: &Part| matches!(part.role, Role::Successor(Some(_)));
    let found = [
        has(|it| matches!(it, Clause::Effect(..)))
            .then(|| attach::<dyn MemoryEffects>(name, declared())),
        has(|it| matches!(it, Clause::Constant(_)))
            .then(|| attach::<dyn Constants>(name, declared())),
        has(|it| matches!(it, Clause::Call(..))).then(|| attach::<dyn Call>(name, declared())),
        has(|it| matches!(it, Clause::Callable(_)))
            .then(|| attach::<dyn Callable>(name, declared())),
        has(|it| matches!(it, Clause::Loop(_))).then(|| attach::<dyn LoopLike>(name, declared())),
        has(|it| matches!(it, Clause::Returns | Clause::Parent(_)))
            .then(|| attach::<dyn Inline>(name, declared())),
        definition.parts.iter().any(forwards).then(|| attach::<dyn Branch>(name, declared())),
    ];
    found.into_iter().flatten()
}

impl DeclaredInterfaces {
    fn clause<T>(&self, ask: impl Fn(Clause) -> Option<T>) -> Option<T> {
        self.0.clauses.iter().copied().find_map(ask)
    }

    fn part(&self, index: u8) -> &'static Part {
        &self.0.parts[usize::from(index)]
    }

    fn range(&self, ir: &Ir, op: Op, index: u8) -> Range<usize> {
        range(self.0, ir, op, index.into())
    }

    fn constant(&self) -> Option<&'static Part> {
        self.clause(
            |it| if let Clause::Constant(value) = it { Some(self.part(value)) } else { None },
        )
    }

    fn call(&self) -> Option<(u8, u8)> {
        self.clause(|it| if let Clause::Call(to, with) = it { Some((to, with)) } else { None })
    }

    /// The operands that one successor is given.
    fn forwarded(&self, ir: &Ir, op: Op, successor: usize) -> Option<u8> {
        let mut parts = self.0.parts_of(Role::Successor(None));
        let (_, part) = parts.find(|&(at, _)| range(self.0, ir, op, at).contains(&successor))?;
        if let Role::Successor(operands) = part.role { operands } else { None }
    }
}

impl MemoryEffects for DeclaredInterfaces {
    fn effects(&self, ir: &Ir, op: Op) -> Option<Vec<Effect>> {
        let mut effects = Vec::new();
        for &clause in self.0.clauses {
            let Clause::Effect(access, on) = clause else { continue };
            let kind = match access {
                Access::Reads => EffectKind::Read,
                Access::Writes => EffectKind::Write,
                Access::Allocates => EffectKind::Allocate,
                Access::Frees => EffectKind::Free,
            };
            let Some(index) = on else {
                effects.push(Effect { kind, on: None });
                continue;
            };
            let is_result = self.part(index).role == Role::Result;
            let all = if is_result { ir.results(op) } else { ir.operands(op) };
            let values = &all[self.range(ir, op, index)];
            effects.extend(values.iter().map(|&value| Effect { kind, on: Some(value) }));
        }
        Some(effects)
    }
}

impl Constants for DeclaredInterfaces {
    fn evaluate(&self, ir: &Ir, op: Op, _: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
        vec![self.constant().and_then(|value| ir.attr(op, value.name))]
    }

    fn materialize(&self, ir: &mut Ir, before: Op, ty: Type, constant: Attr) -> Option<Value> {
        let value = self.constant()?;
        let is_whole = self.0.parts.iter().all(|it| !it.is_required() || it.name == value.name);
        let is_typed = value.constraint.references() != 0;
        let fits = !is_typed || constant.value_type().is_none_or(|own| own == ty);
        let (types, fields) = ([ty], [Field::new(value.name, constant)]);
        let spec = OpSpec::new(self.0.name).results(&types).attrs(&fields);
        (is_whole && fits).then(|| ir.before(before).create_value(spec))
    }
}

impl Call for DeclaredInterfaces {
    fn arguments(&self, ir: &Ir, op: Op) -> Option<Range<usize>> {
        Some(self.range(ir, op, self.call()?.1))
    }

    fn callee(&self, ir: &Ir, op: Op) -> Option<Symbol> {
        let callee = self.part(self.call()?.0);
        callee.is_attribute().then(|| ir.attr(op, callee.name)?.as_symbol())?
    }
}

impl Callable for DeclaredInterfaces {
    fn signature(&self, ir: &Ir, op: Op) -> Option<Type> {
        ir.attr(op, name!("function_type"))?.as_type()
    }

    fn body(&self, ir: &Ir, op: Op) -> Option<Region> {
        let body =
            self.clause(|it| if let Clause::Callable(body) = it { Some(body) } else { None });
        let region = *ir.regions(op)[self.range(ir, op, body?)].first()?;
        ir.entry_block(region).map(|_| region)
    }
}

impl Inline for DeclaredInterfaces {
    fn exit(&self, _: &Ir, _: Op) -> Exit {
        if self.0.clauses.contains(&Clause::Returns) { Exit::Returns } else { Exit::Unknown }
    }

    fn can_inline(&self, ir: &Ir, op: Op, _: Op) -> bool {
        let parents = self.clause(|it| if let Clause::Parent(all) = it { Some(all) } else { None });
        let parent = ir.parent_op(op).map(|parent| ir.op_name(parent).as_str());
        self.exit(ir, op) == Exit::Returns
            || parents.is_none_or(|names| parent.is_some_and(|name| names.contains(&name)))
    }
}

impl LoopLike for DeclaredInterfaces {
    fn loop_regions(&self, ir: &Ir, op: Op) -> Vec<Region> {
        let bodies = self.0.clauses.iter().filter_map(|clause| match *clause {
            Clause::Loop(body) => Some(&ir.regions(op)[self.range(ir, op, body)]),
            _ => None,
        });
        bodies.flatten().copied().collect()
    }
}

impl Branch for DeclaredInterfaces {
    fn successor_operands(&self, ir: &Ir, op: Op, successor: usize) -> Option<Range<usize>> {
        Some(self.range(ir, op, self.forwarded(ir, op, successor)?))
    }

    fn set_successor_operands(
        &self,
        ir: &mut Ir,
        op: Op,
        successor: usize,
        values: Vec<Value>,
    ) -> bool {
        let is_free = |&operands: &u8| {
            let part = self.part(operands);
            part.count == Count::Any && matches!(part.constraint, Constraint::Any)
        };
        let operands = self.forwarded(ir, op, successor).filter(is_free);
        operands.map(|operands| set_operands(self.0, ir, op, operands.into(), &values)).is_some()
    }
}
