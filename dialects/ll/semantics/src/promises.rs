//! What attributes, metadata and flags promise of a value. Most broken promises make it poison;
//! `noundef` and `dereferenceable` make the behaviour undefined.

use phiral_ll::prelude::*;
use phiral_ll::{Attribute, AttributeSet, DataLayout, Metadata};
use phiral_sdk::semantics::{Object, Scalar, Step, Stop, Word};
use phiral_sdk::{Attr, AttrKind, Ir, Op, Type};

use crate::compute::{Site, Taint, number};
use crate::float::{self, Mode};
use crate::format::{Format, class, format_of};
use crate::number::Number;
use crate::shape::Leaf;

/// A half-open range that may wrap.
type Range = (Number, Number);

#[derive(Default)]
pub(crate) struct Promises {
    /// Whether there is any.
    any: bool,
    /// What each lane is, unless the value is an aggregate.
    scalar: Option<Scalar>,
    format: Option<&'static dyn Format>,
    noundef: bool,
    nonnull: bool,
    pub(crate) align: u64,
    dereferenceable: u64,
    dereferenceable_or_null: u64,
    /// The value lies in some range of each list.
    ranges: Vec<Vec<Range>>,
    banned_classes: u32,
    any_zero: bool,
}

fn integer(attr: Attr) -> Option<Number> {
    match attr.kind() {
        AttrKind::Int(value) => Some(Number::Small(value.into())),
        AttrKind::BigInt(bytes) => Some(num_bigint::BigInt::from_signed_bytes_le(bytes).into()),
        _ => None,
    }
}

fn classes(word: Attr) -> u32 {
    let Some(name) = word.as_str() else { return word.as_int().unwrap_or(0) as u32 };
    let pair = |name| match name {
        "inf" => class::INFINITE,
        "norm" => class::NORMAL,
        "sub" => class::SUBNORMAL,
        "zero" => class::ZERO,
        _ => 0,
    };
    match (name, name.split_at_checked(1)) {
        ("all", _) => u32::MAX,
        ("nan", _) => class::NAN,
        ("snan", _) => class::SIGNALING,
        ("qnan", _) => class::NAN & !class::SIGNALING,
        (_, Some(("n", rest))) if pair(rest) != 0 => pair(rest) & class::NEGATIVE,
        (_, Some(("p", rest))) => pair(rest) & !class::NEGATIVE,
        _ => pair(name),
    }
}

impl Promises {
    fn none(ir: &Ir, ty: Type) -> Self {
        Self {
            scalar: Leaf::of(ir, ty).map(|leaf| leaf.scalar),
            format: format_of(ty).ok(),
            ..Self::default()
        }
    }

    /// Those of the fast-math flags of a phi, a select or a call, on its result.
    pub(crate) fn of_flags(site: &Site<'_>) -> Self {
        let mut promises = Self::none(site.ir, site.result);
        if !site.flags.is_empty() {
            let mode = Mode::of(site);
            (promises.any, promises.banned_classes, promises.any_zero) =
                (true, mode.banned, mode.any_zero);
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
                self.banned_classes |= params.iter().fold(0, |all, &word| all | classes(word))
            }
            "range" => {
                let bounds: Vec<_> = params.iter().filter_map(|&bound| integer(bound)).collect();
                self.ranges.push(
                    bounds
                        .as_chunks()
                        .0
                        .iter()
                        .map(|[low, high]| (low.clone(), high.clone()))
                        .collect(),
                );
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
        let mut broken = None;
        if let Some(scalar) = self.scalar {
            for lane in value.chunks_mut(scalar.words()) {
                broken = self.apply_to_lane(scalar, lane).or(broken);
            }
        }
        let needed = |pointer: &Word| {
            self.dereferenceable.max(if pointer.bits == 0 {
                0
            } else {
                self.dereferenceable_or_null
            })
        };
        if !self.noundef && self.dereferenceable == 0 && self.dereferenceable_or_null == 0 {
            return Ok(());
        }
        if let Some(promise) = broken {
            return Err(Stop::undefined(format!("{role} breaks its promise of `{promise}`")));
        }
        for word in value.iter().filter(|word| !word.is_exact()) {
            step.decide(*word, &format!("{role}, which is `noundef`,"))?;
        }
        for &pointer in value.iter().filter(|pointer| needed(pointer) > 0) {
            let room = |base: u64, size: u64| size.checked_sub(pointer.bits.wrapping_sub(base));
            let room = step.extent(pointer).and_then(|extent| room(extent.base, extent.size));
            if room.is_none_or(|room| room < needed(&pointer)) {
                return Err(Stop::undefined(format!(
                    "{role} is not dereferenceable for {} bytes",
                    needed(&pointer)
                )));
            }
        }
        Ok(())
    }

    /// Returns the promise that made the lane poison.
    fn apply_to_lane(&self, scalar: Scalar, lane: &mut [Word]) -> Option<&'static str> {
        let taint =
            self.format.map_or_else(|| Taint::of(lane), |format| float::taint(format, lane));
        if taint == Taint::Poison {
            return None;
        }
        let class = self
            .format
            .filter(|_| self.banned_classes != 0 || self.any_zero)
            .map_or(0, |format| format.class(float::bits(lane)));
        let contains = |(low, high): &Range| {
            (&number(lane) - low).unsigned(scalar.bits) < (high - low).unsigned(scalar.bits)
        };
        let checks = [
            ("nonnull", self.nonnull && lane[0].bits == 0 && lane[0].object == Object::NONE),
            ("align", self.align > 1 && !lane[0].bits.is_multiple_of(self.align)),
            ("range", !self.ranges.iter().all(|ranges| ranges.iter().any(contains))),
            ("nofpclass", class & self.banned_classes != 0),
        ];
        if let Some((promise, _)) = checks.into_iter().find(|&(_, is_broken)| is_broken) {
            lane.fill(Word::POISON);
            return Some(promise);
        }
        if taint == Taint::Loose
            && (self.nonnull
                || self.align > 1
                || !self.ranges.is_empty()
                || self.banned_classes != 0)
        {
            Taint::MaybePoison.spread(scalar, lane);
        }
        if let Some(format) = self.format.filter(|_| self.any_zero && class & class::ZERO != 0) {
            float::loosen(lane, format.sign_bit());
        }
        None
    }
}
