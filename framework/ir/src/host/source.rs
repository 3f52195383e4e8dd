//! The slots about text: where an op was written, and what a piece of text means.

use std::sync::Arc;

use phiral_sdk::abi::{RawDefinition, RawPosition, Slice};
use phiral_sdk::{Attr, Name, Op, Span};

use super::access::Neighbour;
use super::lend;
use crate::services::Nowhere;
use crate::{Body, Context, Definition, Finding};

slots! {
    fn source_text(cx) -> Slice<'static, u8> {
        lend(cx.source.filter(|_| cx.body().is_as_read()).unwrap_or_default())
    }

    fn position(cx, span: Span) -> RawPosition {
        let found = cx.positions.and_then(|find| cx.ask(|| find(span))?);
        let (file, line, column) = found.unwrap_or((Name::from_raw(0), 0, 0));
        RawPosition { file, line, column }
    }

    fn read_fragment(cx, format: Name, text: Slice<'_, u8>, errors: &mut Attr) -> RawDefinition {
        let Some((body, findings)) = cx.ask(|| parse(cx, format, text.get())).flatten() else {
            return RawDefinition { context: std::ptr::null_mut(), op: Op::NONE };
        };
        let error = |it: &Finding| Attr::list(&[Attr::int(it.span.start.into()), Attr::string(&it.message)]);
        *errors = Attr::list(&Vec::from_iter(findings.iter().filter(|it| it.is_error()).map(error)));
        let (op, body) = (body.last_op(Body::TOP), Arc::new(body));
        let fragment = Neighbour::new(cx, Definition { body, op, table: None, declarations: Arc::default() });
        let context = fragment.context.as_raw();
        cx.fragments.borrow_mut().push(fragment);
        RawDefinition { context, op }
    }
}

fn parse(asker: &Context<'_>, format: Name, text: &[u8]) -> Option<(Body, Vec<Finding>)> {
    let (format, mut body) = (asker.catalog.formats.get(format.as_str())?, Body::with_capacity(0));
    let mut context = Context::editing(&mut body, asker.catalog, &Nowhere);
    context.parse(format, text, format.split(text, 0).kind, false);
    let findings = context.take_report().findings;
    drop(context);
    Some((body, findings))
}
