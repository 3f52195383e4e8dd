//! The formulas of `affine`.

use phiral_mlir::affine::*;
use phiral_sdk::builtin::*;
use phiral_sdk::semantics::arithmetic::{IntFlags, IntOp, Lane};
use phiral_sdk::semantics::{Builder, Stop};
use phiral_sdk::{Ir, Op};

/// Any divisor that is not positive gives poison, since these ops may be hoisted.
fn apply<'a>(kind: AffineOp, a: Lane<'a>, b: Lane<'a>) -> Lane<'a> {
    let integer = |kind: IntOp, a, b| kind.apply(a, b, IntFlags::empty());
    let is_bad = b.poison | b.bits.at_most(b.bits.like(0), true);
    let divisor = Lane::from(is_bad.select(b.bits.like(1), b.bits));
    let divided = |kind: IntOp| {
        Lane::computed(integer(kind, a.bits.into(), divisor).bits, &[a]).poison_if(is_bad)
    };
    match kind {
        AffineOp::Add => integer(IntOp::Add, a, b),
        AffineOp::Mul => integer(IntOp::Mul, a, b),
        AffineOp::FloorDiv => divided(IntOp::SFloorDiv),
        AffineOp::CeilDiv => divided(IntOp::SCeilDiv),
        AffineOp::Mod => {
            integer(IntOp::Sub, a, integer(IntOp::Mul, divided(IntOp::SFloorDiv), divisor))
        }
    }
}

/// Recurses as deep as an expression is, which has a limit.
fn evaluate<'a>(this: &Builder<'a>, map: AffineMap, expression: AffineExpr) -> Lane<'a> {
    match expression.kind() {
        AffineKind::Constant(number) => this.terms().int(64, number).into(),
        AffineKind::Dimension(position) => this.operand(position)[0],
        AffineKind::Symbol(position) => this.operand(map.dimension_count() + position)[0],
        AffineKind::Binary(kind, left, right) => {
            apply(kind, evaluate(this, map, left), evaluate(this, map, right))
        }
    }
}

/// The sizes of all but the outermost of `count` indices. Those that are operands come last.
fn inner_sizes<'a>(
    this: &Builder<'a>,
    basis: Vec<i64>,
    first: usize,
    count: usize,
) -> Option<Vec<Lane<'a>>> {
    let mut operands = this.operands(first..).into_iter();
    let size = |size: i64| {
        if size == DYNAMIC { operands.next() } else { Some(this.terms().int(64, size).into()) }
    };
    let mut sizes: Vec<_> = basis.into_iter().map(size).collect::<Option<_>>()?;
    Some(sizes.split_off((sizes.len() + 1).checked_sub(count)?))
}

pub(crate) fn describe(this: &Builder<'_>, ir: &Ir, op: Op) -> Option<Result<(), Stop>> {
    let always = this.terms().constant(true);
    if let Some(evaluation) = ir.view::<EvaluationOp>(op) {
        let map = evaluation.map(ir).as_affine_map()?;
        let kind = if ir.view::<MaxOp>(op).is_some() { IntOp::SMax } else { IntOp::SMin };
        let results = map.results().into_iter().map(|it| evaluate(this, map, it));
        Some(this.produce(&[results.reduce(|a, b| kind.apply(a, b, IntFlags::empty()))?]))
    } else if let Some(branch) = ir.view::<IfOp>(op) {
        let set = branch.condition(ir).as_integer_set()?;
        let holds = set.constraints().into_iter().fold(always, |all, (expression, is_equality)| {
            let value = evaluate(this, set.map(), expression).decide("an input of the condition");
            all & if is_equality { value.is_zero() } else { !value.sign() }
        });
        Some(this.enter_if(holds, 0, &[]).and_then(|()| this.enter_if(always, 1, &[])))
    } else if let Some(split) = ir.view::<DelinearizeIndexOp>(op) {
        let mut indices = vec![this.operand(0)[0]];
        for size in
            inner_sizes(this, split.static_basis(ir), 1, split.indices(ir).len())?.into_iter().rev()
        {
            let rest = indices.pop()?;
            indices.extend([AffineOp::Mod, AffineOp::FloorDiv].map(|kind| apply(kind, rest, size)));
        }
        indices.reverse();
        Some(this.produce(&indices))
    } else if let Some(join) = ir.view::<LinearizeIndexOp>(op) {
        let (count, indices) = (join.indices(ir).len(), this.operands(0..));
        let steps =
            indices.iter().skip(1).zip(inner_sizes(this, join.static_basis(ir), count, count)?);
        let step =
            |sum, (&index, size)| apply(AffineOp::Add, apply(AffineOp::Mul, sum, size), index);
        Some(this.produce(&[steps.fold(*indices.first()?, step)]))
    } else {
        let yields = matches!(
            ir.op_name(op).as_str(),
            "affine.yield" | "memref.atomic_yield" | "memref.alloca_scope.return"
        );
        yields.then(|| this.yield_to_parent(&this.operands(0..)))
    }
}

/// The results of `map`, whose inputs are the running op's operands from `first` on.
pub(crate) fn results(
    step: &mut phiral_sdk::semantics::Step<'_>,
    map: AffineMap,
    first: usize,
) -> Result<Vec<i64>, Stop> {
    let inputs = (first..first + map.input_count())
        .map(|at| step.integer(at))
        .collect::<Result<Vec<_>, _>>()?;
    map.evaluate(&inputs).ok_or_else(|| {
        Stop::undefined("an affine expression overflows, or divides by what is not positive")
    })
}
