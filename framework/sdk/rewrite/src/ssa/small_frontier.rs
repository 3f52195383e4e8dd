//! The same answers as a [`Frontier`](super::frontier::Frontier), for a region so small that a
//! set of its blocks is one number. Blocks are positions in the dominator tree's preorder.

use super::MergePoints;
use super::frontier::Source;
use phiral_views::Block;

type Set = u128;

/// What the variables of one small region share, by block.
#[derive(Debug)]
pub(super) struct SmallRegion(Vec<Sets>);

#[derive(Clone, Copy, Default, Debug)]
struct Sets {
    /// With the block itself.
    dominators: Set,
    frontier: Set,
}

/// The blocks below `end`.
fn first_blocks(end: u32) -> Set {
    Set::MAX >> (Set::BITS - end)
}

impl SmallRegion {
    /// None if the region has too many blocks.
    pub(super) fn new(merges: &MergePoints) -> Option<Self> {
        let count = merges.node(0).end;
        (count <= Set::BITS).then_some(())?;
        let mut all = vec![Sets::default(); count as usize];
        for at in 0..count {
            let above = merges.node(at).parent.map_or(0, |it| all[it as usize].dominators);
            all[at as usize].dominators = above | 1 << at;
        }
        for at in (0..count).rev() {
            let (node, own) = (merges.node(at), &mut all[at as usize].frontier);
            let reached = merges.targets_of(at).iter().fold(*own, |set, to| set | 1 << to);
            *own = reached & !(first_blocks(node.end) ^ first_blocks(at + 1));
            let own = *own;
            node.parent.into_iter().for_each(|it| all[it as usize].frontier |= own);
        }
        Some(Self(all))
    }

    pub(super) fn frontier_of(&self, defining: impl Iterator<Item = u32>) -> SmallFrontier<'_> {
        let defines = defining.fold(0, |set: Set, at| set | 1 << at);
        let (mut pending, mut merges) = (defines, 0);
        while pending != 0 {
            let new = self.0[pending.trailing_zeros() as usize].frontier & !merges;
            (pending, merges) = (pending & (pending - 1) | new & !defines, merges | new);
        }
        SmallFrontier { region: self, defines, merges }
    }
}

/// The definitions and the merge points of one variable.
pub(super) struct SmallFrontier<'a> {
    region: &'a SmallRegion,
    defines: Set,
    merges: Set,
}

impl SmallFrontier<'_> {
    pub(super) fn source_at_start(&self, merges: &MergePoints, block: Block) -> Source {
        match merges.position(block) {
            Some(at) => self.nearest(merges, at, self.defines & !(1 << at)),
            None => Source::Undefined,
        }
    }

    pub(super) fn source_at_end(&self, merges: &MergePoints, block: Block) -> Source {
        merges
            .position(block)
            .map_or(Source::Undefined, |at| self.nearest(merges, at, self.defines))
    }

    fn nearest(&self, merges: &MergePoints, at: u32, defines: Set) -> Source {
        match ((defines | self.merges) & self.region.0[at as usize].dominators).checked_ilog2() {
            None => Source::Undefined,
            Some(at) if defines >> at & 1 != 0 => Source::Definition(merges.block(at)),
            Some(at) => Source::Merge(merges.block(at)),
        }
    }
}
