//! Constants and memory.

use phiral_sdk::interfaces::{Constants, Effect, EffectKind, MemoryEffects};
use phiral_sdk::{Attr, Ir, Op, Type, Value};

use super::Ll;
use crate::fold;
use crate::prelude::*;

impl Constants for Ll {
    fn evaluate(&self, ir: &Ir, op: Op, constants: Vec<Option<Attr>>) -> Vec<Option<Attr>> {
        if constants.iter().all(Option::is_none) {
            return Vec::new();
        }
        let typed = |(content, &value): (Option<Attr>, &Value)| {
            Some(Constant { ty: ir.type_of(value), content: content? })
        };
        let operands: Vec<_> = constants.into_iter().zip(ir.operands(op)).map(typed).collect();
        fold::evaluate(ir, op, &operands).map(|it| Some(it.content)).into_iter().collect()
    }

    fn materialize(&self, ir: &mut Ir, _: Op, ty: Type, content: Attr) -> Option<Value> {
        (ty != types::x86_amx()).then(|| ir.constant(ty, content))
    }

    fn common(&self, _: &Ir, ty: Type, first: Attr, second: Attr) -> Option<Attr> {
        let [first, second] = [first, second].map(|content| Constant { ty, content });
        Some(fold::common(first, second)?.content)
    }
}

impl MemoryEffects for Ll {
    /// A volatile or atomic access does more than touch its own memory.
    fn effects(&self, ir: &Ir, op: Op) -> Option<Vec<Effect>> {
        let (kind, is_simple) = match ir.view::<LoadOp>(op) {
            Some(load) => (EffectKind::Read, load.is_simple(ir)),
            None => (EffectKind::Write, ir.view::<StoreOp>(op)?.is_simple(ir)),
        };
        is_simple.then(|| vec![Effect { kind, on: ir.operands(op).last().copied() }])
    }
}
