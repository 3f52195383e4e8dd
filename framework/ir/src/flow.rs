//! The control flow of regions, kept until a block or an edge changes.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use phiral_cfg::{Forest, Graph, Node, Tree};
use phiral_sdk::abi::{RawLoop, TreeNode};
use phiral_sdk::{Block, Handle, Region};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::body::Body;
use crate::services::{Question, Services};

/// A body may have many small regions, so its count of blocks is only a hint.
const USUAL_MOST_BLOCKS: usize = 128;

/// One region's graph, and the answers about it in the form that plugins read.
pub(crate) struct Flow {
    region: Region,
    pub(crate) blocks: Vec<Block>,
    pub(crate) graph: Arc<Graph>,
    dominators: OnceCell<Arc<Tree>>,
    order: OnceCell<Vec<Block>>,
    listed_trees: [OnceCell<Vec<TreeNode>>; 2],
    listed_loops: OnceCell<(Vec<RawLoop>, Vec<Block>)>,
}

impl Flow {
    fn question(&self) -> Question<'_> {
        Question { region: self.region, graph: &self.graph }
    }

    fn block(&self, node: Node) -> Block {
        self.blocks[node as usize]
    }

    pub(crate) fn dominators(&self, services: &dyn Services) -> &Arc<Tree> {
        self.dominators.get_or_init(|| {
            let cached = services.graphs().and_then(|cache| cache.dominators(self.question()));
            cached.unwrap_or_else(|| Arc::new(Tree::dominators(&self.graph)))
        })
    }

    pub(crate) fn reverse_postorder(&self) -> &[Block] {
        let list =
            || self.graph.reverse_postorder().into_iter().map(|node| self.block(node)).collect();
        self.order.get_or_init(list)
    }

    pub(crate) fn listed_tree(&self, services: &dyn Services, post: bool) -> &[TreeNode] {
        self.listed_trees[usize::from(post)].get_or_init(|| {
            let tree = match post {
                true => services
                    .graphs()
                    .and_then(|cache| cache.post_dominators(self.question()))
                    .unwrap_or_else(|| Arc::new(Tree::post_dominators(&self.graph))),
                false => Arc::clone(self.dominators(services)),
            };
            let parent =
                |node: Node| tree.parent(node).map_or(Block::NONE, |above| self.block(above));
            let listed = |&node: &Node| TreeNode { block: self.block(node), parent: parent(node) };
            tree.preorder().iter().map(listed).collect()
        })
    }

    pub(crate) fn listed_loops(&self, services: &dyn Services) -> &(Vec<RawLoop>, Vec<Block>) {
        self.listed_loops.get_or_init(|| {
            let cached = services.graphs().and_then(|cache| cache.loops(self.question()));
            let compute = || Arc::new(Forest::new(&self.graph, self.dominators(services)));
            let forest = cached.unwrap_or_else(compute);
            let loops = forest.loops.iter().map(|extent| RawLoop {
                parent: extent.parent.map_or(0, |parent| parent + 1),
                start: extent.start,
                end: extent.end,
            });
            (loops.collect(), forest.nodes.iter().map(|&node| self.block(node)).collect())
        })
    }
}

impl Context<'_> {
    /// Asks for the dominator tree of each region of a sound body, so that the services' cache knows
    /// all of its graphs.
    pub fn share_graphs(&self) {
        let (body, mut pending) = (self.body(), vec![Body::TOP]);
        while let Some(block) = pending.pop() {
            for &region in body.ops_in(block).flat_map(|op| body.regions(op)) {
                pending.extend(body.blocks_in(region));
                if body.region(region).first != body.region(region).last {
                    self.flows.of(body, region).dominators(self.services());
                }
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Flows(RefCell<Current>);

#[derive(Default)]
struct Current {
    cfg_edits: u64,
    by_region: FxHashMap<Region, Rc<Flow>>,
    /// By block, its node in the graph of its region.
    nodes: Vec<Node>,
}

impl Flows {
    /// The flow of `region`. It stays in the cache, and so alive, until the next edit.
    pub(crate) fn of(&self, body: &Body, region: Region) -> Rc<Flow> {
        let Current { cfg_edits, by_region, nodes } = &mut *self.0.borrow_mut();
        if std::mem::replace(cfg_edits, body.cfg_edits()) != body.cfg_edits() {
            by_region.clear();
        }
        Rc::clone(by_region.entry(region).or_insert_with(|| {
            let mut blocks = Vec::with_capacity(body.block_count().min(USUAL_MOST_BLOCKS));
            blocks.extend(body.blocks_in(region));
            nodes.resize(body.block_count(), 0);
            blocks.iter().zip(0..).for_each(|(block, node)| nodes[block.index()] = node);
            let mut graph = Graph::with_capacity(blocks.len());
            for &block in &blocks {
                let inside =
                    body.successors(block).iter().filter(|&&to| body.block(to).region == region);
                graph.push(inside.map(|to| nodes[to.index()]));
            }
            let (dominators, order, listed_trees, listed_loops) = Default::default();
            let graph = Arc::new(graph);
            Rc::new(Flow { region, blocks, graph, dominators, order, listed_trees, listed_loops })
        }))
    }
}
