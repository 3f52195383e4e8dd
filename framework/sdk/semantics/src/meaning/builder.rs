//! Saying what an op computes, and where control goes.

use std::cell::RefCell;
use std::ops::RangeFrom;

use phiral_arithmetic::{Lane, Primitive, Term, Terms};
use phiral_views::{Ir, Name, Op, Traits, Type, Value};

use super::{Effect, Formula, Statement, scalars_of};
use crate::raw::StopKind;
use crate::{Scalar, Stop};

/// The operands of one op, and the means to say what it does. A value is a list of [`Lane`]s, one
/// for each of its scalars.
pub struct Builder<'a> {
    terms: &'a Terms,
    operands: Vec<Vec<Lane<'a>>>,
    results: Vec<Scalar>,
    inputs: RefCell<Vec<u32>>,
    statements: RefCell<Vec<Statement>>,
}

impl Formula {
    /// The formula of `op`, as `describe` states it.
    pub fn of(ir: &Ir, op: Op, describe: impl FnOnce(&Builder<'_>) -> Result<(), Stop>) -> Self {
        let entry = ir.regions(op).first().and_then(|&body| ir.entry_block(body));
        let (operands, results) = match entry {
            Some(entry) if ir.declared_traits(op).contains(Traits::FUNCTION) => {
                (ir.arguments(entry), ir.arguments(entry))
            }
            _ if ir.is_phi(op) => (ir.results(op), ir.results(op)),
            _ => (ir.operands(op), ir.results(op)),
        };
        let scalars = |values: &[Value]| {
            let types = values.iter().map(|&value| ir.type_of(value));
            types.map(|ty| scalars_of(ir, op, ty).ok_or(ty)).collect::<Result<Vec<_>, Type>>()
        };
        match (scalars(operands), scalars(results)) {
            (Ok(operands), Ok(results)) => Self::new(&operands, results.concat(), describe),
            (Err(ty), _) | (_, Err(ty)) => {
                Self::unsupported(format!("the type {}", ir.describe_type(ty)))
            }
        }
    }

    /// The formula of something with these operands and results, as `describe` states it.
    pub fn new(
        operands: &[Vec<Scalar>],
        results: Vec<Scalar>,
        describe: impl FnOnce(&Builder<'_>) -> Result<(), Stop>,
    ) -> Self {
        let (terms, mut operand_ends) = (Terms::default(), Vec::new());
        let (inputs, statements) = (RefCell::default(), RefCell::default());
        let mut builder =
            Builder { terms: &terms, operands: Vec::new(), results, inputs, statements };
        for scalars in operands {
            let lanes = scalars.iter().map(|scalar| builder.input(scalar.bits)).collect();
            builder.operands.push(lanes);
            operand_ends.push(builder.inputs.get_mut().len() as u32);
        }
        match describe(&builder).map_err(|stop| stop.0.map(|stop| *stop)) {
            Ok(()) => {}
            Err(Some((StopKind::Undefined, cause))) => {
                terms.undefined_if(terms.constant(true), cause)
            }
            Err(stop) => return Self::unsupported(stop.map(|stop| stop.1).unwrap_or_default()),
        }
        builder.note_hazards();
        if builder.statements.get_mut().is_empty() {
            builder.state(Statement::new(Effect::Produce, &[]), &[]);
        }
        let (statements, inputs) = (builder.statements.into_inner(), builder.inputs.into_inner());
        Self { terms, statements, inputs, operand_ends }
    }
}

impl<'a> Builder<'a> {
    /// Where its terms live. Constants, choices and undefined behaviour come from there.
    pub fn terms(&self) -> &'a Terms {
        self.terms
    }

    /// The lanes of one operand.
    pub fn operand(&self, index: usize) -> &[Lane<'a>] {
        &self.operands[index]
    }

    /// The lanes of several operands, end to end.
    pub fn operands(&self, range: RangeFrom<usize>) -> Vec<Lane<'a>> {
        self.operands[range].concat()
    }

    /// The scalars of all results, end to end.
    pub fn results(&self) -> &[Scalar] {
        &self.results
    }

    /// Sets all results.
    pub fn produce(&self, lanes: &[Lane<'a>]) -> Result<(), Stop> {
        if !lanes.iter().map(|lane| lane.bits.width()).eq(self.results.iter().map(|it| it.bits)) {
            return Err(Stop::unsupported("a value of another type than the op's result"));
        }
        self.control(Effect::Produce, 0, None, lanes)
    }

    /// Sets each lane of the result from that lane of each operand. A scalar serves every lane.
    pub fn lanewise(&self, compute: impl FnMut(&[Lane<'a>]) -> Lane<'a>) -> Result<(), Stop> {
        self.produce(&Self::zip(&self.operands, compute)?)
    }

    /// Applies `compute` to each lane of `values`. A scalar serves every lane.
    pub fn zip(
        values: &[Vec<Lane<'a>>],
        mut compute: impl FnMut(&[Lane<'a>]) -> Lane<'a>,
    ) -> Result<Vec<Lane<'a>>, Stop> {
        let count = values.iter().map(Vec::len).max().unwrap_or(1);
        if values.iter().any(|value| value.len() != count && value.len() != 1) {
            return Err(Stop::unsupported("vectors of different lengths"));
        }
        let at = |lane| values.iter().map(|value| value[lane % value.len()]).collect::<Vec<_>>();
        Ok((0..count).map(|lane| compute(&at(lane))).collect())
    }

    /// Goes to a successor, with the arguments of its block.
    pub fn jump(&self, successor: usize, arguments: &[Lane<'a>]) -> Result<(), Stop> {
        self.jump_if(self.terms.constant(true), successor, arguments)
    }

    /// The same if `condition` holds, and no earlier one did. [`Lane::decide`] gives a condition.
    pub fn jump_if(
        &self,
        condition: Term<'a>,
        successor: usize,
        arguments: &[Lane<'a>],
    ) -> Result<(), Stop> {
        self.control(Effect::Jump, successor, Some(condition), arguments)
    }

    /// Runs a region if `condition` holds, and no earlier one did. What it yields is the results.
    pub fn enter_if(
        &self,
        condition: Term<'a>,
        region: usize,
        arguments: &[Lane<'a>],
    ) -> Result<(), Stop> {
        self.control(Effect::Enter, region, Some(condition), arguments)
    }

    /// Ends the region, back to the op that entered it. At the top of a function, it returns.
    pub fn yield_to_parent(&self, values: &[Lane<'a>]) -> Result<(), Stop> {
        self.control(Effect::Yield, 0, None, values)
    }

    /// Returns from the function.
    pub fn leave(&self, values: &[Lane<'a>]) -> Result<(), Stop> {
        self.control(Effect::Return, 0, None, values)
    }

    /// The op makes a promise that this formula does not check, so it may have more poison or
    /// undefined behaviour than is stated. `promise` is a noun: "the attribute `noalias`".
    pub fn unmodelled(&self, promise: &str) {
        let texts = vec![Name::new(promise)];
        self.state(Statement { texts, ..Statement::new(Effect::Unmodelled, &[]) }, &[]);
    }

    /// More may be known of the op than is stated, so a difference after it proves nothing.
    pub fn doubt(&self, reason: &str) {
        let texts = vec![Name::new(reason)];
        self.state(Statement { texts, ..Statement::new(Effect::Doubt, &[]) }, &[]);
    }

    /// Bits that may be anything, and anew at each use.
    pub fn undef(&self, width: u32) -> Lane<'a> {
        self.state(Statement::new(Effect::Undef, &[]), &[width])[0].bits.into()
    }

    fn control(
        &self,
        effect: Effect,
        number: usize,
        condition: Option<Term<'a>>,
        values: &[Lane<'a>],
    ) -> Result<(), Stop> {
        let lanes: Vec<_> = condition.map(Lane::from).iter().chain(values).copied().collect();
        self.state(Statement { number: number as u32, ..Statement::new(effect, &lanes) }, &[]);
        Ok(())
    }

    fn input(&self, width: u32) -> Lane<'a> {
        let mut inputs = self.inputs.borrow_mut();
        let first = 3 * inputs.len() as u32;
        inputs.push(width);
        let part = |offset, width| self.terms.apply(Primitive::Unknown, width, first + offset, &[]);
        Lane { bits: part(0, width), poison: part(1, 1), object: part(2, 32) }
    }

    /// Adds a statement that gives lanes of these widths.
    pub(super) fn state(&self, statement: Statement, widths: &[u32]) -> Vec<Lane<'a>> {
        self.note_hazards();
        let start = self.inputs.borrow().len();
        let outputs = start..start + widths.len();
        self.statements.borrow_mut().push(Statement { outputs, ..statement });
        widths.iter().map(|&width| self.input(width)).collect()
    }

    fn note_hazards(&self) {
        let statement = |(condition, cause): (Term<'_>, String)| Statement {
            texts: vec![Name::new(&cause)],
            ..Statement::new(Effect::Undefined, &[condition.into()])
        };
        self.statements.borrow_mut().extend(self.terms.take_hazards().into_iter().map(statement));
    }
}
