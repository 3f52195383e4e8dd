//! Type-based alias analysis: the tags of accesses, and the types that they name.
//!
//! | Form | A tag | A type |
//! |---|---|---|
//! | scalar, the oldest | the type itself | `!{name, parent, constant?}` |
//! | struct-path | `!{base, access, offset, constant?}` | `!{name, parent}`, `!{name, field, offset, ..}` |
//! | sized | `!{base, access, offset, size, constant?}` | `!{parent, size, name, field, offset, size, ..}` |
//!
//! A root has fewer than two operands.

use phiral_sdk::{Attr, Ir, Op, name};

use super::{is_node, is_same_node, number, operands};

/// What an access says of the memory that it touches.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TbaaTag {
    /// The outermost object.
    pub base: TbaaType,
    /// What is read or written.
    pub access: TbaaType,
    /// Where that lies in `base`, in bytes.
    pub offset: u64,
    /// Whether the memory never changes.
    pub is_constant: bool,
}

impl TbaaTag {
    /// The `!tbaa` of `op`.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        Self::from_node(ir, ir.attr(op, name!("!tbaa"))?)
    }

    /// The tag that `node` holds, in any of the three forms.
    pub(crate) fn from_node(ir: &Ir, node: Attr) -> Option<Self> {
        let is_set = |flag: Option<&Attr>| flag.and_then(|&flag| number(flag)) == Some(1);
        match *operands(ir, node)? {
            [base, access, offset, ref rest @ ..] if is_node(base) => {
                let (base, access) = (TbaaType::of(ir, base)?, TbaaType::of(ir, access)?);
                let is_constant = is_set(rest.get(usize::from(access.is_sized())));
                Some(Self { base, access, offset: number(offset)?, is_constant })
            }
            ref items => {
                let (node, flag) = match *items {
                    [name, parent, ref flag] => (Attr::list(&[name, parent]), Some(flag)),
                    _ => (node, None),
                };
                let ty = TbaaType::of(ir, node)?;
                Some(Self { base: ty, access: ty, offset: 0, is_constant: is_set(flag) })
            }
        }
    }

    /// The offset, the size and the tag of each part in the `!tbaa.struct` of `op`. LLVM does not
    /// verify these, so there are none unless all are well formed.
    pub fn parts_of(ir: &Ir, op: Op) -> Option<Vec<(u64, u64, Self)>> {
        let (parts, []) = operands(ir, ir.attr(op, name!("!tbaa.struct"))?)?.as_chunks() else {
            return None;
        };
        let part = |&[offset, size, tag]: &[Attr; 3]| {
            Some((number(offset)?, number(size)?, Self::from_node(ir, tag)?))
        };
        parts.iter().map(part).collect()
    }
}

/// A node of the graph of types. The verifier has followed each tag's own path, and no other, so
/// bound any further walk.
#[derive(Clone, Copy, Debug)]
pub struct TbaaType {
    pub(crate) node: Attr,
    pub(crate) items: &'static [Attr],
}

impl TbaaType {
    pub(crate) fn of(ir: &Ir, node: Attr) -> Option<Self> {
        Some(Self { node, items: operands(ir, node)? })
    }

    /// Whether it is a root. Types under different roots may always alias.
    pub fn is_root(self) -> bool {
        self.items.len() < 2
    }

    /// Whether it has the sized form, in which an access may be to a whole struct.
    pub(crate) fn is_sized(self) -> bool {
        self.items.len() >= 3 && is_node(self.items[0])
    }

    /// Whether the two are one type, perhaps under two numbers.
    pub fn is_same(self, ir: &Ir, other: Self) -> bool {
        is_same_node(ir, self.node, other.node)
    }

    /// The more general type that a scalar or a sized type falls under.
    pub fn parent(self, ir: &Ir) -> Option<Self> {
        Self::of(ir, *self.items.get(usize::from(!self.is_sized()))?)
    }

    /// Each field's type and offset. Unless it is sized, a scalar's one field is its parent.
    pub fn fields(self, ir: &Ir) -> impl Iterator<Item = (Self, u64)> {
        self.entries().filter_map(|entry| read_field(ir, entry))
    }

    /// The field that holds the byte at `offset`, and that byte's offset within it.
    pub(crate) fn field_at(self, ir: &Ir, offset: u64) -> Option<(Self, u64)> {
        let entries = self.entries();
        let (mut low, mut high) = (0, entries.len());
        while low < high {
            let middle = low.midpoint(high);
            if start_of(entries.clone().nth(middle)?)? <= offset {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        let (field, start) = read_field(ir, entries.clone().nth(low.checked_sub(1)?)?)?;
        Some((field, offset.checked_sub(start)?))
    }

    /// The operands of each field.
    pub(crate) fn entries(self) -> std::slice::Chunks<'static, Attr> {
        let (first, width) = if self.is_sized() { (3, 3) } else { (1, 2) };
        self.items.get(first..).unwrap_or_default().chunks(width)
    }
}

fn start_of(entry: &[Attr]) -> Option<u64> {
    entry.get(1).map_or(Some(0), |&offset| number(offset))
}

fn read_field(ir: &Ir, entry: &[Attr]) -> Option<(TbaaType, u64)> {
    Some((TbaaType::of(ir, entry[0])?, start_of(entry)?))
}
