//! The instructions that reserve, read and write memory.

use phiral_sdk::Type;

use super::target_types::Role;
use super::{Check, Site, Verifier, is_one_of, quoted};
use crate::DataLayout;
use crate::prelude::*;

const INTEGER_UPDATES: &str =
    "add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat";
const FLOAT_UPDATES: &str = "fadd fsub fmax fmin fmaximum fminimum";

#[inline]
fn expect_pointer(opcode: Opcode, ty: Type) -> Check {
    ensure!(
        ty == types::ptr() || ty.is_pointer(),
        "the address of a `{opcode}` must be a pointer, not {}",
        quoted(ty)
    );
    Ok(())
}

fn forbid_orderings(site: &Site<'_>, forbidden: &str) -> Check {
    let ordering = site.word(&keys::ORDERING);
    ensure!(!is_one_of(ordering, forbidden), "`{}` cannot be `{ordering}`", site.opcode);
    Ok(())
}

impl Verifier<'_> {
    pub(super) fn check_memory(&mut self, site: &Site<'_>) -> Check {
        let opcode = site.opcode;
        match (opcode, site.types) {
            (Opcode::Load, &[pointer]) => self.check_access(site, pointer, site.result),
            (Opcode::Store, &[value, pointer]) => self.check_access(site, pointer, value),
            (Opcode::Alloca, counts) => {
                let is_count = counts.iter().all(|count| count.is_int());
                ensure!(is_count, "the count of an `alloca` must be an integer");
                ensure!(site.result.is_pointer(), "an `alloca` gives a pointer");
                let ty = site.type_attr(&keys::ELEMENT_TYPE);
                ensure!(ty != types::x86_amx(), "cannot allocate `x86_amx`");
                let is_error_slot = ty.is_pointer() || !site.has(&keys::SWIFTERROR);
                ensure!(is_error_slot, "a `swifterror` slot must hold a pointer");
                let is_array = site.operands.iter().any(|&count| self.ir.int_of(count) != Some(1));
                ensure!(
                    !is_array || !site.has(&keys::SWIFTERROR),
                    "a `swifterror` slot holds one pointer"
                );
                self.expect_sized(ty, "allocate")?;
                self.check_role(ty, Role::Local)
            }
            (Opcode::Fence, _) => forbid_orderings(site, "unordered monotonic"),
            (Opcode::CmpXchg, &[pointer, expected, new]) => {
                expect_pointer(opcode, pointer)?;
                forbid_orderings(site, "unordered")?;
                let failure = site.word(&keys::FAILURE_ORDERING);
                let can_fail_so = !is_one_of(failure, "unordered release acq_rel");
                ensure!(can_fail_so, "a `cmpxchg` that fails cannot be `{failure}`");
                let (first, second) = (quoted(expected), quoted(new));
                ensure!(
                    expected == new,
                    "`cmpxchg` needs values of one type, not {first} and {second}"
                );
                let fits = new.is_int() || new.is_pointer();
                ensure!(fits, "`cmpxchg` needs an integer or a pointer, not {second}");
                self.check_atomic_size(new)?;
                site.expect_result(types::structure(&[new, types::i1()], false))
            }
            (Opcode::AtomicRmw, &[pointer, value]) => {
                expect_pointer(opcode, pointer)?;
                forbid_orderings(site, "unordered")?;
                check_update(site.word(&keys::OPERATION), value)?;
                self.check_atomic_size(value)?;
                site.expect_result(value)
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn check_access(&mut self, site: &Site<'_>, pointer: Type, ty: Type) -> Check {
        let opcode = site.opcode;
        expect_pointer(opcode, pointer)?;
        self.expect_sized(ty, opcode.keyword())?;
        if !site.has(&keys::ORDERING) {
            ensure!(!site.has(&keys::SYNCSCOPE), "only an atomic `{opcode}` has a `syncscope`");
            return Ok(());
        }
        self.check_atomic_access(site, ty)
    }

    #[cold]
    fn check_atomic_access(&self, site: &Site<'_>, ty: Type) -> Check {
        let opcode = site.opcode;
        let forbidden = if opcode == Opcode::Load { "release acq_rel" } else { "acquire acq_rel" };
        forbid_orderings(site, forbidden)?;
        ensure!(site.has(&keys::ALIGN), "an atomic `{opcode}` must state its alignment");
        let fits = ty.scalar_bits().is_some() || ty.scalar().is_pointer();
        ensure!(fits, "cannot `{opcode}` {} atomically", quoted(ty));
        self.check_atomic_size(ty)
    }

    fn check_atomic_size(&self, ty: Type) -> Check {
        let bits = DataLayout::of(self.ir).bits(self.ir, ty);
        let fits = bits.is_some_and(|bits| bits >= 8 && bits.is_power_of_two());
        ensure!(
            fits,
            "an atomic access needs a power of two of bytes, which {} is not",
            quoted(ty)
        );
        Ok(())
    }
}

fn check_update(operation: &str, ty: Type) -> Check {
    let (fits, what) = if operation == "xchg" {
        (ty.is_int() || ty.is_float() || ty.is_pointer(), "an integer, a float or a pointer")
    } else if is_one_of(operation, INTEGER_UPDATES) {
        (ty.is_int(), "an integer")
    } else if is_one_of(operation, FLOAT_UPDATES) {
        (ty.scalar().is_float(), "floats")
    } else {
        fail!("`atomicrmw` has no operation `{operation}`")
    };
    ensure!(fits, "`atomicrmw {operation}` needs {what}, not {}", quoted(ty));
    Ok(())
}
