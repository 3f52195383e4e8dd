//! The jumps and returns of x86, AArch64, ARM and RISC-V. `llc` lists no successors for a block
//! that returns, so without these such a block would seem to fall into the next one.

use super::{Facts, listed};

const FAMILIES: &[&str] = &[
    "RET",
    "IRET",
    "LRET",
    "ERET",
    "JMP",
    "FARJMP",
    "TAILJMP",
    "tTAILJMP",
    "TCRETURN",
    "AUTH_TCRETURN",
    "INDIRECT_THUNK_TCRETURN",
    "EH_RETURN",
    "BR_JT",
    "PseudoBRIND",
    "PseudoTAIL",
];

const SINGLES: &str = "
    CATCHRET CLEANUPRET B BR BRA BRAA BRAAZ BRAB BRABZ BR_JumpTable
    BX BX_RET BX_pred MOVPCLR MOVPCRX LDMIA_RET SUBS_PC_LR tB tBfar tBX tBX_RET tBXNS_RET tBRIND
    tBR_JTr tPOP_RET tTBB_JT tTBH_JT t2B t2BR_JT t2LDMIA_RET t2SUBS_PC_LR t2TBB_JT t2TBH_JT
    PseudoBR PseudoJump PseudoRET MRET SRET C_J C_JR";

pub(super) fn facts(opcode: &str) -> Facts {
    let is_conditional = opcode.ends_with("cc") || opcode.ends_with("_CC");
    let in_family = FAMILIES.iter().any(|family| opcode.starts_with(family));
    if in_family && !is_conditional || listed(SINGLES, opcode) {
        Facts::EXIT
    } else {
        Facts::empty()
    }
}
