//! An op in the generic form, from its name on.

use phiral_sdk::{Attr, Field, Name, Span, Type};
use smallvec::SmallVec;

use super::ops::{Parts, counted, repeated};
use super::{Match, Reader, child};
use crate::declared::Declared;
use crate::grammar::Rule;
use crate::spelling::unquote;
use crate::vocabulary::*;

impl Reader<'_> {
    /// Returns the op's name, and where it ends.
    pub(super) fn generic(
        &mut self,
        head: Match<'_>,
        written: Match<'_>,
        parts: &mut Parts,
    ) -> Option<(Name, usize)> {
        let intern = |_: &mut Self, name: Match<'_>| Some(Attr::string(unquote(name.text())));
        let name = self.remembered(written, intern)?.as_name()?;
        if name.as_bytes().is_empty() {
            return self.fail(written, "an op needs a name");
        }
        for successor in head.find(Rule::successors).iter().flat_map(|list| list.children()) {
            self.add_successor(successor.span(), parts);
        }
        let operands = head.find(Rule::operands)?;
        let end = self.matching(Rule::after_uses, head.end(), |reader, rest| {
            let properties = rest.find(Rule::properties);
            if let Some(tail) = rest.find(Rule::op_tail) {
                return reader.op_tail(name, operands, properties, tail, parts);
            }
            let (mut at, mut done) = (rest.end(), false);
            while !done {
                at = reader.region(at, false, parts)?;
                (at, done) = reader.matching(Rule::after_region, at, |reader, next| {
                    let Some(tail) = next.find(Rule::op_tail) else {
                        return Some((next.end(), false));
                    };
                    Some((reader.op_tail(name, operands, properties, tail, parts)?, true))
                })?;
            }
            Some(at)
        })?;
        Some((name, end))
    }

    fn op_tail(
        &mut self,
        name: Name,
        operands: Match<'_>,
        properties: Option<Match<'_>>,
        tail: Match<'_>,
        parts: &mut Parts,
    ) -> Option<usize> {
        let mut rest = tail.children();
        let attributes = match rest.next_if(Rule::dictionary) {
            Some(dictionary) => self.op_dictionary(dictionary)?.fields(),
            None => &[],
        };
        let declared = self.declared.get(self.ir, name);
        if let Some(properties) = properties {
            self.properties(child(properties, 0), attributes, &declared, parts)?;
        }
        parts.fields.extend_from_slice(attributes);
        if !declared.properties.is_empty() {
            parts.arrange(&declared);
        }
        let signature = rest.next()?;
        let ty = self.remembered(signature, Self::attribute)?.as_type()?;
        self.apply_signature(operands, ty, signature.span(), parts)?;
        rest.next().map_or(Some(signature.end()), |location| self.op_location(location, parts))
    }

    /// Gives the op its operands and results, by the type `ty` that is written at `place`.
    fn apply_signature(
        &mut self,
        operands: Match<'_>,
        ty: Type,
        place: Span,
        parts: &mut Parts,
    ) -> Option<()> {
        let Some((inputs, results)) = ty.as_function() else {
            return self.fail(place, "expected a function type, such as `(i32) -> i32`");
        };
        let (count, stated) = (operands.children().count(), inputs.len());
        if count != stated {
            let count = counted(count, "operand");
            let message = format_args!("the op has {count}, but its type lists {stated}");
            return self.fail(place, message);
        }
        for (operand, &ty) in operands.children().zip(inputs) {
            self.add_operand(operand.span(), Some(ty), parts)?;
        }
        results.iter().for_each(|&ty| parts.results.push(ty));
        Some(())
    }

    fn properties(
        &mut self,
        node: Match<'_>,
        attributes: &[Field],
        declared: &Declared,
        parts: &mut Parts,
    ) -> Option<()> {
        let whole = match node.rule() {
            Rule::dictionary => self.op_dictionary(node)?,
            _ => self.attribute(node)?,
        };
        let fields = if node.rule() == Rule::dictionary { whole.fields() } else { &[] };
        let clashes = !attributes.is_empty() && repeated(fields.iter().chain(attributes)).is_some();
        if clashes && !declared.properties.is_empty() {
            let index = repeated(attributes.iter().chain(fields))? - attributes.len();
            return self.fail(node, format_args!("`{}` is given twice", fields[index].name));
        } else if node.rule() == Rule::dictionary && !declared.properties.is_empty() {
            let (known, others): (SmallVec<[Field; 8]>, _) =
                fields.iter().copied().partition(|field| declared.is_property(field.name));
            parts.fields.extend(known);
            if !others.is_empty() {
                parts.add_properties(&others);
            }
        } else if fields.is_empty() || clashes {
            parts.fields.push(Field::new(&PROPERTIES, Attr::node(&PROPERTIES, &[whole])));
        } else {
            parts.add_properties(fields);
        }
        Some(())
    }
}

impl Parts {
    /// Puts the declared properties first and in their order, as custom syntax and builders do,
    /// and adds their defaults.
    fn arrange(&mut self, declared: &Declared) {
        let given = |&(name, default): &(Name, Option<Attr>)| {
            Some(Field::new(name, Field::find(&self.fields, name).or(default)?))
        };
        let others = self.fields.iter().copied().filter(|field| !declared.is_property(field.name));
        self.fields = declared.properties.iter().filter_map(given).chain(others).collect();
    }
}
