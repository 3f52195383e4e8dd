//! The slots that ask dialects and the engine, and that take reports.

use std::ffi::c_void;

use phiral_sdk::abi::{Level, RawLoops, Slice, Tagged, TreeNode};
use phiral_sdk::{Attr, Block, Name, Op, Region, Role, Span, Subject, Type, Use, Value};

use super::lend;
use crate::{Finding, Mention, Severity};

const NO_NAME: Name = Name::from_raw(0);

fn text(bytes: Slice<'_, u8>) -> String {
    String::from_utf8_lossy(bytes.get()).into_owned()
}

slots! {
    fn fold(cx, op: Op) -> Value { cx.fold(cx.known(op)) }
    fn undefined(cx, ty: Type, block: Block) -> Value { cx.undefined(ty, cx.known(block)) }
    fn drop_debug_use(cx, site: Use) { cx.drop_debug_use(Use { op: cx.known(site.op), ..site }) }
    fn describe_type(cx, ty: Type) -> Name { Name::new(cx.describe_type(ty)) }
    fn has_dialect(cx, name: Name) -> bool { cx.catalog.dialect(name.as_bytes()).is_some() }

    fn phi_name(cx, block: Block) -> Name {
        cx.dialect_around(cx.known(block)).and_then(|dialect| dialect.phi).unwrap_or(NO_NAME)
    }

    fn attr_role(cx, op: Op, name: Name) -> u32 {
        match cx.catalog.role(cx.body().name(cx.known(op)), name) {
            Role::Hint => 1,
            Role::Location => 2,
            _ => 0,
        }
    }

    fn interface(cx, subject: Name, interface: Name) -> *const c_void {
        cx.catalog.interface(subject, interface).map_or(std::ptr::null(), |table| table.0)
    }

    fn cfg_version(cx) -> u64 { cx.body().cfg_edits() }

    fn reverse_postorder(cx, region: Region) -> Slice<'static, Block> {
        lend(cx.flows.of(cx.body(), cx.known(region)).reverse_postorder())
    }

    fn dominators(cx, region: Region, post: bool) -> Slice<'static, TreeNode> {
        let flow = cx.flows.of(cx.body(), cx.known(region));
        lend(cx.ask(|| flow.listed_tree(cx.services(), post)).unwrap_or(&[]))
    }

    fn loops(cx, region: Region) -> RawLoops<'static> {
        let flow = cx.flows.of(cx.body(), cx.known(region));
        match cx.ask(|| flow.listed_loops(cx.services())) {
            Some((loops, blocks)) => RawLoops { loops: lend(loops), blocks: lend(blocks) },
            None => RawLoops { loops: lend(&[]), blocks: lend(&[]) },
        }
    }

    fn analysis(cx, name: Name, function: Op) -> Slice<'static, u8> {
        // The context keeps the result until the next edit.
        lend(cx.ask(|| cx.analysis(name, cx.known(function))).as_deref().unwrap_or(&[]))
    }

    fn is_interrupted(cx) -> bool { cx.is_interrupted.get() }
    fn setting(cx, key: Name) -> Name { cx.services().setting(key).unwrap_or(NO_NAME) }

    fn option(cx, key: Name) -> Name {
        cx.options.borrow().iter().rfind(|(known, _)| *known == key).map_or(NO_NAME, |&(_, value)| value)
    }

    fn report(cx, level: Level, span: Span, message: Slice<'_, u8>) {
        let severity = match level {
            Level::FAILURE => return cx.fail(&text(message)),
            Level::NOTE => return cx.report.borrow_mut().attach_note(None, text(message)),
            Level::RELATED => return cx.report.borrow_mut().attach_note(Some(span), text(message)),
            Level::SOURCE_PLACE => return cx.report.borrow_mut().place_in_source(text(message)),
            Level::WARNING => Severity::Warning,
            Level::REMARK => Severity::Remark,
            _ => Severity::Error,
        };
        cx.report.borrow_mut().findings.push(Finding::new(severity, span, text(message)));
    }

    fn count(cx, statistic: Slice<'_, u8>, amount: u64) {
        let (counts, name) = (&mut cx.report.borrow_mut().counts, Name::new(statistic.get()));
        match counts.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => *total = total.saturating_add(amount),
            None => counts.push((name, amount)),
        }
    }

    fn note(cx, subject: Tagged, note: Slice<'_, u8>) {
        cx.report.borrow_mut().notes.extend(Subject::from_raw(subject).map(|subject| (subject, text(note))));
    }

    fn wants_mentions(cx) -> bool { cx.wants_mentions }

    fn mention(cx, subject: Tagged, span: Span, defines: bool) {
        if let Some(subject) = Subject::from_raw(subject).filter(|_| cx.wants_mentions) {
            cx.report.borrow_mut().mentions.push(Mention { subject, span, defines });
        }
    }

    fn output(cx, bytes: Slice<'_, u8>) { cx.output.borrow_mut().push(bytes.get()) }

    fn output_hex(cx, string: Attr) {
        match string.as_bytes() {
            Some(data) => cx.output.borrow_mut().push_hex(data),
            None => cx.fail("gave `output_hex` something that is not a string"),
        }
    }
}
