//! Makes a rule of the ops that the format has read, by finding the probes in them.

use phiral_builtin_terms::BuiltinAttr;
use phiral_semantics::arithmetic::Float;
use phiral_views::{Attr, AttrKind, Ir, Label, Name, Op, Origin, Role, Traits, Type, Value};

use super::expressions::{self, Names};
use super::probes::{Hole, Reader, hole};
use super::statements::RuleLines;
use super::{Piece, Read, is_in_name};
use crate::expression::{Expression, Sort};
use crate::rule::{AttrPattern, Node, Operand, Rule, Source, TypePattern};

/// Each op that commutes doubles the ways to match.
const MOST_OPS: usize = 8;

impl Reader<'_> {
    pub(super) fn rule(mut self, lines: &RuleLines<'_>) -> Read<Rule> {
        lines.ranges.map_or(Ok(()), |ranges| self.ranges(ranges))?;
        let (Some(after), false) = (&lines.after, lines.before.is_empty()) else {
            return lines
                .name
                .fail("a rule needs the ops that it matches, then `to`, and what replaces them");
        };
        let (fragment, holes) = self.parse(&lines.before, true)?;
        let mut rule = Rule {
            name: Name::new(lines.name.text),
            place: lines.name.range(),
            is_elementwise: lines.is_elementwise,
            types: self.types.iter().map(|it| it.0.clone()).collect(),
            numbers: Vec::new(),
            values: Vec::new(),
            before: Vec::new(),
            guards: Vec::new(),
            after: Vec::new(),
            results: Vec::new(),
        };
        for name in
            holes.iter().map(|it| it.place.text).filter(|it| !it.starts_with("$(")).map(Name::new)
        {
            rule.numbers.extend((!rule.numbers.contains(&name)).then_some(name));
        }
        let mut side = Side {
            reader: &self,
            ir: &fragment,
            holes: &holes,
            place: lines.name,
            matched: None,
            rule: &mut rule,
        };
        rule.before = side.nodes()?;
        check_before(&rule, lines.name)?;
        for &guard in &lines.guards {
            rule.guards.push(expressions::read(&names(&rule), guard, Sort::Truth)?);
        }
        self.after(&mut rule, after, lines.name)?;
        Ok(rule)
    }

    fn after(&mut self, rule: &mut Rule, lines: &[Piece<'_>], name: Piece<'_>) -> Read<()> {
        let (aliases, ops): (Vec<_>, Vec<_>) =
            lines.iter().partition(|line| alias(**line).is_some());
        let (matched, root) = (rule.values.len(), rule.before[rule.before.len() - 1].clone());
        let mut replacements: Vec<(Name, Operand)> = Vec::new();
        if !ops.is_empty() {
            let (fragment, holes) = self.parse(&ops, false)?;
            let mut side = Side {
                reader: self,
                ir: &fragment,
                holes: &holes,
                place: name,
                matched: Some(matched),
                rule,
            };
            let nodes = side.nodes()?;
            for result in
                fragment.module_ops().into_iter().flat_map(|op| fragment.results(op).to_vec())
            {
                replacements.push((side.name(result)?, side.operand(result)?));
            }
            rule.after = nodes;
        }
        for (name, source) in aliases.into_iter().filter_map(alias) {
            let Some(&(_, ty)) = root.results.iter().find(|it| rule.values[it.0].as_str() == name)
            else {
                return source.fail(format!(
                    "`%{name}` is not a result of the last op that the rule matches"
                ));
            };
            replacements.push((Name::new(name), alias_operand(rule, source, ty)?));
        }
        for &(variable, ty) in &root.results {
            let wanted = rule.values[variable];
            let Some(&(_, new)) = replacements.iter().find(|it| it.0 == wanted) else {
                return name.fail(format!("nothing after `to` defines `%{wanted}`"));
            };
            if new.ty != ty && !self.is_lowering {
                return name.fail(format!("`%{wanted}` has another type after `to`"));
            }
            rule.results.push(new);
        }
        Ok(())
    }
}

fn names(rule: &Rule) -> Names<'_> {
    Names {
        types: rule.types.iter().map(|it| it.name).collect(),
        numbers: &rule.numbers,
        values: &rule.values,
    }
}

/// The name and the source in a line such as `%r = %x` or `%r = $(0)`.
fn alias(line: Piece<'_>) -> Option<(&str, Piece<'_>)> {
    let (name, source) = line.around("=")?;
    let is_source = source.text.starts_with(['%', '$']);
    name.text
        .strip_prefix('%')
        .filter(|name| is_source && name.chars().all(is_in_name))
        .zip(Some(source))
}

/// The expression of a `$c` or a `$(..)`.
fn expression(rule: &Rule, place: Piece<'_>) -> Read<Expression> {
    let text = if place.text.starts_with("$(") { place.split_at(1).1 } else { place };
    expressions::read(&names(rule), text, Sort::Number)
}

/// The type that a value has where the rule matches it.
fn matched_type(rule: &Rule, variable: usize) -> Option<TypePattern> {
    let mut operands = rule.before.iter().flat_map(|node| &node.operands);
    operands
        .find(|it| matches!(it.source, Source::Value(found) if found == variable))
        .map(|it| it.ty)
}

fn alias_operand(rule: &Rule, source: Piece<'_>, ty: TypePattern) -> Read<Operand> {
    let Some(name) = source.text.strip_prefix('%') else {
        return match hole(source)? {
            (place, rest) if rest.text.is_empty() => {
                Ok(Operand { source: Source::Number(expression(rule, place)?), ty })
            }
            (_, rest) => rest.trim().fail("expected the end of the line"),
        };
    };
    let variable = rule.values.iter().position(|known| known.as_str() == name);
    match variable.and_then(|variable| Some((variable, matched_type(rule, variable)?))) {
        Some((variable, ty)) => Ok(Operand { source: Source::Value(variable), ty }),
        None => source.fail(format!("`%{name}` is no operand of the ops that the rule matches")),
    }
}

fn check_before(rule: &Rule, name: Piece<'_>) -> Read<()> {
    let Some((_, inner)) = rule.before.split_last() else {
        return name.fail("a rule must match an op that is no constant");
    };
    if rule.before.len() > MOST_OPS {
        return name.fail(format!("a rule matches more than the limit of {MOST_OPS} ops"));
    }
    for (position, node) in inner.iter().enumerate() {
        let is_its = |it: &Operand| matches!(it.source, Source::Value(value) if rule.producer(value) == Some(position));
        if !rule.before[position + 1..].iter().flat_map(|later| &later.operands).any(is_its) {
            return name
                .fail(format!("no later op uses the `{}` that the rule matches", node.name));
        }
    }
    let has_type = |variable: usize| {
        let is_it = |ty: TypePattern| ty == TypePattern::Variable(variable);
        let in_attribute = |it: &(Name, AttrPattern)| matches!(it.1, AttrPattern::Type(ty) | AttrPattern::Number(_, Some(ty)) if is_it(ty));
        rule.before.iter().any(|node| {
            node.operands.iter().any(|it| is_it(it.ty))
                || node.results.iter().any(|it| is_it(it.1))
                || node.attrs.iter().any(in_attribute)
        })
    };
    match (0..rule.types.len()).find(|&variable| !has_type(variable)) {
        Some(variable) => name.fail(format!(
            "`{}` is not in the ops that the rule matches",
            rule.types[variable].name
        )),
        None => Ok(()),
    }
}

/// The ops before `to`, or those after it.
struct Side<'a> {
    reader: &'a Reader<'a>,
    ir: &'a Ir,
    holes: &'a [Hole<'a>],
    /// Where mistakes are shown.
    place: Piece<'a>,
    /// After `to`, how many of the rule's values are from before it.
    matched: Option<usize>,
    rule: &'a mut Rule,
}

impl Side<'_> {
    fn nodes(&mut self) -> Read<Vec<Node>> {
        let (ir, mut nodes) = (self.ir, Vec::new());
        let frames = |op: Op| {
            ir.declared_traits(op).contains(Traits::FUNCTION) && ir.parent_op(op).is_none()
        };
        let mut ops = ir.module_ops();
        if ops.first().is_some_and(|&op| frames(op))
            && !self.reader.language.frame.around_ops.0.is_empty()
        {
            ops = ops[1..ops.len() - 1].to_vec();
        }
        for (position, &op) in ops.iter().enumerate() {
            let (name, traits) = (ir.op_name(op), ir.traits(op));
            if !ir.regions(op).is_empty()
                || !ir.block_refs(op).is_empty()
                || traits.contains(Traits::TERMINATOR)
            {
                return self.place.fail(format!(
                    "`{name}` has regions or ends a block, which a rule cannot express"
                ));
            } else if traits.contains(Traits::UNREGISTERED) {
                return self.place.fail(format!("no dialect that is loaded has the op `{name}`"));
            } else if self.matched.is_none()
                && position + 1 < ops.len()
                && !traits.contains(Traits::PURE)
            {
                return self.place.fail(format!(
                    "`{name}` may have effects, so a rule can match it only as its last op"
                ));
            }
            let is_later =
                |&value: &Value| ir.defining_op(value).is_some_and(|it| !ir.precedes(it, op));
            if ir.operands(op).iter().any(is_later) {
                return self
                    .place
                    .fail(format!("`{name}` uses a value that is defined only later"));
            }
            if !matches!(*ir.results(op), [only] if self.constant(only)?.is_some()) {
                nodes.push(self.node(op)?);
            }
        }
        Ok(nodes)
    }

    fn node(&mut self, op: Op) -> Read<Node> {
        let ir = self.ir;
        let operands =
            ir.operands(op).iter().map(|&value| self.operand(value)).collect::<Read<Vec<_>>>()?;
        let mut results = Vec::new();
        for &result in ir.results(op) {
            results.push((self.rule.values.len(), self.ty(ir.type_of(result))?));
            let name = self.name(result)?;
            self.rule.values.push(name);
        }
        let fields = ir.attrs(op).iter().filter(|it| ir.attr_role(op, it.name) != Role::Location);
        let attrs =
            fields.map(|it| Ok((it.name, self.attribute(it.value)?))).collect::<Read<_>>()?;
        let is_commutative = ir.has(op, Traits::COMMUTATIVE) && operands.len() == 2;
        Ok(Node { name: ir.op_name(op), is_commutative, operands, results, attrs })
    }

    fn name(&self, value: Value) -> Read<Name> {
        match self.ir.label(value) {
            Label::Text(text) => Ok(Name::new(text.strip_prefix(b".").unwrap_or(text))),
            _ => self.place.fail("each result in a rule needs a name of its own"),
        }
    }

    fn operand(&mut self, value: Value) -> Read<Operand> {
        let ty = self.ty(self.ir.type_of(value))?;
        if let Some(source) = self.constant(value)? {
            return Ok(Operand { source, ty });
        }
        let (name, values) = (self.name(value)?, &mut self.rule.values);
        let is_given = self.ir.origin(value) == Origin::Placeholder;
        let visible = &values[..self.matched.filter(|_| is_given).unwrap_or(values.len())];
        let variable = match (visible.iter().rposition(|&known| known == name), self.matched) {
            (Some(variable), None) => variable,
            (Some(variable), _) if !is_given => variable,
            (None, None) => {
                values.push(name);
                values.len() - 1
            }
            (found, Some(_)) => match found.and_then(|it| Some((it, matched_type(self.rule, it)?)))
            {
                Some((variable, before)) if before == ty || self.reader.is_lowering => variable,
                Some(_) => {
                    return self.place.fail(format!("`%{name}` has another type after `to`"));
                }
                None => {
                    return self
                        .place
                        .fail(format!("`%{name}` is no operand of the ops that the rule matches"));
                }
            },
        };
        Ok(Operand { source: Source::Value(variable), ty })
    }

    /// What `value` stands for, if it is a hole or a constant.
    fn constant(&self, value: Value) -> Read<Option<Source>> {
        let (ir, language) = (self.ir, self.reader.language);
        let position =
            |label: &[u8]| std::str::from_utf8(label.strip_prefix(b"$")?).ok()?.parse().ok();
        if let Label::Text(label) = ir.label(value)
            && let Some(hole) = position(label).and_then(|at: usize| self.holes.get(at))
        {
            return match language.width(ir.type_of(value)) {
                Some(_) => Ok(Some(Source::Number(expression(self.rule, hole.place)?))),
                None => hole.place.fail("only an integer or a float can be a constant operand"),
            };
        }
        let number =
            language.number(ir, value).filter(|_| language.width(ir.type_of(value)).is_some());
        Ok(match (number, language.format(ir.type_of(value))) {
            (Some(bits), Some(format)) => {
                bits.to_u128().map(|bits| Source::Float(Float::from_bits(format, bits)))
            }
            (Some(bits), None) => {
                bits.to_i128().map(|number| self.number(number)).transpose()?.map(Source::Number)
            }
            (None, _) => match ir.as_constant(value) {
                Some(content) => Some(Source::Pooled(self.plain(content)?)),
                None => None,
            },
        })
    }

    fn hole_of(&self, number: i128) -> Option<&Hole<'_>> {
        self.holes.iter().find(|hole| hole.number.map(i128::from) == Some(number))
    }

    fn number(&self, number: i128) -> Read<Expression> {
        self.hole_of(number)
            .map_or(Ok(Expression::literal(number)), |hole| expression(self.rule, hole.place))
    }

    fn variable(&self, ty: Type) -> Option<TypePattern> {
        self.reader.types.iter().position(|it| it.1 == ty).map(TypePattern::Variable)
    }

    fn ty(&self, ty: Type) -> Read<TypePattern> {
        self.variable(ty).map_or_else(|| self.plain(ty.into()).map(|_| TypePattern::Exact(ty)), Ok)
    }

    fn attribute(&self, value: Attr) -> Read<AttrPattern> {
        if let Some(ty) = value.as_type() {
            return self.ty(ty).map(AttrPattern::Type);
        }
        // A plain integer has the type `i64` too.
        let ty = value.value_type().filter(|_| value.as_int().is_none());
        match value.to_int().and_then(|it| it.to_i128()) {
            Some(number)
                if self.hole_of(number).is_some()
                    || ty.is_some_and(|ty| self.variable(ty).is_some()) =>
            {
                Ok(AttrPattern::Number(self.number(number)?, ty.map(|ty| self.ty(ty)).transpose()?))
            }
            _ => self.plain(value).map(AttrPattern::Exact),
        }
    }

    /// `term`, which must hold no probe. Recurses as deep as terms nest, which has a limit.
    fn plain(&self, term: Attr) -> Read<Attr> {
        let inner: Vec<Attr> = match term.kind() {
            AttrKind::Type(ty) if self.variable(ty).is_some() => return self.place.fail(NESTED),
            AttrKind::Int(number) if self.hole_of(number.into()).is_some() => {
                return self.place.fail(NESTED);
            }
            AttrKind::Symbol(_) => {
                return self.place.fail("a rule cannot name a symbol, since it knows no module");
            }
            AttrKind::Type(ty) => ty.params().to_vec(),
            _ => term
                .items()
                .iter()
                .copied()
                .chain(term.fields().iter().map(|it| it.value))
                .collect(),
        };
        inner.into_iter().try_for_each(|it| self.plain(it).map(drop)).map(|()| term)
    }
}

const NESTED: &str =
    "a variable stands for a whole type, operand or attribute, and not for a part of one";
