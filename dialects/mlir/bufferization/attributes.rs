//! The attributes that steer bufferization, on the ops of other dialects and on their arguments.

use phiral_sdk::builtin::{BuiltinAttr, Strided};
use phiral_sdk::interfaces::EffectKind;
use phiral_sdk::{DialectAttributes, Field, Ir, Op};

pub(super) struct Hints;

impl DialectAttributes for Hints {
    fn verify_on_op(&self, ir: &Ir, op: Op, Field { name, .. }: Field) {
        let mut effects = ir.effects(op).into_iter().flatten();
        if name.as_str() != "bufferization.manual_deallocation" {
            ir.error(op, format_args!("an op cannot have `{name}`"));
        } else if !effects.any(|it| matches!(it.kind, EffectKind::Allocate | EffectKind::Free)) {
            ir.error(op, format_args!("only an op that allocates or frees can have `{name}`"));
        }
    }

    fn verify_on_argument(&self, ir: &Ir, function: Op, Field { name, value }: Field) {
        let has_body = ir.regions(function).iter().any(|&body| ir.entry_block(body).is_some());
        let (fits, rule) = match name.as_str() {
            "bufferization.writable" => (
                value.as_bool().is_some() && has_body,
                "is `true` or `false`, in a function that has a body",
            ),
            "bufferization.access" => (
                matches!(value.as_str(), Some("none" | "read" | "write" | "read-write")),
                r#"is "none", "read", "write" or "read-write""#,
            ),
            "bufferization.buffer_layout" => {
                (value.as_affine_map().is_some() || Strided::of(value).is_some(), "is a layout")
            }
            _ => (false, "is no attribute of an argument"),
        };
        if !fits {
            ir.error(function, format_args!("`{name}` {rule}"));
        }
    }
}
