//! Values as 32-bit words, the one form in which they cross an interface.
//!
//! A handle, a `bool` and a `u32` take one word, and a 64-bit number two, the low one first. An
//! option and a list start with their count of items. Anything else is its parts, in order.

use std::ops::Range;

use smallvec::SmallVec;

use crate::abi::{Tag, Tagged};
use crate::{Attr, Block, Field, Name, Op, Region, Subject, Symbol, Type, Use, Value};

/// The words of values, as they are written.
#[derive(Default)]
pub struct WireWriter(pub(super) SmallVec<[u32; 48]>);

/// The words that are left to read. Past their end, each reads as 0.
pub struct WireReader<'a>(pub(super) &'a [u32]);

/// What a method of an interface may take and return. [`impl_wire!`](crate::impl_wire) implements
/// it for a struct or a plain enum.
pub trait Wire: Sized {
    /// Appends the value.
    fn write(&self, output: &mut WireWriter);

    /// Takes the next value.
    fn read(input: &mut WireReader<'_>) -> Self;
}

impl Wire for u32 {
    #[inline]
    fn write(&self, output: &mut WireWriter) {
        output.0.push(*self);
    }

    #[inline]
    fn read(input: &mut WireReader<'_>) -> Self {
        input.0.split_off_first().copied().unwrap_or(0)
    }
}

macro_rules! wire_as {
    ($($type:ty as $form:ty: $write:expr, $read:expr;)*) => {$(
        impl Wire for $type {
            #[inline]
            fn write(&self, output: &mut WireWriter) {
                let convert: fn(Self) -> $form = $write;
                convert(self.clone()).write(output);
            }

            #[inline]
            fn read(input: &mut WireReader<'_>) -> Self {
                let convert: fn($form) -> Self = $read;
                convert(Wire::read(input))
            }
        }
    )*};
}

wire_as! {
    bool as u32: u32::from, |word| word != 0;
    usize as u64: |size| size as u64, |size| size as usize;
    u64 as (u32, u32): |n| (n as u32, (n >> 32) as u32), |(low, high)| u64::from(high) << 32 | u64::from(low);
    i64 as u64: i64::cast_unsigned, u64::cast_signed;
    Range<usize> as (u32, u32): |it| (it.start as u32, it.end as u32), |(start, end)| start as usize..end as usize;
    Op as u32: Op::raw, Op::from_raw;
    Value as u32: Value::raw, Value::from_raw;
    Block as u32: Block::raw, Block::from_raw;
    Region as u32: Region::raw, Region::from_raw;
    Attr as u32: Attr::raw, Attr::from_raw;
    Name as u32: Name::raw, Name::from_raw;
    Type as u32: |ty| ty.as_attr().raw(), Type::from_raw;
    Symbol as u32: |symbol| symbol.as_attr().raw(), Symbol::from_raw;
    Use as (Op, u32): |site| (site.op, site.index), |(op, index)| Use { op, index };
    Field as (Name, Attr): |field| (field.name, field.value), |(name, value)| Field { name, value };
    String as Vec<u32>: |text| text.chars().map(u32::from).collect(), |codes| codes.into_iter().filter_map(char::from_u32).collect();
    Subject as (u32, u32): |it| (it.raw().tag.0, it.raw().handle), |(tag, handle)| Subject::from_raw(Tagged { tag: Tag(tag), handle }).unwrap_or(Subject::Op(Op::NONE));
}

impl Wire for () {
    fn write(&self, _: &mut WireWriter) {}

    fn read(_: &mut WireReader<'_>) {}
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    #[inline]
    fn write(&self, output: &mut WireWriter) {
        self.0.write(output);
        self.1.write(output);
    }

    #[inline]
    fn read(input: &mut WireReader<'_>) -> Self {
        (A::read(input), B::read(input))
    }
}

impl<T: Wire> Wire for Option<T> {
    #[inline]
    fn write(&self, output: &mut WireWriter) {
        self.is_some().write(output);
        self.iter().for_each(|item| item.write(output));
    }

    #[inline]
    fn read(input: &mut WireReader<'_>) -> Self {
        bool::read(input).then(|| T::read(input))
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, output: &mut WireWriter) {
        (self.len() as u32).write(output);
        self.iter().for_each(|item| item.write(output));
    }

    fn read(input: &mut WireReader<'_>) -> Self {
        // Each item has a word, so a wrong count cannot ask for more memory than was sent.
        let count = (u32::read(input) as usize).min(input.0.len());
        (0..count).map(|_| T::read(input)).collect()
    }
}

/// Implements [`Wire`] for a struct, as `impl_wire!(struct Name { a, b })`, or for an enum without
/// fields, as `impl_wire!(enum Name { A, B })`. A case that the reader does not know reads as the
/// first, so make that the one that promises least.
#[macro_export]
macro_rules! impl_wire {
    (struct $name:ident { $($field:ident),+ $(,)? }) => {
        impl $crate::Wire for $name {
            fn write(&self, output: &mut $crate::WireWriter) {
                $($crate::Wire::write(&self.$field, output);)+
            }

            fn read(input: &mut $crate::WireReader<'_>) -> Self {
                Self { $($field: $crate::Wire::read(input)),+ }
            }
        }
    };
    (enum $name:ident { $($case:ident),+ $(,)? }) => {
        impl $crate::Wire for $name {
            fn write(&self, output: &mut $crate::WireWriter) {
                let position = [$(Self::$case),+].iter().position(|case| case == self);
                $crate::Wire::write(&(position.unwrap_or(0) as u32), output);
            }

            fn read(input: &mut $crate::WireReader<'_>) -> Self {
                let cases = [$(Self::$case),+];
                *cases.get(<u32 as $crate::Wire>::read(input) as usize).unwrap_or(&cases[0])
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    type Sample = (Vec<Option<(i64, bool)>>, (Range<usize>, u64));

    #[test]
    fn values_come_back_and_missing_words_read_as_nothing() {
        let sample: Sample =
            (vec![Some((-5, true)), None, Some((i64::MIN, false))], (2..7, 1 << 40));
        let mut words = WireWriter::default();
        sample.write(&mut words);
        assert_eq!(Sample::read(&mut WireReader(&words.0)), sample);
        assert_eq!(Sample::read(&mut WireReader(&[])), (vec![], (0..0, 0)));
        assert_eq!(Vec::<u32>::read(&mut WireReader(&[u32::MAX, 9])), [9]);
    }
}
