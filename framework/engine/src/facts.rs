//! The analyses of each function, as plain data.

use std::ops::Range;
use std::sync::Arc;

use phiral_ir::{Context, Finding};
use phiral_sdk::{Block, DominatorTree, HandleMap, Ir, Label, Op, Subject};

use crate::db::Db;
use crate::diagnostic::Diagnostic;
use crate::document::Snapshot;
use crate::entity::Entity;
use crate::queries::lookup::Lookup;
use crate::queries::source::{source_body, verified};
use crate::runner::{function_name, functions};

/// The control flow of one function. Blocks are given by their position in `blocks`.
#[derive(PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct FunctionFacts {
    /// Its name, without the sigil.
    pub name: String,
    /// The names of its blocks, in the written order.
    pub blocks: Vec<String>,
    /// Each reachable block with its immediate dominator, parents first.
    pub dominators: Vec<(usize, Option<usize>)>,
    /// Each block with its immediate post-dominator, parents first; none is the virtual exit.
    pub post_dominators: Vec<(usize, Option<usize>)>,
    /// Its loops, each before those inside it.
    pub loops: Vec<LoopFacts>,
    /// What registered analyses say: the name of a value or block, and the text.
    pub notes: Vec<(String, String)>,
    loop_blocks: Vec<usize>,
}

/// One natural loop.
#[derive(PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct LoopFacts {
    /// The block through which control enters.
    pub header: usize,
    /// 1 for an outermost loop.
    pub depth: usize,
    blocks: Range<usize>,
}

impl FunctionFacts {
    /// The blocks of one of its loops, the header first.
    pub fn blocks_of(&self, of: &LoopFacts) -> &[usize] {
        self.loop_blocks.get(of.blocks.clone()).unwrap_or_default()
    }

    fn new(ir: &Ir, function: Op, name: String, notes: Vec<(Subject, String)>) -> Self {
        let region = ir.body(function);
        let mut positions = HandleMap::default();
        let mut blocks = Vec::new();
        for (position, block) in ir.blocks(region).enumerate() {
            positions.insert(block, position);
            blocks.push(match ir.block_label(block) {
                Label::None => format!("bb{position}"),
                label => label.to_string(),
            });
        }
        let position = |block: Block| positions.get(block).copied().unwrap_or_default();
        let edges = |tree: &DominatorTree| {
            tree.preorder()
                .iter()
                .map(|&block| (position(block), tree.parent(block).map(position)))
                .collect()
        };
        let (forest, mut loop_blocks) = (ir.loops(region), Vec::new());
        let loops = forest.iter().map(|this| {
            let start = loop_blocks.len();
            loop_blocks.extend(forest.own_blocks(this).iter().copied().map(position));
            let blocks = start..start + forest.blocks(this).len();
            LoopFacts { header: position(forest.header(this)), depth: forest.depth(this), blocks }
        });
        let loops = loops.collect();
        let subject_name = |subject: Subject| match subject {
            Subject::Value(value) => format!("%{}", ir.label(value)),
            Subject::Block(block) => ir.block_label(block).to_string(),
            Subject::Op(op) if op == function => format!("@{name}"),
            Subject::Op(op) => ir.op_name(op).to_string(),
            Subject::Symbol(symbol) => symbol.to_string(),
            _ => String::new(),
        };
        let notes =
            notes.into_iter().map(|(subject, text)| (subject_name(subject), text)).collect();
        let (dominators, post_dominators) =
            (edges(&ir.dominators(region)), edges(&ir.post_dominators(region)));
        Self { name, blocks, dominators, post_dominators, loops, notes, loop_blocks }
    }
}

#[salsa::tracked(returns(ref))]
fn facts(db: &dyn Db, entity: Entity) -> (Vec<Arc<FunctionFacts>>, Vec<Finding>) {
    let (mut facts, mut findings) = (Vec::new(), Vec::new());
    if verified(db, entity).is_sound() {
        let (body, services) = (source_body(db, entity), Lookup::for_entity(db, entity));
        let context =
            Context::reading(&body, db.catalog(), &services).in_table(entity.place(db).table);
        for function in functions(&body) {
            context.look_from_inside(function);
            let (name, report) = (function_name(&body, function), context.describe_all(function));
            facts.push(Arc::new(
                context.with_ir(|ir| FunctionFacts::new(ir, function, name, report.notes)),
            ));
            findings.extend(report.findings);
        }
    }
    (facts, findings)
}

impl Snapshot {
    /// The analyses of every function that has a body, or the errors that stand in their way.
    pub fn analyze(&self) -> Result<Vec<Arc<FunctionFacts>>, Vec<Diagnostic>> {
        let (mut errors, mut all) = (self.diagnostics(), Vec::new());
        if !errors.iter().any(Diagnostic::is_error) {
            let found = self
                .workers
                .map(&self.db, &self.entities, |db, placed| facts(db, placed.entity).clone());
            for (placed, (facts, findings)) in self.entities.iter().zip(found) {
                all.extend(facts);
                errors.extend(findings.iter().map(|finding| placed.diagnose(finding)));
            }
        }
        if errors.iter().any(Diagnostic::is_error) { Err(errors) } else { Ok(all) }
    }
}
