//! What a rule claims, as pairs of functions for the prover: the ops before, under the guards, and
//! the ops after. Constants are parameters, and a few ops of the dialect `rule` compute with them.

use phiral_builtin_terms::BuiltinAttr;
use phiral_semantics::arithmetic::{Int, Lane, Term, Terms};
use phiral_semantics::{Builder, Formula, Meaning, Stop};
use phiral_views::{
    Attr, Block, Dispatch, Field, InsertPoint, Ir, Label, Methods, Op, OpSpec, Type, Value,
};

use crate::RuleSet;
use crate::expression::{Expression, Fact, Scope, fitted};
use crate::matching::Match;
use crate::rule::{AttrPattern, Node, Operand, Rule, Source, TypePattern, TypeRange};

/// The widths at which integer types are tried.
pub const WIDTHS: [u32; 6] = [1, 4, 8, 16, 32, 64];
/// An attribute cannot be left open, so it is tried at these.
const ATTRIBUTE_SAMPLES: [i64; 6] = [0, 1, 2, 3, 7, -1];
const MOST_INSTANCES: usize = 4096;

/// One choice of types, and of the numbers in attributes.
#[derive(Clone, Default)]
pub struct Instance {
    types: Vec<Type>,
    attributes: Vec<(usize, i64)>,
    is_vector: bool,
}

impl Instance {
    /// Whether it stands for other values of an attribute, which no proof of it covers.
    pub fn is_sample(&self) -> bool {
        !self.attributes.is_empty()
    }
}

fn attribute_numbers(nodes: &[Node]) -> impl Iterator<Item = (usize, Option<TypePattern>)> {
    nodes.iter().flat_map(|node| &node.attrs).filter_map(|&(_, pattern)| match pattern {
        AttrPattern::Number(expression, ty) => Some((expression.as_variable()?, ty)),
        _ => None,
    })
}

impl RuleSet {
    /// The instances of the rule at `position`, the narrow ones first. None if they are too many.
    pub fn instances(&self, position: usize) -> Option<Vec<Instance>> {
        let (rule, mut all) = (&self.rules[position], vec![Instance::default()]);
        let mut multiply = |count: usize, choose: &dyn Fn(&mut Instance, usize)| {
            let chosen = |(mut instance, choice): (Instance, usize)| {
                choose(&mut instance, choice);
                instance
            };
            all = all
                .iter()
                .flat_map(|it| (0..count).map(|choice| (it.clone(), choice)))
                .map(chosen)
                .collect();
            (all.len() <= MOST_INSTANCES).then_some(())
        };
        for variable in &rule.types {
            let choices: Vec<Type> = match &variable.range {
                TypeRange::Integer => {
                    WIDTHS.into_iter().map(Type::int).chain(self.language.index).collect()
                }
                TypeRange::Float => self.language.floats.iter().copied().take(3).collect(),
                TypeRange::Listed { types, .. } => types.clone(),
            };
            multiply(choices.len(), &|it, choice| it.types.push(choices[choice]))?;
        }
        for variable in (0..rule.numbers.len())
            .filter(|&it| attribute_numbers(&rule.before).any(|found| found.0 == it))
        {
            multiply(ATTRIBUTE_SAMPLES.len(), &|it, choice| {
                it.attributes.push((variable, ATTRIBUTE_SAMPLES[choice]))
            })?;
        }
        // A second lane shows an op that is not elementwise, at any width.
        let is_narrow = |it: &&Instance| {
            it.types.iter().all(|&ty| self.language.width(ty).is_none_or(|width| width <= 16))
        };
        let vectors = all.iter().filter(|_| rule.is_elementwise).filter(is_narrow);
        let vectors: Vec<_> =
            vectors.map(|it| Instance { is_vector: true, ..it.clone() }).collect();
        Some([all, vectors].concat())
    }

    /// Whether the rule at `position` also matches types that it does not list.
    pub fn has_open_list(&self, position: usize) -> bool {
        let mut ranges = self.rules[position].types.iter().map(|it| &it.range);
        ranges.any(|range| matches!(range, TypeRange::Listed { is_open: true, .. }))
    }

    /// `$T = i8, $S = i4`.
    pub fn describe(&self, ir: &Ir, position: usize, instance: &Instance) -> String {
        let rule = &self.rules[position];
        let types = rule.types.iter().zip(&instance.types);
        let types =
            types.map(|(variable, &ty)| format!("{} = {}", variable.name, ir.describe_type(ty)));
        let numbers = instance
            .attributes
            .iter()
            .map(|&(it, number)| format!("{} = {number}", rule.numbers[it]));
        let lanes = instance.is_vector.then(|| "on vectors of two".to_owned());
        types.chain(numbers).chain(lanes).collect::<Vec<_>>().join(", ")
    }

    /// Builds one side of an instance as a function in `ir.top()`. None if the rule never applies
    /// there, as when a literal does not fit.
    pub fn claim(
        &self,
        ir: &mut Ir,
        position: usize,
        instance: &Instance,
        is_after: bool,
    ) -> Option<Op> {
        let mut found = Match::new(&self.language, &self.rules[position]);
        found.types = instance.types.iter().copied().map(Some).collect();
        let pair = instance.is_vector.then(|| self.language.shaped(ir, None, Type::int(1)));
        found.shape = Some(pair.flatten());
        for &(variable, number) in &instance.attributes {
            let (_, ty) = attribute_numbers(&found.rule.before).find(|it| it.0 == variable)?;
            let ty = ty.and_then(|ty| found.element(ty));
            let width = ty.map_or(Some(64), |ty| self.language.width(ty))?;
            found.numbers[variable] = Some((fitted(number.into(), width)?, ty));
        }
        let function =
            ir.create_op(InsertPoint::End(ir.top()), OpSpec::new("rule.function").regions(1));
        ir.set_attr(function, "language", self.language.owner.as_attr());
        let body = ir.body(function);
        let block = ir.append_block(body);
        let end = ir.create_op(InsertPoint::End(block), OpSpec::new("rule.return"));
        Claim { found, block, end, unknowns: Vec::new(), facts: Vec::new() }.build(ir, is_after)?;
        Some(function)
    }
}

struct Claim<'r> {
    found: Match<'r>,
    block: Block,
    end: Op,
    /// A value for each constant, and then for each fact.
    unknowns: Vec<Value>,
    facts: Vec<(Fact, usize)>,
}

fn operands(rule: &Rule) -> impl Iterator<Item = &Operand> {
    rule.before.iter().flat_map(|node| &node.operands)
}

impl Claim<'_> {
    fn parameter(&self, ir: &mut Ir, ty: Type, name: &str) -> Value {
        let value = ir.add_argument(self.block, ty);
        ir.set_label(value, Label::Text(name.as_bytes()));
        value
    }

    fn op(
        &self,
        ir: &mut Ir,
        name: &str,
        operands: &[Value],
        results: &[Type],
        fields: &[Field],
    ) -> Op {
        ir.before(self.end)
            .create(OpSpec::new(name).operands(operands).results(results).attrs(fields))
    }

    /// An op that evaluates `expression`: to a constant of type `result`, or else as a guard.
    fn evaluate(&self, ir: &mut Ir, expression: Expression, result: Option<Type>) -> Op {
        let types = self.found.types.iter().flatten();
        let width = |&ty: &Type| Attr::int(self.found.language.width(ty).unwrap_or(0).into());
        let fact = |&(fact, value): &(Fact, usize)| Attr::int(fact_key(fact, value));
        let fields = [
            Field::new("expression", expression.0),
            Field::new("types", Attr::list(&Vec::from_iter(types.clone().map(|ty| ty.as_attr())))),
            Field::new("widths", Attr::list(&Vec::from_iter(types.map(width)))),
            Field::new("facts", Attr::list(&Vec::from_iter(self.facts.iter().map(fact)))),
        ];
        self.op(ir, "rule.evaluate", &self.unknowns, result.as_slice(), &fields)
    }

    fn number(
        &self,
        ir: &mut Ir,
        expression: Expression,
        ty: Type,
        element: Type,
    ) -> Option<Value> {
        let language = self.found.language;
        if let Some(literal) = expression.as_literal() {
            return language.constant(
                ir,
                self.end,
                ty,
                &fitted(literal, language.width(element)?)?,
            );
        }
        let op = self.evaluate(ir, expression, Some(ty));
        Some(ir.result(op))
    }

    fn value_type(&self, variable: usize) -> Option<TypePattern> {
        let rule = self.found.rule;
        let used = operands(rule)
            .find(|it| matches!(it.source, Source::Value(found) if found == variable));
        let defined = rule.before.iter().flat_map(|node| &node.results).find(|it| it.0 == variable);
        used.map(|it| it.ty).or(defined.map(|it| it.1))
    }

    fn add_parameters(&mut self, ir: &mut Ir) -> Option<()> {
        let (rule, language) = (self.found.rule, self.found.language);
        for (variable, name) in
            rule.values.iter().enumerate().filter(|it| rule.producer(it.0).is_none())
        {
            if let Some(ty) = self.value_type(variable) {
                let ty = self.found.whole(ir, ty)?;
                self.found.values[variable] = Some(self.parameter(ir, ty, name.as_str()));
            }
        }
        for (variable, name) in rule.numbers.iter().enumerate() {
            let is_it = |it: &&Operand| matches!(it.source, Source::Number(found) if found.as_variable() == Some(variable));
            let value = match &self.found.numbers[variable] {
                Some((number, _)) => {
                    language.constant(ir, self.end, Type::int(number.width()), number)?
                }
                None => {
                    let ty = self.found.element(operands(rule).find(is_it)?.ty)?;
                    self.parameter(ir, ty, name.as_str())
                }
            };
            self.unknowns.push(value);
        }
        let sources = operands(rule)
            .chain(rule.after.iter().flat_map(|it| &it.operands))
            .chain(&rule.results);
        let computed = sources
            .filter_map(|it| if let Source::Number(it) = it.source { Some(it) } else { None });
        computed.chain(rule.guards.iter().copied()).for_each(|it| it.facts(&mut self.facts));
        for (fact, value) in self.facts.clone() {
            let (ty, function) = match fact {
                Fact::OneUse => (Type::int(1), "one_use"),
                Fact::KnownZeros => (self.found.element(self.value_type(value)?)?, "known_zeros"),
                Fact::KnownOnes => (self.found.element(self.value_type(value)?)?, "known_ones"),
            };
            let parameter = self.parameter(ir, ty, &format!("{function}({})", rule.values[value]));
            self.unknowns.push(parameter);
        }
        Some(())
    }

    fn build(mut self, ir: &mut Ir, is_after: bool) -> Option<()> {
        self.add_parameters(ir)?;
        let rule = self.found.rule;
        rule.guards.iter().for_each(|&guard| _ = self.evaluate(ir, guard, None));
        let (root, inner) = rule.before.split_last()?;
        let mut later = rule.after.iter().flat_map(|it| &it.operands).chain(&rule.results);
        let reuses = later
            .any(|it| matches!(it.source, Source::Value(value) if rule.producer(value).is_some()));
        for node in inner {
            self.add(ir, node)?;
            // A flag that the rule does not name may make poison of a value that stays.
            for &(variable, _) in node.results.iter().filter(|_| reuses) {
                let value = self.found.values[variable]?;
                let name = format!("is_poison({})", rule.values[variable]);
                let (flag, ty) = (self.parameter(ir, Type::int(1), &name), ir.type_of(value));
                let spoiled = self.op(ir, "rule.spoil", &[value, flag], &[ty], &[]);
                self.found.values[variable] = Some(ir.result(spoiled));
            }
        }
        if !is_after {
            self.add(ir, root)?;
        }
        for (&(fact, value), &mask) in self.facts.iter().zip(&self.unknowns[rule.numbers.len()..]) {
            if let Some(value) = self.found.values[value].filter(|_| fact != Fact::OneUse) {
                self.op(
                    ir,
                    "rule.know",
                    &[value, mask],
                    &[],
                    &[Field::new("ones", Attr::bool(fact == Fact::KnownOnes))],
                );
            }
        }
        let mut results = Vec::new();
        if is_after {
            rule.after.iter().try_for_each(|node| self.add(ir, node))?;
        }
        for (&(variable, ty), new) in root.results.iter().zip(&rule.results) {
            let operand =
                if is_after { *new } else { Operand { source: Source::Value(variable), ty } };
            let numbers = |ir: &mut Ir, it, ty, element| self.number(ir, it, ty, element);
            results.push(self.found.value(ir, &operand, self.end, &numbers)?);
        }
        ir.set_operands(self.end, &results);
        Some(())
    }

    fn add(&mut self, ir: &mut Ir, node: &Node) -> Option<()> {
        let op = self
            .found
            .node(ir, node, self.end, &|ir, it, ty, element| self.number(ir, it, ty, element))?;
        self.found.bind_results(ir, node, op);
        for (&(variable, _), result) in node.results.iter().zip(ir.results(op).to_vec()) {
            ir.set_label(result, Label::Text(self.found.rule.values[variable].as_bytes()));
        }
        Some(())
    }
}

fn fact_key(fact: Fact, value: usize) -> i64 {
    value as i64 * 4 + fact as i64
}

/// What the ops of the dialect `rule` mean.
pub struct ClaimMeaning;

/// The cause of the undefined behaviour that leaves out the inputs to which a rule does not apply.
pub const UNMET_GUARD: &str = "the rule does not apply";

impl Meaning for ClaimMeaning {
    fn of_constant(&self, ir: &Ir, ty: Type, value: Attr) -> Formula {
        let owner =
            ir.first_op(ir.top()).and_then(|function| ir.attr(function, "language")?.as_name());
        match owner.and_then(|owner| ir.interface::<Methods<dyn Meaning>>(owner)) {
            Some(table) => <dyn Meaning>::caller(table).of_constant(ir, ty, value),
            None => Formula::unsupported("this constant"),
        }
    }

    fn of_op(&self, ir: &Ir, op: Op) -> Formula {
        Formula::of(ir, op, |this| {
            let exclude = |condition: Term<'_>| this.terms().undefined_if(condition, UNMET_GUARD);
            match ir.op_name(op).as_str() {
                "rule.return" => this.leave(&this.operands(0..)),
                "rule.spoil" => {
                    exclude(this.operand(1)[0].poison);
                    this.lanewise(|x| x[0].poison_if(x[1].bits))
                }
                "rule.know" => {
                    let (mask, are_ones) =
                        (this.operand(1)[0].bits, ir.attr(op, "ones") == Some(Attr::bool(true)));
                    for lane in this.operand(0) {
                        let wrong = mask & if are_ones { !lane.bits } else { lane.bits };
                        exclude(!lane.poison & !wrong.is_zero());
                    }
                    Ok(())
                }
                _ => {
                    this.operands(0..).iter().for_each(|lane| exclude(lane.poison));
                    let scope = Unknown { this, fields: ir.attrs(op) };
                    let expression = ir
                        .attr(op, "expression")
                        .map(Expression)
                        .ok_or(Stop::unsupported("this op"))?;
                    let (never, lanes) = (this.terms().constant(false), this.results());
                    let Some(first) = lanes.first() else {
                        exclude(!expression.truth(&scope).unwrap_or(never));
                        return Ok(());
                    };
                    let bits = expression
                        .number(&scope, first.bits)
                        .ok_or(Stop::undefined(UNMET_GUARD))?;
                    this.produce(&vec![Lane::from(bits); lanes.len()])
                }
            }
        })
    }
}

/// The variables of a rule, as the operands of a `rule.evaluate`.
struct Unknown<'a, 't> {
    this: &'a Builder<'t>,
    fields: &'a [Field],
}

impl Unknown<'_, '_> {
    fn list(&self, name: &str) -> &'static [Attr] {
        Field::find(self.fields, name).map_or(&[], Attr::items)
    }
}

impl<'t> Scope<'t> for Unknown<'_, 't> {
    fn terms(&self) -> &'t Terms {
        self.this.terms()
    }

    fn number(&self, variable: usize) -> Option<Term<'t>> {
        Some(self.this.operand(variable)[0].bits)
    }

    fn fact(&self, fact: Fact, value: usize) -> Option<Term<'t>> {
        let (facts, key) = (self.list("facts"), Attr::int(fact_key(fact, value)));
        let from_end = facts.len() - facts.iter().position(|&it| it == key)?;
        self.this.operands(0..).iter().rev().nth(from_end - 1).map(|lane| lane.bits)
    }

    fn width(&self, variable: usize) -> Option<u32> {
        Some(self.list("widths").get(variable)?.as_int()? as u32).filter(|&width| width > 0)
    }

    fn parameter(&self, variable: usize, position: usize) -> Option<i64> {
        self.list("types").get(variable)?.as_type()?.params().get(position)?.integer_value()
    }
}

/// Whether a function that [`RuleSet::claim`] has built fails a guard whatever its inputs are.
pub fn is_vacuous(ir: &Ir, function: Op) -> bool {
    let always_fails = |op: Op| {
        let formula = ClaimMeaning.of_op(ir, op);
        let mut hazards = formula.statements().iter().filter(|it| it.text() == UNMET_GUARD);
        hazards.any(|it| formula.lanes(it)[0].bits.as_constant() == Some(Int::from(true)))
    };
    ir.walk(function)
        .into_iter()
        .filter(|&op| ir.op_name(op).as_str() == "rule.evaluate")
        .any(always_fails)
}
