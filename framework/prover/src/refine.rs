//! The ways in which one run can fail to refine another.

use phiral_sdk::semantics::Conduct;
use phiral_sdk::semantics::arithmetic::{Lane, Term};

use crate::run::{Call, Outcome, Remark, Run, Write, is_local};
use crate::world::{World, merge, widths};

/// One way to fail.
pub(crate) struct Difference<'t> {
    pub(crate) condition: Term<'t>,
    pub(crate) text: String,
    /// If it is a byte: its object and address, and what each run has there.
    pub(crate) byte: Option<(Lane<'t>, [Lane<'t>; 2])>,
}

pub(crate) struct Comparison<'a, 't> {
    world: &'a World<'t>,
    source: &'a Run<'a, 't>,
    target: &'a Run<'a, 't>,
    /// Whether only differences count that are sure to be faults.
    is_lenient: bool,
    pub(crate) differences: Vec<Difference<'t>>,
    /// Whether some byte stands for all those of a range.
    pub(crate) samples_memory: bool,
}

impl<'a, 't> Comparison<'a, 't> {
    pub(crate) fn of(
        source: &'a Run<'a, 't>,
        target: &'a Run<'a, 't>,
        is_lenient: bool,
    ) -> Outcome<Self> {
        let (world, differences) = (source.world, Vec::new());
        let mut comparison =
            Self { world, source, target, is_lenient, differences, samples_memory: false };
        comparison.add(target.undefined, "the second has undefined behaviour".to_owned());
        comparison.events()?;
        comparison.returns()?;
        Ok(comparison)
    }

    /// Whether the target fails. Nothing but its undefined behaviour counts on a path that was cut.
    pub(crate) fn fails(&self) -> Term<'t> {
        let differs = self.world.any(self.differences.iter().map(|it| it.condition));
        let [source_cut, target_cut] =
            [self.source, self.target].map(|run| any(self.world, &run.cuts));
        !self.source.undefined & !source_cut & (self.target.undefined | !target_cut & differs)
    }

    fn add(&mut self, condition: Term<'t>, text: String) {
        if !condition.is(0) {
            self.differences.push(Difference { condition, text, byte: None });
        }
    }

    fn lane_refines(&self, before: Lane<'t>, after: Lane<'t>) -> Term<'t> {
        let mut is_same_object = before.object.equals(after.object);
        if !is_same_object.is(1) {
            is_same_object = is_same_object | before.object.is_zero() | before.bits.is_zero();
        }
        if self.is_lenient && !is_same_object.is(1) {
            let is_guess =
                self.source.is_located(before.object) | self.target.is_located(after.object);
            is_same_object = is_same_object | is_guess | after.object.is_zero();
        }
        before.poison | !after.poison & before.bits.equals(after.bits) & is_same_object
    }

    /// Where the target has undef, the source must follow it through two uses.
    fn refines(&self, before: &[Lane<'t>], after: &[Lane<'t>]) -> Term<'t> {
        if widths(before) != widths(after) {
            return self.world.truth(false);
        }
        let once = |before: &[Lane<'t>], after: &[Lane<'t>]| {
            self.world.all(before.iter().zip(after).map(|(&old, &new)| self.lane_refines(old, new)))
        };
        let again = self.world.used(self.target.role, after);
        if again == after {
            return once(before, after);
        }
        once(before, after) & once(&self.world.used(self.source.role, before), &again)
    }

    fn events(&mut self) -> Outcome<()> {
        let events = |run: &'a Run<'a, 't>| run.calls.iter().filter(|call| call.is_event);
        for after in events(self.target) {
            let mut is_matched = self.world.truth(false);
            for before in events(self.source).filter(|before| before.name == after.name) {
                self.source.check_writes()?;
                let is_pair = before.guard & after.guard & before.index.equals(after.index);
                if is_pair.is(0) {
                    continue;
                }
                is_matched = is_matched | is_pair;
                let differs = !self.refines(&before.arguments, &after.arguments);
                self.add(is_pair & differs, format!("the arguments of {} differ", after.name));
                self.memory_at(is_pair, before, after)?;
            }
            self.add(
                after.guard & !is_matched,
                format!("only the second calls {} here", after.name),
            );
        }
        let is_short = self.target.events.less(self.source.events, false);
        self.add(is_short, "the second leaves out a call".to_owned());
        Ok(())
    }

    fn memory_at(&mut self, guard: Term<'t>, before: &Call<'t>, after: &Call<'t>) -> Outcome<()> {
        let (world, moment) = (self.world, format!("at the call to {}", after.name));
        for (&object, &is_alive) in before.escaped.iter().zip(&before.alive) {
            let own = after.escaped.iter().position(|&other| other == object);
            let is_dead = own.map_or(world.truth(false), |own| !after.alive[own]);
            self.add(guard & is_alive & is_dead, format!("a stack object is dead {moment}"));
        }
        // What an exception leaves behind, the caller sees.
        let is_seen = |object| {
            before.reaches(world, object, false) | before.does(Conduct::UNWINDS) & !is_local(object)
        };
        self.memory(guard, [before.writes, after.writes], &is_seen, &moment)
    }

    /// Compares each byte that one of the first `counts` writes of either run may have changed.
    fn memory(
        &mut self,
        guard: Term<'t>,
        counts: [usize; 2],
        is_seen: &dyn Fn(Term<'t>) -> Term<'t>,
        moment: &str,
    ) -> Outcome<()> {
        let (runs, mut compared) = ([self.source, self.target], rustc_hash::FxHashSet::default());
        for write in runs[0].writes[..counts[0]].iter().chain(&runs[1].writes[..counts[1]]) {
            let (object, address) = match *write {
                Write::Byte { object, address, .. } => (object, address),
                Write::Range { object, .. } => (object, self.world.unknown("sample", 64, &[])),
                Write::Call(_) => continue,
            };
            let matters = guard & is_seen(object);
            if matters.is(0) || !compared.insert((object.position(), address.position())) {
                continue;
            }
            self.samples_memory |= matches!(write, Write::Range { .. });
            self.source.check_writes()?;
            let bytes = [0, 1].map(|side| runs[side].read((object, address), counts[side]));
            let condition = matters & !self.refines(&bytes[..1], &bytes[1..]);
            let byte = Some((Lane { object, ..address.into() }, bytes));
            self.differences.push(Difference {
                condition,
                text: format!("memory differs {moment}"),
                byte,
            });
        }
        Ok(())
    }

    fn returns(&mut self) -> Outcome<()> {
        let runs = [self.source, self.target];
        let mut all = runs.iter().flat_map(|run| &run.returns).map(|way| widths(&way.1));
        if all.next().is_some_and(|first| all.any(|other| other != first)) {
            return Err("the types of the results differ".to_owned());
        }
        let [before, after] = runs.map(|run| merge(run.returns.iter().map(|way| (way.0, &way.1))));
        let [old, new] = runs.map(|run| self.world.any(run.returns.iter().map(|way| way.0)));
        self.add(old ^ new, "only one of them returns".to_owned());
        self.add(old & new & !self.refines(&before, &after), "the results differ".to_owned());
        self.memory(
            old & new,
            runs.map(|run| run.writes.len()),
            &|object| !is_local(object),
            "on return",
        )
    }
}

pub(crate) fn any<'t>(world: &World<'t>, remarks: &[Remark<'t>]) -> Term<'t> {
    world.any(remarks.iter().map(|remark| remark.0))
}

/// What could hide a fault.
pub(crate) fn gaps<'t>(source: &Run<'_, 't>, target: &Run<'_, 't>) -> Vec<Remark<'t>> {
    let mut gaps = [&source.cuts[..], &target.cuts, &target.promises].concat();
    let of_memory = |run: &Run<'_, 't>| run.conduct & (Conduct::READS | Conduct::WRITES);
    for call in &target.calls {
        let namesakes = || source.calls.iter().filter(|other| other.name == call.name);
        let is_new = |promise: &&_| namesakes().any(|other| !other.promises.contains(promise));
        let new = call
            .promises
            .iter()
            .find(is_new)
            .or(call.promises.first().filter(|_| namesakes().count() == 0));
        gaps.extend(new.map(|promise| (call.guard, format!("{promise} is not modelled"))));
        if !of_memory(target).contains(of_memory(source)) {
            let reason = "what the function promises of memory is not held against its callees";
            gaps.push((call.guard, reason.to_owned()));
        }
    }
    gaps
}

/// What could fake a fault.
pub(crate) fn doubts<'t>(source: &Run<'_, 't>, target: &Run<'_, 't>) -> Vec<Remark<'t>> {
    let mut doubts = [&source.promises[..], &source.doubts, &target.doubts].concat();
    for call in source.calls.iter().filter(|call| !call.is_event) {
        if target.calls.iter().any(|other| other.name == call.name && other.conduct != call.conduct)
        {
            doubts
                .push((call.guard, format!("the calls to {} promise different things", call.name)));
        }
    }
    doubts
}

/// What holds in every real world, and the doubt if that is not all.
pub(crate) fn axioms<'t>(
    source: &Run<'_, 't>,
    target: &Run<'_, 't>,
) -> (Term<'t>, Option<Remark<'t>>) {
    /// Each pair of objects has an axiom.
    const MOST_OBJECTS: usize = 12;
    let (world, mut objects) = (source.world, Vec::new());
    let mut axioms = [&source.axioms[..], &target.axioms].concat();
    let is_hidden = |object| {
        let mut own =
            source.locals.iter().chain(&target.locals).filter(|it| it.object == object).peekable();
        own.peek().is_some() && own.all(|local| !local.has_escaped)
    };
    for &(object, _) in source.objects.iter().chain(&target.objects) {
        if !objects.contains(&object) && !is_hidden(object) {
            objects.push(object);
        }
    }
    let doubt = (objects.len() > MOST_OBJECTS)
        .then(|| (world.truth(true), "it uses too many objects".to_owned()));
    objects.truncate(MOST_OBJECTS);
    for (position, &object) in objects.iter().enumerate() {
        for &other in &objects[..position] {
            let (a, b) = (source.place(object), source.place(other));
            let are_apart =
                (a.base + a.size).at_most(b.base, false) | (b.base + b.size).at_most(a.base, false);
            // Stack objects whose lifetimes have markers may share their place.
            let has_markers = |object| {
                source
                    .locals
                    .iter()
                    .chain(&target.locals)
                    .any(|it| it.object == object && !it.alive.is(1))
            };
            if !has_markers(object) || !has_markers(other) {
                axioms.push(object.equals(other) | are_apart);
            }
        }
    }
    (world.all(axioms), doubt)
}
