//! The `scalar-evolution` analysis: each counter's recurrence and each loop's trip count, as
//! `phiral analyze` and an editor's hover show them.
//!
//! The cached result is a summary for people. A pass that needs the expressions themselves uses
//! [`phiral_ll_scev`], which follows its edits.

use std::rc::Rc;

use phiral_ll_loops::{LoopNest, may_have_loops};
use phiral_ll_scev::{Expr, Interval, Node, Place, ScalarEvolution, Sign};
use phiral_sdk::{Analysis, Block, Ir, Loop, Op, Subject, Value};

phiral_sdk::register!(
    Analysis::new("scalar-evolution", "The recurrences and trip counts of loops", run)
        .for_dialect("ll")
        .describe(describe)
);

/// Notes, each ended by a zero byte: `b` for a block or `v` for a value, its handle, a space, the
/// text. Labels may hold any byte, so zeros in the text are written as `\00`.
#[derive(Default)]
struct Summary(String);

impl Summary {
    fn add(&mut self, kind: char, handle: u32, text: &str) {
        self.0 += &format!("{kind}{handle} {}\0", text.replace('\0', "\\00"));
    }
}

fn run(ir: &Ir, function: Op) -> Vec<u8> {
    let (body, mut summary) = (ir.body(function), Summary::default());
    if may_have_loops(ir, body) {
        let nest = Rc::new(LoopNest::new(ir, body));
        let mut scev = ScalarEvolution::new(ir, Rc::clone(&nest));
        for of in nest.loops().iter() {
            summary.add('b', nest.loops().header(of).raw(), &trip_count(ir, &mut scev, of));
            for &block in nest.loops().own_blocks(of) {
                for &value in ir.ops(block).flat_map(|op| ir.results(op)) {
                    if let Some(text) = recurrence(ir, &mut scev, value, block) {
                        summary.add('v', value.raw(), &text);
                    }
                }
            }
        }
    }
    summary.0.into_bytes()
}

fn describe(ir: &Ir, _function: Op, summary: &[u8]) {
    for note in String::from_utf8_lossy(summary).split_terminator('\0') {
        let Some((subject, text)) = note.split_once(' ') else { continue };
        match subject.split_at_checked(1).map(|(kind, handle)| (kind, handle.parse())) {
            Some(("b", Ok(handle))) => ir.note(Subject::Block(Block::from_raw(handle)), text),
            Some(("v", Ok(handle))) => ir.note(Subject::Value(Value::from_raw(handle)), text),
            _ => {}
        }
    }
}

// ANCHOR: trip_count
fn trip_count(ir: &Ir, scev: &mut ScalarEvolution, of: Loop) -> String {
    match (scev.backedge_count(ir, of), scev.greatest_backedge_count(ir, of)) {
        (Some(count), _) => format!("trip count: {}", one_more(ir, scev, of, count)),
        (None, Some(count)) => format!("trip count: at most {}", one_more(ir, scev, of, count)),
        (None, None) => "trip count: unknown".to_owned(),
    }
}

/// The header runs once more than the loop goes round. The sum is simplified only if it fits.
fn one_more(ir: &Ir, scev: &mut ScalarEvolution, of: Loop, count: Expr) -> String {
    if let Some(number) = scev.as_number(count, Sign::Unsigned) {
        return (number + 1).to_string();
    }
    let greatest = (1 << scev.width(count)) - 1;
    let range = scev.facts_on_entry(ir, of).and_then(|mut it| it.range(count, Sign::Unsigned));
    if range.is_some_and(|range| range.high < greatest) {
        let trips = scev.offset(count, 1);
        return scev.display(ir, trips).to_string();
    }
    format!("1 + ({})", scev.display(ir, count))
}

// ANCHOR_END: trip_count

fn recurrence(ir: &Ir, scev: &mut ScalarEvolution, value: Value, block: Block) -> Option<String> {
    let expr = scev.of(ir, value).filter(|&it| matches!(scev.node(it), Node::Recurrence(_)))?;
    let text = scev.display(ir, expr).to_string();
    if ir.type_of(value).int_width().is_none() || !ir.is_phi(ir.defining_op(value)?) {
        return Some(text);
    }
    let range = scev.facts_at(ir, Place::In(block)).range(value, Sign::Signed)?;
    let full = Interval::full(Sign::Signed, scev.width(expr));
    Some(if range == full { text } else { format!("{text}, from {} to {}", range.low, range.high) })
}
