//! Proves that a rule carries all that its op or term declares, so that printing and reading lose
//! nothing. What an op may hold beyond that, the printer checks for each op.

use phiral_schema::{Count, Part, PartSet, Role, Sort, Spelling, Step};

use super::scope::Scope;

/// The steps in `steps` that stand for some part.
pub(super) fn carried(steps: &[Step]) -> Vec<Step> {
    let mut found = Vec::new();
    Step::walk(steps, &mut |step| match step {
        Step::Token(_) | Step::Space(_) | Step::Ahead(..) => {}
        Step::Choice(_) | Step::Optional(_) | Step::Repeat(_) => {}
        _ => found.push(step),
    });
    found
}

/// What the text has given at some place in a rule.
#[derive(Clone, Copy, Default)]
struct Given {
    /// The parts that it names, on every path and on some.
    always: PartSet,
    sometimes: PartSet,
    /// The parts whose types or values it states on some path.
    stated: PartSet,
    /// The parts whose types or values are known on every path.
    known: PartSet,
    has_dictionary: bool,
}

struct Prover<'a> {
    parts: &'a [Part],
    name: String,
    /// The attributes that have a place outside the dictionary.
    spelled: PartSet,
}

fn set_of(parts: &[Part], is_in: impl Fn(&Part) -> bool) -> PartSet {
    parts.iter().enumerate().filter(|(_, part)| is_in(part)).fold(0, |all, (at, _)| all | 1 << at)
}

fn is_signature(part: &Part) -> bool {
    matches!(part.name, "function_type" | "arg_attrs" | "res_attrs")
}

/// The parts in `implied` need no place, and may have none.
pub(super) fn check(scope: &Scope<'_, '_>, steps: &[Step], implied: PartSet) -> Result<(), String> {
    let parts = &scope.parts[..];
    let spelled = carried(steps).iter().fold(0, |all, step| match *step {
        Step::Attribute(part, _) | Step::Flag(part, _) => all | 1 << part,
        Step::Signature => all | set_of(parts, is_signature),
        Step::Rust(_, parts) => all | parts,
        _ => all,
    });
    let prover = Prover { parts, name: scope.name(), spelled };
    let given = prover.steps(
        steps,
        Given { always: implied, sometimes: implied, ..Given::default() },
        false,
    )?;
    for (index, part) in parts.iter().enumerate() {
        let (has, name, whole) = (|set: PartSet| set & 1 << index != 0, part.name, &prover.name);
        let is_needed = match part.role {
            Role::Property => !given.has_dictionary || has(spelled),
            Role::Operand | Role::Region(_) | Role::Successor(_) => true,
            _ => false,
        };
        let is_required =
            matches!(part.count, Count::One | Count::AtLeastOne) && part.default.is_none();
        if is_needed && !has(given.sometimes) {
            let is_attribute = part.role == Role::Property && scope.sort == Sort::Op;
            let advice = if is_attribute { ": name it, or add `attributes`" } else { "" };
            return Err(format!("the syntax of {whole} has no place for `{name}`{advice}"));
        } else if is_needed && is_required && !has(given.always) {
            return Err(format!("{whole} must have `{name}`, but its syntax may leave that out"));
        }
        let is_typed = has(given.known)
            || part.count != Count::One && has(given.stated)
            || part.is_determined(parts, given.known);
        if part.role == Role::Result && !is_typed {
            let rule = if part.count.is_many() { "types" } else { "type" };
            return Err(format!(
                "the type of `{name}` of {whole} does not follow from its syntax: \
                 write a variable that gives it, or `#{name} = {rule}`"
            ));
        }
    }
    Ok(())
}

impl Prover<'_> {
    fn steps(&self, steps: &[Step], before: Given, repeats: bool) -> Result<Given, String> {
        steps.iter().try_fold(before, |given, &step| self.step(step, given, repeats))
    }

    /// Adds the parts in `set`, and all that they bind, to what is known.
    fn learn(&self, mut given: Given, mut set: PartSet) -> Given {
        for (all, each) in [(Role::AllOperands, Role::Operand), (Role::AllResults, Role::Result)] {
            if set & set_of(self.parts, |part| part.role == all) != 0 {
                set |= set_of(self.parts, |part| part.role == each);
            }
        }
        given.stated |= set;
        for (index, part) in self.parts.iter().enumerate().filter(|(at, _)| set & 1 << at != 0) {
            if part.count != Count::Optional {
                given.known |= 1 << index | part.binds(self.parts);
            }
        }
        given
    }

    /// After one of several paths. What is left out is empty, or has its default.
    fn join(&self, before: Given, paths: &[Given]) -> Given {
        let mut joined = paths.iter().fold(paths[0], |all, path| Given {
            always: all.always & path.always,
            sometimes: all.sometimes | path.sometimes,
            stated: all.stated | path.stated,
            known: all.known & path.known,
            has_dictionary: all.has_dictionary || path.has_dictionary,
        });
        let may_be_absent = set_of(self.parts, |part| match part.role {
            Role::Property | Role::Variable if part.default.is_some() => true,
            _ => matches!(part.count, Count::Any | Count::List),
        });
        for (index, part) in self.parts.iter().enumerate() {
            if joined.stated & !before.stated & may_be_absent & 1 << index != 0 {
                joined.known |= 1 << index | part.binds(self.parts);
            }
        }
        joined
    }

    fn name(&self, mut given: Given, index: u8, repeats: bool) -> Result<Given, String> {
        let part = &self.parts[usize::from(index)];
        if !part.count.is_many() && (repeats || given.sometimes & 1 << index != 0) {
            return Err(format!(
                "{} has one `{}`, but its syntax takes several",
                self.name, part.name
            ));
        }
        given.always |= 1 << index;
        given.sometimes |= 1 << index;
        Ok(given)
    }

    fn step(&self, step: Step, given: Given, repeats: bool) -> Result<Given, String> {
        let answer_for = |set: PartSet| {
            let given =
                Given { always: given.always | set, sometimes: given.sometimes | set, ..given };
            self.learn(given, set)
        };
        Ok(match step {
            Step::Token(_) | Step::Space(_) | Step::Ahead(..) => given,
            Step::Choice(all) => {
                let paths: Result<Vec<_>, _> =
                    all.iter().map(|one| self.steps(one, given, repeats)).collect();
                self.join(given, &paths?)
            }
            Step::Optional(inner) => self.join(given, &[given, self.steps(inner, given, repeats)?]),
            Step::Repeat(inner) => self.join(given, &[given, self.steps(inner, given, true)?]),
            Step::Value(part) | Step::Successor(part) => self.name(given, part, repeats)?,
            Step::Type(part) | Step::ResultTypes(part) => self.learn(given, 1 << part),
            Step::Attribute(part, Spelling::Mixed(operands)) => {
                self.name(self.name(given, part, repeats)?, operands, false)?
            }
            Step::Argument(part) | Step::Attribute(part, _) | Step::Flag(part, _) => {
                self.learn(self.name(given, part, repeats)?, 1 << part)
            }
            Step::Region(part, _) => {
                self.arguments(part, given).and_then(|()| self.name(given, part, repeats))?
            }
            Step::Dictionary => {
                let held = set_of(self.parts, |part| part.role == Role::Property) & !self.spelled;
                Given { has_dictionary: true, ..self.learn(given, held) }
            }
            Step::Signature => answer_for(set_of(self.parts, is_signature)),
            Step::Rust(_, parts) => answer_for(parts),
        })
    }

    /// A region is read at once, so the text before it must give the arguments that it names.
    fn arguments(&self, region: u8, given: Given) -> Result<(), String> {
        let all = set_of(self.parts, |part| part.role == Role::Argument(region));
        let (whole, region) = (&self.name, self.parts[usize::from(region)].name);
        for (index, part) in self.parts.iter().enumerate().filter(|(at, _)| all & 1 << at != 0) {
            let (has, name) = (|set: PartSet| set & 1 << index != 0, part.name);
            if given.sometimes & all != 0 && !has(given.sometimes) {
                return Err(format!(
                    "the syntax of {whole} names some arguments of `{region}`, but not `{name}`"
                ));
            } else if has(given.sometimes)
                && !has(given.stated)
                && !part.constraint.is_determined(self.parts, given.known)
            {
                return Err(format!(
                    "the type of `{name}` of {whole} does not follow from the text before `{region}`"
                ));
            }
        }
        Ok(())
    }
}
