//! Doing what the formula of one op says.

use std::rc::Rc;

use phiral_sdk::semantics::arithmetic::{Lane, Primitive, Substitution, Term};
use phiral_sdk::semantics::{Conduct, Effect, Formula, Meaning, Statement};
use phiral_sdk::{Op, Symbol, Value};

use super::blocks::Values;
use super::{Outcome, Run};
use crate::world::{Role, merge, widths};

/// What has a formula.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Entry,
    Op(Op),
    Constant(Value),
    /// Its results are the bytes that it holds.
    Global(Symbol),
}

pub(super) enum Operand<'a, 't> {
    Value(Value),
    /// All the operands, end to end.
    Lanes(&'a [Lane<'t>]),
}

pub(super) struct Prepared {
    formula: Formula,
    /// Which of its inputs it reads.
    is_read: Vec<bool>,
}

/// How an op ended. The guard of the run is left as the condition that control goes on.
#[derive(Default)]
pub(super) struct Done<'t> {
    pub(super) results: Vec<Lane<'t>>,
    pub(super) jumps: Vec<(Term<'t>, usize, Vec<Lane<'t>>)>,
    pub(super) yields: Vec<(Term<'t>, Vec<Lane<'t>>)>,
    /// The ways on to the next op.
    produced: Vec<(Term<'t>, Vec<Lane<'t>>)>,
}

impl<'t> Run<'_, 't> {
    fn formula(&self, subject: Subject) -> Option<Formula> {
        let (ir, function) = (self.ir, self.function);
        let meaning = |op| ir.op_interface::<dyn Meaning>(op);
        Some(match subject {
            Subject::Entry => meaning(function)?.of_entry(ir, function),
            Subject::Op(op) => meaning(op)?.of_op(ir, op),
            Subject::Constant(value) => {
                meaning(function)?.of_constant(ir, ir.type_of(value), ir.as_constant(value)?)
            }
            Subject::Global(symbol) => {
                let global = ir.definition(symbol)?;
                global.op_interface::<dyn Meaning>(global.op())?.of_op(&global, global.op())
            }
        })
    }

    fn prepare(&mut self, subject: Subject) -> Rc<Prepared> {
        if let Some(prepared) = self.formulas.get(&subject) {
            return Rc::clone(prepared);
        }
        let formula = self.formula(subject).unwrap_or_else(|| {
            Formula::unsupported(format!("the `{}` dialect", self.ir.op_name(self.op).dialect()))
        });
        let mut is_read = vec![false; formula.inputs().len()];
        let lanes: Vec<_> = formula.statements().iter().flat_map(|it| formula.lanes(it)).collect();
        let roots = lanes.iter().flat_map(|lane| [lane.bits, lane.poison, lane.object]);
        for term in lanes.first().map(|lane| lane.bits.terms().cone(roots)).unwrap_or_default() {
            if let (Primitive::Unknown, parameter) = (term.node().primitive, term.node().parameter)
            {
                is_read[parameter as usize / 3] = true;
            }
        }
        let prepared = Rc::new(Prepared { formula, is_read });
        self.formulas.insert(subject, Rc::clone(&prepared));
        prepared
    }

    /// The lanes of `value`; any, if the path is cut on the way.
    pub(super) fn value(&mut self, value: Value, values: &Values<'t>) -> Outcome<Rc<[Lane<'t>]>> {
        match values.get(&value) {
            Some(lanes) => Ok(Rc::clone(lanes)),
            None if self.ir.as_constant(value).is_some() => {
                Ok(self.perform(Subject::Constant(value), &[], values)?.results.into())
            }
            None => Err("it uses a value from outside itself".to_owned()),
        }
    }

    fn inputs(
        &mut self,
        prepared: &Prepared,
        operands: &[Operand<'_, 't>],
        values: &Values<'t>,
    ) -> Outcome<Vec<Lane<'t>>> {
        let (formula, world) = (&prepared.formula, self.world);
        let blank = |&width: &u32| Lane::poison(world.terms, width);
        let (mut inputs, mut start) = (Vec::from_iter(formula.inputs().iter().map(blank)), 0);
        for (operand, &end) in operands.iter().zip(formula.operand_ends()) {
            let (range, lanes) = match *operand {
                Operand::Lanes(lanes) => (0..lanes.len(), lanes.to_vec()),
                Operand::Value(value) => {
                    let range = std::mem::replace(&mut start, end as usize)..end as usize;
                    if !prepared.is_read[range.clone()].contains(&true) {
                        continue;
                    }
                    (range, world.used(self.role, &self.value(value, values)?))
                }
            };
            if self.guard.is(0) {
                break;
            }
            if formula.inputs().get(range.clone()) != Some(&widths(&lanes)) {
                return Err("an op's meaning does not fit its operands".to_owned());
            }
            inputs[range].copy_from_slice(&lanes);
        }
        Ok(inputs)
    }

    pub(super) fn perform(
        &mut self,
        subject: Subject,
        operands: &[Operand<'_, 't>],
        values: &Values<'t>,
    ) -> Outcome<Done<'t>> {
        if let Subject::Op(op) = subject {
            (self.op, self.ops_run) = (op, self.ops_run + 1);
        }
        self.check_size()?;
        let (prepared, world, role) = (self.prepare(subject), self.world, self.role);
        let (mut inputs, mut done) = (self.inputs(&prepared, operands, values)?, Done::default());
        let name = self.ir.op_name(self.op).as_str();
        let place: Vec<_> = inputs.iter().map(|lane| lane.bits.position()).collect();
        let place = std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, (name, place));
        let (mut substitution, mut freeze) =
            (Substitution::new(world.terms), world.renaming(role, false));
        for statement in prepared.formula.statements() {
            if self.guard.is(0) {
                break;
            }
            let mut instance = |term| {
                substitution.apply(term, |term: Term<'_>, arguments| {
                    let node = term.node();
                    Some(match node.primitive {
                        Primitive::Unknown => {
                            let lane = inputs[node.parameter as usize / 3];
                            [lane.bits, lane.poison, lane.object][node.parameter as usize % 3]
                        }
                        Primitive::Choice => {
                            world.choose(role, (place, node.parameter), node.width, false)
                        }
                        Primitive::Frozen => freeze(arguments[0]),
                        Primitive::Varies => {
                            let [one, other] =
                                [(); 2].map(|()| world.renaming(role, false)(arguments[0]));
                            !one.equals(other)
                        }
                        // The first function may always decline to approximate.
                        Primitive::Approximate if role == Role::Source => {
                            let approximate = arguments[0].approximately(arguments[1]);
                            world.choose(role, (), 1, false).select(arguments[0], approximate)
                        }
                        Primitive::Approximate => {
                            world.choose(role, (), 1, false);
                            return None;
                        }
                        _ => return None,
                    })
                })
            };
            let lanes = prepared.formula.lanes(statement);
            let lanes = lanes.into_iter().map(|it| Lane {
                bits: instance(it.bits),
                poison: instance(it.poison),
                object: instance(it.object),
            });
            let lanes: Vec<_> = lanes.collect();
            if let (Subject::Global(_), Effect::Store) = (subject, statement.effect) {
                done.results = lanes[1..].to_vec();
                return Ok(done);
            }
            let outputs = &mut inputs[statement.outputs.clone()];
            if !self.control(statement, &lanes, values, &mut done)? {
                self.act(statement, &lanes, outputs)?;
            }
        }
        self.guard = self.guard | world.any(done.produced.iter().map(|way| way.0));
        done.results = merge(std::mem::take(&mut done.produced));
        Ok(done)
    }

    /// Follows `statement` if it says where control goes.
    fn control(
        &mut self,
        statement: &Statement,
        lanes: &[Lane<'t>],
        values: &Values<'t>,
        done: &mut Done<'t>,
    ) -> Outcome<bool> {
        let (guard, number) = (self.guard, statement.number as usize);
        let (condition, passed) = match (statement.effect, lanes) {
            (Effect::Jump | Effect::Enter, [first, rest @ ..]) => (first.bits, rest.to_vec()),
            (Effect::Produce | Effect::Yield | Effect::Return, _) => {
                (guard.like(1), lanes.to_vec())
            }
            _ => return Ok(false),
        };
        let taken = guard & condition;
        match statement.effect {
            _ if taken.is(0) => {}
            Effect::Produce => done.produced.push((taken, passed)),
            Effect::Yield => done.yields.push((taken, passed)),
            Effect::Jump => done.jumps.push((taken, number, passed)),
            Effect::Enter => {
                let (op, regions) = (self.op, self.ir.regions(self.op));
                self.guard = taken;
                let region = *regions.get(number).ok_or("an op enters no region")?;
                done.produced.extend(self.region(region, passed, values.clone())?);
                self.op = op;
            }
            _ => {
                passed.iter().for_each(|&lane| self.escape(lane));
                self.returns.push((taken, passed));
            }
        }
        self.guard = guard & !condition;
        Ok(true)
    }

    /// Does what any other statement says, and sets its `outputs`.
    fn act(
        &mut self,
        statement: &Statement,
        lanes: &[Lane<'t>],
        outputs: &mut [Lane<'t>],
    ) -> Outcome<()> {
        let (text, number, width) =
            (statement.text(), statement.number, widths(outputs).first().copied());
        match (statement.effect, lanes, width) {
            (Effect::Undefined, [condition], _) => self.undefined_if(condition.bits, text),
            (Effect::Unmodelled, ..) => {
                self.promises.push((self.guard, format!("{text} is not modelled")))
            }
            (Effect::Doubt, ..) => self.doubt(text),
            (Effect::Restrict, ..) => self.conduct = Conduct::from_bits_truncate(number),
            (Effect::Undef, _, Some(width)) => {
                outputs[0] = self.world.choose(self.role, "undef", width, true).into();
            }
            (Effect::AddressOf, _, Some(width)) if let Some(symbol) = statement.symbol => {
                outputs[0] = self.address_of(symbol, width, number)?;
            }
            (Effect::Allocate, [size], Some(_)) => outputs[0] = self.allocate(size.bits, number)?,
            (Effect::Bounds, &[pointer], Some(_)) => {
                self.doubt_located(pointer);
                let bounds = self.bounds(pointer.object, pointer.bits.width());
                outputs.copy_from_slice(&[bounds.base.into(), bounds.size.into()]);
            }
            (Effect::Observe, &[pointer], _) => self.escape(pointer),
            (Effect::Locate, [condition, number], Some(_)) => {
                outputs[0].object = self.locate(condition.bits, number.bits);
            }
            (Effect::Load, &[pointer], _) => self.load(pointer, outputs)?,
            (Effect::Store, [pointer, bytes @ ..], _) => self.store(*pointer, bytes),
            (Effect::Fill, &[pointer, length, byte], _) => self.fill(pointer, length.bits, byte),
            (Effect::Copy, &[to, length, from], _) => self.copy(to, length.bits, from)?,
            (Effect::Lifetime, &[pointer], _) => self.set_alive(pointer, number != 0),
            (Effect::Call, ..) => self.call(statement, lanes, outputs),
            _ => self
                .cut(format!("{} is not modelled", if text.is_empty() { "an op" } else { text })),
        }
        Ok(())
    }
}
