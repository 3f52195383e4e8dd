//! The `vector` dialect.

mod arithmetic;
mod interfaces;
mod masks;
mod memory;
mod parts;
mod shapes;
mod syntax;
mod transfer;
mod types;

use phiral_sdk::builtin::*;
use phiral_sdk::interfaces::MemoryEffects;
use phiral_sdk::syntax::Completion;
use phiral_sdk::{Attachment, Dialect, Ir, Methods, Type};

use crate::common::{check, ensure};

phiral_sdk::include_dialect!("vector");

const ACCESS: &Methods<dyn MemoryEffects> = &Methods::<dyn MemoryEffects>::of(&interfaces::Access);

/// The dialect with its interfaces, for an executable to register.
pub const VECTOR: Dialect = DIALECT.traits(interfaces::traits).interfaces(&[
    Attachment::new("vector.gather", ACCESS),
    Attachment::new("vector.scatter", ACCESS),
    Attachment::new("vector.transfer_read", ACCESS),
    Attachment::new("vector.transfer_write", ACCESS),
    Attachment::new("vector.mask", &Methods::<dyn Completion>::of(&syntax::YieldMasked)),
]);

impl PrintOp {
    /// The format in which `printf` prints as it does, given each element as a `double`, or as an
    /// integer of 32 bits or 64. None if an element is wider, or their number is not known.
    pub fn format(self, ir: &Ir, ty: Option<Type>) -> Option<Vec<u8>> {
        if let Some(text) = self.string_literal(ir) {
            let escaped = |&byte: &u8| if byte == b'%' { vec![byte; 2] } else { vec![byte] };
            return Some(
                text.as_bytes()?.iter().take_while(|&&byte| byte != 0).flat_map(escaped).collect(),
            );
        }
        let mut format = String::new();
        if let Some(ty) = ty {
            let element = ty.element_or_self();
            let width = if element.is_index() { 64 } else { element.bit_width()? };
            format += match (width, is_printed_signed(element)) {
                (65.., _) => return None,
                _ if element.is_float() => "%g",
                (..=32, true) => "%d",
                (..=32, false) => "%u",
                (_, true) => "%lld",
                (_, false) => "%llu",
            };
            if let Some(vector) = ty.as_vector() {
                vector
                    .element_count()
                    .filter(|&count| count <= 1 << 16 && !vector.is_scalable())?;
                let shape = if vector.rank() == 0 { vec![1] } else { vector.shape() };
                format = shape.iter().rfold(format, |row, &size| {
                    format!("( {} )", vec![row; size as usize].join(", "))
                });
            }
        }
        format += match self.punctuation(ir) {
            Punctuation::NoPunctuation => "",
            Punctuation::Newline => "\n",
            Punctuation::Comma => ", ",
            Punctuation::Open => "( ",
            Punctuation::Close => " )",
        };
        Some(format.into())
    }
}

/// Whether `vector.print` takes an integer of this type to have a sign.
pub fn is_printed_signed(ty: Type) -> bool {
    ty.as_integer().is_some_and(|it| it.width > 1 && it.signedness != Signedness::Unsigned)
}

fn verify_print(ir: &Ir, op: PrintOp) {
    check(ir, op, || {
        let is_alone = op.source(ir).is_none() && op.punctuation(ir) == Punctuation::Newline;
        ensure!(
            op.string_literal(ir).is_none() || is_alone,
            "a text is printed without a value and without punctuation"
        );
        Ok(())
    });
}
