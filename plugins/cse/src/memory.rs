//! Versions of memory: two reads see the same version only if no write can come between them.
//!
//! Any write starts a new version, and so does a block that has several ways in.

use phiral_sdk::interfaces::{Effect, EffectKind, MemoryEffects};
use phiral_sdk::{Block, HandleMap, Ir, Op, Traits};

/// The default is a version that nobody has read, which needs no number since it equals no other.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Version(u32);

const UNREAD: Version = Version(0);

/// Follows a walk that visits each block after its dominators.
#[derive(Default)]
pub(crate) struct Memory {
    current: Version,
    count: u32,
    at_end: HandleMap<Block, Version>,
    in_regions: HandleMap<Op, Version>,
}

/// Whether the results of `op` depend on its operands and on memory alone, and it does nothing else.
pub(crate) fn only_reads(ir: &Ir, op: Op) -> bool {
    let stated = ir.op_interface::<dyn MemoryEffects>(op).and_then(|it| it.effects(ir, op));
    stated.is_some_and(|effects| effects.iter().all(|effect| effect.kind == EffectKind::Read))
}

fn may_write(ir: &Ir, op: Op) -> bool {
    // Of an op that is only known to be removable, such as a call of an allocator, it is not known
    // which memory it makes. It may well write while it stays.
    let keeps = |effect: &Effect| {
        effect.kind == EffectKind::Read
            || effect.kind == EffectKind::Allocate && effect.on.is_some()
    };
    match ir.effects(op) {
        Some(effects) => !effects.iter().all(keeps),
        // A branch that hands over all its edges does nothing else.
        None => {
            ir.block_refs(op).is_empty() || !ir.successor_operands(op).iter().all(Option::is_some)
        }
    }
}

impl Memory {
    /// The version that an op here reads.
    pub(crate) fn read(&mut self) -> Version {
        if self.current == UNREAD {
            self.count += 1;
            self.current = Version(self.count);
        }
        self.current
    }

    /// Steps over `op`.
    pub(crate) fn pass(&mut self, ir: &Ir, op: Op) {
        if self.current != UNREAD && may_write(ir, op) {
            self.current = UNREAD;
        }
        if self.current != UNREAD
            && ir.next_op(op).is_none()
            && let Some(block) = ir.block_of(op)
        {
            self.at_end.insert(block, self.current);
        }
    }

    pub(crate) fn enter_block(&mut self, ir: &Ir, block: Block) {
        let mut sources = ir.predecessors(block);
        let inherited = match (sources.next(), sources.next()) {
            _ if self.count == 0 => None,
            (Some(only), None) if ir.previous_block(block).is_some() => self.at_end.get(only),
            (None, _) if ir.previous_block(block).is_none() => {
                ir.region_of(block).and_then(|it| self.in_regions.get(ir.owner(it)?))
            }
            _ => None,
        };
        self.current = inherited.copied().unwrap_or(UNREAD);
    }

    /// Steps over `owner`, and returns the version after it. That also holds inside, if the regions
    /// run as a part of the op.
    pub(crate) fn enter_regions(&mut self, ir: &Ir, owner: Op) -> Version {
        if !ir.has(owner, Traits::RECURSIVE_EFFECTS) {
            self.current = UNREAD;
        }
        self.pass(ir, owner);
        self.in_regions.insert(owner, self.current);
        self.current
    }

    pub(crate) fn leave_regions(&mut self, after: Version) {
        self.current = after;
    }
}
