//! Lists of numbers that name dimensions.

use super::checks::ensure;

/// The numbers as positions, if each is a different dimension of a shape of this rank.
pub(crate) fn distinct(name: &str, numbers: &[i64], rank: usize) -> Result<Vec<usize>, String> {
    let mut seen = vec![false; rank];
    let position = |&number: &i64| {
        ensure!(
            (0..rank as i64).contains(&number),
            "`{name}` has the dimension {number}, but the rank is {rank}"
        );
        let is_repeated = std::mem::replace(&mut seen[number as usize], true);
        ensure!(!is_repeated, "`{name}` has the dimension {number} twice");
        Ok(number as usize)
    };
    numbers.iter().map(position).collect()
}

/// Likewise, if they are all of its dimensions.
pub(crate) fn permutation(name: &str, numbers: &[i64], rank: usize) -> Result<Vec<usize>, String> {
    ensure!(
        numbers.len() == rank,
        "`{name}` has {} entries, but the rank is {rank}",
        numbers.len()
    );
    distinct(name, numbers, rank)
}

/// The dimensions below `rank` that are not `listed`, in order.
pub(crate) fn others(listed: &[usize], rank: usize) -> Vec<usize> {
    let mut is_listed = vec![false; rank];
    listed.iter().for_each(|&dimension| is_listed[dimension] = true);
    (0..rank).filter(|&dimension| !is_listed[dimension]).collect()
}
