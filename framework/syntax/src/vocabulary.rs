//! The names under which MLIR's own constructs are kept in the IR.

use phiral_sdk::{StaticName, Symbol, name};

macro_rules! names {
    ($($(#[$doc:meta])* $constant:ident = $text:literal;)*) => {$(
        $(#[$doc])*
        pub(crate) static $constant: StaticName = StaticName::new($text);
    )*};
}

names! {
    MODULE = "builtin.module";
    /// The outermost module is split, so its two ends are ops that stand beside its contents.
    MODULE_BEGIN = "builtin.module_begin";
    MODULE_END = "builtin.module_end";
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
    ATTRIBUTES = "attributes";
    VALUE = "value";

    /// A type or attribute that is kept as its one parameter, its text.
    SPELLED = "builtin.spelled";
    FLOAT = "builtin.float";
    ARRAY = "builtin.array";
    DISTINCT = "builtin.distinct";
    NESTED_SYMBOL = "builtin.nested_symbol";
}

/// The extent of a dimension written `?`.
pub(crate) const DYNAMIC: i64 = -1;

/// The symbols through which the two ends of the outermost module see each other.
pub(crate) fn module_ends() -> [Symbol; 2] {
    ["module_begin", "module_end"].map(|end| Symbol::named(name!("builtin."), end))
}
