//! The queries of one proof.

use phiral_sdk::semantics::arithmetic::{Lane, Substitution, Term, Terms};
use phiral_sdk::semantics::{Scalar, scalars_of};
use phiral_sdk::{Ir, Op};

use crate::refine::{self, Comparison};
use crate::run::{OUTER_BITS, Outcome, Remark, Run};
use crate::smt::{self, Model};
use crate::world::{Role, World};
use crate::{Prover, Verdict, report};

fn parameters((ir, function): (&Ir, Op)) -> Outcome<Vec<Scalar>> {
    let body = ir.regions(function).first().and_then(|&body| ir.entry_block(body));
    let mut scalars = Vec::new();
    for &parameter in ir.arguments(body.ok_or("it has no body")?) {
        let ty = ir.type_of(parameter);
        let unmodelled = || format!("the type {} is not modelled", ir.describe_type(ty));
        scalars.extend(scalars_of(ir, function, ty).ok_or_else(unmodelled)?);
    }
    Ok(scalars)
}

pub(crate) fn decide(prover: &Prover, before: (&Ir, Op), after: (&Ir, Op)) -> Outcome<Verdict> {
    let (scalars, terms) = (parameters(before)?, Terms::default());
    if scalars != parameters(after)? {
        return Err("the types of the parameters differ".to_owned());
    }
    let world = World::new(&terms);
    let argument = |(at, &scalar): (usize, &Scalar)| {
        world.lane(&format!("argument {at}"), scalar, &[], OUTER_BITS)
    };
    let arguments: Vec<Lane<'_>> = scalars.iter().enumerate().map(argument).collect();
    let target = Run::of(prover, &world, Role::Target, after, &arguments)?;
    let mimic = Run::of(prover, &world, Role::Mimic, before, &arguments)?;

    let first = Attempt::new(prover, &mimic, &target)?;
    let found = first.solve(first.comparison.fails());
    if !world.has_chosen(Role::Mimic) || matches!(found, Ok(None)) && first.gap()?.is_none() {
        return first.conclude(found?, &arguments);
    }
    let source = Run::of(prover, &world, Role::Source, before, &arguments)?;
    let second = Attempt::new(prover, &source, &target)?;
    match second.solve(second.comparison.fails())? {
        // One byte for a whole range is enough only if the source's choices cannot depend on which.
        None if second.comparison.samples_memory => {
            Err("a long write depends on a choice".to_owned())
        }
        found => second.conclude(found, &arguments),
    }
}

struct Attempt<'a, 't> {
    prover: &'a Prover,
    world: &'a World<'t>,
    source: &'a Run<'a, 't>,
    target: &'a Run<'a, 't>,
    comparison: Comparison<'a, 't>,
    axioms: Term<'t>,
    doubts: Vec<Remark<'t>>,
    gap: std::cell::OnceCell<Outcome<Option<String>>>,
}

impl<'a, 't> Attempt<'a, 't> {
    fn new(prover: &'a Prover, source: &'a Run<'a, 't>, target: &'a Run<'a, 't>) -> Outcome<Self> {
        let (axioms, doubt) = refine::axioms(source, target);
        let doubts = refine::doubts(source, target).into_iter().chain(doubt).collect();
        let (comparison, gap) = (Comparison::of(source, target, false)?, Default::default());
        Ok(Self { prover, world: source.world, source, target, comparison, axioms, doubts, gap })
    }

    /// A world in which `condition` holds however the source chooses. It has the source choose zero.
    fn solve(&self, condition: Term<'t>) -> Outcome<Option<Model>> {
        let (world, goal) = (self.world, condition & self.axioms);
        let is_bound = |term| world.chooser(term) == Some(Role::Source);
        let zero = |term, _: &[Term<'t>]| is_bound(term).then(|| term.like(0));
        let instance = Substitution::new(world.terms).apply(goal, zero);
        smt::solve(self.prover, instance & goal, &is_bound)
    }

    /// The first of `remarks` that holds in `model`.
    fn reason(model: &Model, remarks: &[Remark<'t>]) -> Option<String> {
        remarks.iter().find(|remark| model.holds(remark.0)).map(|remark| remark.1.clone())
    }

    /// What could hide a fault on some input for which the source is defined.
    fn gap(&self) -> Outcome<Option<String>> {
        let find = || {
            let gaps = refine::gaps(self.source, self.target);
            let is_reached = refine::any(self.world, &gaps) & !self.source.undefined & self.axioms;
            match smt::solve(self.prover, is_reached, &|_| false) {
                Ok(model) => {
                    Ok(model
                        .map(|it| Self::reason(&it, &gaps).unwrap_or_else(|| gaps[0].1.clone())))
                }
                Err(_) if !gaps.is_empty() => Ok(Some(gaps[0].1.clone())),
                Err(cause) => Err(cause),
            }
        };
        self.gap.get_or_init(find).clone()
    }

    /// A world in which `condition` holds and pointers are easy to read, if there are any.
    fn tidy(&self, condition: Term<'t>, arguments: &[Lane<'t>]) -> Option<Model> {
        let is_small = |term: Term<'t>, bits| term.fits(bits, false);
        let pointers =
            arguments.iter().filter(|lane| !lane.object.is(0)).map(|lane| is_small(lane.bits, 12));
        let objects = self.source.objects.iter().chain(&self.target.objects).map(|&(object, _)| {
            let place = self.source.place(object);
            let is_given = self.world.truth(object.as_constant().is_some());
            is_given | is_small(place.base, 12) & is_small(place.size, 7)
        });
        let is_tidy = Some(self.world.all(pointers.chain(objects))).filter(|it| !it.is(1))?;
        self.solve(condition & is_tidy).ok()?
    }

    fn conclude(&self, found: Option<Model>, arguments: &[Lane<'t>]) -> Outcome<Verdict> {
        let Some(mut model) = found else {
            return self.gap()?.map_or(Ok(Verdict::Proved), Err);
        };
        let lenient = Comparison::of(self.source, self.target, true)?;
        let sure = lenient.fails() & !refine::any(self.world, &self.doubts);
        if let Some(tidy) = self.tidy(sure, arguments) {
            model = tidy;
        } else if sure != self.comparison.fails() {
            let reason = Self::reason(&model, &self.doubts)
                .or_else(|| self.doubts.first().map(|doubt| doubt.1.clone()))
                .unwrap_or_else(|| "pointers may differ in what they were derived from".to_owned());
            model = self.solve(sure)?.ok_or(reason)?;
        }
        if let Some(reason) = smt::approximation(sure) {
            return Err(reason.to_owned());
        }
        // The terms are computed once more, without the solver.
        if !model.holds(sure) {
            return Err("the solver's counterexample does not hold".to_owned());
        }
        let runs = [self.source, self.target];
        Ok(Verdict::Refuted(report::counterexample(&model, runs, arguments, &lenient.differences)))
    }
}
