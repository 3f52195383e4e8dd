//! `indvars`: simplifies the counters of loops, and what is computed from them.
//!
//! The pass puts all loops in loop-simplify and LCSSA form, and from then on keeps blocks and
//! edges as they are: it folds an exit by making its condition constant. So one dominator tree and
//! one [`ScalarEvolution`] serve the whole function. Each module is one rewrite.

mod arithmetic;
mod comparisons;
mod congruent;
mod dead;
mod edit;
mod exit_tests;
mod exit_values;
mod first_iteration;
mod floats;
mod fold_exits;
mod identity;
mod poison;
mod predicate;
mod users;
mod widen;

use std::rc::Rc;

use phiral_ll_loops::{Effects, LoopNest};
use phiral_ll_scev::ScalarEvolution;
use phiral_sdk::{Block, HandleSet, Ir, Loop, Loops, Op, Pass};

phiral_sdk::register!(
    Pass::on_functions("indvars", "Simplifies the counters of loops", run).for_dialect("ll")
);

/// One loop that has a preheader and a latch, and the means to rewrite it.
struct Simplifier<'a> {
    ir: &'a mut Ir,
    scev: &'a mut ScalarEvolution,
    nest: &'a LoopNest,
    of: Loop,
    header: Block,
    preheader: Block,
    latch: Block,
}

fn run(ir: &mut Ir, function: Op) {
    let body = ir.body(function);
    if !phiral_ll_loops::may_have_loops(ir, body) {
        return;
    }
    phiral_ll_loops::simplify(ir, body);
    let nest = Rc::new(LoopNest::new(ir, body));
    phiral_ll_loops::close(ir, &nest);
    let mut scev = ScalarEvolution::new(ir, Rc::clone(&nest));
    // The loops that hold one which has effects, or which may never end.
    let mut busy = HandleSet::default();
    for of in innermost_first(nest.loops()) {
        ir.stop_if_interrupted();
        let is_idle = nest.preheader(of).zip(nest.latch(of)).is_some_and(|(preheader, latch)| {
            let header = nest.loops().header(of);
            let mut simplifier =
                Simplifier { ir, scev: &mut scev, nest: &nest, of, header, preheader, latch };
            simplifier.simplify(!busy.contains(of))
        });
        if let Some(parent) = nest.loops().parent(of).filter(|_| !is_idle) {
            busy.insert(parent);
        }
    }
}

/// Each loop after those inside it, and after those that run before it.
fn innermost_first(loops: &Loops) -> Vec<Loop> {
    let (mut order, mut open) = (Vec::new(), Vec::new());
    for of in loops.iter() {
        order.extend(open.drain(loops.depth(of) - 1..).rev());
        open.push(of);
    }
    order.extend(open.into_iter().rev());
    order
}

impl Simplifier<'_> {
    /// Returns whether the loop is *idle*: it ends, and does nothing but compute values.
    fn simplify(&mut self, are_inner_loops_idle: bool) -> bool {
        // What inner loops asked about this one is from before they were rewritten.
        self.scev.forget_loop(self.of);
        self.remove_dead_cycles();
        self.convert_float_counters();
        self.simplify_users();
        self.remove_identity_phis();
        self.fold_exits();
        let is_idle = are_inner_loops_idle
            && self.scev.exits(self.ir, self.of).next().is_some()
            && self.nest.does_at_most(self.ir, self.of, Effects::None);
        self.rewrite_exit_values(is_idle);
        if is_idle {
            self.predicate_exits();
        }
        self.hoist_first_iteration_tests();
        self.remove_dead_cycles();
        // Merging may cost a counter the flags that widening needs, so it comes second.
        self.widen_counters();
        self.merge_congruent_counters();
        self.narrow_exit_comparisons();
        if self.rewrite_exit_tests() {
            self.remove_dead_cycles();
        }
        is_idle
    }
}
