//! The lowerings that dialects offer, and running them until none is left to run.

use phiral_views::interfaces::Lower;
use phiral_views::{Ir, Op, Type};
use rustc_hash::FxHashSet;

use super::{Conversion, MOST_STEPS};

/// What [`lowering!`](crate::lowering) attaches.
#[doc(hidden)]
pub struct Offer(pub fn() -> Conversion<'static>);

impl Lower for Offer {
    fn lower(&self, ir: &mut Ir) -> bool {
        self.0().apply_to_module(ir)
    }

    fn lowered_type(&self, ir: &Ir, ty: Type) -> Option<Vec<Type>> {
        Some(self.0().types.parts(ir, ty).to_vec()).filter(|parts| *parts != [ty])
    }
}

/// Offers a dialect's lowering to `lower-to-ll`, as in `register!(lowering!("fx", conversion))`.
/// `conversion` is a function that gives a [`Conversion`] in which the dialect is illegal. With the
/// name of an op, it is about that op alone, which then has no meaning but this.
#[macro_export]
macro_rules! lowering {
    ($dialect:literal, $conversion:expr) => {
        ::phiral_sdk::Attachment::new(
            $dialect,
            &::phiral_sdk::Methods::<dyn ::phiral_sdk::interfaces::Lower>::of(&$crate::Offer(
                $conversion,
            )),
        )
    };
}

/// In a module pass: runs the lowering of each dialect that offers one and has an op that
/// `is_wanted`, and then those of the dialects that it lowers to. Returns false after an error.
pub fn lower_dialects(ir: &mut Ir, is_wanted: impl Fn(&Ir, Op) -> bool) -> bool {
    for round in 0.. {
        let (mut names, mut offers) = (FxHashSet::default(), Vec::<(Op, &dyn Lower)>::new());
        for op in ir.module_ops().into_iter().filter(|&op| names.insert(ir.op_name(op))) {
            if let Some(offer) = ir.op_interface::<dyn Lower>(op).filter(|_| is_wanted(ir, op))
                && !offers.iter().any(|&(_, known)| std::ptr::addr_eq(known, offer))
            {
                offers.push((op, offer));
            }
        }
        match offers.first() {
            None => break,
            Some(&(op, _)) if round == MOST_STEPS => {
                ir.error(op, format_args!("lowerings keep making `{}` again", ir.op_name(op)));
                return false;
            }
            Some(_) if !offers.iter().all(|(_, offer)| offer.lower(ir)) => return false,
            Some(_) => {}
        }
    }
    true
}
