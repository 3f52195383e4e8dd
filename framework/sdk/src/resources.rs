//! The data of a `dense_resource<..>`, which stands at the end of its file.

use phiral_builtin_terms::{BuiltinAttr, BuiltinType, Dense, DenseBuilder, Shaped};

use crate::{Attr, Field, Ir, Symbol, name};

/// Before the data, four bytes give its alignment.
const HEADER: usize = 4;

/// What the op `builtin.resources` defines. No alias has a `.` in its name.
#[doc(hidden)]
pub fn resources_symbol() -> Symbol {
    Symbol::named(name!("#"), b"builtin.resources")
}

/// A `dense_resource<..>` whose data the file has.
#[derive(Clone, Copy)]
pub struct Resource {
    ty: Shaped,
    pieces: &'static [Attr],
}

impl Resource {
    /// Looks up the data of `attr`, in the file's last `{-# .. #-}`. The asker runs again when that
    /// changes. None for any other attribute, and where the data is left out.
    pub fn of(ir: &Ir, attr: Attr) -> Option<Self> {
        let (key, ty) = attr.as_dense_resource()?;
        let resources = ir.definition(resources_symbol())?;
        let sections = resources.attr(resources.op(), name!("value"))?;
        let path = [name!("dialect_resources"), name!("builtin"), key];
        let blob =
            path.into_iter().try_fold(sections, |it, name| Field::find(it.fields(), name))?;
        Some(Self { ty: ty.as_shaped()?, pieces: blob.items() })
    }

    /// The type that the attribute gives it.
    pub fn ty(self) -> Shaped {
        self.ty
    }

    /// Its little-endian bytes, in pieces. Nothing is copied.
    pub fn bytes(self) -> impl Iterator<Item = &'static [u8]> {
        let pieces = self.pieces.iter().filter_map(|piece| piece.as_bytes()).enumerate();
        pieces.filter_map(|(index, piece)| piece.get(if index == 0 { HEADER } else { 0 }..))
    }

    /// A copy as a `dense<..>`. None unless the bytes are just the elements of its type.
    pub fn to_dense(self) -> Option<Dense> {
        let mut builder = DenseBuilder::new(self.ty)?;
        let wanted = builder.element_size()?.checked_mul(self.ty.element_count()? as usize)?;
        (self.bytes().map(<[u8]>::len).sum::<usize>() == wanted).then_some(())?;
        self.bytes().for_each(|piece| builder.push_bytes(piece));
        builder.finish()
    }
}
