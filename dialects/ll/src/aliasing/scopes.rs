//! The scopes of `!alias.scope` and `!noalias`.

use phiral_sdk::{Attr, Ir};

use super::{is_same_node, operands};

/// One scope. An access does not alias another if, in some domain, all its `!alias.scope`s are
/// among the other's `!noalias` scopes.
#[derive(Clone, Copy, Debug)]
pub struct AliasScope {
    /// Its node.
    pub node: Attr,
    /// The node of its domain.
    pub domain: Attr,
}

impl AliasScope {
    /// The scopes in `list`, which is the value of an `!alias.scope` or a `!noalias`.
    pub fn list(ir: &Ir, list: Attr) -> impl Iterator<Item = Self> {
        let nodes = operands(ir, list).unwrap_or_default().iter();
        nodes.filter_map(|&node| Some(Self { node, domain: *operands(ir, node)?.get(1)? }))
    }

    /// Whether the two are one scope, perhaps under two numbers.
    pub fn is_same(self, ir: &Ir, other: Self) -> bool {
        is_same_node(ir, self.node, other.node)
    }

    /// Whether the two belong to one domain.
    pub(crate) fn shares_domain(self, ir: &Ir, other: Self) -> bool {
        is_same_node(ir, self.domain, other.domain)
    }
}
