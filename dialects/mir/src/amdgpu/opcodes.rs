//! AMDGPU's terminators, and the computations that have no other effect.

use phiral_sdk::{Block, Ir};

use crate::opcodes::{Facts, listed};
use crate::{Instruction, first_terminator};

const EXITS: &str = "
    S_BRANCH S_BRANCH_pad_s_nop S_SETPC_B64 S_SETPC_B64_return S_ADD_PC_I64 S_CODE_END
    S_ENDPGM S_ENDPGM_SAVED S_ENDPGM_ORDERED_PS_DONE SI_RETURN SI_RETURN_TO_EPILOG
    SI_WHOLE_WAVE_FUNC_RETURN G_AMDGPU_WHOLE_WAVE_FUNC_RETURN";

const DIVERGENT_BRANCHES: &str = "SI_IF SI_ELSE SI_LOOP SI_NON_UNIFORM_BRCOND_PSEUDO";

const OTHER_TERMINATORS: &str = "
    SI_BR_UNDEF SI_WATERFALL_LOOP SI_KILL_I1_TERMINATOR SI_KILL_F32_COND_IMM_TERMINATOR
    S_SUBVECTOR_LOOP_BEGIN S_SUBVECTOR_LOOP_END";

/// Without `S_`, the types and the encoding.
const SCALAR_COMPUTATIONS: &str = "
    MOV MOVK CSELECT ADD ADDC SUB SUBB MUL MUL_HI ABS ABSDIFF MIN MAX NOT AND OR XOR NAND NOR XNOR
    ANDN2 ORN2 LSHL LSHR ASHR BFE BFM BREV BCNT0 BCNT1 FF0 FF1 FLBIT SEXT PACK_LL PACK_LH PACK_HH
    LSHL1_ADD LSHL2_ADD LSHL3_ADD LSHL4_ADD CMP_EQ CMP_LG CMP_LT CMP_LE CMP_GT CMP_GE BITCMP0 BITCMP1";

/// Without `V_`, the types and the encoding.
const VECTOR_COMPUTATIONS: &str = "
    MOV CNDMASK ADD ADD_CO ADDC ADD3 SUB SUB_CO SUBB SUBREV SUBREV_CO SUBBREV MUL MUL_LO MUL_HI MAD
    MAC FMA FMAC MIN MAX MIN3 MAX3 MED3 NOT AND OR XOR XNOR OR3 XOR3 AND_OR LSHL LSHR ASHR LSHLREV
    LSHRREV ASHRREV LSHL_ADD ADD_LSHL LSHL_OR BFE BFI BFM BFREV BCNT FFBH FFBL ALIGNBIT ALIGNBYTE
    PERM PACK MBCNT_LO MBCNT_HI CVT CEIL FLOOR TRUNC RNDNE FRACT LDEXP RCP RCP_IFLAG RSQ SQRT EXP LOG
    SIN COS PK_ADD PK_SUB PK_MUL PK_MUL_LO PK_FMA PK_MIN PK_MAX ACCVGPR_READ ACCVGPR_WRITE";

const COMPARISONS: &str = "F T TRU EQ NE LG LT LE GT GE NEQ NLG NLT NLE NGT NGE O U CLASS";
const ENCODINGS: &str = "e32 e64 sdwa t16 fake16 PSEUDO IMM";
const INTEGER_TYPES: &str = "B16 B32 B64 I8 I16 I24 I32 I64 U16 U24 U32 U64";
const FLOAT_TYPES: &str = "F16 F32 F64";

pub(crate) fn facts(opcode: &str) -> Facts {
    if listed(EXITS, opcode)
        || opcode.starts_with("SI_TCRETURN")
        || opcode.starts_with("SI_CS_CHAIN_TC")
    {
        return Facts::EXIT;
    }
    let is_terminator =
        opcode.starts_with("S_CBRANCH_") && !opcode.contains("FORK") && !opcode.contains("JOIN")
            || opcode.starts_with("S_") && opcode.ends_with("_term")
            || listed(DIVERGENT_BRANCHES, opcode)
            || listed(OTHER_TERMINATORS, opcode);
    if is_terminator { Facts::TERMINATOR } else { computation(opcode) }
}

fn computation(opcode: &str) -> Facts {
    let (mut stem, mut facts, mut has_type) = (opcode, Facts::EFFECT_FREE, false);
    while let Some((rest, suffix)) = stem.rsplit_once('_') {
        if listed(FLOAT_TYPES, suffix) {
            facts |= Facts::MAY_RAISE;
        } else if !listed(INTEGER_TYPES, suffix) && !listed(ENCODINGS, suffix) {
            break;
        }
        has_type |= !listed(ENCODINGS, suffix);
        stem = rest;
    }
    let is_known = match stem.split_once('_') {
        Some(("S", name)) => listed(SCALAR_COMPUTATIONS, name),
        Some(("V", name)) => match name.strip_prefix("CMP_") {
            Some(condition) => listed(COMPARISONS, condition),
            None => listed(VECTOR_COMPUTATIONS, name),
        },
        _ => false,
    };
    if is_known && has_type { facts } else { Facts::empty() }
}

/// Whether the lanes of a wave may part ways at the end of `block`.
pub fn has_divergent_branch(ir: &Ir, block: Block) -> bool {
    let mut terminators =
        std::iter::successors(Some(first_terminator(ir, block)), |&op| ir.next_op(op));
    terminators.any(|op| listed(DIVERGENT_BRANCHES, Instruction(op).opcode(ir)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn computations_are_known_by_family_type_and_encoding() {
        assert_eq!(facts("V_ADD_CO_U32_e64"), Facts::EFFECT_FREE);
        assert_eq!(facts("S_MOV_B64_IMM_PSEUDO"), Facts::EFFECT_FREE);
        assert_eq!(facts("V_CMP_LT_F32_e64"), Facts::EFFECT_FREE | Facts::MAY_RAISE);
        for opcode in
            ["V_CMPX_EQ_U32_e64", "S_AND_SAVEEXEC_B64", "V_MOV_B32_dpp", "V_ADD", "V_ACME_B32"]
        {
            assert_eq!(facts(opcode), Facts::empty(), "{opcode}");
        }
    }

    #[test]
    fn only_some_terminators_cut_off_the_next_block() {
        assert_eq!(facts("S_BRANCH"), Facts::EXIT);
        assert_eq!(facts("SI_TCRETURN_GFX"), Facts::EXIT);
        assert_eq!(facts("S_CBRANCH_SCC1"), Facts::TERMINATOR);
        assert_eq!(facts("S_MOV_B64_term"), Facts::TERMINATOR);
    }
}
