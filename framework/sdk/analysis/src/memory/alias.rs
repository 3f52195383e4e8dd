//! Alias and mod/ref queries.

use std::cell::{OnceCell, RefCell};
use std::iter::successors;
use std::rc::Rc;

use phiral_views::{Block, HandleMap, Ir, Op, Traits, Value};
use rustc_hash::FxHashMap;

use super::escapes::{Onset, Timeline};
use super::{Behavior, Location, Memory, ModRef, Object, ObjectKind, Tags};

/// How many declarations of scopes in cycles are told apart.
const MOST_DECLARATIONS: usize = 32;

/// Whether two accesses touch the same bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Alias {
    /// They have no byte in common, or else neither writes.
    No,
    /// Nothing is known.
    May,
    /// They start at one address and have one size.
    Must,
}

/// Which runs of two ops a question is about. In a loop, a value differs from round to round.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Rounds {
    /// Nothing that both depend on is computed anew between them.
    Same,
    /// Any two runs with no pass through this block between them, such as any two rounds of the
    /// loop that it leads to. Only values from it and from its dominators count as fixed.
    After(Block),
}

impl Rounds {
    fn keeps(self, ir: &Ir, home: Block) -> bool {
        let Self::After(start) = self else { return true };
        let Some(region) = ir.region_of(home) else { return false };
        let outer = |&block: &Block| ir.block_of(ir.owner(ir.region_of(block)?)?);
        let beside = successors(Some(start), outer).find(|&it| ir.region_of(it) == Some(region));
        beside.is_some_and(|it| it == home || ir.dominators(region).dominates(home, it))
    }

    fn fixes(self, ir: &Ir, value: Value) -> bool {
        self == Self::Same
            || match ir.defining_block(value) {
                Some(home) => self.keeps(ir, home),
                None => ir.as_constant(value).is_some(),
            }
    }
}

/// Answers questions about the ops in one function, and remembers what it learns on the way.
///
/// Making one costs next to nothing. It stays right while values are replaced by equal ones and reads are
/// erased. After other edits, make a new one.
pub struct AliasAnalysis {
    root: Op,
    behaviors: RefCell<HandleMap<Op, Rc<Behavior>>>,
    /// That of the many ops which do nothing.
    idle: Rc<Behavior>,
    locations: RefCell<HandleMap<Op, Rc<[Location]>>>,
    escapes: RefCell<HandleMap<Value, Onset>>,
    disjoint: RefCell<FxHashMap<(Tags, Tags), bool>>,
    timeline: OnceCell<Timeline>,
    first_free: OnceCell<Onset>,
    /// The blocks in which scopes may be declared more than once.
    declarations: OnceCell<Vec<Block>>,
}

impl AliasAnalysis {
    /// For the ops inside `root`, which is most often a function.
    pub fn new(root: Op) -> Self {
        Self {
            root,
            behaviors: RefCell::default(),
            idle: Rc::default(),
            locations: RefCell::default(),
            escapes: RefCell::default(),
            disjoint: RefCell::default(),
            timeline: OnceCell::new(),
            first_free: OnceCell::new(),
            declarations: OnceCell::new(),
        }
    }

    pub(super) fn root(&self) -> Op {
        self.root
    }

    /// All that `op` may do, with the ops inside it.
    pub fn behavior(&self, ir: &Ir, op: Op) -> Rc<Behavior> {
        if let Some(known) = self.behaviors.borrow().get(op) {
            return Rc::clone(known);
        }
        let mut behavior = Behavior::of(ir, op);
        // This recurses only as deep as regions nest.
        if !ir.regions(op).is_empty() && ir.has(op, Traits::RECURSIVE_EFFECTS) {
            let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
            for inner in blocks.flat_map(|block| ir.ops(block)).filter(|&it| !is_inert(ir, it)) {
                behavior.include(&self.behavior(ir, inner));
            }
        }
        let behavior = match behavior == *self.idle {
            true => Rc::clone(&self.idle),
            false => Rc::new(behavior),
        };
        self.behaviors.borrow_mut().insert(op, Rc::clone(&behavior));
        behavior
    }

    /// What `op` may do to memory of any kind.
    pub fn touches(&self, ir: &Ir, op: Op) -> ModRef {
        if is_inert(ir, op) {
            return ModRef::NONE;
        } else if let Some(known) = self.behaviors.borrow().get(op) {
            return known.mod_ref();
        }
        // Of most loads and stores nothing more is ever asked, and their sizes and tags take time.
        let stated = ir.op_interface::<dyn Memory>(op).and_then(|it| it.touches(ir, op));
        stated.unwrap_or_else(|| self.behavior(ir, op).mod_ref())
    }

    /// The memory of each of the [accesses](Behavior::accesses) of `op`.
    pub fn locations(&self, ir: &Ir, op: Op) -> Rc<[Location]> {
        let behavior = self.behavior(ir, op);
        let locate = || behavior.accesses.iter().map(|&it| Location::new(ir, it)).collect();
        Rc::clone(self.locations.borrow_mut().slot(op).get_or_insert_with(locate))
    }

    /// Whether two accesses touch the same bytes, given that both happen.
    pub fn alias(&self, ir: &Ir, first: &Location, second: &Location, rounds: Rounds) -> Alias {
        let base = &first.address.base;
        let by_address = if base.is_same(&second.address.base)
            && base.value.is_none_or(|value| rounds.fixes(ir, value))
        {
            first.compare(ir, second, |value| rounds.fixes(ir, value))
        } else {
            let may_meet = |one: &Object, other: &Object| {
                !first.exceeds(other) && !second.exceeds(one) && self.may_meet(ir, one, other)
            };
            let meets = |one| second.objects.iter().any(|other| may_meet(one, other));
            if first.objects.iter().any(meets) { Alias::May } else { Alias::No }
        };
        match by_address {
            Alias::May if self.are_disjoint(ir, first, second.access.tags, rounds) => Alias::No,
            answer => answer,
        }
    }

    fn may_meet(&self, ir: &Ir, first: &Object, second: &Object) -> bool {
        use ObjectKind::*;
        let is_reached = |local: &Object, foreign: &Object| {
            self.has_escaped(ir, local, foreign.value.and_then(|value| ir.defining_op(value)))
        };
        match (first.kind, second.kind) {
            _ if first.is_same(second) => true,
            (Global | Local, Global | Local) | (Local, Parameter) | (Parameter, Local) => false,
            (Local, Foreign) => is_reached(first, second),
            (Foreign, Local) => is_reached(second, first),
            _ => true,
        }
    }

    fn timeline(&self, ir: &Ir) -> &Timeline {
        self.timeline.get_or_init(|| Timeline::new(ir, self.root))
    }

    /// Whether other code may reach `object` by the end of `op`, or else at any time.
    fn has_escaped(&self, ir: &Ir, object: &Object, op: Option<Op>) -> bool {
        let (ObjectKind::Local, Some(value)) = (object.kind, object.value) else { return true };
        let (timeline, mut escapes) = (self.timeline(ir), self.escapes.borrow_mut());
        let onset = *escapes.slot(value).get_or_insert_with(|| timeline.escape_of(ir, value));
        op.map_or(!matches!(onset, Onset::Never), |op| timeline.has_begun(ir, onset, op))
    }

    fn are_disjoint(&self, ir: &Ir, location: &Location, mut other: Tags, rounds: Rounds) -> bool {
        let (own, op) = (location.access.tags, location.access.site.op);
        if own == Tags::default() || other == Tags::default() {
            return false;
        }
        if own.scopes.or(other.scopes).is_some() && self.renews_scopes(ir, rounds) {
            other = Tags { ty: other.ty, ..Tags::default() };
        }
        let Some(dialect) = ir.op_interface::<dyn Memory>(op) else { return false };
        let mut known = self.disjoint.borrow_mut();
        *known.entry((own, other)).or_insert_with(|| dialect.are_disjoint(ir, own, other))
    }

    /// Whether the scopes of some tags may begin anew between two such runs.
    pub fn renews_scopes(&self, ir: &Ir, rounds: Rounds) -> bool {
        let find = || {
            let declares = |&op: &Op| !is_inert(ir, op) && self.behavior(ir, op).declares_scopes;
            let all = ir.walk(self.root).into_iter().filter(declares);
            let repeated = all.filter(|&op| self.timeline(ir).may_repeat(ir, op));
            repeated.filter_map(|op| ir.block_of(op)).collect()
        };
        rounds != Rounds::Same && {
            let blocks = self.declarations.get_or_init(find);
            blocks.len() > MOST_DECLARATIONS || blocks.iter().any(|&it| !rounds.keeps(ir, it))
        }
    }

    /// What `op` may do to `location`.
    pub fn mod_ref(&self, ir: &Ir, op: Op, location: &Location, rounds: Rounds) -> ModRef {
        let behavior = self.behavior(ir, op);
        let mut found = behavior.anywhere;
        if behavior.shared != ModRef::NONE
            && !self.is_private(ir, location, op)
            && !self.are_disjoint(ir, location, behavior.tags, rounds)
        {
            found |= behavior.shared;
        }
        let rounds = match rounds {
            Rounds::Same if !ir.regions(op).is_empty() => {
                ir.block_of(op).map_or(rounds, Rounds::After)
            }
            _ => rounds,
        };
        for own in self.locations(ir, op).iter() {
            let wider = found | own.access.mod_ref;
            if wider != found && self.alias(ir, location, own, rounds) != Alias::No {
                found = wider;
            }
        }
        if location.is_constant() { found & ModRef::READ } else { found }
    }

    /// Whether `writer` may change anything that `reader` reads.
    pub fn may_clobber(&self, ir: &Ir, writer: Op, reader: Op, rounds: Rounds) -> bool {
        let (written, read) = (self.behavior(ir, writer), self.behavior(ir, reader));
        if read.anywhere.reads && written.mod_ref().writes
            || read.hidden.reads && (written.hidden | written.anywhere).writes
            || read.shared.reads && (written.shared | written.anywhere).writes
        {
            return true;
        }
        let is_seen = |it: &Location| {
            it.access.mod_ref.writes
                && !self.is_private(ir, it, reader)
                && !self.are_disjoint(ir, it, read.tags, rounds)
        };
        let is_changed =
            |it: &Location| it.access.mod_ref.reads && self.mod_ref(ir, writer, it, rounds).writes;
        read.shared.reads && self.locations(ir, writer).iter().any(is_seen)
            || self.locations(ir, reader).iter().any(is_changed)
    }

    /// Whether no other function or thread can reach `location` until after `op`.
    pub fn is_private(&self, ir: &Ir, location: &Location, op: Op) -> bool {
        location.objects.iter().all(|object| !self.has_escaped(ir, object, Some(op)))
    }

    /// Whether nobody can look at `location` if `op` unwinds out of the function.
    pub fn dies_on_unwind(&self, ir: &Ir, location: &Location, op: Op) -> bool {
        let is_lost = |it: &Object| !it.is_callers && !self.has_escaped(ir, it, Some(op));
        location.objects.iter().all(|object| object.dies_on_unwind || is_lost(object))
    }

    /// Whether a load of `location` that needs this alignment cannot trap at `op`. The base of its
    /// address must be defined by then.
    pub fn is_readable(&self, ir: &Ir, location: &Location, align: u64, op: Op) -> bool {
        let first_free = || {
            let frees = |&it: &Op| !is_inert(ir, it) && self.behavior(ir, it).may_free;
            let earlier = |onset, it| self.timeline(ir).earlier(ir, onset, it);
            ir.walk(self.root).into_iter().filter(frees).fold(Onset::Never, earlier)
        };
        location.is_in_bounds(align)
            && (location.address.base.is_lasting
                || !self.timeline(ir).has_begun(ir, *self.first_free.get_or_init(first_free), op))
    }
}

fn is_inert(ir: &Ir, op: Op) -> bool {
    let traits = ir.declared_traits(op);
    traits.contains(Traits::PURE) || traits.intersects(Traits::DEBUG | Traits::PHI)
}
