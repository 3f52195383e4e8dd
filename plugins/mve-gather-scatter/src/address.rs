//! A vector of pointers as a sum, read from the chain of `getelementptr`s that computes it.
//!
//! All arithmetic here wraps at 32 bits, as addresses do.

use phiral_ll::DataLayout;
use phiral_ll::prelude::*;
use phiral_sdk::{Ir, Op, Rewriter, Type, Value};

use crate::lanes;

/// How many operands of `getelementptr`s one address may take in, which keeps the pass linear.
const MOST_OPERANDS: usize = 64;

/// An index that is not constant, and the bytes that each unit of it moves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub(crate) index: Value,
    pub(crate) stride: i32,
}

/// The part of an address that is the same in every lane.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Base {
    /// A scalar pointer, or the vector of pointers at which the chain starts.
    pub(crate) pointer: Value,
    pub(crate) terms: Vec<Term>,
}

/// Lane `i` points at `base + Σ varying[i] + constants[i]`.
pub(crate) struct Address {
    pub(crate) base: Base,
    pub(crate) varying: Vec<Term>,
    /// One for each lane, or just one if they are all equal.
    pub(crate) constants: Vec<i32>,
    /// The ops that compute it, the last first.
    pub(crate) chain: Vec<Op>,
}

impl Address {
    /// The sum back to a scalar pointer, or as far as the chain can be read.
    pub(crate) fn of(ir: &Ir, pointers: Value) -> Self {
        Self::while_it_holds(ir, pointers, |_| true)
    }

    /// The nearest vector of pointers from which `pointers` lie a constant distance away.
    pub(crate) fn displaced(ir: &Ir, pointers: Value) -> (Value, i32) {
        let is_displaced = |address: &Self| {
            address.base.terms.is_empty()
                && address.varying.is_empty()
                && address.displacement().is_some()
                && !address.has_scalar_base(ir)
        };
        let address = Self::while_it_holds(ir, pointers, is_displaced);
        (address.base.pointer, address.constants[0])
    }

    fn while_it_holds(ir: &Ir, pointer: Value, holds: impl Fn(&Self) -> bool) -> Self {
        let base = Base { pointer, terms: Vec::new() };
        let mut address = Self { base, varying: Vec::new(), constants: vec![0], chain: Vec::new() };
        let mut operands = 0;
        while !address.has_scalar_base(ir)
            && let Some(op) = ir.defining_op(address.base.pointer)
        {
            operands += ir.operands(op).len();
            if operands > MOST_OPERANDS {
                let message = format_args!(
                    "an address is not traced past this op: the limit is {MOST_OPERANDS} operands"
                );
                ir.remark(op, message);
                break;
            }
            match address.through(ir, op).filter(&holds) {
                Some(longer) => address = longer,
                None => break,
            }
        }
        address
    }

    /// The same address, with `op`, which defines the base, taken apart.
    fn through(&self, ir: &Ir, op: Op) -> Option<Self> {
        let pointer = match ir.opcode(op)? {
            Opcode::BitCast | Opcode::GetElementPtr => ir.operand(op, 0),
            _ => lanes::splatted(ir, self.base.pointer)?,
        };
        let mut longer = Self {
            base: Base { pointer, terms: self.base.terms.clone() },
            varying: self.varying.clone(),
            constants: self.constants.clone(),
            chain: self.chain.iter().copied().chain([op]).collect(),
        };
        if let Some(gep) = ir.view::<GepOp>(op) {
            longer.add_indices(ir, gep.element_type(ir), gep.indices(ir))?;
        }
        Some(longer)
    }

    fn add_indices(&mut self, ir: &Ir, mut ty: Type, indices: &[Value]) -> Option<()> {
        let layout = DataLayout::of(ir);
        for (position, &index) in indices.iter().enumerate() {
            match ty.resolved(ir) {
                _ if position == 0 => {}
                TypeKind::Array { element, .. } => ty = element,
                TypeKind::Struct { fields, .. } => {
                    let field = usize::try_from(ir.uint_of(index)?).ok()?;
                    self.add_constants(&[layout.field_offset(ir, ty, field)? as i64], 1);
                    ty = fields.get(field)?;
                    continue;
                }
                _ => return None,
            }
            self.add_index(ir, index, layout.size(ir, ty)? as i32);
        }
        Some(())
    }

    fn add_index(&mut self, ir: &Ir, index: Value, stride: i32) {
        if let Some(constants) = lanes::signed(ir, index) {
            self.add_constants(&constants, stride);
        } else if !ir.type_of(index).is_vector() {
            self.base.terms.push(Term { index, stride });
        } else if let Some(index) = lanes::splatted(ir, index) {
            self.base.terms.push(Term { index, stride });
        } else {
            self.varying.push(Term { index, stride });
        }
    }

    fn add_constants(&mut self, indices: &[i64], stride: i32) {
        if self.constants.len() < indices.len() {
            self.constants.resize(indices.len(), self.constants[0]);
        }
        for (sum, &index) in self.constants.iter_mut().zip(indices.iter().cycle()) {
            *sum = sum.wrapping_add((index as i32).wrapping_mul(stride));
        }
    }

    pub(crate) fn has_scalar_base(&self, ir: &Ir) -> bool {
        !ir.type_of(self.base.pointer).is_vector()
    }

    /// The constant part, if it is the same in every lane.
    pub(crate) fn displacement(&self) -> Option<i32> {
        let first = self.constants[0];
        self.constants.iter().all(|&lane| lane == first).then_some(first)
    }

    /// The index and the displacement, if nothing else separates the lanes from a scalar base.
    pub(crate) fn indexed(&self, ir: &Ir) -> Option<(Term, i32)> {
        let &[term] = self.varying.as_slice() else { return None };
        self.displacement().filter(|_| self.has_scalar_base(ir)).map(|bytes| (term, bytes))
    }
}

impl Base {
    /// The values that it is computed from.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = Value> {
        self.terms.iter().map(|term| term.index).chain([self.pointer])
    }

    /// Computes it, plus `displacement`. The sum is in a new order, so no step promises `inbounds`.
    pub(crate) fn build(&self, rw: &mut Rewriter<'_>, displacement: i32) -> Value {
        let mut pointer = self.pointer;
        for term in self.terms.iter().rev() {
            let unit = types::array(u64::from(term.stride as u32), types::i8());
            pointer = rw.gep(Flags::NONE, unit, pointer, &[term.index]);
        }
        if displacement == 0 {
            return pointer;
        }
        let bytes = rw.int(types::i32(), displacement);
        rw.gep(Flags::NONE, types::i8(), pointer, &[bytes])
    }

    /// The four addresses `self + displacement + term`, as integers.
    pub(crate) fn addresses(&self, rw: &mut Rewriter<'_>, displacement: i32, term: Term) -> Value {
        let index = lanes::resize(rw, term.index, 32, Opcode::SExt);
        let bytes = lanes::scale(rw, index, term.stride);
        let ty = rw.type_of(bytes);
        let pointer = self.build(rw, displacement);
        let address = rw.ptrtoint(pointer, types::i32());
        let address = rw.splat(ty, address);
        lanes::combine(rw, Opcode::Add, address, bytes)
    }
}
