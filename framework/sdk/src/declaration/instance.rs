//! Divides the operands, results and so on of one op among the parts of its definition.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{Bindings, Count, Definition, Linked, Part, Role, parameters};
use crate::builtin::BuiltinAttr;
use crate::{Attr, Field, Ir, Name, Op, Value, name};

/// One op or term, part by part.
pub(crate) struct Instance<'a> {
    pub(crate) bindings: Bindings<'a>,
    /// The values of each part that stands for values.
    pub(crate) values: SmallVec<[&'a [Value]; 12]>,
}

pub(crate) fn segments_name(role: Role) -> Name {
    if role == Role::Result { name!("resultSegmentSizes") } else { name!("operandSegmentSizes") }
}

/// The positions of each part of `role` among `total` items. `size` may know how many a part has,
/// from its rank in the role and its position; the others of varying number share what is left.
/// If the items do not fit, some range has a length that its part does not allow, or none ends last.
#[inline]
pub(crate) fn split(
    definition: &Definition,
    role: Role,
    total: usize,
    size: impl Fn(usize, usize) -> Option<usize>,
) -> impl Iterator<Item = (usize, Range<usize>)> {
    let parts = definition.parts_of(role).enumerate();
    let size = move |rank, index, part: &Part| match (part.count, part.role) {
        (Count::One, _) | (Count::Optional, Role::Region(_)) => Some(1),
        _ => size(rank, index),
    };
    let (mut left, mut sharing) = (total, 0);
    for (rank, (index, part)) in parts.clone() {
        match size(rank, index, part) {
            Some(size) => left = left.saturating_sub(size),
            None => sharing += 1,
        }
    }
    let mut end = 0usize;
    parts.map(move |(rank, (index, part))| {
        let start = end;
        end = start.saturating_add(size(rank, index, part).unwrap_or_else(|| left / sharing));
        end = end.min(total);
        (index, start..end)
    })
}

/// The size of the part of this rank, by the property `sizes`.
pub(super) fn segment(sizes: Option<Attr>, rank: usize) -> Option<usize> {
    usize::try_from(sizes?.as_array()?.1.get(rank)?.as_int()?).ok()
}

impl<'a> Instance<'a> {
    fn empty(linked: &'a Linked) -> Self {
        Self { bindings: Bindings::new(linked), values: smallvec![&[][..]; linked.names.len()] }
    }

    /// With the op's operands, results and attributes bound.
    pub(crate) fn of_op(linked: &'a Linked, ir: &'a Ir, op: Op) -> Self {
        let (mut instance, parts) = (Self::empty(linked), ir.parts(op));
        for (role, all) in [(Role::Operand, parts.operands), (Role::Result, parts.results)] {
            let sizes = linked.segments(role).and_then(|name| Field::find(parts.attrs, name));
            let size = |rank, _| segment(sizes, rank);
            for (index, range) in split(linked.definition, role, all.len(), size) {
                instance.set_values(ir, index, &all[range]);
            }
        }
        for (index, part) in linked.definition.parts.iter().enumerate() {
            match part.role {
                Role::Property | Role::Attribute => {
                    let found = Field::find(parts.attrs, linked.names[index]);
                    if let Some(value) = found.or(linked.defaults[index]) {
                        instance.bindings.set(index, value);
                    }
                }
                Role::AllOperands => instance.values[index] = parts.operands,
                Role::AllResults => instance.values[index] = parts.results,
                _ => {}
            }
        }
        instance
    }

    /// With the parameters bound. One that is optional is kept as a unit while it is absent.
    pub(crate) fn of_term(linked: &'a Linked, term: Attr) -> Self {
        let (mut instance, all) = (Self::empty(linked), parameters(term));
        for (rank, (index, part)) in linked.definition.parts_of(Role::Property).enumerate() {
            match (part.count, all.get(rank)) {
                (Count::One, Some(&value)) => instance.bindings.set(index, value),
                (Count::Optional, Some(&value)) if value != Attr::unit() => {
                    instance.bindings.set(index, value);
                }
                (Count::One | Count::Optional, _) => {}
                _ => instance.bindings.set(index, Attr::list(all.get(rank..).unwrap_or_default())),
            }
        }
        instance
    }

    #[inline]
    fn set_values(&mut self, ir: &Ir, index: usize, values: &'a [Value]) {
        self.values[index] = values;
        self.bindings.set_types(index, values.iter().map(|&value| ir.type_of(value).into()));
    }

    /// Binds the arguments of a region, or what it yields. Returns whether they are as many as
    /// the parts of `role` allow.
    pub(crate) fn add(&mut self, ir: &Ir, role: Role, all: &'a [Value]) -> bool {
        let definition = self.bindings.linked.definition;
        let is_shared =
            definition.parts_of(role).filter(|(_, part)| part.count != Count::One).count() > 1;
        let size = |_, index: usize| {
            let is_list = is_shared && definition.parts[index].count == Count::List;
            Some(is_list.then(|| self.bindings.infer(index))??.items().len())
        };
        let ranges: SmallVec<[_; 4]> = split(definition, role, all.len(), size).collect();
        for (index, range) in &ranges {
            self.set_values(ir, *index, &all[range.clone()]);
        }
        self.is_whole(role, all.len())
    }

    /// Whether the parts of `role` have `total` values between them, and each as many as it may.
    pub(crate) fn is_whole(&self, role: Role, total: usize) -> bool {
        let mut parts = self.bindings.linked.definition.parts_of(role);
        let sum = parts.try_fold(0, |sum, (index, part)| {
            let count = self.values[index].len();
            part.count.allows(count).then_some(sum + count)
        });
        sum == Some(total)
    }
}
