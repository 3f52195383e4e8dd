//! The syntax of `affine.parallel`: `(0, max(%i, 1)) to (8, 8) step (1, 2) reduce ("addf") -> (f32)`.
//!
//! One map holds the bounds of all dimensions, and a list says how many results each one has.

use phiral_sdk::builtin::*;
use phiral_sdk::syntax::{AsmParser, AsmPrinter};
use phiral_sdk::{Attr, Type};

use super::syntax::{Inputs, reads_back, write_expression};
use crate::memref::AtomicKind;

/// For each side: the word before it, its map, its groups, and the word around a group.
const SIDES: [[&str; 4]; 2] = [
    ["=", "lowerBoundsMap", "lowerBoundsGroups", "max"],
    ["to", "upperBoundsMap", "upperBoundsGroups", "min"],
];

fn numbers(numbers: impl IntoIterator<Item = i64>) -> Attr {
    Attr::list(&numbers.into_iter().map(Attr::int).collect::<Vec<_>>())
}

pub(super) fn read(parser: &mut AsmParser<'_>) -> Option<()> {
    for [before, map_name, groups_name, keyword] in SIDES {
        parser.expect(before)?;
        let mut inputs = Inputs::default();
        let groups = parser.list("(", ")", |parser| match parser.eat(keyword) {
            true => parser.list("(", ")", |parser| inputs.expression(parser)),
            false => Some(vec![inputs.expression(parser)?]),
        })?;
        let (map, names) = inputs.finish(&groups.concat());
        let sizes: Vec<Attr> =
            groups.iter().map(|it| Attr::integer(it.len() as i64, Type::int(32))).collect();
        parser.set(map_name, map);
        parser.set(
            groups_name,
            Dense::new(Type::tensor(&[sizes.len() as i64], Type::int(32)), &sizes)?,
        );
        names.into_iter().for_each(|name| parser.add_operand("inputs", name));
    }
    let steps = match parser.eat("step") {
        true => parser.list("(", ")", AsmParser::integer)?,
        false => vec![1; parser.count("counters")],
    };
    parser.set("steps", numbers(steps));
    let reductions =
        if parser.eat("reduce") { parser.list("(", ")", reduction)? } else { Vec::new() };
    parser.set("reductions", numbers(reductions));
    if parser.eat("->") {
        parser.result_types()?.into_iter().for_each(|ty| parser.add_type("outputs", ty));
    }
    Some(())
}

fn reduction(parser: &mut AsmParser<'_>) -> Option<i64> {
    let (span, word) = (parser.span(), parser.attribute()?.as_str());
    let kind = AtomicKind::CASES.iter().find(|kind| Some(kind.keyword()) == word);
    let message = "expected a kind of reduction, such as \"addf\"";
    kind.map(|kind| kind.number()).or_else(|| parser.error(span, message))
}

pub(super) fn print(printer: &mut AsmPrinter<'_>) -> Option<()> {
    let mut rest = printer.values("inputs");
    for [before, map_name, groups_name, keyword] in SIDES {
        let map = printer.get(map_name)?.as_affine_map()?;
        let (values, results) = (rest.split_off(..map.input_count())?, map.results());
        reads_back(map, values)?;
        let (mut left, sizes) = (&results[..], printer.get(groups_name)?.as_dense()?.integers()?);
        let groups: Vec<_> =
            sizes.iter().map(|&size| left.split_off(..size as usize)).collect::<Option<_>>()?;
        printer.token(before).token(" ").token("(").list(&groups, |printer, group| match *group {
            [only] => write_expression(printer, only, map, values),
            _ => {
                printer.token(keyword).token("(");
                printer
                    .list(group, |printer, it| write_expression(printer, it, map, values))
                    .token(")")
            }
        });
        printer.token(")");
    }
    let steps = printer.get("steps")?.items();
    if steps.iter().any(|step| step.as_int() != Some(1)) {
        printer.token("step").token(" ").token("(").list(steps, AsmPrinter::term).token(")");
    }
    let word = |&kind: &Attr| Some(Attr::string(AtomicKind::of(kind)?.keyword()));
    let words: Vec<Attr> =
        printer.get("reductions")?.items().iter().map(word).collect::<Option<_>>()?;
    let types: Vec<Type> =
        printer.values("outputs").iter().map(|&it| printer.ir().type_of(it)).collect();
    if !types.is_empty() {
        printer.token("reduce").token(" ").token("(").list(&words, AsmPrinter::term).token(")");
        printer.token("->").token("(").list(&types, AsmPrinter::term).token(")");
    }
    Some(())
}
