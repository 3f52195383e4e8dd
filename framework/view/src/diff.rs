//! Which lines of two texts are the same lines, in time near linear.
//!
//! Lines that occur once on each side anchor the match. Myers' algorithm, which is quadratic when
//! much differs, sees only windows of the stretches between anchors.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff};

const WINDOW: usize = 256;

/// Pairs of equal lines, as positions in `old` and `new`. Both positions ascend.
pub(crate) fn common_lines<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    let mut numbers = FxHashMap::default();
    let mut number = |line| {
        let fresh = numbers.len();
        *numbers.entry(line).or_insert(fresh)
    };
    let old: Vec<usize> = old.iter().map(&mut number).collect();
    let new: Vec<usize> = new.iter().map(&mut number).collect();

    let (mut pairs, mut done) = (Vec::new(), (0, 0));
    for anchor in longest_ascent(&unique_pairs(&old, &new, numbers.len())) {
        match_stretch(&old, done.0..anchor.0, &new, done.1..anchor.1, &mut pairs);
        pairs.push(anchor);
        done = (anchor.0 + 1, anchor.1 + 1);
    }
    match_stretch(&old, done.0..old.len(), &new, done.1..new.len(), &mut pairs);
    pairs
}

fn unique_pairs(old: &[usize], new: &[usize], kinds: usize) -> Vec<(usize, usize)> {
    let (mut counts, mut places) = (vec![(0_usize, 0_usize); kinds], vec![0; kinds]);
    for &line in old {
        counts[line].0 += 1;
    }
    for (at, &line) in new.iter().enumerate() {
        counts[line].1 += 1;
        places[line] = at;
    }
    let unique = old.iter().enumerate().filter(|&(_, &line)| counts[line] == (1, 1));
    unique.map(|(at, &line)| (at, places[line])).collect()
}

/// The longest subsequence whose second members ascend, by patience sorting.
fn longest_ascent(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let (mut tops, mut before) = (Vec::<usize>::new(), Vec::with_capacity(pairs.len()));
    for (index, pair) in pairs.iter().enumerate() {
        let pile = tops.partition_point(|&top| pairs[top].1 < pair.1);
        before.push(pile.checked_sub(1).map(|previous| tops[previous]));
        match tops.get_mut(pile) {
            Some(top) => *top = index,
            None => tops.push(index),
        }
    }
    let backwards = std::iter::successors(tops.last().copied(), |&index| before[index]);
    let mut ascent: Vec<(usize, usize)> = backwards.map(|index| pairs[index]).collect();
    ascent.reverse();
    ascent
}

fn match_stretch(
    old: &[usize],
    mut left: Range<usize>,
    new: &[usize],
    mut right: Range<usize>,
    pairs: &mut Vec<(usize, usize)>,
) {
    let window = |range: &Range<usize>| range.start..range.end.min(range.start + WINDOW);
    while !left.is_empty() && !right.is_empty() {
        let (old_window, new_window) = (window(&left), window(&right));
        let is_last = old_window == left && new_window == right;
        // What is matched near a window's far edge is a guess, so the next window starts halfway.
        let half = (left.start + WINDOW / 2, right.start + WINDOW / 2);
        let mut resume = half;
        let ops = capture_diff(Algorithm::Myers, old, old_window, new, new_window);
        for pair in ops.iter().flat_map(equal_pairs) {
            pairs.push(pair);
            if !is_last && (pair.0 >= half.0 || pair.1 >= half.1) {
                resume = (pair.0 + 1, pair.1 + 1);
                break;
            }
        }
        if is_last {
            return;
        }
        (left.start, right.start) = resume;
    }
}

fn equal_pairs(op: &DiffOp) -> impl Iterator<Item = (usize, usize)> {
    match *op {
        DiffOp::Equal { .. } => op.old_range().zip(op.new_range()),
        _ => (0..0).zip(0..0),
    }
}

#[cfg(test)]
mod tests {
    use super::common_lines;

    fn checked(old: &[u32], new: &[u32]) -> usize {
        let pairs = common_lines(old, new);
        assert!(pairs.iter().all(|&(left, right)| old[left] == new[right]));
        assert!(pairs.is_sorted_by(|one, next| one.0 < next.0 && one.1 < next.1));
        pairs.len()
    }

    #[test]
    fn scattered_edits_keep_nearly_all_other_lines() {
        for (seed, kinds) in (0..24).zip([3, 40, 1_000_000].into_iter().cycle()) {
            let mut random = fastrand::Rng::with_seed(seed);
            let old: Vec<u32> = (0..random.usize(..1500)).map(|_| random.u32(..kinds)).collect();
            let (mut new, mut kept) = (Vec::new(), 0);
            for &line in &old {
                match random.u8(..20) {
                    0 => {}
                    1 => new.push(u32::MAX),
                    _ => {
                        new.push(line);
                        kept += 1;
                    }
                }
            }
            assert!(checked(&old, &new) * 100 >= kept * 97, "seed {seed}");
        }
    }

    #[test]
    fn a_long_reversed_text_keeps_one_line() {
        let old: Vec<u32> = (0..20_000).collect();
        let new: Vec<u32> = old.iter().rev().copied().collect();
        assert_eq!(checked(&old, &new), 1);
    }
}
