//! The builtin dialect: modules, and the ops that frame a `.mlir` file.

use phiral_sdk::interfaces::Spelling;
use phiral_sdk::{Attr, Dialect, Ir, Methods, Name, OpView};

/// The dialect, for an executable to register.
pub const DIALECT: Dialect = Dialect::new("builtin", "Modules, and what frames a .mlir file", OPS)
    .location_attributes(&["builtin.loc", "builtin.argument_locs", "builtin.aliases"])
    .hint_attributes(&["builtin.properties"])
    .implements(&Methods::<dyn Spelling>::of(&MlirSpelling));

struct MlirSpelling;

impl Spelling for MlirSpelling {
    fn spell(&self, ir: &Ir, term: Attr) -> Option<Name> {
        Some(Name::new(phiral_syntax::spell(ir, term)))
    }
}

phiral_sdk::define_ops! {
    const OPS;

    /// Holds functions and other symbols, in one block.
    ModuleOp = "builtin.module" {
        regions(body)
        traits(ISOLATED, SYMBOL_TABLE, GRAPH_REGIONS, NO_TERMINATOR)
        verify(verify_module)
    }

    /// Stands for a conversion between types that a later pass will remove.
    CastOp = "builtin.unrealized_conversion_cast" {
        operands(; inputs) results(; outputs) traits(SPECULATABLE)
    }

    /// Gives a short name to a type or an attribute.
    AliasOp = "builtin.alias" { attributes(sym_name, value) traits(FRAMING) }

    /// The resources at the end of a file, as a dictionary.
    ResourcesOp = "builtin.resources" { attributes(value) traits(FRAMING) }
}

fn verify_module(ir: &Ir, module: ModuleOp) {
    let blocks: Vec<_> = ir.blocks(module.body(ir)).collect();
    if !matches!(blocks[..], [only] if ir.arguments(only).is_empty()) {
        return ir.error(module.op(), "a module has one block, without arguments");
    }
    let mut defined = std::collections::HashSet::new();
    for op in ir.ops(blocks[0]) {
        if let Some(symbol) = ir.symbol_of(op).filter(|&symbol| !defined.insert(symbol)) {
            ir.error(op, format_args!("`{symbol}` is defined twice"));
        }
    }
}
