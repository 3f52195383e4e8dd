//! Gives each definition a home.
//!
//! A symbol's name picks one of a fixed number of *slots*, so no edit moves another symbol. The
//! range of slots is halved until each part is small, so growth splits one unit and leaves the rest.

use rustc_hash::FxHashMap;

use crate::Limits;
use crate::module::Module;
use crate::names::hash;
use crate::sharing::{Mode, Sharing};
use crate::symbol::{Id, Kind};
use crate::ties::Ties;

/// A function follows its only user while it is no larger than this, with all that follows it. LLVM
/// inlines such a function at almost any size, but only if it stays local.
const LARGEST_FOLLOWER: u64 = 2000;

/// The symbols that each unit defines. The first unit is the anchor, and only it may have none.
pub(crate) fn partition(
    module: &Module<'_>,
    ties: &Ties,
    sharing: &[Sharing],
    names: &[String],
    limits: Limits,
) -> Vec<Vec<Id>> {
    let has_home = |id: Id| {
        let symbol = &module.symbols[id];
        module.is_live[id]
            && symbol.is_defined
            && sharing[id].mode != Mode::Copied
            && (symbol.linkage != "available_externally" || ties.is_confined[id])
    };
    let homed: Vec<Id> = (0..module.symbols.len()).filter(|&id| has_home(id)).collect();
    let mut first_names = FxHashMap::<Id, &str>::default();
    for &id in &homed {
        let first = first_names.entry(ties.group(id)).or_insert(&names[id]);
        *first = (*first).min(&names[id]);
    }
    let slot_count = limits.units.max(1) as u64;
    let mut slots = vec![0; module.symbols.len()];
    for &id in homed.iter().filter(|&&id| ties.group(id) != ties.anchor()) {
        slots[id] = hash(first_names[&ties.group(id)]) % slot_count;
    }
    let leader = |id: Id| {
        let may_follow = module.symbols[id].is_discardable()
            && !ties.needs_home[id]
            && !sharing[id].is_never_inlined
            && (module.symbols[id].kind == Kind::Variable || module.is_only_called(id));
        module.sole_user(id).filter(|&user| has_home(id) && may_follow && has_home(user))
    };
    let leaders: Vec<_> = (0..module.symbols.len()).map(leader).collect();
    for (follower, leader) in followers(&leaders, sharing).into_iter().rev() {
        slots[follower] = slots[leader];
    }
    let mut placed: Vec<_> = homed.into_iter().map(|id| (slots[id], id)).collect();
    placed.sort_unstable();

    let (mut units, mut pending) = (Vec::new(), vec![(0..slot_count, &placed[..])]);
    while let Some((range, members)) = pending.pop() {
        let size: u64 = members.iter().map(|&(_, id)| sharing[id].size + 1).sum();
        if size > limits.small_unit && range.end - range.start > 1 {
            let middle = range.start.midpoint(range.end);
            let (low, high) = members.split_at(members.partition_point(|it| it.0 < middle));
            pending.extend([(middle..range.end, high), (range.start..middle, low)]);
        } else if range.start == 0 || !members.is_empty() {
            units.push(members.iter().map(|&(_, id)| id).collect());
        }
    }
    units
}

/// Each symbol that is small enough to follow its leader, with that leader. Followers come first.
fn followers(leaders: &[Option<Id>], sharing: &[Sharing]) -> Vec<(Id, Id)> {
    let mut sizes: Vec<u64> = sharing.iter().map(|it| it.size).collect();
    let mut waiting = vec![0_usize; leaders.len()];
    for &leader in leaders.iter().flatten() {
        waiting[leader] += 1;
    }
    let mut ready: Vec<Id> = (0..leaders.len()).filter(|&id| waiting[id] == 0).collect();
    let mut pairs = Vec::new();
    while let Some(id) = ready.pop() {
        let Some(leader) = leaders[id] else { continue };
        if sizes[id] <= LARGEST_FOLLOWER {
            sizes[leader] += sizes[id];
            pairs.push((id, leader));
        }
        waiting[leader] -= 1;
        if waiting[leader] == 0 {
            ready.push(leader);
        }
    }
    pairs
}
