//! The bounds of `affine.for`: `4`, `%n`, `#map(%i)[%n]`, or `max #map(%i)[%n]`.

use phiral_sdk::builtin::*;
use phiral_sdk::syntax::{AsmParser, AsmPrinter};

use super::syntax::{print_arguments, read_arguments};

struct Bound {
    map: &'static str,
    inputs: &'static str,
    /// What precedes a map of several results.
    keyword: &'static str,
}

const LOWER: Bound = Bound { map: "lowerBoundMap", inputs: "lower_inputs", keyword: "max" };
const UPPER: Bound = Bound { map: "upperBoundMap", inputs: "upper_inputs", keyword: "min" };

pub(super) fn read_lower(parser: &mut AsmParser<'_>) -> Option<()> {
    LOWER.read(parser)
}

pub(super) fn read_upper(parser: &mut AsmParser<'_>) -> Option<()> {
    UPPER.read(parser)
}

pub(super) fn print_lower(printer: &mut AsmPrinter<'_>) -> Option<()> {
    LOWER.print(printer)
}

pub(super) fn print_upper(printer: &mut AsmPrinter<'_>) -> Option<()> {
    UPPER.print(printer)
}

/// What a bound that is just a value stands for.
fn symbol_map() -> AffineMap {
    AffineMap::new(0, 1, &[AffineExpr::symbol(0)])
}

impl Bound {
    fn read(&self, parser: &mut AsmParser<'_>) -> Option<()> {
        let has_keyword = parser.eat(self.keyword);
        if let Some(name) = parser.value() {
            parser.add_operand(self.inputs, name);
            parser.set(self.map, symbol_map());
        } else if let Some(number) = parser.integer() {
            parser.set(self.map, AffineMap::constant(number));
        } else {
            let (span, attr) = (parser.span(), parser.attribute()?);
            let map = attr.as_affine_map();
            if !has_keyword && map.is_some_and(|map| map.result_count() > 1) {
                let keyword = self.keyword;
                return parser
                    .error(span, format_args!("a bound of several results needs `{keyword}`"));
            }
            parser.set(self.map, attr);
            read_arguments(parser, map, self.inputs)?;
        }
        Some(())
    }

    fn print(&self, printer: &mut AsmPrinter<'_>) -> Option<()> {
        let (map, inputs) = (printer.get(self.map)?.as_affine_map()?, printer.values(self.inputs));
        match (inputs, map.as_constant()) {
            ([], Some(number)) if map.input_count() == 0 => printer.integer(number),
            (&[only], _) if map == symbol_map() => printer.value(only),
            _ => {
                if map.result_count() > 1 {
                    printer.token(self.keyword);
                }
                return print_arguments(printer.term(map), map, inputs);
            }
        };
        Some(())
    }
}
