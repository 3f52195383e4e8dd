//! Checks the rule of an op of `define_ops!` against its declaration, once the two have met.

use super::Sort;
use super::derived::{Slot, show_step, slot};
use crate::Arity;
use crate::declaration::Definition;
use crate::grammar::Grammar;
use crate::grammar::runtime::{Step, Tables};

/// The fewest and the most parts of each sort that a step takes: operands, results, attributes,
/// regions and successors.
type Counts = [Bounds; 5];

type Bounds = (usize, usize);

/// Why `rule` could lose something of an op or a term, or could never read one, if it could.
pub fn check_rule<R: Grammar>(rule: R, definition: &Definition) -> Result<(), String> {
    let (tables, name) = (R::tables(), definition.name);
    let misfit =
        |cause: String| format!("the rule `{}` does not fit `{name}`: {cause}", rule.name());
    let counter = Counter { tables, is_op: definition.sort == Sort::Op };
    let counts = counter.rule(rule.index(), &mut Vec::new()).map_err(misfit)?.counts;
    let wide = |arity: Arity| (arity.least as usize, arity.most as usize);
    let [operands, results, regions, successors] = definition.arities().map(wide);
    let fixed = definition.attributes().filter(|part| !part.count.is_many()).count();
    let attributes =
        (fixed, if fixed < definition.attributes().count() { usize::MAX } else { fixed });
    // The regions that the text leaves out are empty.
    let declared = [operands, results, attributes, (0, regions.1), successors];
    let nouns = ["operands", "results", "attributes or parameters", "regions", "successors"];
    for ((taken, declared), noun) in counts.into_iter().zip(declared).zip(nouns) {
        if taken.0 > declared.1 {
            return Err(misfit(format!(
                "it takes {} {noun}, and {} are declared",
                taken.0, declared.1
            )));
        } else if taken.1 < declared.0 {
            return Err(misfit(format!(
                "it has a place for {} {noun}, and {} are declared",
                taken.1, declared.0
            )));
        }
    }
    Ok(())
}

const NONE: Counts = [(0, 0); 5];

struct Counter {
    tables: &'static Tables,
    is_op: bool,
}

/// What a step takes, and whether it holds anything that printing would find again.
#[derive(Clone, Copy)]
struct Taken {
    counts: Counts,
    holds: bool,
}

impl Counter {
    /// `open` has the rules that lead here.
    fn rule(&self, index: usize, open: &mut Vec<usize>) -> Result<Taken, String> {
        let sort = match slot(self.tables, index) {
            Slot::Operand => 0,
            Slot::Type if self.is_op => 1,
            Slot::Type | Slot::Attribute | Slot::Text => 2,
            Slot::Region => 3,
            Slot::Successor => 4,
            Slot::Dictionary | Slot::Argument => return Ok(Taken { counts: NONE, holds: true }),
            Slot::Keyword(_) => return Ok(Taken { counts: NONE, holds: false }),
            Slot::Group if open.contains(&index) => {
                return Ok(Taken { counts: [(0, usize::MAX); 5], holds: true });
            }
            Slot::Group => {
                open.push(index);
                let taken = self.step(self.tables.rules[index].body, open);
                open.pop();
                return taken;
            }
        };
        let mut counts = NONE;
        counts[sort] = (1, 1);
        Ok(Taken { counts, holds: true })
    }

    /// Whether a step can take a word or a sign that means something, and not just a separator.
    fn has_meaning(&self, index: u32) -> bool {
        match self.tables.steps[index as usize] {
            Step::Literal(word) | Step::Insensitive(word) => {
                !matches!(word, "" | "," | ";" | "(" | ")")
            }
            Step::Sequence(all) | Step::Choice(all) => all.iter().any(|&one| self.has_meaning(one)),
            Step::Optional(inner) | Step::Repeat(inner) => self.has_meaning(inner),
            Step::Rule(_) | Step::Chars(_) | Step::Any => true,
            Step::Ahead(_) | Step::NotAhead(_) | Step::Start | Step::End => false,
        }
    }

    fn step(&self, index: u32, open: &mut Vec<usize>) -> Result<Taken, String> {
        let lost = || {
            format!(
                "printing would lose what `{}` has read; make it an atomic rule, such as \
                 `mode = @{{ \"wrap\" | \"saturate\" }}`, and declare an attribute for it",
                show_step(self.tables, index, false)
            )
        };
        let join = |all: &[Taken], join: fn(Bounds, Bounds) -> Bounds| {
            let counts = all.iter().map(|one| one.counts);
            let counts = counts.reduce(|a, b| std::array::from_fn(|sort| join(a[sort], b[sort])));
            Taken { counts: counts.unwrap_or(NONE), holds: all.iter().any(|one| one.holds) }
        };
        let mut each = |all: &[u32]| {
            all.iter().map(|&one| self.step(one, open)).collect::<Result<Vec<_>, _>>()
        };
        Ok(match self.tables.steps[index as usize] {
            Step::Rule(rule) => self.rule(rule as usize, open)?,
            Step::Sequence(all) => join(&each(all)?, |a, b| (a.0 + b.0, a.1.saturating_add(b.1))),
            Step::Choice(all) => {
                // Printing takes the first alternative that fits, so a twin of it is never printed.
                let taken = each(all)?;
                let is_twin = |later: usize| {
                    (0..later).any(|earlier| match (taken[earlier].holds, taken[later].holds) {
                        (false, false) => {
                            self.has_meaning(all[earlier]) || self.has_meaning(all[later])
                        }
                        _ => {
                            self.slots(all[earlier]) == self.slots(all[later])
                                && self.has_meaning(all[later])
                        }
                    })
                };
                if (0..all.len()).any(is_twin) {
                    return Err(lost());
                }
                join(&taken, |a, b| (a.0.min(b.0), a.1.max(b.1)))
            }
            step @ (Step::Optional(inner) | Step::Repeat(inner)) => {
                let Taken { counts, holds } = self.step(inner, open)?;
                if !holds && self.has_meaning(inner) {
                    return Err(lost());
                }
                let times = if matches!(step, Step::Repeat(_)) { usize::MAX } else { 1 };
                Taken { counts: counts.map(|(_, most)| (0, most.saturating_mul(times))), holds }
            }
            _ => Taken { counts: NONE, holds: false },
        })
    }

    /// A step without its keywords and signs.
    fn slots(&self, index: u32) -> String {
        match self.tables.steps[index as usize] {
            Step::Literal(_) | Step::Insensitive(_) => String::new(),
            Step::Rule(rule) if matches!(slot(self.tables, rule as usize), Slot::Keyword(_)) => {
                String::new()
            }
            Step::Sequence(all) => all.iter().map(|&one| self.slots(one)).collect(),
            _ => show_step(self.tables, index, true) + " ",
        }
    }
}
