//! AMDGPU's register classes and physical registers.

use phiral_sdk::{Ir, Name, name};

use crate::opcodes::listed;
use crate::{Register, RegisterId, class_of};

const PAIRS: &str = "vcc exec flat_scr xnack_mask tba tma sgpr_null64";
const SINGLES: &str = "m0 sgpr_null";

/// Whether a physical register is `$exec` or one of its halves.
pub fn is_exec(physical: Name) -> bool {
    [name!("exec"), name!("exec_lo"), name!("exec_hi")].contains(&physical)
}

/// How many bits the operand has, if it is a scalar register.
pub fn scalar_width(ir: &Ir, register: Register) -> Option<u32> {
    let whole = match register.id {
        RegisterId::Virtual(value) => class_width(class_of(ir, value).as_str()),
        RegisterId::Physical(name) => physical_width(name.as_str()),
    }?;
    Some(register.subregister.map_or(whole, |part| subregister_width(part.as_str())))
}

fn class_width(class: &str) -> Option<u32> {
    let mut words = class.split('_').skip_while(|word| matches!(*word, "gfx" | "ccr"));
    words.next().filter(|family| matches!(*family, "sreg" | "sgpr" | "ttmp"))?;
    words.next()?.parse().ok()
}

fn physical_width(name: &str) -> Option<u32> {
    let pair = name.strip_suffix("_lo").or(name.strip_suffix("_hi"));
    if listed(SINGLES, name) || pair.is_some_and(|pair| listed(PAIRS, pair)) {
        Some(32)
    } else if listed(PAIRS, name) {
        Some(64)
    } else {
        (name.starts_with("sgpr") || name.starts_with("ttmp")).then(|| subregister_width(name))
    }
}

/// Tuples and their parts are spelled as a list of 32-bit pieces: `sgpr0_sgpr1`, `sub2_sub3`.
fn subregister_width(name: &str) -> u32 {
    if name.ends_with("lo16") || name.ends_with("hi16") {
        return 16;
    }
    u32::try_from(name.split('_').count()).map_or(u32::MAX, |pieces| pieces.saturating_mul(32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_scalar_registers_have_a_width() {
        assert_eq!(class_width("sreg_32_xm0_xexec"), Some(32));
        assert_eq!(class_width("gfx_ccr_sgpr_64"), Some(64));
        assert_eq!(class_width("vreg_64"), None);
        assert_eq!(class_width("sgpr"), None);
        assert_eq!(physical_width("sgpr4_sgpr5"), Some(64));
        assert_eq!(physical_width("vcc_lo"), Some(32));
        assert_eq!(physical_width("vgpr0"), None);
    }
}
