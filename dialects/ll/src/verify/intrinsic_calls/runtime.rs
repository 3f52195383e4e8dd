//! The intrinsics of memory, the stack, garbage collection and deoptimization.

use phiral_sdk::{Attr, OpView, Value, name};

use super::Ruling;
use crate::prelude::*;
use crate::verify::Verifier;
use crate::verify::calls::Call;
use crate::{Signature, symbols};

const ELEMENT_TYPE: &str = "needs an `elementtype` on its pointer";
const COLLECTOR: &str = "needs a function with a `gc`";
const SETUP: &str = "call.preallocated.setup";

impl Verifier<'_> {
    pub(super) fn runtime_ruling(&mut self, call: &Call<'_>, name: &str) -> Ruling {
        let (ir, arguments) = (self.ir, call.arguments);
        let number = |index| self.number_argument(call, index);
        let has_element_type =
            |index| call.view.param_attrs(ir, index).has(ir, name!("elementtype"));
        let has_collector =
            || self.function.op.is_none() || self.function_attr(&keys::GC).is_some();
        let deoptimizes = || call.view.bundles(ir).any(|(tag, _)| tag == name!("deopt"));
        Some(match name {
            "lifetime.start" | "lifetime.end" if arguments.len() == 1 => (
                ir.opcode_of(arguments[0]) == Some(Opcode::Alloca)
                    || ir.constant_of(arguments[0]).is_some_and(Constant::is_poison),
                "needs an `alloca`, or poison",
            ),
            "prefetch" => (
                number(1) < Some(2) && number(2) < Some(4) && number(3) < Some(2),
                "needs a kind below 2, a locality below 4 and a cache below 2",
            ),
            "memcpy.element.unordered.atomic"
            | "memmove.element.unordered.atomic"
            | "memset.element.unordered.atomic" => {
                let is_aligned = |index: usize| {
                    !call.argument_types()[index].is_pointer()
                        || call.view.param_attrs(ir, index).number(ir, name!("align")) >= number(3)
                };
                (
                    number(3).is_some_and(u64::is_power_of_two) && is_aligned(0) && is_aligned(1),
                    "needs an element size that is a power of two, and pointers aligned to it",
                )
            }
            "threadlocal.address" => (
                self.global_behind(arguments[0])
                    .is_some_and(|it| it.field(&keys::THREAD_LOCAL).is_some()),
                "needs a `thread_local` global",
            ),
            "assume" if call.site.has(&keys::BUNDLES) => {
                (ir.int_of(arguments[0]) == Some(-1), "needs the condition `true` beside bundles")
            }
            "experimental.memset.pattern" => {
                let ty = call.argument_types()[1];
                (self.expect_sized(ty, "repeat").is_ok(), "needs a pattern that has a size")
            }
            "get.dynamic.area.offset" => {
                let layout = crate::DataLayout::of(ir);
                let bits = layout.pointer_bits(layout.alloca_space());
                (call.signature.result == types::int(bits), "gives an integer of a pointer's width")
            }
            "stackprotector" => (self.slot_behind(arguments[1]).is_some(), "needs an `alloca`"),
            "init.trampoline" => (self.is_function(arguments[1]), "needs a function"),
            "localrecover" => (
                self.is_function(arguments[0])
                    && self.global_behind(arguments[0])?.field(&keys::DECLARATION).is_none(),
                "needs a function that this module defines",
            ),
            "localescape" => {
                let entry = self.function.op.and_then(|function| ir.entry_block(ir.body(function)));
                let is_static = |&value: &Value| {
                    let is_fixed =
                        |slot: AllocaOp| slot.count(ir).is_none_or(|it| ir.int_of(it).is_some());
                    ir.constant_of(value).is_some_and(Constant::is_zero)
                        || self
                            .slot_behind(value)
                            .is_some_and(|it| ir.block_of(it.op()) == entry && is_fixed(it))
                };
                let fits = ir.block_of(call.site.op) == entry && arguments.iter().all(is_static);
                let is_first = !std::mem::replace(&mut self.function.has_local_escape, true);
                (
                    is_first && fits,
                    "is called once, in the entry block, with that block's fixed slots",
                )
            }
            "eh.exceptioncode" | "eh.exceptionpointer" => {
                (ir.opcode_of(arguments[0]) == Some(Opcode::CatchPad), "needs a `catchpad`")
            }
            "call.preallocated.arg" | "call.preallocated.teardown" => {
                let setup =
                    ir.producer::<CallOp>(arguments[0]).filter(|it| it.is_intrinsic(ir, SETUP));
                let count = setup.and_then(|setup| ir.uint_of(*setup.arguments(ir).first()?));
                let is_typed =
                    arguments.len() == 1 || call.view.function_attrs(ir).has(ir, "preallocated");
                (
                    number(1) < count && is_typed,
                    "needs the token of a setup; an argument also needs its index and `preallocated`",
                )
            }
            "gcroot" if has_collector() => {
                let metadata = ir.constant_of(arguments[1]);
                let fits =
                    self.slot_behind(arguments[0]).zip(metadata).is_some_and(|(slot, metadata)| {
                        slot.element_type(ir).is_pointer() || !metadata.is_zero()
                    });
                (
                    fits,
                    "needs an `alloca` and a constant, which may be null if the slot holds a pointer",
                )
            }
            "gcroot" | "gcread" | "gcwrite" => (has_collector(), COLLECTOR),
            "experimental.gc.statepoint" if !has_collector() => (false, COLLECTOR),
            "experimental.gc.statepoint" => (
                self.is_sound_statepoint(call),
                "needs a function type in `elementtype`, that function's arguments, and two zeros",
            ),
            "experimental.gc.result" => {
                let returned =
                    self.statepoint(arguments[0]).and_then(|it| self.wrapped_signature(it));
                let fits = returned.is_some_and(|it| it.result == call.signature.result)
                    || ir.constant_of(arguments[0]).is_some_and(Constant::is_undef_or_poison);
                (fits && has_collector(), "needs a statepoint whose callee returns its type")
            }
            "experimental.gc.relocate" => (
                self.is_sound_relocation(call),
                "needs a statepoint, and the indices of live pointers of its own kind",
            ),
            "experimental.guard" => (deoptimizes(), "needs a \"deopt\" bundle"),
            "experimental.deoptimize" => {
                let mut following =
                    std::iter::successors(ir.next_op(call.site.op), |&op| ir.next_op(op));
                let next = following.find(|&op| !ir.is_debug(op));
                let returns = next.filter(|&op| ir.opcode(op) == Some(Opcode::Ret));
                let fits = returns.is_some_and(|ret| ir.operands(ret) == ir.results(call.site.op));
                (fits && deoptimizes(), "needs a \"deopt\" bundle, and then a `ret` of its result")
            }
            "preserve.array.access.index"
            | "preserve.struct.access.index"
            | "arm.ldrex"
            | "arm.ldaex"
            | "aarch64.ldxr"
            | "aarch64.ldaxr" => (has_element_type(0), ELEMENT_TYPE),
            "arm.strex" | "arm.stlex" | "aarch64.stxr" | "aarch64.stlxr" => {
                (has_element_type(1), ELEMENT_TYPE)
            }
            "nvvm.setmaxnreg.inc.sync.aligned.u32" | "nvvm.setmaxnreg.dec.sync.aligned.u32" => (
                number(0).is_some_and(|count| count % 8 == 0 && (24..=256).contains(&count)),
                "needs a multiple of 8 from 24 to 256",
            ),
            _ => return None,
        })
    }

    fn slot_behind(&self, address: Value) -> Option<AllocaOp> {
        let ir = self.ir;
        let source = |&op: &_| {
            let is_cast = matches!(
                ir.opcode(op)?,
                Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::GetElementPtr
            );
            ir.defining_op(*ir.operands(op).first().filter(|_| is_cast)?)
        };
        let chain = std::iter::successors(ir.defining_op(address), source);
        AllocaOp::of(ir, chain.take(phiral_sdk::NESTING_LIMIT).last()?)
    }

    fn global_behind(&self, address: Value) -> Option<Attr> {
        let constant = crate::verify::globals::without_casts(self.ir.constant_of(address)?);
        self.ir.symbol(constant.as_global()?)
    }

    fn is_function(&self, address: Value) -> bool {
        self.global_behind(address).and_then(symbols::opcode) == Some(Opcode::Func)
    }

    fn statepoint(&self, token: Value) -> Option<CallOp> {
        let call = self.ir.producer::<CallOp>(token);
        call.filter(|call| call.is_intrinsic(self.ir, "experimental.gc.statepoint"))
    }

    fn wrapped_signature(&self, statepoint: CallOp) -> Option<Signature> {
        let params = statepoint.param_attrs(self.ir, 2).get(self.ir, name!("elementtype"))?;
        params.first()?.as_type()?.signature()
    }

    fn is_sound_statepoint(&self, call: &Call<'_>) -> bool {
        let ir = self.ir;
        let (Some(callee), [_, patched, _, count, flags, passed @ .., transition, deopt]) =
            (self.wrapped_signature(call.view), call.arguments)
        else {
            return false;
        };
        let has_count = match callee.variadic {
            true => passed.len() >= callee.params.len() && callee.result.is_void(),
            false => passed.len() == callee.params.len(),
        };
        has_count
            && ir.int_of(*patched) >= Some(0)
            && ir.uint_of(*count) == Some(passed.len() as u64)
            && ir.uint_of(*flags) < Some(4)
            && [*transition, *deopt].map(|it| ir.int_of(it)) == [Some(0); 2]
            && callee.params.iter().zip(passed).all(|(ty, &value)| ir.type_of(value) == ty)
    }

    fn is_sound_relocation(&self, call: &Call<'_>) -> bool {
        let (ir, token, result) = (self.ir, call.arguments[0], call.signature.result);
        let Some(statepoint) = self.statepoint(token) else {
            let is_unwound = ir.opcode_of(token) == Some(Opcode::LandingPad);
            let is_dead = ir.constant_of(token).is_some_and(Constant::is_undef_or_poison);
            return result.scalar().is_pointer() && (is_unwound || is_dead);
        };
        let Some((_, live)) = statepoint.bundles(ir).find(|(tag, _)| *tag == name!("gc-live"))
        else {
            return result.scalar().is_pointer();
        };
        let pointer =
            |index| live.get(self.number_argument(call, index)? as usize).map(|&it| ir.type_of(it));
        pointer(1).is_some()
            && pointer(2).is_some_and(|derived| {
                derived.is_vector() == result.is_vector()
                    && derived.address_space().is_some()
                    && derived.address_space() == result.address_space()
            })
    }
}
