//! The last write of each read in a function, in the form that the host caches.

use phiral_views::{Block, Ir, Op};

use super::{AliasAnalysis, LastWrite, MemorySsa};

/// [`MemorySsa::last_write`] for each op that reads memory and writes none.
pub struct LastWrites(Vec<(Op, LastWrite)>);

impl LastWrites {
    /// The name of the registered analysis.
    pub const NAME: &str = "last-writes";

    /// The answers for `function` as it is now, from the host's cache.
    pub fn of(ir: &Ir, function: Op) -> Self {
        Self::decode(&ir.analysis(Self::NAME, function))
    }

    /// The result of the analysis: for each read, three little-endian 32-bit words. They are the
    /// read, the position of its case in [`LastWrite`], and the handle in that case.
    pub fn compute(ir: &Ir, function: Op) -> Vec<u8> {
        let alias = AliasAnalysis::new(function);
        let ssa = MemorySsa::new(ir, function, &alias);
        let reads = ir.walk(function).into_iter().filter(|&op| !alias.touches(ir, op).writes);
        let encode = |read: Op| {
            Some(match ssa.last_write(ir, read)? {
                LastWrite::Entry => [read.raw(), 0, 0],
                LastWrite::At(op) => [read.raw(), 1, op.raw()],
                LastWrite::Before(block) => [read.raw(), 2, block.raw()],
                LastWrite::Around(block) => [read.raw(), 3, block.raw()],
            })
        };
        reads.filter_map(encode).flatten().flat_map(u32::to_le_bytes).collect()
    }

    /// Reads what [`compute`](Self::compute) gave.
    pub fn decode(result: &[u8]) -> Self {
        let decode = |words: &[[u8; 4]; 3]| {
            let [read, kind, handle] = words.map(u32::from_le_bytes);
            let write = match kind {
                1 => LastWrite::At(Op::from_raw(handle)),
                2 => LastWrite::Before(Block::from_raw(handle)),
                3 => LastWrite::Around(Block::from_raw(handle)),
                _ => LastWrite::Entry,
            };
            (Op::from_raw(read), write)
        };
        Self(result.as_chunks().0.as_chunks().0.iter().map(decode).collect())
    }

    /// Each read with its last write, in the written order.
    pub fn iter(&self) -> impl Iterator<Item = (Op, LastWrite)> + '_ {
        self.0.iter().copied()
    }
}
