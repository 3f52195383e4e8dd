//! The builtin dialect: modules, and the ops that frame a `.mlir` file.

mod notation;

use phiral_sdk::interfaces::{Canonicalize, Notation, Spelling};
use phiral_sdk::semantics::{Formula, Meaning};
use phiral_sdk::{Attachment, Attr, Dialect, Ir, Methods, Name, Op, OpView, Subject, Value};

use declared::{ModuleOp, UnrealizedConversionCastOp};

mod declared {
    phiral_sdk::include_dialect!("builtin");
}

/// The dialect, for an executable to register.
pub const DIALECT: Dialect = declared::DIALECT
    .location_attributes(&["builtin.loc", "builtin.argument_locs", "builtin.aliases"])
    .hint_attributes(&["builtin.properties"])
    .interfaces(&[
        Attachment::new(CAST, &Methods::<dyn Canonicalize>::of(&Casts)),
        Attachment::new(CAST, &Methods::<dyn Meaning>::of(&Casts)),
    ])
    .implements(&Methods::<dyn Notation>::of(&notation::Mlir))
    .implements(&Methods::<dyn Spelling>::of(&MlirSpelling));

const CAST: &str = "builtin.unrealized_conversion_cast";

struct MlirSpelling;

impl Spelling for MlirSpelling {
    fn spell(&self, ir: &Ir, term: Attr) -> Option<Name> {
        Some(Name::new(phiral_syntax::spell(ir, term)))
    }

    fn spell_part(&self, ir: &Ir, _: Op, part: Subject) -> Option<String> {
        phiral_syntax::spell_part(ir, part)
    }
}

struct Casts;

impl Meaning for Casts {
    /// One between types that are made of the same scalars keeps them, as a lowering's casts do.
    fn of_op(&self, ir: &Ir, cast: Op) -> Formula {
        Formula::of(ir, cast, |this| this.produce(&this.operands(0..)))
    }
}

impl Canonicalize for Casts {
    /// Removes a cast that changes no type, or that undoes the one before it.
    fn canonicalize(&self, ir: &mut Ir, cast: Op) -> bool {
        let (inputs, outputs) = (ir.operands(cast), ir.results(cast).to_vec());
        let earlier = inputs.first().and_then(|&it| ir.producer::<UnrealizedConversionCastOp>(it));
        let sources = earlier.filter(|it| it.outputs(ir) == inputs).map(|it| it.inputs(ir));
        let type_of = |&value: &Value| ir.type_of(value);
        let fits = |values: &&[Value]| {
            values.iter().map(type_of).eq(outputs.iter().map(type_of))
                && values.iter().all(|&value| ir.defining_op(value) != Some(cast))
        };
        let Some(values) = [inputs].into_iter().chain(sources).find(fits) else { return false };
        for (output, value) in outputs.iter().copied().zip(values.to_vec()) {
            ir.replace_uses(output, value);
        }
        ir.erase(cast);
        true
    }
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
