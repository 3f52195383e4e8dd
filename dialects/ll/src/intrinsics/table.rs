//! The intrinsics that are known by name. [`signature`](super::signature) explains the patterns.

use phiral_sdk::Traits;

use super::Family;

const SPECULATABLE: Traits = Traits::SPECULATABLE;
const PURE: Traits = Traits::PURE;
const REMOVABLE: Traits = Traits::REMOVABLE;
const EFFECTS: Traits = Traits::NONE;

macro_rules! families {
    ($($traits:ident $names:literal $(: $($signature:literal)|+)?;)*) => {
        pub(super) static FAMILIES: &[Family] =
            &[$(Family { names: $names, traits: $traits, signatures: &[$($($signature),+)?] }),*];
    };
}

families! {
    SPECULATABLE "smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat": "I I I";
    SPECULATABLE "abs": "I I i1!";
    SPECULATABLE "ctlz cttz": "I I i1!" | "I I";
    SPECULATABLE "ctpop bswap bitreverse": "I I";
    SPECULATABLE "fshl fshr": "I I I I";
    SPECULATABLE "scmp ucmp": "J I I";
    SPECULATABLE "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow \
        smul.with.overflow umul.with.overflow": "{I,I.mask} I I";
    SPECULATABLE "smul.fix umul.fix smul.fix.sat umul.fix.sat": "I I I i32!";
    PURE "sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat": "I I I i32!";

    SPECULATABLE "sqrt fabs floor ceil trunc rint nearbyint round roundeven canonicalize sin cos tan \
        asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10": "F F";
    SPECULATABLE "pow atan2 copysign minnum maxnum minimum maximum minimumnum maximumnum": "F F F";
    SPECULATABLE "fma fmuladd": "F F F F";
    SPECULATABLE "powi ldexp": "F F I";
    SPECULATABLE "lrint llrint lround llround fptosi.sat fptoui.sat": "I F";
    SPECULATABLE "is.fpclass": "F.mask F i32!";
    SPECULATABLE "frexp sincos sincospi modf": "_ F";

    SPECULATABLE "vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or \
        vector.reduce.xor vector.reduce.smax vector.reduce.smin vector.reduce.umax \
        vector.reduce.umin": "I.lane I";
    SPECULATABLE "vector.reduce.fmax vector.reduce.fmin vector.reduce.fmaximum \
        vector.reduce.fminimum": "F.lane F";
    SPECULATABLE "vector.reduce.fadd vector.reduce.fmul": "F.lane F.lane F";
    PURE "vector.extract": "V W i64!";
    PURE "vector.insert": "V V W i64!";
    PURE "vector.reverse": "V V";
    PURE "stepvector": "V";
    PURE "vscale": "N";
    PURE "get.active.lane.mask": "V N N";
    PURE "experimental.get.vector.length": "i32 N i32! i1!";
    PURE "vp.is.fpclass": "F.mask F i32! F.mask i32";
    PURE "matrix.transpose": "V V i32! i32!";
    PURE "matrix.multiply": "_ V W i32! i32! i32!";

    REMOVABLE "masked.load": "V P V.mask V" | "V P i32! V.mask V";
    EFFECTS "masked.store": "void V P V.mask" | "void V P i32! V.mask";
    REMOVABLE "masked.gather": "V V.pointers V.mask V" | "V V.pointers i32! V.mask V";
    EFFECTS "masked.scatter": "void V V.pointers V.mask" | "void V V.pointers i32! V.mask";
    REMOVABLE "masked.expandload": "V P V.mask V";
    EFFECTS "masked.compressstore": "void V P V.mask";
    EFFECTS "memcpy memmove": "void P Q N i1!" | "void P Q N i32 i1!";
    EFFECTS "memset": "void P i8 N i1!" | "void P i8 N i32 i1!";
    EFFECTS "memcpy.inline": "void P Q N i1!";
    EFFECTS "memset.inline": "void P i8 N i1!";
    EFFECTS "memcpy.element.unordered.atomic memmove.element.unordered.atomic": "void P Q N i32!";
    EFFECTS "memset.element.unordered.atomic": "void P i8 N i32!";
    EFFECTS "lifetime.start lifetime.end": "void P" | "void i64 P";
    EFFECTS "prefetch": "void P i32! i32! i32!";
    SPECULATABLE "ptrmask": "T T I";
    PURE "objectsize": "N P i1! i1! i1!" | "N P i1! i1!" | "N P i1!";
    PURE "strip.invariant.group threadlocal.address": "P P";
    REMOVABLE "launder.invariant.group": "P P";
    REMOVABLE "stacksave": "P";
    EFFECTS "stackrestore va_start va_end": "void P";
    EFFECTS "va_copy": "void P Q";
    REMOVABLE "returnaddress frameaddress": "P i32!";

    PURE "expect": "I I I";
    PURE "expect.with.probability": "I I I _!";
    REMOVABLE "is.constant": "i1 T";
    REMOVABLE "ssa.copy": "T T";
    REMOVABLE "donothing": "void";
    REMOVABLE "allow.runtime.check": "i1 metadata";
    REMOVABLE "allow.ubsan.check": "i1 i8!";
    REMOVABLE "eh.typeid.for": "i32 P";
    EFFECTS "assume": "void i1";
    EFFECTS "trap debugtrap sideeffect": "void";
    EFFECTS "ubsantrap": "void i8!";
    EFFECTS "experimental.guard": "void i1 ...";
    EFFECTS "experimental.deoptimize": "_ ...";
    EFFECTS "experimental.noalias.scope.decl": "void metadata";
    EFFECTS "localescape": "void ...";
    EFFECTS "gcroot": "void P Q";
    EFFECTS "gcwrite": "void P Q R";
    EFFECTS "gcread": "P Q R";
    EFFECTS "experimental.gc.statepoint";

    PURE "arm.mve.vctp8 arm.mve.vctp16 arm.mve.vctp32 arm.mve.vctp64 arm.mve.pred.i2v arm.mve.pred.v2i";
    REMOVABLE "arm.mve.vldr.gather.base arm.mve.vldr.gather.base.predicated \
        arm.mve.vldr.gather.base.wb arm.mve.vldr.gather.base.wb.predicated \
        arm.mve.vldr.gather.offset arm.mve.vldr.gather.offset.predicated";
}
