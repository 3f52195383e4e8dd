//! Which operands become which results and region arguments, in an op with regions.

use phiral_views::interfaces::RegionBranch;
use phiral_views::{Ir, Op, Use, Value};

/// All that the edges of one [`RegionBranch`] pass. An *input* is a result of the op, or an
/// argument of one of its regions.
#[derive(Default)]
pub struct RegionFlow {
    /// Each operand that is passed, with the input that gets it. One operand may reach several.
    pub passed: Vec<(Use, Value)>,
    /// The inputs that some edge does not set, such as a loop's counter.
    pub unset: Vec<Value>,
}

impl RegionFlow {
    /// The flow of `op`; none if any of its edges is unknown.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let stated = ir.op_interface::<dyn RegionBranch>(op)?;
        let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
        let exits = blocks.filter(|&it| ir.successors(it).is_empty()).map(|it| ir.last_op(it));
        let mut flow = Self::default();
        for from in std::iter::once(Some(op)).chain(exits) {
            let from = from?;
            for edge in stated.edges(ir, op, from, Vec::new())? {
                let entry = edge.to.and_then(|region| ir.entry_block(region));
                let inputs = entry.map_or(ir.results(op), |entry| ir.arguments(entry));
                for (position, &input) in inputs.iter().enumerate() {
                    let offset = position.checked_sub(edge.first_input);
                    match offset.and_then(|offset| edge.operands.clone().nth(offset)) {
                        Some(index) => {
                            flow.passed.push((Use { op: from, index: index as u32 }, input))
                        }
                        None => flow.unset.push(input),
                    }
                }
            }
        }
        Some(flow)
    }
}
