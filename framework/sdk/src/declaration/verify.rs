//! Checks an op or a term against its definition. The host has checked the counts of an op's
//! operands, results, regions and successors, and that it has the attributes that it must.

use std::fmt::Display;

use super::instance::segment;
use super::{
    Clause, Constraint, Count, Declared, Definition, Form, Instance, Part, RegionShape, Role,
    parameters, split,
};
use crate::builtin::{BuiltinAttr, DYNAMIC};
use crate::{Attr, AttrKind, Block, Ir, Op, Region, Value, memo};

/// Says whether all holds. `Err` has the op to blame, which may be a terminator inside.
type Verdict = Result<(), (Option<Op>, String)>;

struct Checker<'a> {
    ir: &'a Ir,
    definition: &'static Definition,
    instance: Instance<'a>,
}

fn refuse(message: String) -> Verdict {
    Err((None, message))
}

/// What the [`Form`] of `op` does not decide: its parent, and what dialects say of their attributes.
fn surroundings(ir: &Ir, op: Op, definition: &Definition) -> Verdict {
    super::dialect_attributes::verify(ir, op);
    for clause in definition.clauses {
        let Clause::Parent(names) = *clause else { continue };
        let parent = ir.parent_op(op).map(|parent| ir.op_name(parent).as_bytes());
        if !names.iter().any(|name| Some(name.as_bytes()) == parent) {
            let (name, names) = (definition.name, names.join("` or `"));
            return refuse(format!("`{name}` may only stand directly in `{names}`"));
        }
    }
    Ok(())
}

impl Declared {
    /// Whether there is anything to check that the host has not.
    pub(crate) fn says_more_than_counts(&self) -> bool {
        let definition = self.declaration.definition;
        let is_plain = |part: &Part| match part.role {
            Role::Region(shape) => shape == RegionShape::ANY,
            Role::Successor(operands) => operands.is_none(),
            _ => matches!(part.constraint, Constraint::Any),
        };
        !definition.clauses.is_empty()
            || !definition.parts.iter().all(is_plain)
            || [Role::Operand, Role::Result].iter().any(|&role| definition.has_segments(role))
    }

    /// Reports the first thing about `op` that is not as declared.
    pub(crate) fn check_op(&self, ir: &Ir, op: Op) -> bool {
        memo!(SOUND: Box<[u32]> => ());
        let (linked, definition) = (self.linked(), self.declaration.definition);
        let verdict = match Form::of_op(linked, ir, op) {
            Some(form) if SOUND.get(form.words()).is_some() => surroundings(ir, op, definition),
            form => {
                let mut checker =
                    Checker { ir, definition, instance: Instance::of_op(linked, ir, op) };
                checker
                    .op(op)
                    .inspect(|()| _ = form.map(|form| SOUND.insert(form.words().into(), ())))
            }
        };
        verdict.map_err(|(blamed, message)| ir.error(blamed.unwrap_or(op), message)).is_ok()
    }

    pub(crate) fn check_term(&self, ir: &Ir, term: Attr) -> Result<(), String> {
        let definition = self.declaration.definition;
        let declared = definition.parts_of(Role::Property);
        let (count, fixed) =
            (parameters(term).len(), declared.clone().filter(|it| !it.1.count.is_many()).count());
        let least = fixed + declared.clone().filter(|it| it.1.count == Count::AtLeastOne).count();
        if count < least || count > fixed && fixed == declared.count() {
            let name = definition.name;
            return Err(format!("the number of parameters of `{name}` is {least}, not {count}"));
        }
        let checker = Checker { ir, definition, instance: Instance::of_term(self.linked(), term) };
        checker.parts().map_err(|(_, message)| message)?;
        (self.declaration.verify_term)(term)
    }
}

impl<'a> Checker<'a> {
    fn op(&mut self, op: Op) -> Verdict {
        let ir = self.ir;
        self.segments(op, Role::Operand, ir.operands(op).len())?;
        self.segments(op, Role::Result, ir.results(op).len())?;
        self.parts()?;
        surroundings(ir, op, self.definition)?;
        for clause in self.definition.clauses {
            if let Clause::SameType(names) = *clause {
                self.same_type(names)?;
            }
        }
        let (regions, successors) = (ir.regions(op), ir.block_refs(op));
        if !regions.is_empty() {
            if let Some(Err(cause)) =
                super::ImpliedRegion::of(self.instance.bindings.linked, ir, op)
            {
                return refuse(cause);
            }
            let role = Role::Region(RegionShape::ANY);
            for (index, range) in split(self.definition, role, regions.len(), |_, _| None) {
                regions[range].iter().try_for_each(|&region| self.region(index, region))?;
            }
            self.parts_of(|role| role == Role::Variable)?;
        }
        if !successors.is_empty() {
            let role = Role::Successor(None);
            for (index, range) in split(self.definition, role, successors.len(), |_, _| None) {
                successors[range].iter().try_for_each(|&block| self.successor(index, block))?;
            }
        }
        Ok(())
    }

    fn name(&self) -> String {
        format!("`{}{}`", self.definition.sort.sigil(), self.definition.name)
    }

    fn segments(&self, op: Op, role: Role, total: usize) -> Verdict {
        let noun = if role == Role::Result { "results" } else { "operands" };
        let Some(property) = self.instance.bindings.linked.segments(role) else {
            return match self.instance.is_whole(role, total) {
                true => Ok(()),
                false => refuse(format!("the lists of {noun} of {} differ in length", self.name())),
            };
        };
        let (sizes, parts) = (self.ir.attr(op, property), self.definition.parts_of(role));
        let count = parts.clone().count();
        let is_array = sizes
            .and_then(Attr::as_array)
            .is_some_and(|(element, all)| element.int_width() == Some(32) && all.len() == count);
        let agrees = |(rank, (index, _)): (usize, (usize, _))| {
            segment(sizes, rank) == Some(self.instance.values[index].len())
        };
        if is_array && self.instance.is_whole(role, total) && parts.enumerate().all(agrees) {
            return Ok(());
        }
        let names: Vec<_> = self.definition.parts_of(role).map(|(_, part)| part.name).collect();
        refuse(format!(
            "`{property}` of {} must be an `array<i32>` that divides its {total} {noun} among `{}`",
            self.name(),
            names.join("`, `")
        ))
    }

    fn parts(&self) -> Verdict {
        self.parts_of(|role| !matches!(role, Role::Argument(_) | Role::Yielded(_)))
    }

    #[inline]
    fn parts_of(&self, is_wanted: impl Fn(Role) -> bool) -> Verdict {
        for (index, part) in self.definition.parts.iter().enumerate() {
            if !matches!(part.constraint, Constraint::Any) && is_wanted(part.role) {
                self.part(index, part)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn part(&self, index: usize, part: &Part) -> Verdict {
        let (bindings, values) = (&self.instance.bindings, self.instance.values[index]);
        let check = |value| match bindings.fits(index, value) {
            true => Ok(()),
            false => refuse(self.misfit(index, value)),
        };
        let mut types = values.iter().map(|&value| self.ir.type_of(value).as_attr());
        match (part.role, part.count, bindings.get(index)) {
            (Role::Property | Role::Attribute | Role::Variable, _, None) => Ok(()),
            (Role::Property | Role::Attribute | Role::Variable, _, Some(value)) => {
                if !part.is_constrained_whole() {
                    return value.items().iter().copied().try_for_each(check);
                }
                check(value).and_then(|()| self.mixed(part, value))
            }
            (_, Count::List, _) => check(Attr::list(&types.collect::<Vec<_>>())),
            _ => types.try_for_each(check),
        }
    }

    fn mixed(&self, part: &Part, value: Attr) -> Verdict {
        let operands = |one: &Constraint| match *one {
            Constraint::Mixed(operands) => Some(usize::from(operands)),
            _ => None,
        };
        let Some(operands) = part.constraint.find(&operands) else { return Ok(()) };
        let entries = value.as_array().map_or(&[][..], |(_, entries)| entries);
        let wanted = entries.iter().filter(|entry| entry.as_int() == Some(DYNAMIC)).count();
        let found = self.instance.values[operands].len();
        if wanted == found {
            return Ok(());
        }
        let (name, list, operands) = (self.name(), part.name, self.definition.parts[operands].name);
        refuse(format!(
            "`{list}` of {name} has {wanted} dynamic entries, but `{operands}` has {found}"
        ))
    }

    fn show(&self, value: Attr) -> String {
        match value.kind() {
            AttrKind::List(items) if items.iter().all(|item| item.as_type().is_some()) => {
                let types = items.iter().map(|&item| self.ir.describe_attribute(item));
                format!("({})", types.collect::<Vec<_>>().join(", "))
            }
            _ => format!("`{}`", self.ir.describe_attribute(value)),
        }
    }

    /// The first part that gave the variable or part at `index` its value, as a message names it.
    fn source_of(&self, index: usize) -> Option<&'static str> {
        let parts = self.definition.parts;
        if parts[index].role != Role::Variable {
            return Some(parts[index].name);
        }
        let is_there = |other: usize| {
            self.instance.bindings.get(other).is_some() || !self.instance.values[other].is_empty()
        };
        let gives = |&(other, part): &(usize, &Part)| {
            let is_it = |one: &Constraint| match *one {
                Constraint::Part(named) => (usize::from(named) == index).then_some(()),
                _ => None,
            };
            is_there(other) && !part.name.is_empty() && part.constraint.find(&is_it).is_some()
        };
        parts.iter().enumerate().find(gives).map(|(_, part)| part.name)
    }

    #[cold]
    fn misfit(&self, index: usize, value: Attr) -> String {
        let part = &self.definition.parts[index];
        let wanted = match (self.instance.bindings.infer(index), part.constraint) {
            (Some(only), Constraint::Part(model)) => match self.source_of(model.into()) {
                Some(source) => format!("{}, as `{source}` is", self.show(only)),
                None => self.show(only),
            },
            (Some(only), _) if only != value => self.show(only),
            _ => super::reference::wanted(self.definition, part),
        };
        let (name, found) = (self.name(), self.show(value));
        match (part.role, self.source_of(index)) {
            (Role::Yielded(_), _) => format!("this gives {found}, but {name} needs {wanted}"),
            (_, Some(part)) => format!("`{part}` of {name} is {found}, but must be {wanted}"),
            (_, None) => format!("{name} has {found} where it needs {wanted}"),
        }
    }

    fn same_type(&self, names: &[&str]) -> Verdict {
        let parts = self.definition.parts.iter().zip(&self.instance.values);
        let mut types =
            parts.filter(|(part, _)| names.contains(&part.name)).flat_map(|(part, values)| {
                values.iter().map(|&value| (part.name, self.ir.type_of(value)))
            });
        let Some((model, wanted)) = types.next() else { return Ok(()) };
        let Some((part, found)) = types.find(|&(_, ty)| ty != wanted) else { return Ok(()) };
        let (name, found, wanted) =
            (self.name(), self.show(found.into()), self.show(wanted.into()));
        refuse(format!("`{part}` of {name} is {found}, but must be {wanted}, as `{model}` is"))
    }

    fn region(&mut self, index: usize, region: Region) -> Verdict {
        let (ir, part) = (self.ir, &self.definition.parts[index]);
        let Role::Region(shape) = part.role else { return Ok(()) };
        let definition = self.definition;
        let must = |what: &dyn Display| {
            refuse(format!("the region `{}` of `{}` must {what}", part.name, definition.name))
        };
        let Some(entry) = ir.entry_block(region) else {
            let may_be_empty = !shape.is_filled || part.count == Count::Optional;
            return if may_be_empty { Ok(()) } else { must(&"have a block") };
        };
        if shape.is_single && ir.next_block(entry).is_some() {
            return must(&"have only one block");
        }
        if shape.lists_arguments {
            let role = Role::Argument(index as u8);
            if !self.instance.add(ir, role, ir.arguments(entry)) {
                let (wanted, found) = (self.listed(role), self.types(ir.arguments(entry)));
                return must(&format_args!("take {wanted}, not {found}"));
            }
            self.parts_of(|own| own == role)?;
        }
        if shape.terminator.is_empty() {
            return Ok(());
        }
        for block in ir.blocks(region) {
            let is_it = |&end: &Op| ir.op_name(end).as_bytes() == shape.terminator.as_bytes();
            match ir.last_op(block).filter(is_it) {
                Some(end) if shape.lists_yielded => self
                    .yielded(Role::Yielded(index as u8), ir.operands(end))
                    .map_err(|(_, message)| (Some(end), message))?,
                None if shape.is_single => {
                    return must(&format_args!("end in `{}`", shape.terminator));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn yielded(&mut self, role: Role, operands: &'a [Value]) -> Verdict {
        if !self.instance.add(self.ir, role, operands) {
            let (name, wanted, found) = (self.name(), self.listed(role), self.types(operands));
            return refuse(format!("this gives {found}, but {name} needs {wanted}"));
        }
        self.parts_of(|own| own == role)
    }

    fn types(&self, values: &[Value]) -> String {
        let types: Vec<_> = values.iter().map(|&value| self.ir.type_of(value).into()).collect();
        self.show(Attr::list(&types))
    }

    /// The types that the parts of `role` must have, as far as they are known.
    fn listed(&self, role: Role) -> String {
        let mut shown = Vec::new();
        for (index, part) in self.definition.parts_of(role) {
            let describe = |&ty: &Attr| self.ir.describe_attribute(ty).to_owned();
            match (part.count, self.instance.bindings.infer(index)) {
                (Count::One, Some(ty)) => shown.push(describe(&ty)),
                (Count::List, Some(types)) => shown.extend(types.items().iter().map(describe)),
                _ => shown.push(super::reference::counted(part)),
            }
        }
        format!("({})", shown.join(", "))
    }

    fn successor(&self, index: usize, block: Block) -> Verdict {
        let (ir, part) = (self.ir, &self.definition.parts[index]);
        let Role::Successor(Some(operands)) = part.role else { return Ok(()) };
        let (given, taken) = (self.instance.values[usize::from(operands)], ir.arguments(block));
        let type_of = |&value: &Value| ir.type_of(value);
        if given.iter().map(type_of).eq(taken.iter().map(type_of)) {
            return Ok(());
        }
        let (name, given, taken) = (self.name(), self.types(given), self.types(taken));
        refuse(format!("{name} gives {given} to `{}`, which takes {taken}", part.name))
    }
}
