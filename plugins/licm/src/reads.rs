//! What decides whether a read of memory may leave a loop, and the analysis that finds its write.

use std::cell::{Cell, OnceCell};

use phiral_sdk::memory::{AliasAnalysis, LastWrite, LastWrites, Memory, Rounds};
use phiral_sdk::{Analysis, Block, HandleMap, Ir, Label, Op, Subject};

pub(crate) const LAST_WRITES: Analysis =
    Analysis::new(LastWrites::NAME, "Which write each read of memory may see", LastWrites::compute)
        .describe(describe);

fn describe(ir: &Ir, function: Op, result: &[u8]) {
    let name = |block: Block| match ir.block_label(block) {
        Label::None => "an unnamed block".to_owned(),
        label => format!("block {label}"),
    };
    // Of some ops it is only not known that they read nothing.
    let (alias, all) = (AliasAnalysis::new(function), LastWrites::decode(result));
    for (read, write) in all.iter().filter(|it| alias.behavior(ir, it.0).is_repeatable) {
        let text = match write {
            LastWrite::Entry => "sees no write in this function".to_owned(),
            LastWrite::At(op) => {
                let block = ir.block_of(op).map(name).unwrap_or_default();
                format!("sees no write after the {} in {block}", ir.op_name(op))
            }
            LastWrite::Before(block) => format!("may see a write on a way into {}", name(block)),
            LastWrite::Around(block) => format!("may see a write in the loop of {}", name(block)),
        };
        ir.note(ir.results(read).first().map_or(Subject::Op(read), |&it| Subject::Value(it)), text);
    }
}

/// For one round of hoisting, in which no write moves.
pub(crate) struct Reads {
    root: Op,
    pub(crate) alias: AliasAnalysis,
    last_writes: OnceCell<HandleMap<Op, LastWrite>>,
    has_moved: Cell<bool>,
}

impl Reads {
    pub(crate) fn new(root: Op) -> Self {
        let alias = AliasAnalysis::new(root);
        Self { root, alias, last_writes: OnceCell::new(), has_moved: Cell::new(false) }
    }

    pub(crate) fn last_write(&self, ir: &Ir, read: Op) -> Option<LastWrite> {
        let index = || {
            let mut all = HandleMap::default();
            LastWrites::of(ir, self.root).iter().for_each(|(op, write)| _ = all.insert(op, write));
            all
        };
        self.last_writes.get_or_init(index).get(read).copied()
    }

    /// Whether `read` is a load that cannot trap just before `at`. What is promised of a pointer
    /// holds only where that is defined, so `is_outside` must hold of its block.
    pub(crate) fn is_safe_at(
        &self,
        ir: &Ir,
        read: Op,
        at: Op,
        is_outside: impl Fn(Block) -> bool,
    ) -> bool {
        let load = ir.op_interface::<dyn Memory>(read).and_then(|it| it.transfer(ir, read));
        let (Some(load), [location]) = (load, &*self.alias.locations(ir, read)) else {
            return false;
        };
        let base = location.address().base.value;
        base.and_then(|it| ir.defining_block(it)).is_none_or(is_outside)
            && self.alias.is_readable(ir, location, load.align, at)
    }

    /// Whether the scopes that `read` names still hold just after `block`, which is before its loop.
    pub(crate) fn keeps_scopes(&self, ir: &Ir, read: Op, block: Block) -> bool {
        let behavior = self.alias.behavior(ir, read);
        let mut tags = behavior.accesses.iter().map(|it| it.tags).chain([behavior.tags]);
        tags.all(|it| it.scopes.or(it.disjoint_scopes).is_none())
            || !self.alias.renews_scopes(ir, Rounds::After(block))
    }

    pub(crate) fn note_move(&self) {
        self.has_moved.set(true);
    }

    pub(crate) fn has_moved(&self) -> bool {
        self.has_moved.get()
    }
}

pub(crate) fn drop_promises(ir: &mut Ir, op: Op) {
    if let Some(dialect) = ir.op_interface::<dyn Memory>(op) {
        dialect.drop_promises(ir, op);
    }
}
