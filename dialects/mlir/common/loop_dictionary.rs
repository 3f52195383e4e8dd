//! The dictionary that opens a `vector.contract` or a `linalg.generic`, in which the cases of
//! `iterator_types` are written as strings.

use phiral_sdk::syntax::{AsmParser, AsmPrinter};
use phiral_sdk::{Attr, AttrKind, Field, name};

/// Each case of a dialect's `iterator_type`, with its keyword.
pub(crate) type Iterators = [(Attr, &'static str); 2];

/// What is missing or is no case stays so, for the verifier to report.
pub(crate) fn read(parser: &mut AsmParser<'_>, iterators: Iterators) -> Option<()> {
    for field in parser.attribute()?.fields() {
        let case = |&item: &Attr| {
            iterators.iter().find(|it| item.as_str() == Some(it.1)).map_or(item, |it| it.0)
        };
        let value = match field.value.kind() {
            AttrKind::List(items) if field.name == name!("iterator_types") => {
                Attr::list(&items.iter().map(case).collect::<Vec<_>>())
            }
            _ => field.value,
        };
        parser.add_field(Field::new(field.name, value));
    }
    Some(())
}

/// `properties` are in alphabetical order.
pub(crate) fn print(
    printer: &mut AsmPrinter<'_>,
    properties: &[&str],
    iterators: Iterators,
) -> Option<()> {
    let keyword = |item: &Attr| Some(Attr::string(iterators.iter().find(|it| it.0 == *item)?.1));
    let mut fields = Vec::new();
    for &name in properties {
        let Some(mut value) = printer.get(name) else { continue };
        if name == "iterator_types" {
            value = Attr::list(&value.items().iter().map(keyword).collect::<Option<Vec<_>>>()?);
        }
        fields.push(Field::new(name, value));
    }
    printer.term(Attr::dict(&fields));
    Some(())
}
