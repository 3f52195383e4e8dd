//! What tells memory accesses apart: the answers to the sdk's alias analysis, and readers for
//! `!tbaa`, `!tbaa.struct`, `!alias.scope` and `!noalias`. Like the views, they assume verified IR.

mod accesses;
mod address;
mod calls;
mod objects;
mod scopes;
mod tags;
mod tbaa;

pub(crate) use accesses::Accesses;
use phiral_sdk::{Attr, Ir};
use rustc_hash::FxHashSet;
pub use scopes::AliasScope;
pub use tbaa::{TbaaTag, TbaaType};

use crate::{Constant, Metadata, keys};

/// The operands of the tuple that `node` is or refers to.
pub(crate) fn operands(ir: &Ir, node: Attr) -> Option<&'static [Attr]> {
    if let Metadata::Tuple(items) = Metadata::resolved(ir, node) { Some(items) } else { None }
}

/// Whether an operand is a node, rather than a string, a constant or `null`.
pub(crate) fn is_node(term: Attr) -> bool {
    use Metadata::*;
    matches!(Metadata::of(term), Reference(_) | Tuple(_) | Specialized(..) | Expression(_))
}

/// The value of an operand that is a constant integer.
pub(crate) fn number(term: Attr) -> Option<u64> {
    Constant::from_attr(term)?.as_u64()
}

/// Whether `node` equals no other: it is `distinct`, or names itself first.
pub(crate) fn is_distinct(ir: &Ir, node: Attr) -> bool {
    node.as_symbol().and_then(|symbol| ir.symbol(symbol)).is_some_and(|summary| {
        summary.field(&keys::DISTINCT).is_some()
            || summary.field(&keys::VALUE).is_some_and(|it| it.items().first() == Some(&node))
    })
}

/// Whether LLVM sees one node: a file may write the same contents under several numbers.
fn is_same_node(ir: &Ir, first: Attr, second: Attr) -> bool {
    if first == second {
        return true;
    }
    let (mut pending, mut seen) = (vec![(first, second)], FxHashSet::default());
    while let Some((first, second)) = pending.pop() {
        let (Some(left), Some(right)) = (operands(ir, first), operands(ir, second)) else {
            return false;
        };
        let differing = || left.iter().copied().zip(right.iter().copied()).filter(|(a, b)| a != b);
        let may_be_same = left.len() == right.len()
            && differing().all(|(a, b)| is_node(a) && is_node(b))
            && !is_distinct(ir, first)
            && !is_distinct(ir, second);
        if !may_be_same {
            return false;
        }
        pending.extend(differing().filter(|&pair| seen.insert(pair)));
    }
    true
}
