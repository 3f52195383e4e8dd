//! What only a dialect knows about making its IR smaller.

use crate::{Attr, Block, Field, Ir, Op, Type};

crate::define_interface! {
    /// More ways for `phiral reduce` to shrink a file. They need not keep its meaning, nor always
    /// leave it valid: what does not verify is never tried. The lists and records in the attributes
    /// of a definition or a call that implements this may lose any of their items.
    pub trait Shrink = "phiral.shrink" {
        /// Of a definition, which may be an outline: builds its declaration just before it.
        /// Otherwise a function is copied without its body, and made private.
        fn declare(&self, ir: &mut Ir, op: Op) -> Option<Op> { None }

        /// Of a function: builds an op at the end of `block` that leaves it, and says whether it did.
        fn leave(&self, ir: &mut Ir, function: Op, block: Block) -> bool { false }

        /// Of a function or another definition with a name: removes what describes it to a debugger.
        fn drop_debug_info(&self, ir: &mut Ir, definition: Op) -> () {}

        /// Of a function: whether its name decides its parameters and results.
        fn has_fixed_signature(&self, ir: &Ir, function: Op) -> bool { false }

        /// Of a function or a call: has its attributes state a new builtin function type, which
        /// starts with the parameters that were at `kept`, and says whether it did. Otherwise a
        /// function gets it as its `function_type`.
        fn set_signature(&self, ir: &mut Ir, op: Op, signature: Type, kept: Vec<usize>) -> bool {
            false
        }

        /// Of a branch: removes the successors at these positions, which rise from 1, and says
        /// whether it did. Otherwise they become the same as the first.
        fn drop_successors(&self, ir: &mut Ir, op: Op, positions: Vec<usize>) -> bool { false }

        /// Of any op: the plainest pooled constant that may take the place of the one at `operand`.
        fn plain_constant(&self, ir: &Ir, op: Op, operand: usize) -> Option<Attr> { None }

        /// Of any op: a few ways to make it simpler, each as the attributes to set.
        fn simpler_attributes(&self, ir: &Ir, op: Op) -> Vec<Vec<Field>> { Vec::new() }
    }
}
