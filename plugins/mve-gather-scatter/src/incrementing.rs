//! The forms in which the instruction does an addition that the loop did: write-back and immediate.

use phiral_ll::prelude::*;
use phiral_sdk::{Block, DominatorTree, Ir, Loops, Op, Value};
use rustc_hash::FxHashMap;

use crate::access::Access;
use crate::address::{Address, Base, Term};
use crate::counter::Counter;
use crate::form::{Form, is_immediate};
use crate::lanes;
use crate::leftovers::Leftovers;

/// Accesses of one block whose addresses differ only by immediates.
#[derive(PartialEq, Eq, Hash)]
struct Family {
    block: Block,
    base: Base,
    displacement: i32,
    term: Term,
}

#[derive(Default)]
struct Members {
    count: usize,
    /// The addresses that they share, once the first of them has built these.
    addresses: Option<Value>,
}

pub(crate) struct Incrementing<'a> {
    dominators: &'a DominatorTree,
    loops: &'a Loops,
    families: FxHashMap<Family, Members>,
}

impl<'a> Incrementing<'a> {
    pub(crate) fn new(
        ir: &Ir,
        dominators: &'a DominatorTree,
        loops: &'a Loops,
        calls: &[Op],
    ) -> Self {
        let mut this = Self { dominators, loops, families: FxHashMap::default() };
        for access in calls.iter().filter_map(|&call| Access::of(ir, call)) {
            if let Some((family, _)) = this.family(ir, &access, &Address::of(ir, access.pointers)) {
                this.families.entry(family).or_default().count += 1;
            }
        }
        this
    }

    /// Accesses must come in the order of their blocks' ops.
    pub(crate) fn form(
        &mut self,
        ir: &mut Ir,
        access: &Access,
        address: &Address,
        leftovers: &mut Leftovers,
    ) -> Option<Form> {
        self.write_back(ir, access, address, leftovers)
            .or_else(|| self.immediate(ir, access, address))
    }

    /// Replaces a counter of offsets by a counter of addresses, which the access itself steps.
    fn write_back(
        &self,
        ir: &mut Ir,
        access: &Access,
        address: &Address,
        leftovers: &mut Leftovers,
    ) -> Option<Form> {
        let (term, displacement) = word_index(ir, access, address)?;
        let counter = Counter::of(ir, self.loops, term.index)?;
        let (frame, block) = (counter.frame, ir.block_of(access.call)?);
        let immediate = (ir.int_of(counter.step)? as i32).wrapping_mul(term.stride);

        let runs_on_every_iteration = self.loops.innermost(block) == Some(frame.id)
            && self.dominators.dominates(block, frame.latch);
        let base_is_invariant =
            address.base.inputs().all(|input| self.loops.is_invariant(ir, frame.id, input));
        // With another reader the old counter would stay, and nothing would be saved.
        let frees_the_counter = counter.hides_increment(ir)
            && ir.users(term.index).nth(2).is_none()
            && address.chain.iter().all(|&op| ir.sole_user(ir.result(op)).is_some());
        if !(runs_on_every_iteration
            && base_is_invariant
            && frees_the_counter
            && is_immediate(immediate))
        {
            return None;
        }
        // The instruction adds before it accesses, so the counter starts one step early.
        let first = Term { index: counter.start, ..term };
        let rw = &mut ir.before_terminator(frame.entering);
        let start = address.base.addresses(rw, displacement.wrapping_sub(immediate), first);
        let phi = frame.open_phi(ir, start);
        ir.set_label(ir.result(phi), "cursor");
        leftovers.add(term.index);
        Some(Form::WriteBack { phi, latch: frame.latch, immediate })
    }

    /// Shares one vector of addresses in a family, if the additions that go pay for it.
    fn immediate(&mut self, ir: &mut Ir, access: &Access, address: &Address) -> Option<Form> {
        let (family, immediate) = self.family(ir, access, address)?;
        let cost = 1 + usize::from(family.term.stride != 1);
        let members = self.families.get_mut(&family).filter(|members| members.count >= cost)?;
        let addresses = *members.addresses.get_or_insert_with(|| {
            family.base.addresses(&mut ir.before(access.call), family.displacement, family.term)
        });
        Some(Form::Addresses { addresses, immediate })
    }

    /// The family of an access in a loop whose index is `x + constant`, and its immediate.
    fn family(&self, ir: &Ir, access: &Access, address: &Address) -> Option<(Family, i32)> {
        let (term, displacement) = word_index(ir, access, address)?;
        let (sum, block) = (ir.defining_op(term.index)?, ir.block_of(access.call)?);
        let adds = match ir.opcode(sum)? {
            Opcode::Or => ir.flags(sum).contains(Flags::DISJOINT),
            opcode => opcode == Opcode::Add,
        };
        let (index, constant) = match *ir.operands(sum) {
            [index, constant] | [constant, index] if adds && ir.int_of(constant).is_some() => {
                (index, ir.int_of(constant)?)
            }
            _ => return None,
        };
        let immediate = (constant as i32).wrapping_mul(term.stride);
        let saves_the_sum = !self.loops.is_invariant(ir, self.loops.innermost(block)?, term.index)
            && ir.sole_user(term.index).is_some()
            && address.chain.iter().all(|&op| ir.sole_user(ir.result(op)).is_some());
        let (base, term) = (address.base.clone(), Term { index, ..term });
        (saves_the_sum && is_immediate(immediate))
            .then_some((Family { block, base, displacement, term }, immediate))
    }
}

/// The index and displacement of an access of four words. A narrower index than an address would
/// wrap where the addresses do not, so additions could not move from one to the other.
fn word_index(ir: &Ir, access: &Access, address: &Address) -> Option<(Term, i32)> {
    let is_wide = |(term, _): &(Term, i32)| lanes::width(ir, term.index) >= 32;
    address.indexed(ir).filter(is_wide).filter(|_| access.moves_words() && access.check().is_ok())
}
