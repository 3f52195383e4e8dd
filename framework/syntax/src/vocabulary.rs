//! The names under which MLIR's own constructs are kept in the IR.

use phiral_sdk::builtin::BuiltinType;
use phiral_sdk::{StaticName, Symbol, Type, name};

macro_rules! names {
    ($($(#[$doc:meta])* $constant:ident = $text:literal;)*) => {$(
        $(#[$doc])*
        pub(crate) static $constant: StaticName = StaticName::new($text);
    )*};
}

names! {
    MODULE = "builtin.module";
    /// Both the op that defines an alias, and a type alias that an outline cannot resolve.
    ALIAS = "builtin.alias";
    RESOURCES = "builtin.resources";
    /// Spelled as an op, and read as a pooled constant.
    CONSTANT = "phiral.constant";

    /// On an op: the list of the attributes that were written as properties. Properties that
    /// cannot be merged with the attributes are instead the one parameter of a node of this name.
    PROPERTIES = "builtin.properties";
    LOCATION = "builtin.loc";
    /// On an op: for each argument of each of its blocks, a location or unit.
    ARGUMENT_LOCATIONS = "builtin.argument_locs";
    /// On a top-level op: a list of each alias that its text used, followed by that alias's value.
    ALIASES = "builtin.aliases";
    /// On the outline of an alias that uses others: the text of its value.
    TEXT = "text";
    VALUE = "value";

    /// A type or attribute that is kept as its one parameter, its text.
    SPELLED = "builtin.spelled";
    /// The bytes of a resource, as strings.
    BLOB = "builtin.blob";
    DISTINCT = "builtin.distinct";
}

/// Whether `symbol` has the form `#name`.
pub(crate) fn is_alias_symbol(symbol: Symbol) -> bool {
    symbol.number().is_none() && symbol.space() == name!("#")
}

/// Whether `ty`, or the type of its elements, is an alias that an outline cannot resolve.
pub(crate) fn is_unresolved(ty: Type) -> bool {
    let element = ty.element_or_self();
    element.as_complex().unwrap_or(element).head() == ALIAS.get()
}
