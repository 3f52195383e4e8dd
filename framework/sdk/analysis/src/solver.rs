//! The worklist algorithm of Wegman and Zadeck, for any lattice.
//!
//! An op is visited once each of its operands has a fact, and again when one of them rises. A phi
//! takes in one incoming at a time, so a wide one costs no more than its width.

use std::collections::VecDeque;

use phiral_views::interfaces::{Branch, RegionBranch, RegionEdge};
use phiral_views::{Attr, Block, HandleMap, HandleSet, Ir, Op, Traits, Use, Value};
use rustc_hash::FxHashSet;

use crate::calls::Calls;
use crate::{Dataflow, Solution};

struct Solver<'a, A: Dataflow> {
    analysis: &'a mut A,
    ir: &'a Ir,
    facts: HandleMap<Value, A::Fact>,
    live: HandleSet<Block>,
    edges: FxHashSet<(Block, Block)>,
    /// The ops whose regions are entered by edges that nobody describes.
    opaque: HandleSet<Op>,
    risen: Vec<Value>,
    queue: VecDeque<Op>,
    queued: HandleSet<Op>,
    /// The ops that found an operand without a fact.
    waiting: VecDeque<Op>,
    /// None within one function.
    calls: Option<&'a Calls>,
    live_calls: HandleSet<Op>,
    /// The same by callee.
    callers: HandleMap<Op, Vec<Op>>,
    /// By function, what its returns give. Calls read this, so that none depends on each return.
    returned: HandleMap<Op, Vec<A::Fact>>,
}

pub(crate) fn solve<A: Dataflow>(analysis: &mut A, ir: &Ir, root: Op) -> Solution<A::Fact> {
    let mut solver = Solver::new(analysis, ir, None);
    solver.enter_all_regions(root);
    solver.finish()
}

pub(crate) fn solve_module<A: Dataflow>(analysis: &mut A, ir: &Ir) -> Solution<A::Fact> {
    let calls = Calls::of_module(ir);
    let mut solver = Solver::new(analysis, ir, Some(&calls));
    solver.enter(ir.top());
    solver.finish()
}

impl<'a, A: Dataflow> Solver<'a, A> {
    fn new(analysis: &'a mut A, ir: &'a Ir, calls: Option<&'a Calls>) -> Self {
        Self {
            analysis,
            ir,
            facts: HandleMap::default(),
            live: HandleSet::default(),
            edges: FxHashSet::default(),
            opaque: HandleSet::default(),
            risen: Vec::new(),
            queue: VecDeque::new(),
            queued: HandleSet::default(),
            waiting: VecDeque::new(),
            calls,
            live_calls: HandleSet::default(),
            callers: HandleMap::default(),
            returned: HandleMap::default(),
        }
    }

    fn finish(mut self) -> Solution<A::Fact> {
        let ir = self.ir;
        loop {
            if let Some(value) = self.risen.pop() {
                ir.uses(value).for_each(|site| self.notify(site));
            } else if let Some(op) = self.queue.pop_front() {
                self.queued.remove(op);
                self.visit(op);
            } else if let Some(op) = self.waiting.pop_front() {
                // An op still waits only after a call that never returns, or where a use need not
                // follow its definition.
                for &operand in ir.operands(op) {
                    if self.facts.get(operand).is_none() {
                        self.give_up(operand);
                    }
                }
            } else {
                return Solution { facts: self.facts, live: self.live, returned: self.returned };
            }
        }
    }

    fn raise(&mut self, value: Value, new: A::Fact) {
        let fact = match self.facts.get(value) {
            None => new,
            Some(old) if *old == new => return,
            Some(old) => match self.analysis.join(self.ir, value, old, &new) {
                joined if joined == *old => return,
                joined => joined,
            },
        };
        self.facts.insert(value, fact);
        self.risen.push(value);
    }

    fn give_up(&mut self, value: Value) {
        let fact = self.analysis.boundary(self.ir, value);
        self.raise(value, fact);
    }

    fn fact(&mut self, site: Use) -> Option<A::Fact> {
        let value = self.ir.operand(site.op, site.index as usize);
        if self.facts.get(value).is_none() && self.ir.as_constant(value).is_some() {
            self.facts.insert(value, self.analysis.boundary(self.ir, value));
        }
        Some(self.analysis.at_use(self.ir, site, self.facts.get(value)?.clone()))
    }

    fn enqueue(&mut self, op: Op) {
        if !self.ir.is_debug(op) && self.queued.insert(op) {
            self.queue.push_back(op);
        }
    }

    fn notify(&mut self, site: Use) {
        if self.ir.is_phi(site.op) {
            self.take_incoming(site);
        } else if self.ir.block_of(site.op).is_some_and(|block| self.live.contains(block)) {
            self.enqueue(site.op);
        }
    }

    fn take_incoming(&mut self, site: Use) {
        let ir = self.ir;
        if let Some(edge) = ir.use_block(site).zip(ir.block_of(site.op))
            && self.edges.contains(&edge)
            && let Some(fact) = self.fact(site)
        {
            ir.results(site.op).iter().for_each(|&result| self.raise(result, fact.clone()));
        }
    }

    fn enter(&mut self, block: Block) {
        let ir = self.ir;
        if self.live.insert(block) {
            ir.ops(block).filter(|&op| !ir.is_phi(op)).for_each(|op| self.enqueue(op));
        }
    }

    fn enter_all_regions(&mut self, owner: Op) {
        let ir = self.ir;
        if self.opaque.insert(owner) {
            for entry in ir.regions(owner).iter().filter_map(|&region| ir.entry_block(region)) {
                ir.arguments(entry).iter().for_each(|&argument| self.give_up(argument));
                self.enter(entry);
            }
        }
    }

    fn visit(&mut self, op: Op) {
        let ir = self.ir;
        let operands: Option<Vec<A::Fact>> =
            (0..ir.operands(op).len() as u32).map(|index| self.fact(Use { op, index })).collect();
        let Some(operands) = operands else { return self.waiting.push_back(op) };
        let has_regions = !ir.regions(op).is_empty() && !ir.has(op, Traits::ISOLATED);
        let is_described = has_regions && self.follow_region_edges(op, op, &operands);
        if has_regions && !is_described {
            self.enter_all_regions(op);
        }
        let has_results =
            self.calls.is_some_and(|calls| self.cross_functions(calls, op, &operands));
        if !is_described && !has_results && !ir.results(op).is_empty() {
            let mut facts = self.analysis.transfer(ir, op, &operands).into_iter();
            for &result in ir.results(op) {
                match facts.next() {
                    Some(fact) => self.raise(result, fact),
                    None => self.give_up(result),
                }
            }
        }
        if ir.next_op(op).is_none() {
            self.leave_block(op, &operands);
        }
    }

    /// Enters an isolated op, or follows a call or a return. Says whether the results of `op` come
    /// from a callee.
    fn cross_functions(&mut self, calls: &Calls, op: Op, operands: &[A::Fact]) -> bool {
        let ir = self.ir;
        if ir.has(op, Traits::ISOLATED) && calls.callees.get(op).is_none_or(|it| !it.is_closed) {
            self.enter_all_regions(op);
        }
        if let Some(function) = ir.parent_op(op).filter(|_| calls.returns.contains(op)) {
            self.give_back(calls, function, operands);
        }
        let Some((function, arguments)) = calls.sites.get(op).cloned() else { return false };
        let Some(callee) = calls.callees.get(function) else { return false };
        if callee.is_closed {
            self.opaque.insert(function);
            self.pass(ir.arguments(callee.entry), 0, &operands[arguments]);
            self.enter(callee.entry);
        }
        if self.live_calls.insert(op) {
            self.callers.slot(function).get_or_insert_default().push(op);
            if let Some(returned) = self.returned.get(function).cloned() {
                self.pass(ir.results(op), 0, &returned);
            }
        }
        callee.returned.is_some()
    }

    /// Takes in what one return of `function` gives, and tells the calls what has risen.
    fn give_back(&mut self, calls: &Calls, function: Op, given: &[A::Fact]) {
        let ir = self.ir;
        let Some(models) = calls.callees.get(function).and_then(|it| it.returned.as_ref()) else {
            return;
        };
        let (old, mut all) = (self.returned.remove(function), Vec::new());
        for (index, (new, &model)) in given.iter().zip(models).enumerate() {
            let old = old.as_ref().map(|old| &old[index]);
            let fact = match old.filter(|&old| old != new) {
                Some(old) => self.analysis.join(ir, model, old, new),
                None => new.clone(),
            };
            if old != Some(&fact) {
                for call in self.callers.get(function).cloned().unwrap_or_default() {
                    self.raise(ir.results(call)[index], fact.clone());
                }
            }
            all.push(fact);
        }
        self.returned.insert(function, all);
    }

    fn constants(&self, operands: &[A::Fact]) -> Vec<Option<Attr>> {
        operands.iter().map(|fact| self.analysis.constant(fact)).collect()
    }

    fn leave_block(&mut self, last: Op, operands: &[A::Fact]) {
        let ir = self.ir;
        let Some(block) = ir.block_of(last) else { return };
        if !ir.successors(block).is_empty() {
            return self.follow_branch(block, last, operands);
        }
        if let Some(owner) = ir.parent_op(last).filter(|&owner| !self.opaque.contains(owner))
            && !self.follow_region_edges(owner, last, operands)
        {
            self.enter_all_regions(owner);
            ir.results(owner).iter().for_each(|&result| self.give_up(result));
        }
    }

    fn follow_branch(&mut self, from: Block, branch: Op, operands: &[A::Fact]) {
        let ir = self.ir;
        let stated = ir.op_interface::<dyn Branch>(branch);
        let taken = stated.and_then(|it| it.taken_successor(ir, branch, self.constants(operands)));
        let targets = ir.block_refs(branch).iter().zip(ir.successor_operands(branch));
        let mut has_new_edge = false;
        for (index, (&to, passed)) in targets.enumerate() {
            if taken.is_none_or(|taken| taken == index) {
                has_new_edge |= self.edges.insert((from, to));
                let passed = passed.and_then(|range| operands.get(range)).unwrap_or_default();
                self.pass(ir.arguments(to), 0, passed);
                self.enter(to);
            }
        }
        if has_new_edge {
            let incomings = ir.block_uses(from).filter(|site| ir.is_phi(site.op));
            incomings.for_each(|site| self.take_incoming(site));
        }
    }

    /// Says whether `owner` knows where control goes from `from`.
    fn follow_region_edges(&mut self, owner: Op, from: Op, operands: &[A::Fact]) -> bool {
        let ir = self.ir;
        let stated = ir.op_interface::<dyn RegionBranch>(owner);
        let Some(edges) = stated.and_then(|it| it.edges(ir, owner, from, self.constants(operands)))
        else {
            return false;
        };
        for RegionEdge { to, operands: passed, first_input } in edges {
            let entry = to.and_then(|region| ir.entry_block(region));
            let inputs = entry.map_or(ir.results(owner), |entry| ir.arguments(entry));
            self.pass(inputs, first_input, operands.get(passed).unwrap_or_default());
            entry.into_iter().for_each(|entry| self.enter(entry));
        }
        true
    }

    /// Hands `facts` to the `inputs` from `first` on. The other inputs may be anything.
    fn pass(&mut self, inputs: &[Value], first: usize, facts: &[A::Fact]) {
        for (index, &input) in inputs.iter().enumerate() {
            match index.checked_sub(first).and_then(|at| facts.get(at)) {
                Some(fact) => self.raise(input, fact.clone()),
                None => self.give_up(input),
            }
        }
    }
}
