//! Machine basic blocks: their instructions, and the op that closes them.

use phiral_sdk::{Attr, Block, InsertPoint, Ir, Name, Op, OpSpec, OpView, StaticName, name};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::Instruction;
use crate::opcodes::{self, Facts};

/// The name of the IR block, in `bb.1.name`.
pub(crate) static IR_NAME: StaticName = StaticName::new("ir_name");
/// What stands in parentheses after the label.
pub(crate) static PROPERTIES: StaticName = StaticName::new("properties");
pub(crate) static LIVE_INS: StaticName = StaticName::new("live_ins");
/// A number or unit for each entry of `successors:`. Absent if the block left them to be inferred.
pub(crate) static PROBABILITIES: StaticName = StaticName::new("probabilities");
/// Only if `successors:` names a block twice: the block reference of each entry.
pub(crate) static LISTED: StaticName = StaticName::new("listed");

/// `mir.end`, the last op of every block. It is no instruction: its block references are the
/// block's successors, each once, and its attributes say the rest of the block's header.
///
/// A pass that changes where a branch goes changes the successors here as well.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct End(Op);

impl From<End> for Op {
    fn from(end: End) -> Self {
        end.0
    }
}

impl OpView for End {
    #[inline]
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        (ir.op_name(op) == name!("mir.end")).then_some(Self(op))
    }

    fn names() -> Vec<Name> {
        vec![name!("mir.end")]
    }
}

impl End {
    /// Closes a new block.
    pub fn create(ir: &mut Ir, block: Block, successors: &[Block]) -> Self {
        let spec = OpSpec::new(name!("mir.end")).blocks(successors);
        Self(ir.create_op(InsertPoint::End(block), spec))
    }

    /// The op that closes `block`. Panics if it has none, which the verifier rules out.
    #[track_caller]
    pub fn of_block(ir: &Ir, block: Block) -> Self {
        ir.last_op(block).and_then(|op| ir.view(op)).expect("a machine block closes with `mir.end`")
    }

    /// The physical registers that hold a value when the block starts.
    pub fn live_ins(self, ir: &Ir) -> impl Iterator<Item = Name> + use<> {
        let name = |entry: &Attr| match *entry.items().first()? {
            masked if entry.head() == Some(name!("mir.livein")) => {
                masked.items().first()?.as_name()
            }
            name => name.as_name(),
        };
        ir.attr(self.0, &LIVE_INS).map_or(&[][..], Attr::items).iter().filter_map(name)
    }
}

/// The instructions of `block`, in order, with those inside bundles.
pub fn instructions(ir: &Ir, block: Block) -> impl Iterator<Item = Instruction> + '_ {
    ir.ops(block).filter(|&op| ir.op_name(op) != name!("mir.end")).map(Instruction)
}

/// The op to insert before so as to be last in `block` yet ahead of its branches: the first
/// terminator, or the bundle that holds it, or else the [`End`].
pub fn first_terminator(ir: &Ir, block: Block) -> Op {
    let mut first = End::of_block(ir, block).op();
    let (mut at, mut bundle_branches) = (first, false);
    while let Some(previous) = ir.previous_op(at) {
        at = previous;
        bundle_branches |= Instruction(at).is_terminator(ir);
        if Instruction(at).is_inside_bundle(ir) {
            continue;
        }
        if std::mem::take(&mut bundle_branches) {
            first = at;
        } else if !ir.is_debug(at) {
            break;
        }
    }
    first
}

/// Infers the successors of a block that lists none, as `llc` does: the blocks that its
/// instructions name, then the next block unless control cannot fall into it.
#[derive(Default)]
pub(crate) struct SuccessorGuess {
    found: SmallVec<[Block; 2]>,
    is_cut_off: bool,
}

impl SuccessorGuess {
    pub(crate) fn pass(&mut self, op_name: Name, inside_bundle: bool, named: &[Block]) {
        let facts = opcodes::facts(op_name);
        if inside_bundle {
            self.is_cut_off |= facts.contains(Facts::BARRIER);
        } else if !facts.intersects(Facts::PHI | Facts::DEBUG) {
            self.is_cut_off = facts.contains(Facts::BARRIER);
            self.found.extend_from_slice(named);
        }
    }

    pub(crate) fn finish(mut self, next: Option<Block>) -> SmallVec<[Block; 2]> {
        self.found.extend(next.filter(|_| !self.is_cut_off));
        if self.found.len() > 1 {
            let mut seen = FxHashSet::default();
            self.found.retain(|block| seen.insert(*block));
        }
        self.found
    }
}
