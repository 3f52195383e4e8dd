//! Values that memory is known to hold, because they were loaded or stored before.

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::iter::successors;

use hashbrown::HashTable;
use phiral_sdk::memory::{AliasAnalysis, Memory, MemorySsa, ModRef, Transfer};
use phiral_sdk::{Ir, Op, Type, Value};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::USUAL_OPS;

/// A load or a store.
struct Known {
    op: Op,
    barrier: Op,
    ty: Type,
    hash: u64,
    address: SmallVec<[Value; 2]>,
    is_atomic: bool,
    /// Whether a load that it has replaced promised that this memory never changes.
    is_invariant: bool,
    /// The last one before it of its type at its address, which counts once this is out of sight.
    shadowed: Option<usize>,
}

/// Follows a walk that visits each op after those that dominate it.
pub(crate) struct Contents<'a> {
    root: Op,
    alias: &'a AliasAnalysis,
    /// Made when first needed, so a function that reads nothing twice does not pay for it.
    states: OnceCell<MemorySsa<'a>>,
    known: Vec<Known>,
    /// Positions in `known`.
    latest: HashTable<usize>,
}

impl<'a> Contents<'a> {
    pub(crate) fn new(root: Op, alias: &'a AliasAnalysis) -> Self {
        Self {
            root,
            alias,
            states: OnceCell::new(),
            known: Vec::with_capacity(USUAL_OPS / 2),
            latest: HashTable::with_capacity(USUAL_OPS / 2),
        }
    }

    /// Whether the results of `op` depend on its operands and on memory alone.
    pub(crate) fn is_repeatable(&self, ir: &Ir, op: Op) -> bool {
        self.alias.behavior(ir, op).is_repeatable
    }

    /// Whether `read` finds memory as `earlier` left it.
    pub(crate) fn is_unchanged(&self, ir: &Ir, earlier: Op, read: Op) -> bool {
        let states = || self.states.get_or_init(|| MemorySsa::new(ir, self.root, self.alias));
        self.alias.touches(ir, read) == ModRef::NONE || states().is_unchanged(ir, earlier, read)
    }

    fn promises_invariance(&self, ir: &Ir, op: Op) -> bool {
        self.alias.behavior(ir, op).accesses.iter().any(|access| access.is_invariant)
    }

    /// If `op` loads what an op in sight under the same `barrier` has loaded or stored, that op
    /// with the value.
    pub(crate) fn find_or_remember(
        &mut self,
        ir: &mut Ir,
        op: Op,
        transfer: &Transfer,
        barrier: Op,
        is_in_sight: impl Fn(&Ir, Op) -> bool,
    ) -> Option<(Op, Value)> {
        let mut address = SmallVec::from_slice(ir.operands(op).get(transfer.address.clone())?);
        // An offset of zero changes nothing.
        let pointer: &mut Value = address.first_mut()?;
        let definer =
            ir.defining_op(*pointer).filter(|&it| ir.operands(it).len() > 1 && !ir.is_phi(it));
        *pointer = definer.and_then(|it| ir.fold(it)).unwrap_or(*pointer);

        let ty = ir.type_of(transfer.value);
        let hash = FxBuildHasher.hash_one((&address, ty, barrier));
        let matches = |&position: &usize| {
            let it = &self.known[position];
            (it.hash, it.ty, it.barrier, &it.address) == (hash, ty, barrier, &address)
        };
        let bucket = self.latest.find_bucket_index(hash, matches);
        let latest = bucket.and_then(|bucket| self.latest.get_bucket(bucket)).copied();
        let shadowed = successors(latest, |&it| self.known[it].shadowed)
            .find(|&it| is_in_sight(ir, self.known[it].op));
        let found = shadowed.and_then(|position| self.serve(ir, position, op, transfer));
        let position = shadowed.filter(|_| found.is_some()).unwrap_or_else(|| {
            let (is_atomic, is_invariant) = (transfer.is_atomic, false);
            self.known.push(Known {
                op,
                barrier,
                ty,
                hash,
                address,
                is_atomic,
                is_invariant,
                shadowed,
            });
            self.known.len() - 1
        });
        match bucket.and_then(|bucket| self.latest.get_bucket_mut(bucket)) {
            Some(latest) => *latest = position,
            None => _ = self.latest.insert_unique(hash, position, |&it| self.known[it].hash),
        }
        found
    }

    fn serve(&mut self, ir: &Ir, position: usize, op: Op, load: &Transfer) -> Option<(Op, Value)> {
        let Known { op: earlier, is_atomic, is_invariant, .. } = self.known[position];
        if load.is_store || !load.is_plain || load.is_atomic && !is_atomic {
            return None;
        }
        let is_invariant = is_invariant || self.promises_invariance(ir, earlier);
        if !is_invariant && !self.is_unchanged(ir, earlier, op) {
            return None;
        }
        self.known[position].is_invariant = is_invariant || self.promises_invariance(ir, op);
        let value = ir.op_interface::<dyn Memory>(earlier)?.transfer(ir, earlier)?.value;
        // In a graph region, a store may take the result of a later load.
        (value != load.value).then_some((earlier, value))
    }
}
