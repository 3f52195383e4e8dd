//! What the views and builders of a compiled dialect file call.

use std::ops::Range;
use std::sync::OnceLock;

use smallvec::SmallVec;

pub use super::bindings::{case, number_of};
use super::instance::segment;
use super::{Bindings, Count, Definition, Linked, Role, segments_name, split};
use crate::builtin::BuiltinAttr;
use crate::{Attr, Block, Field, Ir, Name, Op, OpSpec, Rewriter, Type, Value};

/// The positions of one part among the op's operands, results, regions or successors.
pub fn range(definition: &Definition, ir: &Ir, op: Op, index: usize) -> Range<usize> {
    let role = definition.parts[index].role;
    let total = match role {
        Role::Operand => ir.operands(op).len(),
        Role::Result => ir.results(op).len(),
        Role::Region(_) => ir.regions(op).len(),
        _ => ir.block_refs(op).len(),
    };
    let mut leading = definition.parts_of(role).take_while(|(_, part)| part.count == Count::One);
    if let Some(rank) = leading.position(|(part, _)| part == index).filter(|&it| it < total) {
        return rank..rank + 1;
    }
    let is_value = matches!(role, Role::Operand | Role::Result);
    let sizes =
        (is_value && definition.has_segments(role)).then(|| ir.attr(op, segments_name(role)));
    let mut ranges = split(definition, role, total, |rank, _| segment(sizes.flatten(), rank));
    match ranges.find(|&(part, _)| part == index) {
        // An op may be looked at before its segment sizes are verified.
        Some((_, range)) if range.is_empty() && definition.parts[index].count == Count::One => {
            total.saturating_sub(1)..total
        }
        found => found.map_or(0..0, |(_, range)| range),
    }
}

/// Replaces the operands of one part, and keeps the segment sizes true.
pub fn set_operands(definition: &Definition, ir: &mut Ir, op: Op, index: usize, new: &[Value]) {
    let mut operands = ir.operands(op).to_vec();
    operands.splice(range(definition, ir, op, index), new.iter().copied());
    if definition.has_segments(Role::Operand) {
        let size = |(part, _)| match part == index {
            true => new.len() as i64,
            false => range(definition, ir, op, part).len() as i64,
        };
        let sizes: Vec<_> = definition.parts_of(Role::Operand).map(size).collect();
        ir.set_attr(op, segments_name(Role::Operand), Attr::int_array(32, &sizes));
    }
    ir.set_operands(op, &operands);
}

/// Sets an attribute, or removes it.
pub fn set_attribute(ir: &mut Ir, op: Op, name: Name, value: Option<Attr>) {
    match value {
        Some(value) => ir.set_attr(op, name, value),
        None => ir.remove_attr(op, name),
    }
}

/// A definition, for the views that build by it.
pub struct Builder {
    definition: &'static Definition,
    linked: OnceLock<Linked>,
}

impl Builder {
    pub const fn new(definition: &'static Definition) -> Self {
        Self { definition, linked: OnceLock::new() }
    }

    fn linked(&self) -> &Linked {
        self.linked.get_or_init(|| Linked::of(self.definition))
    }

    pub fn name(&self, index: usize) -> Name {
        self.linked().names[index]
    }

    /// The value of a property; its default, or else a unit, if the op lacks it.
    pub fn property(&self, ir: &Ir, op: Op, index: usize) -> Attr {
        let linked = self.linked();
        ir.attr(op, linked.names[index]).or(linked.defaults[index]).unwrap_or_else(Attr::unit)
    }

    /// `number` in the form that a property takes.
    pub fn integer(&self, index: usize, number: i64) -> Attr {
        Bindings::new(self.linked()).integer(&self.definition.parts[index].constraint, number)
    }

    /// Creates the op, with empty regions: one for each part. Each list has an entry for each part
    /// of its role, in which a result may be left to infer, and a property to its default.
    pub fn build(
        &self,
        rewriter: &mut Rewriter<'_>,
        name: Name,
        operands: &[&[Value]],
        results: &[Option<&[Type]>],
        properties: &[Option<Attr>],
        successors: &[&[Block]],
    ) -> Op {
        let (linked, definition) = (self.linked(), self.definition);
        let (mut bindings, mut fields) = (Bindings::new(linked), SmallVec::<[Field; 8]>::new());
        for ((index, _), values) in definition.parts_of(Role::Operand).zip(operands) {
            bindings.set_types(index, values.iter().map(|&value| rewriter.type_of(value).into()));
        }
        for ((index, _), given) in definition.parts_of(Role::Result).zip(results) {
            if let Some(types) = given {
                bindings.set_types(index, types.iter().map(|&ty| ty.into()));
            }
        }
        for ((index, _), given) in definition.parts_of(Role::Property).zip(properties) {
            if let Some(value) = given.or(linked.defaults[index]) {
                bindings.set(index, value);
                fields.push(Field::new(linked.names[index], value));
            }
        }
        let (mut types, mut counts) = (SmallVec::<[Type; 4]>::new(), SmallVec::<[i64; 4]>::new());
        for ((index, part), given) in definition.parts_of(Role::Result).zip(results) {
            let before = types.len();
            match given {
                Some(given) => types.extend_from_slice(given),
                None => {
                    let inferred = bindings.infer(index);
                    let inferred = inferred.unwrap_or_else(|| {
                        panic!("`{}` of `{name}` has no type for these operands", part.name)
                    });
                    let all =
                        if part.count == Count::List { inferred.items() } else { &[inferred] };
                    types.extend(all.iter().filter_map(|ty| ty.as_type()));
                }
            }
            counts.push((types.len() - before) as i64);
        }
        if let Some(name) = linked.segments(Role::Operand) {
            let sizes: Vec<_> = operands.iter().map(|values| values.len() as i64).collect();
            fields.push(Field::new(name, Attr::int_array(32, &sizes)));
        }
        if let Some(name) = linked.segments(Role::Result) {
            fields.push(Field::new(name, Attr::int_array(32, &counts)));
        }
        let operands: SmallVec<[Value; 4]> = operands.iter().copied().flatten().copied().collect();
        let blocks = successors.concat();
        let spec = OpSpec::new(name).operands(&operands).results(&types).attrs(&fields);
        rewriter.create(spec.blocks(&blocks).regions(definition.arities()[2].least))
    }
}

/// Defines `DIALECT` and the views of the dialect file that has the given stem, which the crate's
/// `build.rs` has passed to `phiral_grammar::compile_dialect`.
#[macro_export]
macro_rules! include_dialect {
    ($stem:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $stem, ".dialect.rs"));
    };
}

/// Defines the view of the ops with these names.
#[doc(hidden)]
#[macro_export]
macro_rules! __view {
    ([$($doc:literal)+] $visibility:vis $view:ident, $($name:literal),*) => {
        $(#[doc = $doc])+
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[allow(unreachable_pub, dead_code)]
        $visibility struct $view($crate::Op);

        impl From<$view> for $crate::Op {
            #[inline]
            fn from(view: $view) -> Self {
                view.0
            }
        }

        impl $crate::OpView for $view {
            #[inline]
            fn of(ir: &$crate::Ir, op: $crate::Op) -> Option<Self> {
                let _name = ir.op_name(op);
                (false $(|| _name == $crate::name!($name))*).then_some(Self(op))
            }

            fn names() -> Vec<$crate::Name> {
                vec![$($crate::Name::new($name)),*]
            }
        }
    };
}

/// Defines the Rust form of an enum or of a set of flags.
#[doc(hidden)]
#[macro_export]
macro_rules! __cases {
    ($doc:literal enum $name:ident $table:ident, $($case:ident $keyword:literal $number:literal),*) => {
        #[doc = $doc]
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[repr(i64)]
        #[allow(unreachable_pub, clippy::all)]
        pub enum $name {$(
            #[doc = concat!("`", $keyword, "`.")]
            $case = $number,
        )*}

        $crate::__cases!(@shared $name $table, $($case)*);

        #[allow(dead_code, unreachable_pub)]
        impl $name {
            /// The case that has this number.
            pub fn from_number(number: i64) -> Option<Self> {
                Self::CASES.iter().copied().find(|case| case.number() == number)
            }

            /// Its number.
            pub const fn number(self) -> i64 {
                self as i64
            }

            /// How it is written.
            pub const fn keyword(self) -> &'static str {
                match self {
                    $(Self::$case => $keyword,)*
                }
            }
        }
    };
    ($doc:literal flags $name:ident $table:ident, $($case:ident $keyword:literal $number:literal),*) => {
        #[doc = $doc]
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
        #[allow(unreachable_pub)]
        pub struct $name(i64);

        $crate::__cases!(@shared $name $table, $($case)*);

        #[allow(dead_code, unreachable_pub)]
        impl $name {
            $(
                #[doc = concat!("`", $keyword, "`.")]
                pub const $case: Self = Self($number);
            )*

            /// The set that has these bits.
            pub fn from_number(number: i64) -> Option<Self> {
                $table.allows(number).then_some(Self(number))
            }

            /// Its bits.
            pub const fn number(self) -> i64 {
                self.0
            }

            /// Whether all of `wanted` are set.
            pub const fn contains(self, wanted: Self) -> bool {
                self.0 & wanted.0 == wanted.0
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }
    };
    (@shared $name:ident $table:ident, $($case:ident)*) => {
        #[allow(dead_code, unreachable_pub)]
        impl $name {
            /// Each case, in the order of the file.
            pub const CASES: &[Self] = &[$(Self::$case),*];

            /// What `attribute` stands for, if it is one of these.
            pub fn of(attribute: $crate::Attr) -> Option<Self> {
                Self::from_number($crate::declaration::views::number_of($table, attribute)?)
            }
        }

        impl From<$name> for $crate::Attr {
            fn from(value: $name) -> Self {
                $crate::declaration::views::case($table, value.number())
            }
        }
    };
}

/// What a Rust function has computed for a constraint: a type, or a list of them.
pub fn computed(value: Option<impl Into<Attr>>) -> Option<Attr> {
    value.map(Into::into)
}
