//! Lines up the stages of one function: which lines share a row, which of them changed, and which
//! values and blocks are the same from one stage to the next.

use std::iter::successors;

use rustc_hash::FxHashMap;

use crate::diff::common_lines;
use crate::stage::Stage;

/// One stage, as a column of the table.
pub(super) struct Column<'a> {
    pub(super) stage: &'a Stage,
    /// For each subject, a number that it keeps in every column.
    pub(super) identities: Vec<usize>,
    /// For each line, whether the column before lacks it.
    pub(super) added: Vec<bool>,
    /// For each line, whether the column after lacks it.
    pub(super) gone: Vec<bool>,
    /// The row of each line. They ascend.
    pub(super) rows: Vec<usize>,
}

/// The columns, and how many rows they fill.
pub(super) fn align(stages: &[Stage]) -> (Vec<Column<'_>>, usize) {
    let mut columns: Vec<Column<'_>> = Vec::new();
    let (mut rows, mut fresh) = (Rows { next: vec![None] }, 0..);
    for stage in stages {
        let lines = stage.lines.len();
        let (mut added, gone) = (vec![!columns.is_empty(); lines], vec![false; lines]);
        let (known, rows) = match columns.last_mut() {
            None => (vec![None; stage.subjects.len()], rows.assign(&[], &[], lines)),
            Some(before) => {
                let matching = Matching::best(before, stage);
                before.gone.fill(true);
                for &(old, new) in &matching.unchanged {
                    (before.gone[old], added[new]) = (false, false);
                }
                let pairs = matching.row_pairs(before, stage);
                (matching.identities, rows.assign(&before.rows, &pairs, lines))
            }
        };
        let identities = known.into_iter().filter_map(|id| id.or_else(|| fresh.next())).collect();
        columns.push(Column { stage, identities, added, gone, rows });
    }
    let positions = rows.positions();
    for row in columns.iter_mut().flat_map(|column| &mut column.rows) {
        *row = positions[*row];
    }
    (columns, positions.len() - 1)
}

/// The rows as a linked list, so that a later stage can insert between them. Row 0 is its head.
struct Rows {
    next: Vec<Option<usize>>,
}

impl Rows {
    /// A paired line takes its twin's row. Others take the rows of lines that went, or new ones.
    fn assign(&mut self, old: &[usize], pairs: &[(usize, usize)], lines: usize) -> Vec<usize> {
        let (mut rows, mut taken) = (Vec::with_capacity(lines), 0);
        for &(twin, line) in pairs.iter().chain([&(old.len(), lines)]) {
            let mut vacant = old[taken..twin].iter().copied();
            while rows.len() < line {
                let previous = rows.last().copied().unwrap_or(0);
                rows.push(vacant.next().unwrap_or_else(|| self.insert_after(previous)));
            }
            rows.extend(old.get(twin));
            taken = twin + 1;
        }
        rows
    }

    fn insert_after(&mut self, previous: usize) -> usize {
        let row = self.next.len();
        let following = self.next[previous].replace(row);
        self.next.push(following);
        row
    }

    fn positions(&self) -> Vec<usize> {
        let mut positions = vec![0; self.next.len()];
        for (position, row) in successors(self.next[0], |&row| self.next[row]).enumerate() {
            positions[row] = position;
        }
        positions
    }
}

/// Whether unnamed values keep their numbers. MIR's do; LLVM IR's shift with every edit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Numbers {
    Stable,
    Shifting,
}

struct Matching {
    pairs: Vec<(usize, usize)>,
    /// The pairs that also mention the same things.
    unchanged: Vec<(usize, usize)>,
    identities: Vec<Option<usize>>,
}

impl Matching {
    fn best(before: &Column<'_>, stage: &Stage) -> Self {
        let stable = Self::new(before, stage, Numbers::Stable);
        let shifting = Self::new(before, stage, Numbers::Shifting);
        if shifting.unchanged.len() > stable.unchanged.len() { shifting } else { stable }
    }

    fn new(before: &Column<'_>, stage: &Stage, numbers: Numbers) -> Self {
        let pairs = common_lines(&shapes(before.stage, numbers), &shapes(stage, numbers));
        let mentions = |&(old, new): &(usize, usize)| {
            before.stage.mentions_in(old).iter().zip(stage.mentions_in(new))
        };
        let mut identities = by_name(before, stage);
        if numbers == Numbers::Shifting {
            for mention in stage.mentions.iter().filter(|mention| mention.defines) {
                identities[mention.subject].take_if(|_| stage.subjects[mention.subject].numbered);
            }
            for (old, new) in pairs.iter().flat_map(mentions).filter(|(_, new)| new.defines) {
                identities[new.subject] = Some(before.identities[old.subject]);
            }
        }
        let agrees = |pair: &(usize, usize)| {
            mentions(pair)
                .all(|(old, new)| identities[new.subject] == Some(before.identities[old.subject]))
        };
        let unchanged = pairs.iter().copied().filter(agrees).collect();
        Self { pairs, unchanged, identities }
    }

    /// The lines that share a row: the pairs, and changed lines that define the same thing.
    fn row_pairs(&self, before: &Column<'_>, stage: &Stage) -> Vec<(usize, usize)> {
        #[derive(PartialEq, Eq, Hash)]
        enum Key {
            Pair(usize),
            Defines(usize),
            Old(usize),
            New(usize),
        }
        let defined = |stage: &Stage, line: usize| {
            stage.mentions_in(line).iter().find(|it| it.defines).map(|it| it.subject)
        };
        let old_key = |line| {
            defined(before.stage, line)
                .map_or(Key::Old(line), |it| Key::Defines(before.identities[it]))
        };
        let new_key = |line| {
            defined(stage, line)
                .and_then(|it| self.identities[it])
                .map_or(Key::New(line), Key::Defines)
        };
        let mut old: Vec<Key> = (0..before.stage.lines.len()).map(old_key).collect();
        let mut new: Vec<Key> = (0..stage.lines.len()).map(new_key).collect();
        for (index, &(left, right)) in self.pairs.iter().enumerate() {
            (old[left], new[right]) = (Key::Pair(index), Key::Pair(index));
        }
        common_lines(&old, &new)
    }
}

fn by_name(before: &Column<'_>, stage: &Stage) -> Vec<Option<usize>> {
    let mut known: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    // Sibling regions may reuse a name. The first to have it is taken for the first that had it.
    for (subject, &identity) in before.stage.subjects.iter().zip(&before.identities).rev() {
        known.entry(subject).or_default().push(identity);
    }
    stage.subjects.iter().map(|subject| known.get_mut(subject)?.pop()).collect()
}

/// Each line as it is compared: without its remark, and without the numbers, if they shift.
fn shapes(stage: &Stage, numbers: Numbers) -> Vec<String> {
    let shape = |(index, line): (usize, &std::ops::Range<usize>)| {
        let (mut shape, mut done) = (String::new(), line.start);
        for mention in stage.mentions_in(index) {
            if numbers == Numbers::Shifting && stage.subjects[mention.subject].numbered {
                shape.extend([&stage.text[done..mention.span.start], "\0"]);
                done = mention.span.end;
            }
        }
        shape + &stage.text[done..stage.remark_start(index)]
    };
    stage.lines.iter().enumerate().map(shape).collect()
}
