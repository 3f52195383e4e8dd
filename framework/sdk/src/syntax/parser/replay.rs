//! Hands an op to the host as an earlier one was, if their texts gave the same but for names.
//!
//! Most of the work of reading is to infer types and defaults, and that looks at no name.

use std::cell::RefCell;
use std::rc::Rc;

use super::{AsmParser, Given};
use crate::declaration::{Form, Sort};
use crate::syntax::ReadRequest;
use crate::{Span, memo};

memo! {
    /// The `start` of each span is the position of its name among what the text gave.
    REQUESTS: Box<[u32]> => Rc<[ReadRequest]>
}

/// `request` about another name. None if it needs one, and `rename` has none.
#[inline]
fn renamed(request: ReadRequest, rename: impl Fn(Span) -> Option<Span>) -> Option<ReadRequest> {
    use ReadRequest::*;
    Some(match request {
        Operand(name) => Operand(rename(name)?),
        TypedOperand(name, ty) => TypedOperand(rename(name)?, ty),
        Successor(name) => Successor(rename(name)?),
        Result(_) | Field(_) | EmptyRegion | MoveRegion(_) => request,
        _ => return None,
    })
}

impl AsmParser<'_> {
    /// Does as [`finish`](Self::finish) does.
    #[inline]
    pub(super) fn finish_or_replay(&mut self) -> Option<()> {
        let Some(form) = self.form() else { return self.finish() };
        let Some(requests) = REQUESTS.get(form.words()) else { return self.finish_and_keep(&form) };
        requests.iter().try_for_each(|&request| {
            let name = |position: Span| match self.given[position.start as usize] {
                (_, Given::Name(name)) => Some(name),
                _ => None,
            };
            (self.ask)(renamed(request, name)?).map(drop)
        })
    }

    #[inline]
    fn form(&self) -> Option<Form> {
        (self.linked.definition.sort == Sort::Op && self.regions.is_empty()).then_some(())?;
        let mut form = Form::with_room(self.linked, 3 * self.given.len())?;
        for &(part, given) in &self.given {
            let [kind, first, second] = match given {
                Given::Name(_) => [0, 0, 0],
                Given::Term(term) => [1, term.raw(), 0],
                Given::Extra(field) => [2, field.name.raw(), field.value.raw()],
                Given::Location(_) => return None,
            };
            [(part as u32) << 2 | kind, first, second].into_iter().for_each(|it| form.push(it));
        }
        Some(form)
    }

    #[inline(never)]
    fn finish_and_keep(&self, form: &Form) -> Option<()> {
        let sent = RefCell::new(Vec::new());
        let ask = &|request| {
            sent.borrow_mut().push(request);
            (self.ask)(request)
        };
        AsmParser {
            ask,
            given: self.given.clone(),
            regions: self.regions.clone(),
            wanted: self.wanted.clone(),
            ..*self
        }
        .finish()?;
        let position = |name: Span| {
            let is_it =
                |&(_, given): &(usize, Given)| matches!(given, Given::Name(it) if it == name);
            let first = self.given.iter().position(is_it)?;
            // A syntax in Rust may give one name twice here, and two in the next op.
            (self.given.iter().rposition(is_it) == Some(first)).then(|| Span::from(first..first))
        };
        if let Some(requests) = sent.take().into_iter().map(|it| renamed(it, position)).collect() {
            REQUESTS.insert(form.words().into(), requests);
        }
        Some(())
    }
}
