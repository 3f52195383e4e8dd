//! The steps of a `DIExpression`: each is an operation and its arguments.

use phiral_sdk::{Attr, name};

pub(super) fn fragment() -> Attr {
    name!("DW_OP_LLVM_fragment").as_attr()
}

/// How many arguments follow `operation`, which is without its `DW_OP_`.
pub(crate) fn argument_count(operation: &str) -> usize {
    match operation {
        "LLVM_fragment" | "LLVM_convert" | "LLVM_extract_bits_sext" | "LLVM_extract_bits_zext" => 2,
        "bregx" => 2,
        "constu" | "consts" | "deref_size" | "plus_uconst" | "regx" => 1,
        "LLVM_tag_offset" | "LLVM_entry_value" | "LLVM_arg" => 1,
        _ => usize::from(operation.starts_with("breg")),
    }
}

/// None if a step is cut short, or if its operation is written as a number.
pub(super) fn steps(mut items: &[Attr]) -> Option<Vec<&[Attr]>> {
    let mut steps = Vec::new();
    while let Some(operation) = items.first() {
        let count = argument_count(operation.as_str()?.strip_prefix("DW_OP_")?);
        steps.push(items.split_off(..=count)?);
    }
    Some(steps)
}

/// The term for an argument, which is unsigned.
pub(super) fn number(value: u64) -> Attr {
    match i64::try_from(value) {
        Ok(small) => Attr::int(small),
        Err(_) => crate::Constant::int(crate::types::int(128), value).content,
    }
}

/// The items of `steps`, with constants that are added one after the other added up.
pub(super) fn join<'a>(steps: impl IntoIterator<Item = &'a [Attr]>) -> Vec<Attr> {
    let plus = name!("DW_OP_plus_uconst").as_attr();
    let mut items = Vec::new();
    for step in steps {
        match (&mut items[..], step) {
            ([.., last, sum], &[next, more])
                if [*last, next] == [plus; 2]
                    && let Some((sum_so_far, more)) = Attr::as_int(*sum).zip(more.as_int())
                    && let Some(total) = sum_so_far.checked_add(more) =>
            {
                *sum = Attr::int(total);
            }
            _ => items.extend_from_slice(step),
        }
    }
    items
}
