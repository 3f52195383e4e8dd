//! A function laid out for running: its ops in one list, and each value at a fixed register.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use phiral_sdk::semantics::raw::Prepared;
use phiral_sdk::semantics::{Routine, Scalar, Word, scalars_of};
use phiral_sdk::{Attr, Block, HandleMap, Ir, Op, Role, Type, Value};
use rustc_hash::FxHashMap;

use crate::jump_table::JumpTable;
use crate::module::{self, Unit};

/// Where an operand's words are.
#[derive(Clone)]
pub(crate) enum Source {
    Registers(Range<usize>),
    /// A position in [`Code::constants`].
    Constant(usize),
}

/// A pooled constant, evaluated when it is first used.
pub(crate) struct Constant {
    pub(crate) ty: Type,
    pub(crate) value: Attr,
    pub(crate) length: usize,
    pub(crate) words: OnceCell<Box<[Word]>>,
}

/// A way into a block.
#[derive(Clone)]
pub(crate) struct Edge {
    /// The block's first instruction.
    pub(crate) target: usize,
    pub(crate) arguments: Range<usize>,
    /// A position in [`Code::phis`].
    pub(crate) phis: Option<usize>,
}

/// What all the phis of a block do on one edge.
#[derive(Default)]
pub(crate) struct Phis {
    pub(crate) sources: Vec<Source>,
    pub(crate) registers: Range<usize>,
}

pub(crate) enum Kind {
    Op,
    /// The end of a block that has no terminator.
    BlockEnd,
    /// An op with a value of a type that is not modelled.
    Untyped(Type),
}

/// What running an op comes to.
pub(crate) enum Behaviour {
    Routine(Rc<Routine>),
    Action(Prepared),
}

pub(crate) struct Instruction {
    pub(crate) op: Op,
    pub(crate) kind: Kind,
    pub(crate) operands: Vec<Source>,
    pub(crate) operand_ends: Vec<u32>,
    pub(crate) results: Range<usize>,
    pub(crate) successors: Vec<Edge>,
    pub(crate) regions: Vec<Option<Edge>>,
    pub(crate) table: Option<Box<JumpTable>>,
    pub(crate) action: OnceCell<Behaviour>,
}

pub(crate) struct Code<'a> {
    pub(crate) ir: Unit<'a>,
    /// The first is the function's own op, which stands for entering it.
    pub(crate) instructions: Vec<Instruction>,
    pub(crate) constants: Vec<Constant>,
    pub(crate) phis: Vec<Phis>,
    pub(crate) registers: usize,
}

impl<'a> Code<'a> {
    /// None if `function` has no body.
    pub(crate) fn new(ir: Unit<'a>, function: Op) -> Option<Self> {
        let entry = ir.entry_block(*ir.regions(function).first()?)?;
        let mut layout = Layout::new(&ir, function);
        let instructions = layout.instructions(entry);
        let Layout { constants, phis, registers, .. } = layout;
        Some(Self { ir, instructions, constants, phis, registers })
    }

    /// The registers of the parameters.
    pub(crate) fn parameters(&self) -> Range<usize> {
        self.instructions[0].results.clone()
    }

    pub(crate) fn parameter_values(&self) -> &[Value] {
        let entry = self.ir.entry_block(self.ir.body(self.instructions[0].op));
        entry.map_or(&[], |entry| self.ir.arguments(entry))
    }

    /// The scalars of `ty`; empty if it is not modelled.
    pub(crate) fn scalars(&self, ty: Type) -> Vec<Scalar> {
        scalars_of(&self.ir, self.instructions[0].op, ty).unwrap_or_default()
    }

    pub(crate) fn parameter_scalars(&self) -> Vec<Scalar> {
        self.parameter_values()
            .iter()
            .flat_map(|&value| self.scalars(self.ir.type_of(value)))
            .collect()
    }
}

struct Layout<'a> {
    ir: &'a Ir,
    function: Op,
    lengths: FxHashMap<Type, Option<usize>>,
    sources: HandleMap<Value, Source>,
    entrances: HandleMap<Block, Edge>,
    phis_of_edge: FxHashMap<(Block, Block), usize>,
    constants: Vec<Constant>,
    phis: Vec<Phis>,
    registers: usize,
}

impl<'a> Layout<'a> {
    fn new(ir: &'a Ir, function: Op) -> Self {
        Self {
            ir,
            function,
            lengths: FxHashMap::default(),
            sources: HandleMap::default(),
            entrances: HandleMap::default(),
            phis_of_edge: FxHashMap::default(),
            constants: Vec::new(),
            phis: Vec::new(),
            registers: 0,
        }
    }

    fn length(&mut self, value: Value) -> Option<usize> {
        let ty = self.ir.type_of(value);
        let count = || Some(module::word_count(&scalars_of(self.ir, self.function, ty)?));
        *self.lengths.entry(ty).or_insert_with(count)
    }

    /// Gives `values` consecutive registers.
    fn assign(&mut self, values: &[Value]) -> Range<usize> {
        let start = self.registers;
        for &value in values {
            let first = self.registers;
            self.registers += self.length(value).unwrap_or(0);
            self.sources.insert(value, Source::Registers(first..self.registers));
        }
        start..self.registers
    }

    fn source(&mut self, value: Value) -> Source {
        if let Some(source) = self.sources.get(value) {
            return source.clone();
        }
        let (Some(length @ 1..), Some(constant)) = (self.length(value), self.ir.as_constant(value))
        else {
            return Source::Registers(0..0);
        };
        let (ty, source) = (self.ir.type_of(value), Source::Constant(self.constants.len()));
        self.constants.push(Constant { ty, value: constant, length, words: OnceCell::new() });
        self.sources.insert(value, source.clone());
        source
    }

    fn instructions(&mut self, entry: Block) -> Vec<Instruction> {
        let ir = self.ir;
        let owners = std::iter::once(self.function).chain(ir.walk(self.function));
        let regions = owners.flat_map(|op| ir.regions(op));
        let blocks: Vec<_> = regions.flat_map(|&region| ir.blocks(region)).collect();

        // Every value and block needs its place before any op can refer to it.
        let mut list = vec![blank(self.function, Kind::Op, 0..0)];
        let mut phi_registers = Vec::new();
        for &block in &blocks {
            let arguments = self.assign(ir.arguments(block));
            self.entrances.insert(block, Edge { target: list.len(), arguments, phis: None });
            let phis: Vec<_> = ir.phis(block).map(|phi| ir.result(phi)).collect();
            phi_registers.push(self.assign(&phis));
            for phi in ir.phis(block).filter(|&phi| has_hints(ir, phi)) {
                if let Source::Registers(registers) = self.source(ir.result(phi)) {
                    list.push(blank(phi, Kind::Op, registers));
                }
            }
            for op in ir.ops(block).filter(|&op| !ir.is_phi(op) && !ir.is_debug(op)) {
                list.push(blank(op, Kind::Op, self.assign(ir.results(op))));
            }
            list.push(blank(ir.last_op(block).unwrap_or(self.function), Kind::BlockEnd, 0..0));
        }
        for (&block, registers) in blocks.iter().zip(phi_registers) {
            self.lay_out_phis(block, &registers);
        }

        list[0].results = self.entrances.get(entry).map_or(0..0, |edge| edge.arguments.clone());
        self.connect_values(&mut list[0], ir.arguments(entry));
        for instruction in list[1..].iter_mut().filter(|found| matches!(found.kind, Kind::Op)) {
            let op = instruction.op;
            self.connect_values(
                instruction,
                if ir.is_phi(op) { ir.results(op) } else { ir.operands(op) },
            );
            self.connect_blocks(instruction);
        }
        list
    }

    fn lay_out_phis(&mut self, block: Block, registers: &Range<usize>) {
        for (position, phi) in self.ir.phis(block).enumerate() {
            for (value, from) in self.ir.incomings(phi) {
                let source = self.source(value);
                let index = *self.phis_of_edge.entry((from, block)).or_insert_with(|| {
                    self.phis.push(Phis { sources: Vec::new(), registers: registers.clone() });
                    self.phis.len() - 1
                });
                // A block with several edges to this one is listed once for each.
                if self.phis[index].sources.len() == position {
                    self.phis[index].sources.push(source);
                }
            }
        }
    }

    fn connect_values(&mut self, instruction: &mut Instruction, operands: &[Value]) {
        let mut end = 0u32;
        for &operand in operands {
            end = end.saturating_add(self.length(operand).unwrap_or(0) as u32);
            instruction.operands.push(self.source(operand));
            instruction.operand_ends.push(end);
        }
        let mut values = operands.iter().chain(self.ir.results(instruction.op));
        if let Some(&value) = values.find(|&&value| self.length(value).is_none()) {
            instruction.kind = Kind::Untyped(self.ir.type_of(value));
        }
    }

    fn connect_blocks(&self, instruction: &mut Instruction) {
        let (ir, op) = (self.ir, instruction.op);
        let edge = |&to: &Block| {
            let phis = self.phis_of_edge.get(&(ir.block_of(op)?, to)).copied();
            Some(Edge { phis, ..self.entrances.get(to)?.clone() })
        };
        instruction.successors = ir.block_refs(op).iter().map_while(edge).collect();
        instruction.table = JumpTable::of(ir, op).map(Box::new);
        let entrance = |&region| self.entrances.get(ir.entry_block(region)?).cloned();
        instruction.regions = ir.regions(op).iter().map(entrance).collect();
    }
}

fn has_hints(ir: &Ir, op: Op) -> bool {
    ir.attrs(op).iter().any(|field| ir.attr_role(op, field.name) == Role::Hint)
}

fn blank(op: Op, kind: Kind, results: Range<usize>) -> Instruction {
    Instruction {
        op,
        kind,
        operands: Vec::new(),
        operand_ends: Vec::new(),
        results,
        successors: Vec::new(),
        regions: Vec::new(),
        table: None,
        action: OnceCell::new(),
    }
}
