//! What an op means, said once, as a [`Formula`] over operands that are not known yet. The
//! interpreter runs it, and the prover hands it to a solver.

mod builder;
mod effects;
mod exact;
mod formula;
mod known;
mod routine;

pub use builder::Builder;
pub use effects::{Bounds, Conduct};
pub use formula::{Effect, Formula, Statement};
use phiral_builtin_terms::*;
use phiral_views::interfaces::Lower;
use phiral_views::{Attr, Ir, Methods, NESTING_LIMIT, Op, Type};
pub use routine::{Ending, Routine};

use crate::{MOST_WORDS, Scalar, ScalarKind, SemanticsTable};

phiral_views::define_interface! {
    /// What ops and constants mean, for running, proving and folding.
    ///
    /// ```
    /// use phiral_sdk::semantics::arithmetic::{IntFlags, IntOp};
    /// use phiral_sdk::semantics::{Formula, Meaning, Stop};
    /// use phiral_sdk::{Attachment, Dialect, Ir, Methods, Op};
    ///
    /// struct Calc;
    ///
    /// impl Meaning for Calc {
    ///     fn of_op(&self, ir: &Ir, op: Op) -> Formula {
    ///         Formula::of(ir, op, |this| match ir.op_name(op).as_str() {
    ///             "calc.add" => this.lanewise(|x| IntOp::Add.apply(x[0], x[1], IntFlags::empty())),
    ///             "calc.return" => this.leave(&this.operands(0..)),
    ///             name => Err(Stop::unsupported(format!("`{name}`"))),
    ///         })
    ///     }
    /// }
    ///
    /// const CALC: Dialect = Dialect::new("calc", "", &[])
    ///     .interfaces(&[Attachment::new("calc", &Methods::<dyn Meaning>::of(&Calc))]);
    /// ```
    pub trait Meaning = "phiral.meaning" {
        /// What running `op` does.
        ///
        /// A phi is asked about the value that it took, if it has a [hint](phiral_views::Role::Hint).
        /// A [`global`](crate::Semantics::global) is asked to store its contents at its address.
        fn of_op(&self, ir: &Ir, op: Op) -> Formula {
            Formula::unsupported(format!("`{}`", ir.op_name(op)))
        }

        /// What happens on entry to `function`, whose arguments are both the operands and the
        /// results. By default nothing does.
        fn of_entry(&self, ir: &Ir, function: Op) -> Formula {
            Formula::of(ir, function, |entry| entry.produce(&entry.operands(0..)))
        }

        /// The value of a pooled constant.
        fn of_constant(&self, ir: &Ir, ty: Type, value: Attr) -> Formula {
            Formula::unsupported("this constant")
        }
    }
}

/// The scalars of a value of type `ty` at `op`; none if it cannot be modelled. The dialect of `op`
/// is asked first, since it knows the byte order, and then that of the type. The builtin
/// integers, floats and fixed vectors need neither, and an `index` has 64 bits.
pub fn scalars_of(ir: &Ir, op: Op, ty: Type) -> Option<Vec<Scalar>> {
    let ask = |dialect| ir.interface::<SemanticsTable>(dialect)?.scalars(ir, ty);
    let found = ask(ir.op_name(op).dialect())
        .or_else(|| ask(ty.head().dialect()))
        .or_else(|| builtin_scalars(ty))
        .or_else(|| lowered_scalars(ir, op, ty, 0))?;
    let words: usize = found.iter().map(|scalar| scalar.words()).sum();
    (words <= MOST_WORDS && found.iter().all(|scalar| scalar.bits > 0)).then_some(found)
}

/// Those of the types that `ty` is lowered to, in at most as many steps as types may nest.
fn lowered_scalars(ir: &Ir, op: Op, ty: Type, steps: usize) -> Option<Vec<Scalar>> {
    let lower = ir.type_interface::<dyn Lower>(ty).filter(|_| steps < NESTING_LIMIT)?;
    let of_part = |part: Type| match ir.type_interface::<dyn Lower>(part) {
        Some(_) => lowered_scalars(ir, op, part, steps + 1),
        None => scalars_of(ir, op, part),
    };
    Some(lower.lowered_type(ir, ty)?.into_iter().map(of_part).collect::<Option<Vec<_>>>()?.concat())
}

/// Whether `op` can only be run or proved by way of a lowering.
pub fn lacks_meaning(ir: &Ir, op: Op) -> bool {
    let dialect = ir.op_name(op).dialect();
    let has_own_lowering = ir.op_interface::<dyn Lower>(op).is_some()
        && ir.interface::<Methods<dyn Lower>>(dialect).is_none();
    has_own_lowering
        || ir.op_interface::<dyn Meaning>(op).is_none()
            && ir.interface::<SemanticsTable>(dialect).is_none()
}

fn builtin_scalars(ty: Type) -> Option<Vec<Scalar>> {
    let (element, count) = match ty.as_vector().filter(|vector| !vector.is_scalable()) {
        Some(vector) => (vector.element(), usize::try_from(vector.element_count()?).ok()?),
        None => (ty, 1),
    };
    let bits = if element.is_index() { 64 } else { element.bit_width()? };
    let kind = if element.is_float() { ScalarKind::Float } else { ScalarKind::Integer };
    (element.is_scalar() && count <= MOST_WORDS)
        .then(|| vec![Scalar { kind, ..Scalar::integer(bits) }; count])
}
