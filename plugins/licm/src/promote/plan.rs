//! Finds the places in memory that a loop can keep in a register.
//!
//! Loads go if nothing else in the loop may write the place. Stores move to the exits if nothing
//! else may read it either, if nobody sees it after an exit by unwinding, and if either a store
//! comes before each exit anyway or no other thread can notice a new one.

use std::rc::Rc;

use phiral_sdk::memory::{
    Alias, AliasAnalysis, Footprint, Location, Memory, ModRef, Rounds, Tags, Transfer,
};
use phiral_sdk::{Block, DominatorTree, HandleSet, Ir, Loop, Loops, Op, Traits};

use crate::edges::Exits;
use crate::sure::sure_ops;

/// How many places are tried in one loop, each against all that the loop does.
const MOST_PLACES: usize = 512;

/// With how many different tags the accesses to one place are tried.
const MOST_TAGS: usize = 4;

/// An access in the loop, after which a new one is made.
#[derive(Clone, Copy)]
pub(super) struct Model {
    pub(super) op: Op,
    pub(super) keeps_promises: bool,
}

pub(super) struct Variable {
    /// Its loads and stores, each after those that dominate it.
    pub(super) accesses: Vec<Op>,
    /// The load before the loop; none if a store comes before each use.
    pub(super) initial: Option<Model>,
    /// The store at each exit; none if the stores stay where they are.
    pub(super) last: Option<Model>,
}

pub(super) struct Plan {
    pub(super) of: Loop,
    pub(super) exits: Exits,
    pub(super) variables: Vec<Variable>,
    /// Whether the loop has places that were not tried.
    pub(super) is_cut_short: bool,
}

/// A plain load or store at an address that the loop does not change.
struct Candidate {
    op: Op,
    transfer: Transfer,
    location: Location,
    footprint: Option<Footprint>,
}

struct Planner<'a> {
    ir: &'a Ir,
    alias: &'a AliasAnalysis,
    tree: Rc<DominatorTree>,
    /// All that can happen before the loop has happened by the end of this op.
    entrance: Op,
    rounds: Rounds,
    /// The ops of the loop that touch memory or may not complete.
    effects: Vec<(Op, Option<Footprint>)>,
    /// Those of them that may leave the function.
    escapes: Vec<Op>,
    sure: HandleSet<Op>,
    /// The deepest block that dominates all that exit; none if stores cannot go to the exits.
    before_exits: Option<Block>,
}

/// `taken` has the accesses that loops around this one promote, and gains those of the plan.
pub(super) fn plan(
    ir: &Ir,
    loops: &Loops,
    of: Loop,
    entrance: Op,
    alias: &AliasAnalysis,
    taken: &mut HandleSet<Op>,
) -> Option<Plan> {
    let header = loops.header(of);
    let (tree, mut blocks) = (ir.dominators(ir.region_of(header)?), loops.blocks(of).to_vec());
    blocks.sort_unstable_by_key(|&block| tree.position(block));
    let matters = |&op: &Op| {
        !ir.declared_traits(op).contains(Traits::PURE)
            && (alias.touches(ir, op) != ModRef::NONE || !crate::mobility::completes(ir, op, alias))
    };
    let effects: Vec<Op> = blocks.iter().flat_map(|&block| ir.ops(block)).filter(matters).collect();
    let candidate = |&op: &Op| {
        let transfer = ir.op_interface::<dyn Memory>(op)?.transfer(ir, op)?;
        let address = ir.operands(op).get(transfer.address.clone())?;
        let is_fixed = address.iter().all(|&value| loops.is_invariant(ir, of, value));
        if !is_fixed || !transfer.is_plain || taken.contains(op) {
            return None;
        }
        let location = alias.locations(ir, op).first()?.clone();
        Some(Candidate { op, transfer, location, footprint: Footprint::of(ir, op, alias) })
    };
    let mut candidates: Vec<Candidate> = effects.iter().filter_map(candidate).collect();
    let dialect =
        ir.op_interface::<dyn Memory>(candidates.iter().find(|it| it.transfer.is_store)?.op)?;
    let forwards =
        |&block: &Block| ir.last_op(block).is_some_and(|it| ir.has(it, Traits::FORWARDS_OPERANDS));
    if ir.phi_name(header).is_none() && !blocks.iter().all(forwards) {
        return None;
    }
    dialect.first_free_op(ir, header)?;

    let exits = Exits::new(ir, loops, of, |block| dialect.first_free_op(ir, block).is_some());
    let exiting = loops.exit_edges(ir, of).into_iter().map(|(inside, _)| Some(inside));
    let before_exits = exiting.reduce(|one, other| tree.common_dominator(one?, other?)).flatten();
    let may_leave = |&op: &Op| {
        let behavior = alias.behavior(ir, op);
        // A call that does not return may jump to a caller, as `longjmp` does.
        behavior.may_unwind || behavior.may_stop && behavior.shared.reads
    };
    let planner = Planner {
        ir,
        alias,
        entrance,
        effects: effects.iter().map(|&op| (op, Footprint::of(ir, op, alias))).collect(),
        escapes: effects.into_iter().filter(may_leave).collect(),
        rounds: Rounds::After(tree.parent(header)?),
        sure: sure_ops(ir, loops, of, alias),
        before_exits: before_exits.filter(|_| exits.is_some()),
        tree,
    };
    let mut variables = Vec::new();
    for _ in 0..MOST_PLACES {
        let Some(seed) = candidates.iter().find(|it| it.transfer.is_store) else { break };
        let (first, location, footprint) = (seed.op, seed.location.clone(), seed.footprint);
        let is_there = |it: &mut Candidate| {
            it.op == first
                || !are_apart(&footprint, &it.footprint)
                    && alias.alias(ir, &location, &it.location, planner.rounds) == Alias::Must
        };
        let group: Vec<Candidate> = candidates.extract_if(.., is_there).collect();
        variables.extend(planner.variable(&group));
    }
    let untried = candidates.iter().find(|it| it.transfer.is_store);
    if let Some(untried) = untried {
        let message = format_args!(
            "the place of this store is not tried: the limit is {MOST_PLACES} in a loop"
        );
        ir.remark(untried.op, message);
    }
    variables.iter().flat_map(|it| &it.accesses).for_each(|&op| _ = taken.insert(op));
    let exits = exits.filter(|_| variables.iter().any(|it| it.last.is_some())).unwrap_or_default();
    (!variables.is_empty()).then_some(Plan {
        of,
        exits,
        variables,
        is_cut_short: untried.is_some(),
    })
}

fn are_apart(first: &Option<Footprint>, second: &Option<Footprint>) -> bool {
    first.as_ref().zip(second.as_ref()).is_some_and(|(first, second)| first.is_apart_from(second))
}

/// The different tags in `group`, or just empty ones if there are many.
fn distinct_tags(ir: &Ir, group: &[Candidate]) -> Vec<Tags> {
    let mut all = Vec::new();
    for tags in group.iter().map(|it| it.location.access.tags) {
        all.extend((!all.contains(&tags)).then_some(tags));
        if all.len() > MOST_TAGS {
            let message = format_args!(
                "the alias tags of this place are ignored: the limit is {MOST_TAGS} different ones"
            );
            ir.remark(group[0].op, message);
            return vec![Tags::default()];
        }
    }
    all
}

impl Planner<'_> {
    fn variable(&self, group: &[Candidate]) -> Option<Variable> {
        let (ir, alias) = (self.ir, self.alias);
        let kind = |it: &Candidate| (ir.type_of(it.transfer.value), it.transfer.is_atomic);
        let block = ir.block_of(group[0].op)?;
        if group
            .iter()
            .any(|it| kind(it) != kind(&group[0]) || !ir.can_merge(it.transfer.value, block))
        {
            return None;
        }
        let tags = distinct_tags(ir, group);
        let model = |it: &Candidate, runs: bool| Model {
            op: it.op,
            keeps_promises: runs && tags.iter().all(|other| it.location.access.tags.ty == other.ty),
        };
        let is_readable =
            |it: &&Candidate| alias.is_readable(ir, &it.location, it.transfer.align, self.entrance);
        let initial = (group.iter().find(|it| self.sure.contains(it.op)).map(|it| model(it, true)))
            .or_else(|| group.iter().find(is_readable).map(|it| model(it, false)));
        let (stores, loads): (Vec<_>, Vec<_>) = group.iter().partition(|it| it.transfer.is_store);
        let precedes_exits = |it: &&&Candidate| {
            let ends = ir.block_of(it.op).zip(self.before_exits);
            ends.is_some_and(|(block, exits)| self.tree.dominates(block, exits))
        };
        let unavoidable = stores.iter().find(precedes_exits);
        let precedes_loads = |store: &&Candidate| {
            loads.iter().all(|load| self.tree.op_dominates(ir, store.op, load.op))
        };
        if initial.is_none() && !unavoidable.is_some_and(precedes_loads) {
            return None;
        }

        let mut location = group[0].location.clone();
        location.access.is_invariant = false;
        let accesses: Vec<Op> = group.iter().map(|it| it.op).collect();
        let mut others = ModRef::NONE;
        for &each in &tags {
            location.access.tags = each;
            others |= self.done_by_others(&accesses, &location)?;
        }
        let last = match unavoidable.or_else(|| stores.iter().find(|it| self.sure.contains(it.op)))
        {
            _ if others.reads || !self.can_store_late(&location) => None,
            Some(store) => Some(model(store, true)),
            None if group[0].transfer.is_lossless && self.can_add_store(&accesses, location) => {
                initial.map(|it| Model { keeps_promises: false, ..it })
            }
            None => None,
        };
        (last.is_some() || !loads.is_empty()).then_some(Variable { accesses, initial, last })
    }

    /// What the rest of the loop may do to `location`; none if it may write to it.
    fn done_by_others(&self, accesses: &[Op], location: &Location) -> Option<ModRef> {
        let mut own = accesses.iter().peekable();
        let footprint = Footprint::of(self.ir, accesses[0], self.alias);
        let others = self.effects.iter().filter(|(op, _)| own.next_if_eq(&op).is_none());
        others.filter(|(_, its)| !are_apart(&footprint, its)).try_fold(
            ModRef::NONE,
            |all, &(op, _)| {
                Some(all | self.alias.mod_ref(self.ir, op, location, self.rounds))
                    .filter(|it| !it.writes)
            },
        )
    }

    /// Whether the exits are the only ways on to code that may look at `location`.
    fn can_store_late(&self, location: &Location) -> bool {
        let is_harmless = |&op: &Op| self.alias.dies_on_unwind(self.ir, location, op);
        self.before_exits.is_some() && self.escapes.iter().all(is_harmless)
    }

    /// Whether a run of the loop that stores nothing may put back what it found. The tags of an
    /// access that does not happen promise nothing.
    fn can_add_store(&self, accesses: &[Op], mut location: Location) -> bool {
        location.access.tags = Tags::default();
        location.is_writable()
            && self.alias.is_private(self.ir, &location, accesses[0])
            && self.done_by_others(accesses, &location) == Some(ModRef::NONE)
    }
}
