//! [`Language`]: the numbers and types of the format that a file's ops are written in.

use phiral_semantics::arithmetic::{FloatFormat, Int};
use phiral_views::interfaces::{Frame, Notation};
use phiral_views::{Dispatch, Ir, Methods, Name, Op, Type, Value, name};

const FORMATS: [FloatFormat; 6] = {
    use FloatFormat::*;
    [Half, Single, Double, BFloat, X87, Quad]
};
pub(crate) const INDEX_WIDTHS: [u32; 2] = [64, 32];

pub(crate) struct Language {
    /// The dialect that answers, by name, since each registry has a table of its own.
    pub(crate) owner: Name,
    pub(crate) frame: Frame,
    pub(crate) floats: Vec<Type>,
    pub(crate) index: Option<Type>,
}

fn notation(ir: &Ir, dialect: Name) -> Option<&'static dyn Notation> {
    ir.interface::<Methods<dyn Notation>>(dialect).map(<dyn Notation>::caller)
}

impl Language {
    pub(crate) fn of(ir: &Ir, dialect: Option<Name>) -> Option<Self> {
        let owner = dialect.filter(|&it| notation(ir, it).is_some()).unwrap_or(name!("builtin"));
        let notation = notation(ir, owner)?;
        let (floats, index) = (notation.float_types(ir), notation.index_type(ir));
        Some(Self { owner, frame: notation.frame(ir)?, floats, index })
    }

    pub(crate) fn format(&self, ty: Type) -> Option<FloatFormat> {
        FORMATS.get(self.floats.iter().position(|&float| float == ty)?).copied()
    }

    pub(crate) fn is_integer(&self, ty: Type) -> bool {
        ty.int_width().is_some_and(|width| width > 0) || Some(ty) == self.index
    }

    /// The bits of an integer or a float.
    pub(crate) fn width(&self, ty: Type) -> Option<u32> {
        let index = || (Some(ty) == self.index).then_some(INDEX_WIDTHS[0]);
        ty.int_width()
            .filter(|&width| width > 0)
            .or_else(index)
            .or_else(|| Some(self.format(ty)?.width()))
    }

    /// The type of the elements of a vector or a tensor.
    pub(crate) fn element(&self, ir: &Ir, ty: Type) -> Option<Type> {
        self.width(ty).is_none().then(|| notation(ir, self.owner)?.element_type(ir, ty))?
    }

    pub(crate) fn shaped(&self, ir: &Ir, like: Option<Type>, element: Type) -> Option<Type> {
        notation(ir, self.owner)?.shaped_type(ir, like, element)
    }

    /// The bits of a constant number, or of all elements of a constant.
    pub(crate) fn number(&self, ir: &Ir, value: Value) -> Option<Int> {
        let (digits, ty) = (notation(ir, self.owner)?.number(ir, value)?, ir.type_of(value));
        Some(Int::from_digits(self.width(self.element(ir, ty).unwrap_or(ty))?, digits))
    }

    pub(crate) fn constant(&self, ir: &mut Ir, before: Op, ty: Type, bits: &Int) -> Option<Value> {
        let digits = (0..bits.width().div_ceil(64) as usize).map(|at| bits.digit(at)).collect();
        notation(ir, self.owner)?.constant(ir, before, ty, digits)
    }
}
