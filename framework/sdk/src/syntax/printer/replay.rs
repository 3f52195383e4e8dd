//! Prints an op as an earlier one of the same [`Form`] was printed.

use std::cell::RefCell;
use std::rc::Rc;

use crate::abi::Slice;
use crate::declaration::{Declared, Form};
use crate::syntax::WriteRequest;
use crate::{Attr, Ir, Op, Value, memo};

memo!(PIECES: Box<[u32]> => Rc<[Piece]>);

enum Piece {
    Text(Box<[u8]>),
    Operand(usize),
    Other(WriteRequest<'static>),
}

impl Piece {
    /// None if `request` is about more than a form and `operands` hold.
    fn of(request: WriteRequest<'_>, operands: &[Value]) -> Option<Self> {
        use WriteRequest::*;
        Some(match request {
            Text(text) => Self::Text(text.get().into()),
            Value(value) => Self::Operand(operands.iter().position(|&it| it == value)?),
            Term(term) => Self::Other(Term(term)),
            TypedTerm(term) => Self::Other(TypedTerm(term)),
            Literal(term) => Self::Other(Literal(term)),
            Stripped(term) => Self::Other(Stripped(term)),
            _ => return None,
        })
    }
}

/// Prints what follows the name of `op` or, if there is none, of `term`.
#[inline]
pub(in crate::syntax) fn print(
    ir: &Ir,
    ask: &dyn Fn(WriteRequest<'_>),
    declared: &Declared,
    op: Op,
    term: Attr,
) -> Option<()> {
    // A pass may be printed before it is verified.
    let is_flat = |&op: &Op| ir.regions(op).is_empty() && ir.block_refs(op).is_empty();
    let form = op.some().filter(is_flat).and_then(|op| Form::of_op(declared.linked(), ir, op));
    let Some(form) = form else { return super::lay_out(ir, ask, declared, op, term).map(drop) };
    let operands = ir.operands(op);
    if let Some(pieces) = PIECES.get(form.words()) {
        pieces.iter().for_each(|piece| match *piece {
            Piece::Text(ref text) => ask(WriteRequest::Text(Slice::new(text))),
            Piece::Operand(index) => ask(WriteRequest::Value(operands[index])),
            Piece::Other(request) => ask(request),
        });
        return Some(());
    }
    let sent = RefCell::new(Vec::new());
    let recording = |request: WriteRequest<'_>| {
        sent.borrow_mut().push(Piece::of(request, operands));
        ask(request);
    };
    let follows_from_form = super::lay_out(ir, &recording, declared, op, term)?;
    if follows_from_form && let Some(pieces) = sent.take().into_iter().collect() {
        PIECES.insert(form.words().into(), pieces);
    }
    Some(())
}
