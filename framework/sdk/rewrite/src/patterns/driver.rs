//! Running [`Patterns`]: sweeps over all ops, each following up its own changes at once, until a
//! sweep changes nothing.

use rustc_hash::FxHashMap;

use super::worklist::Worklist;
use super::{Outcome, Patterns};
use crate::fold_op;
use phiral_views::{Ir, Label, Name, Op, Value};

const REWRITES_PER_OP: usize = 64;
const SPARE_REWRITES: usize = 1024;
/// A pattern is blamed for a spent budget if it fired in this many of the last rewrites.
const BLAME_WINDOW: usize = 256;

struct Driver<'a> {
    patterns: &'a Patterns<'a>,
    root: Op,
    /// One for each pattern, one for the dialects' folders, and one for each rule that has fired.
    tallies: Vec<(&'static str, Tally)>,
    rules: FxHashMap<Name, usize>,
    rewrites: usize,
    erased: usize,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    fired: usize,
    /// How many rewrites of any kind there had been when it last fired.
    latest: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sweeps {
    One,
    UntilIdle,
}

pub(super) struct Progress {
    pub(super) has_changed: bool,
    pub(super) is_at_limit: bool,
}

pub(super) fn run(patterns: &Patterns<'_>, ir: &mut Ir, root: Op, sweeps: Sweeps) -> Progress {
    let names = patterns.patterns.iter().map(|pattern| pattern.name).chain(["ops folded"]);
    let (tallies, rules) =
        (names.map(|name| (name, Tally::default())).collect(), FxHashMap::default());
    let mut driver = Driver { patterns, root, tallies, rules, rewrites: 0, erased: 0 };
    ir.watch_changes(true);
    let is_at_limit = driver.sweep(ir, sweeps).map_err(|last| driver.blame(ir, last)).is_err();
    ir.watch_changes(false);
    for (name, tally) in &driver.tallies {
        ir.count(name, tally.fired);
    }
    ir.count("dead ops erased", driver.erased);
    Progress { has_changed: driver.rewrites + driver.erased > 0, is_at_limit }
}

impl Driver<'_> {
    /// Fails with the op at which the budget ran out.
    fn sweep(&mut self, ir: &mut Ir, sweeps: Sweeps) -> Result<(), Op> {
        let mut worklist = Worklist::of(ir, self.root, self.patterns.bottom_up);
        let budget = worklist.len() * REWRITES_PER_OP + SPARE_REWRITES;
        loop {
            let before = self.rewrites + self.erased;
            while let Some(op) = worklist.pop(ir) {
                if self.rewrites >= budget {
                    return Err(op);
                }
                if op != self.root && self.visit(ir, op) {
                    let changed = ir.take_changes().to_vec();
                    ir.locate_new_ops(&changed, op);
                    worklist.revisit(ir, &changed);
                }
            }
            if sweeps == Sweeps::One || self.rewrites + self.erased == before {
                return Ok(());
            }
            ir.stop_if_interrupted();
            worklist = Worklist::of(ir, self.root, self.patterns.bottom_up);
        }
    }

    fn visit(&mut self, ir: &mut Ir, op: Op) -> bool {
        if ir.is_dead(op) && !ir.is_debug(op) {
            self.erased += ir.erase_if_dead(op);
            return true;
        }
        let by_rule = self.patterns.rules.as_ref().and_then(|rewrite| rewrite(ir, op));
        let fired = match by_rule {
            Some(rule) => Some(*self.rules.entry(rule).or_insert_with(|| {
                self.tallies.push((rule.as_str(), Tally::default()));
                self.tallies.len() - 1
            })),
            None if fold_op(ir, op) => Some(self.patterns.patterns.len()),
            None => self.rewrite(ir, op),
        };
        if let Some(index) = fired {
            self.rewrites += 1;
            let (_, tally) = &mut self.tallies[index];
            (tally.fired, tally.latest) = (tally.fired + 1, self.rewrites);
        }
        fired.is_some()
    }

    /// The index of the first pattern that applies, once it has.
    fn rewrite(&self, ir: &mut Ir, op: Op) -> Option<usize> {
        let Patterns { by_op, for_any_op, .. } = self.patterns;
        for &index in by_op.get(&ir.op_name(op)).unwrap_or(for_any_op) {
            match (self.patterns.patterns[index as usize].rewrite)(&mut ir.before(op), op) {
                Outcome::Declined => {
                    discard_leftovers(ir);
                    continue;
                }
                Outcome::Replace(value) if value != ir.result(op) => replace(ir, op, value),
                Outcome::Replace(_) | Outcome::Edited => {}
            }
            return Some(index as usize);
        }
        None
    }

    fn blame(&self, ir: &Ir, at: Op) {
        let firing = self.tallies.iter().filter(|(_, t)| t.latest + BLAME_WINDOW > self.rewrites);
        let names: Vec<String> = firing.map(|(name, _)| format!("`{name}`")).collect();
        let (count, names) = (self.rewrites, names.join(", "));
        let cause = "they may be undoing each other";
        ir.warning(at, format!("stopped at the limit of {count} rewrites, with these patterns still firing: {names}; {cause}"));
    }
}

/// Replaces `op`, and erases at once what only it used, so that the next pattern counts uses right.
fn replace(ir: &mut Ir, op: Op, value: Value) {
    if ir.defining_op(value).is_some() && ir.label(value) == Label::None {
        ir.name_after(value, ir.result(op), "");
    }
    let producers: Vec<Op> = ir.operands(op).iter().filter_map(|&v| ir.defining_op(v)).collect();
    ir.replace(op, value);
    for producer in producers {
        ir.erase_if_dead(producer);
    }
}

/// Erases what a pattern built before it declined. That is no progress, so nothing is revisited.
fn discard_leftovers(ir: &mut Ir) {
    let built = ir.take_changes().to_vec();
    if !built.is_empty() {
        for op in built.into_iter().rev() {
            ir.erase_if_dead(op);
        }
        ir.take_changes();
    }
}
