//! The two ways to write a map with its operands: `#map(%i)[%n]`, and `[%i + symbol(%n)]`.

use std::collections::HashMap;

use phiral_sdk::builtin::*;
use phiral_sdk::syntax::{AsmParser, AsmPrinter};
use phiral_sdk::{Attr, NESTING_LIMIT, Span, Value};

/// The map of an `affine_map` or an `affine_set`.
pub(super) fn map_of(attr: Attr) -> Option<AffineMap> {
    attr.as_affine_map().or_else(|| Some(attr.as_integer_set()?.map()))
}

/// Reads `(%i)[%n]` into `part`. With a `map`, they must be its dimensions and its symbols.
pub(super) fn read_arguments(
    parser: &mut AsmParser<'_>,
    map: Option<AffineMap>,
    part: &str,
) -> Option<()> {
    let start = parser.span();
    let dimensions = parser.list("(", ")", AsmParser::value)?;
    let symbols =
        if parser.peek("[") { parser.list("[", "]", AsmParser::value)? } else { Vec::new() };
    let counts = map.map(|map| (map.dimension_count(), map.symbol_count()));
    if let Some((d, s)) = counts.filter(|&counts| counts != (dimensions.len(), symbols.len())) {
        return parser.error(start, format_args!("expected {d} dimensions and {s} symbols"));
    }
    dimensions.into_iter().chain(symbols).for_each(|name| parser.add_operand(part, name));
    Some(())
}

pub(super) fn print_arguments(
    printer: &mut AsmPrinter<'_>,
    map: AffineMap,
    values: &[Value],
) -> Option<()> {
    (values.len() == map.input_count()).then_some(())?;
    let (dimensions, symbols) = values.split_at(map.dimension_count());
    printer.token("(").list(dimensions, AsmPrinter::value).token(")");
    if !symbols.is_empty() {
        printer.token("").token("[").list(symbols, AsmPrinter::value).token("]");
    }
    Some(())
}

pub(super) fn read_map_inputs(parser: &mut AsmParser<'_>) -> Option<()> {
    read_arguments(parser, parser.get("map").and_then(map_of), "inputs")
}

/// For `min` and `max`, MLIR takes the inputs however the brackets divide them.
pub(super) fn read_any_inputs(parser: &mut AsmParser<'_>) -> Option<()> {
    read_arguments(parser, None, "inputs")
}

pub(super) fn print_map_inputs(printer: &mut AsmPrinter<'_>) -> Option<()> {
    print_arguments(printer, map_of(printer.get("map")?)?, printer.values("inputs"))
}

pub(super) fn read_set_inputs(parser: &mut AsmParser<'_>) -> Option<()> {
    read_arguments(parser, parser.get("condition").and_then(map_of), "inputs")
}

pub(super) fn print_set_inputs(printer: &mut AsmPrinter<'_>) -> Option<()> {
    print_arguments(printer, map_of(printer.get("condition")?)?, printer.values("inputs"))
}

pub(super) fn read_subscripts(parser: &mut AsmParser<'_>) -> Option<()> {
    let (map, names) = subscripts(parser)?;
    parser.set("map", map);
    names.into_iter().for_each(|name| parser.add_operand("inputs", name));
    Some(())
}

pub(super) fn print_subscripts(printer: &mut AsmPrinter<'_>) -> Option<()> {
    write_subscripts(printer, printer.get("map")?.as_affine_map()?, printer.values("inputs"))
}

/// MLIR writes this property as a unit or as `false`, and also reads `true`.
pub(super) fn is_disjoint(property: Option<Attr>) -> bool {
    property.is_some_and(|property| property != Attr::bool(false))
}

pub(super) fn read_disjoint(parser: &mut AsmParser<'_>) -> Option<()> {
    let property = if parser.eat("disjoint") { Attr::unit() } else { Attr::bool(false) };
    parser.set("disjoint", property);
    Some(())
}

pub(super) fn print_disjoint(printer: &mut AsmPrinter<'_>) -> Option<()> {
    match printer.get("disjoint")? {
        property if property == Attr::unit() => _ = printer.token("disjoint"),
        property => (property == Attr::bool(false)).then_some(())?,
    }
    Some(())
}

/// Reads `[%i + 1, symbol(%n)]`, and returns the map with the names of its operands.
pub(super) fn subscripts(parser: &mut AsmParser<'_>) -> Option<(AffineMap, Vec<Span>)> {
    let mut inputs = Inputs::default();
    let results = parser.list("[", "]", |parser| inputs.expression(parser))?;
    Some(inputs.finish(&results))
}

pub(super) fn write_subscripts(
    printer: &mut AsmPrinter<'_>,
    map: AffineMap,
    values: &[Value],
) -> Option<()> {
    reads_back(map, values)?;
    let results = map.results();
    printer.token("[").list(&results, |printer, it| write_expression(printer, it, map, values));
    printer.token("]");
    Some(())
}

/// The text numbers the inputs as they appear, so it cannot say that one is unused or out of order.
pub(super) fn reads_back(map: AffineMap, values: &[Value]) -> Option<()> {
    let (mut dimensions, mut symbols) = (0, 0);
    let mut is_early = |expr: AffineExpr| {
        let (position, seen) = match expr.kind() {
            AffineKind::Dimension(position) => (position, &mut dimensions),
            AffineKind::Symbol(position) => (position, &mut symbols),
            _ => return false,
        };
        *seen += usize::from(position == *seen);
        position >= *seen
    };
    let is_in_order = !map.results().iter().any(|result| result.any(&mut is_early));
    let is_whole = (dimensions, symbols) == (map.dimension_count(), map.symbol_count());
    (is_in_order && is_whole && values.len() == map.input_count()).then_some(())
}

/// Prints `expr`, a result of `map`, with the names of `values`.
pub(super) fn write_expression<'p, 'a>(
    printer: &'p mut AsmPrinter<'a>,
    expr: AffineExpr,
    map: AffineMap,
    values: &[Value],
) -> &'p mut AsmPrinter<'a> {
    if let Some(position) = expr.as_dimension() {
        return printer.value(values[position]);
    }
    let mut named = Vec::new();
    let text = expr.spell(&mut |text, input| match input {
        AffineKind::Symbol(position) => {
            text.push_str("symbol(%)");
            named.push(values[map.dimension_count() + position]);
        }
        AffineKind::Dimension(position) => {
            text.push('%');
            named.push(values[position]);
        }
        _ => {}
    });
    let mut pieces = text.split('%').map(str::to_owned);
    printer.text(pieces.next().unwrap_or_default());
    named.into_iter().zip(pieces).fold(printer, |printer, (value, piece)| {
        printer.token("").value(value).token("").text(piece)
    })
}

/// The values that some expressions name: dimensions, then symbols.
#[derive(Default)]
pub(super) struct Inputs<'a> {
    names: [Vec<Span>; 2],
    known: HashMap<(&'a [u8], bool), AffineExpr>,
    operators: usize,
    depth: usize,
}

impl<'a> Inputs<'a> {
    pub(super) fn finish(self, results: &[AffineExpr]) -> (AffineMap, Vec<Span>) {
        (AffineMap::new(self.names[0].len(), self.names[1].len(), results), self.names.concat())
    }

    pub(super) fn expression(&mut self, parser: &mut AsmParser<'a>) -> Option<AffineExpr> {
        self.operators = 0;
        self.sum(parser)
    }

    /// Takes one of `operators`, if it comes next.
    fn operator<T: Copy>(
        &mut self,
        parser: &mut AsmParser<'a>,
        operators: &[(&'static str, T)],
    ) -> Option<T> {
        let &(word, meaning) = operators.iter().find(|(word, _)| match word.len() {
            1 => parser.rest().starts_with(word.as_bytes()),
            _ => parser.peek(word),
        })?;
        parser.advance(word.len());
        self.operators += 1;
        Some(meaning)
    }

    fn sum(&mut self, parser: &mut AsmParser<'a>) -> Option<AffineExpr> {
        let mut sum = self.product(parser)?;
        while let Some(sign) = self.operator(parser, &[("+", 1), ("-", -1)]) {
            sum = sum + self.product(parser)? * sign;
        }
        Some(sum)
    }

    fn product(&mut self, parser: &mut AsmParser<'a>) -> Option<AffineExpr> {
        const OPERATORS: [(&str, AffineOp); 4] = [
            ("*", AffineOp::Mul),
            ("mod", AffineOp::Mod),
            ("floordiv", AffineOp::FloorDiv),
            ("ceildiv", AffineOp::CeilDiv),
        ];
        let mut left = self.term(parser)?;
        while let Some(op) = self.operator(parser, &OPERATORS) {
            let (span, right) = (parser.span(), self.term(parser)?);
            if !(right.is_symbolic() || op == AffineOp::Mul && left.is_symbolic()) {
                return parser
                    .error(span, "this is not affine; expected a number or a `symbol(..)`");
            }
            left = AffineExpr::binary(op, left, right);
        }
        Some(left)
    }

    fn term(&mut self, parser: &mut AsmParser<'a>) -> Option<AffineExpr> {
        if self.operators > AffineExpr::LARGEST || self.depth > NESTING_LIMIT {
            return parser
                .error(parser.span(), "this expression is past the limit on size or depth");
        }
        self.depth += 1;
        let term = if parser.rest().starts_with(b"%") {
            self.input(parser, false)?
        } else if self.operator(parser, &[("-", ())]).is_some() {
            -self.term(parser)?
        } else if parser.eat("symbol") {
            parser.expect("(")?;
            (self.input(parser, true)?, parser.expect(")")?).0
        } else if parser.eat("(") {
            (self.sum(parser)?, parser.expect(")")?).0
        } else {
            parser.integer().or_else(|| parser.expected("a value"))?.into()
        };
        self.depth -= 1;
        Some(term)
    }

    fn input(&mut self, parser: &mut AsmParser<'a>, is_symbol: bool) -> Option<AffineExpr> {
        let name = parser.value()?;
        let names = &mut self.names[usize::from(is_symbol)];
        Some(*self.known.entry((parser.text(name), is_symbol)).or_insert_with(|| {
            names.push(name);
            let input = if is_symbol { AffineExpr::symbol } else { AffineExpr::dimension };
            input(names.len() - 1)
        }))
    }
}
