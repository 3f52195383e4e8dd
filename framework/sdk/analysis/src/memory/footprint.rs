//! A quick way to tell most loads and stores of a function apart, for passes that compare many.

use phiral_views::{Attr, Ir, Op, Value};

use super::{AliasAnalysis, ModRef, ObjectKind};

/// All the memory that an op touches, where that is one place in a global, a local or what a
/// parameter points to.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    base: (Option<Value>, Option<Attr>),
    kind: ObjectKind,
    /// The first byte and the one after the last, if they are the same whenever the op runs.
    bytes: Option<(i32, i32)>,
}

impl Footprint {
    /// None if `op` may touch anything else.
    pub fn of(ir: &Ir, op: Op, alias: &AliasAnalysis) -> Option<Self> {
        let (behavior, locations) = (alias.behavior(ir, op), alias.locations(ir, op));
        let [location] = &*locations else { return None };
        let (address, base) = (location.address(), location.address().base);
        let is_alone = behavior.shared | behavior.hidden | behavior.anywhere == ModRef::NONE;
        if !is_alone || !address.sources.is_empty() || !base.is_same(&base) {
            return None;
        }
        let is_fixed = |value: Value| match ir.defining_block(value) {
            Some(block) => {
                let owner = ir.region_of(block).and_then(|region| ir.owner(region));
                owner == Some(alias.root())
                    && ir.previous_block(block).is_none()
                    && ir.predecessors(block).next().is_none()
            }
            None => ir.as_constant(value).is_some(),
        };
        // Such offsets cannot wrap round into each other.
        let bytes = || {
            let start = i32::try_from(address.offset).ok()?;
            Some((start, start.checked_add(location.access.size?.try_into().ok()?)?))
        };
        let is_plain =
            address.indices.is_empty() && address.bits >= 32 && base.value.is_none_or(is_fixed);
        Some(Self {
            base: (base.value, base.name),
            kind: base.kind,
            bytes: bytes().filter(|_| is_plain),
        })
    }

    /// Whether the two have no byte in common, in any runs of their ops. If not, [`AliasAnalysis`]
    /// may still know so.
    #[inline]
    pub fn is_apart_from(&self, other: &Self) -> bool {
        use ObjectKind::*;
        if self.base == other.base {
            let both = self.bytes.zip(other.bytes);
            return both.is_some_and(|(own, its)| own.1 <= its.0 || its.1 <= own.0);
        }
        matches!(
            (self.kind, other.kind),
            (Global | Local, Global | Local) | (Local, Parameter) | (Parameter, Local)
        )
    }
}
