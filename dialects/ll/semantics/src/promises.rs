//! What attributes, metadata and flags promise of a value. Most broken promises make it poison;
//! `noundef` and `dereferenceable` make the behaviour undefined.

use std::cell::OnceCell;

use phiral_ll::prelude::*;
use phiral_ll::{Attribute, AttributeSet, DataLayout, Metadata};
use phiral_sdk::semantics::arithmetic::{
    FastMath, FloatClass, FloatFormat, FloatMode, Int, Lane, Term,
};
use phiral_sdk::semantics::{Builder, Formula, Routine, Scalar, Step, Stop, Word};
use phiral_sdk::{Attr, Ir, Op, Type};

use crate::compute::Site;
use crate::meaning::{Lanes, fast_math, format_of};
use crate::shape::Leaf;

/// The promises that [`Promises`] holds a value to, as attributes and as metadata.
const MODELLED: &str =
    "noundef nonnull align dereferenceable dereferenceable_or_null nofpclass range byval";
/// The attributes of a value, and the kinds of metadata, that promise nothing.
const HARMLESS: &str = "zeroext signext noext inreg immarg nest swiftself swiftasync elementtype \
    alignstack dbg prof unpredictable nontemporal annotation srcloc DIAssignID fpmath nosanitize";

fn is_unmodelled(keyword: &str) -> bool {
    !MODELLED.split(' ').chain(HARMLESS.split(' ')).any(|known| known == keyword)
}

/// What the attributes of a value promise that is not modelled, each as a noun.
pub(crate) fn unmodelled_attributes(ir: &Ir, set: AttributeSet) -> impl Iterator<Item = String> {
    set.iter(ir).filter_map(|attribute| match attribute {
        Attribute::Keyword(keyword, params) if is_unmodelled(keyword.as_str()) => {
            let words: Vec<_> = params.iter().map(|&param| spelled(param)).collect();
            let params =
                if words.is_empty() { String::new() } else { format!("({})", words.join(", ")) };
            Some(format!("the attribute `{keyword}{params}`"))
        }
        _ => None,
    })
}

/// Enough of an attribute's parameter to tell it from others.
fn spelled(param: Attr) -> String {
    let word = |it: Attr| it.as_str().map(str::to_owned).or(it.as_int().map(|it| it.to_string()));
    let ty = param.as_type().map(|ty| ty.display().to_string());
    let items = || Vec::from_iter(param.items().iter().filter_map(|&item| word(item))).join(": ");
    word(param).or(ty).unwrap_or_else(items)
}

/// The same for the metadata of `op`.
pub(crate) fn unmodelled_metadata(ir: &Ir, op: Op) -> impl Iterator<Item = String> {
    let kinds = ir.attrs(op).iter().filter_map(|field| field.name.as_str().strip_prefix('!'));
    kinds.filter(|kind| is_unmodelled(kind)).map(|kind| format!("the metadata `!{kind}`"))
}

#[derive(Default)]
pub(crate) struct Promises {
    /// Whether there is any.
    any: bool,
    /// The value's type, unless it is an aggregate.
    leaf: Option<Leaf>,
    format: Option<FloatFormat>,
    noundef: bool,
    nonnull: bool,
    pub(crate) align: u64,
    dereferenceable: u64,
    dereferenceable_or_null: u64,
    /// The value lies in some range of each list. A range is half-open, and may wrap.
    ranges: Vec<Vec<[Int; 2]>>,
    banned_classes: FloatClass,
    flags: FastMath,
    /// What [`Self::restrict`] makes of the value; none if that only checks `noundef`.
    routine: OnceCell<Option<Routine>>,
}

fn classes(word: Attr) -> FloatClass {
    let Some(name) = word.as_str() else {
        return FloatClass::from_bits_truncate(word.as_int().unwrap_or(0) as u32);
    };
    let pair = |name| match name {
        "inf" => FloatClass::INFINITE,
        "norm" => FloatClass::NORMAL,
        "sub" => FloatClass::SUBNORMAL,
        "zero" => FloatClass::ZERO,
        _ => FloatClass::empty(),
    };
    match (name, name.split_at_checked(1)) {
        ("all", _) => FloatClass::all(),
        ("nan", _) => FloatClass::NAN,
        ("snan", _) => FloatClass::SIGNALING,
        ("qnan", _) => FloatClass::QUIET,
        (_, Some(("n", rest))) if !pair(rest).is_empty() => pair(rest) & FloatClass::NEGATIVE,
        (_, Some(("p", rest))) => pair(rest) - FloatClass::NEGATIVE,
        _ => pair(name),
    }
}

impl Promises {
    fn none(ir: &Ir, ty: Type) -> Self {
        Self { leaf: Leaf::of(ir, ty), format: format_of(ty).ok(), ..Self::default() }
    }

    /// Those of the fast-math flags of a phi, a select or a call, on its result.
    pub(crate) fn of_flags(site: &Site<'_>) -> Self {
        let mut promises = Self::none(site.ir, site.result);
        if !site.flags.is_empty() {
            (promises.any, promises.flags) = (true, fast_math(site));
        }
        promises
    }

    pub(crate) fn of_attributes(ir: &Ir, ty: Type, sets: &[AttributeSet]) -> Self {
        Self::none(ir, ty).with_attributes(ir, sets)
    }

    pub(crate) fn with_attributes(mut self, ir: &Ir, sets: &[AttributeSet]) -> Self {
        for attribute in sets.iter().flat_map(|set| set.iter(ir)) {
            if let Attribute::Keyword(keyword, params) = attribute {
                self.add(ir, keyword.as_str(), params);
            }
        }
        self
    }

    /// Adds those of the metadata on a load or a call.
    pub(crate) fn with_metadata(mut self, ir: &Ir, op: Op) -> Self {
        for field in ir.attrs(op) {
            let Some(kind) = field.name.as_str().strip_prefix('!').filter(|&kind| kind != "dbg")
            else {
                continue;
            };
            if let Metadata::Tuple(items) = Metadata::resolved(ir, field.value) {
                let contents: Vec<_> = items
                    .iter()
                    .filter_map(|&item| Some(Constant::from_attr(item)?.content))
                    .collect();
                self.add(ir, kind, &contents);
            }
        }
        self
    }

    fn add(&mut self, ir: &Ir, keyword: &str, params: &[Attr]) {
        let first = params.first().and_then(|param| param.as_int()).unwrap_or(0) as u64;
        match keyword {
            "noundef" => self.noundef = true,
            "nonnull" => self.nonnull = true,
            "align" => self.align = self.align.max(first),
            "dereferenceable" => self.dereferenceable = self.dereferenceable.max(first),
            "dereferenceable_or_null" => {
                self.dereferenceable_or_null = self.dereferenceable_or_null.max(first)
            }
            "sret" | "byref" => {
                let size =
                    params.first().and_then(|ty| DataLayout::of(ir).store_size(ir, ty.as_type()?));
                self.dereferenceable = self.dereferenceable.max(size.unwrap_or(0));
            }
            "nofpclass" => {
                self.banned_classes.extend(params.iter().map(|&word| classes(word)));
            }
            "range" => {
                let ty = Type::int(self.leaf.map_or(1, |leaf| leaf.scalar.bits));
                let bounds = params.iter().filter_map(|&content| Constant { ty, content }.to_int());
                self.ranges.push(Vec::from_iter(bounds).as_chunks().0.to_vec());
            }
            _ => return,
        }
        self.any = true;
    }

    /// Holds `value` to the promises. `role` names it in a message: "argument 1".
    #[inline]
    pub(crate) fn apply(
        &self,
        step: &mut Step<'_>,
        value: &mut [Word],
        role: &str,
    ) -> Result<(), Stop> {
        if self.any { self.enforce(step, value, role) } else { Ok(()) }
    }

    fn enforce(&self, step: &mut Step<'_>, value: &mut [Word], role: &str) -> Result<(), Stop> {
        if let Some(routine) = self.routine.get_or_init(|| self.lane_routine(role)) {
            let (_, restricted) = routine.compute(step, value)?;
            value.copy_from_slice(&restricted);
        }
        if !self.is_strict() {
            return Ok(());
        }
        for word in value.iter().filter(|word| !word.is_exact()) {
            step.decide(*word, &format!("{role}, which is `noundef`,"))?;
        }
        let needed = |pointer: &Word| {
            self.dereferenceable.max(if pointer.bits == 0 {
                0
            } else {
                self.dereferenceable_or_null
            })
        };
        for &pointer in value.iter().filter(|pointer| needed(pointer) > 0) {
            let room = |base: u64, size: u64| size.checked_sub(pointer.bits.wrapping_sub(base));
            let room = step.extent(pointer).and_then(|extent| room(extent.base, extent.size));
            if room.is_none_or(|room| room < needed(&pointer)) {
                return Err(Stop::undefined(too_small(role, needed(&pointer))));
            }
        }
        Ok(())
    }

    /// Whether poison or undef is undefined behaviour.
    fn is_strict(&self) -> bool {
        self.noundef || self.dereferenceable > 0 || self.dereferenceable_or_null > 0
    }

    fn lane_routine(&self, role: &str) -> Option<Routine> {
        let is_idle = !self.nonnull && self.align <= 1 && self.ranges.is_empty();
        let is_idle = is_idle && self.banned_classes.is_empty() && self.flags.is_empty();
        let scalars: Vec<Scalar> =
            self.leaf.filter(|_| !is_idle).map(|it| vec![it.scalar; it.lanes])?;
        let formula = Formula::new(std::slice::from_ref(&scalars), scalars.clone(), |this| {
            this.produce(&self.restrict(this.operand(0), role))
        });
        Routine::new(formula).ok()
    }

    /// `value` under the promises that need no memory.
    pub(crate) fn restrict<'a>(&self, value: &[Lane<'a>], role: &str) -> Lanes<'a> {
        let restrict = |&(mut lane): &Lane<'a>| {
            for (promise, is_broken) in self.checks(lane.bits) {
                if self.is_strict() {
                    let cause = format!("{role} breaks its promise of `{promise}`");
                    is_broken.terms().undefined_if(!lane.poison & is_broken, cause);
                }
                lane = lane.poison_if(is_broken);
            }
            if let Some(format) = self.format {
                lane = FloatMode { format, flags: self.flags }.restrict(lane);
            }
            if self.is_strict() {
                lane.decide(&format!("{role}, which is `noundef`,"));
            }
            lane
        };
        value.iter().map(restrict).collect()
    }

    /// `value` under all the promises.
    pub(crate) fn hold<'a>(&self, this: &Builder<'a>, value: &[Lane<'a>], role: &str) -> Lanes<'a> {
        let value = self.restrict(value, role);
        for (size, excuses_null) in
            [(self.dereferenceable, false), (self.dereferenceable_or_null, true)]
        {
            for &pointer in value.iter().filter(|_| size > 0) {
                let (bounds, address) = (this.bounds(pointer), pointer.bits);
                let has_room = !bounds.base.is_zero() & bounds.holds(address, address.like(size));
                let is_excused = this.terms().constant(excuses_null) & address.is_zero();
                this.terms().undefined_if(!has_room & !is_excused, too_small(role, size));
            }
        }
        value
    }

    /// Each promise about a lane's bits, and whether it is broken.
    fn checks<'a>(&self, bits: Term<'a>) -> Vec<(&'static str, Term<'a>)> {
        let (terms, mut checks) = (bits.terms(), Vec::new());
        if self.leaf.is_none() {
            return checks;
        }
        checks.extend(self.nonnull.then(|| ("nonnull", bits.is_zero())));
        checks.extend(
            (self.align > 1).then(|| ("align", !(bits & bits.like(self.align - 1)).is_zero())),
        );
        for ranges in &self.ranges {
            let misses = |all: Term<'a>, [low, high]: &[Int; 2]| {
                all & !(bits - terms.constant(low.clone())).less(terms.constant(high - low), false)
            };
            checks.push(("range", ranges.iter().fold(terms.constant(true), misses)));
        }
        if let Some(format) = self.format.filter(|_| !self.banned_classes.is_empty()) {
            checks.push(("nofpclass", FloatMode::from(format).is(bits, self.banned_classes)));
        }
        checks
    }
}

fn too_small(role: &str, size: u64) -> String {
    format!("{role} is not dereferenceable for {size} bytes")
}
