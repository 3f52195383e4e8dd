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
    SPECULATABLE "clmul": "I I I";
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
    SPECULATABLE "frexp": "{F,I} F";
    SPECULATABLE "sincos sincospi modf": "{F,F} F";
    SPECULATABLE "fptrunc.round": "F G metadata";
    PURE "arithmetic.fence": "F F";
    PURE "convert.to.fp16": "i16 F";
    PURE "convert.from.fp16": "F i16";

    EFFECTS "get.rounding": "i32";
    EFFECTS "set.rounding": "void i32";
    EFFECTS "get.fpenv get.fpmode get.dynamic.area.offset": "N";
    EFFECTS "set.fpenv set.fpmode set.loop.iterations": "void N";
    EFFECTS "reset.fpenv reset.fpmode": "void";
    EFFECTS "experimental.constrained.fadd experimental.constrained.fsub \
        experimental.constrained.fmul experimental.constrained.fdiv \
        experimental.constrained.frem experimental.constrained.pow \
        experimental.constrained.atan2": "F F F metadata metadata";
    EFFECTS "experimental.constrained.fma experimental.constrained.fmuladd": "F F F F metadata metadata";
    EFFECTS "experimental.constrained.sqrt experimental.constrained.sin \
        experimental.constrained.cos experimental.constrained.tan \
        experimental.constrained.asin experimental.constrained.acos \
        experimental.constrained.atan experimental.constrained.sinh \
        experimental.constrained.cosh experimental.constrained.tanh \
        experimental.constrained.log experimental.constrained.log2 \
        experimental.constrained.log10 experimental.constrained.exp \
        experimental.constrained.exp2 experimental.constrained.rint \
        experimental.constrained.nearbyint": "F F metadata metadata";
    EFFECTS "experimental.constrained.ceil experimental.constrained.floor \
        experimental.constrained.round experimental.constrained.roundeven \
        experimental.constrained.trunc": "F F metadata";
    EFFECTS "experimental.constrained.maxnum experimental.constrained.minnum \
        experimental.constrained.maximum experimental.constrained.minimum": "F F F metadata";
    EFFECTS "experimental.constrained.powi": "F F i32 metadata metadata";
    EFFECTS "experimental.constrained.ldexp": "F F I metadata metadata";
    EFFECTS "experimental.constrained.fptosi experimental.constrained.fptoui \
        experimental.constrained.lround experimental.constrained.llround": "I F metadata";
    EFFECTS "experimental.constrained.lrint experimental.constrained.llrint": "I F metadata metadata";
    EFFECTS "experimental.constrained.sitofp experimental.constrained.uitofp": "F I metadata metadata";
    EFFECTS "experimental.constrained.fptrunc": "F G metadata metadata";
    EFFECTS "experimental.constrained.fpext": "F G metadata";
    EFFECTS "experimental.constrained.fcmp experimental.constrained.fcmps": "F.mask F F metadata metadata";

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
    PURE "matrix.multiply": "T V W i32! i32! i32!";
    REMOVABLE "matrix.column.major.load": "V ptr N i1! i32! i32!";
    EFFECTS "matrix.column.major.store": "void V ptr N i1! i32! i32!";
    PURE "vector.splice.left vector.splice.right": "V V V i32!";
    PURE "vector.interleave2 vector.interleave3 vector.interleave4 vector.interleave5 \
        vector.interleave6 vector.interleave7 vector.interleave8";
    PURE "vector.deinterleave2 vector.deinterleave3 vector.deinterleave4 vector.deinterleave5 \
        vector.deinterleave6 vector.deinterleave7 vector.deinterleave8": "_ V";
    PURE "vector.partial.reduce.add vector.partial.reduce.fadd": "V V W";
    PURE "experimental.vector.match": "V.mask V W V.mask";
    PURE "experimental.vector.compress": "V V V.mask V";
    PURE "experimental.vector.extract.last.active": "V.lane V V.mask V.lane";
    PURE "experimental.cttz.elts": "I V i1!";
    PURE "loop.dependence.raw.mask loop.dependence.war.mask": "V ptr ptr i64!";
    EFFECTS "experimental.vector.histogram.add experimental.vector.histogram.uadd.sat \
        experimental.vector.histogram.umin experimental.vector.histogram.umax": "void V I V.mask";

    PURE "vp.add vp.sub vp.mul vp.sdiv vp.udiv vp.srem vp.urem vp.shl vp.lshr vp.ashr vp.and vp.or \
        vp.xor vp.smin vp.smax vp.umin vp.umax vp.sadd.sat vp.uadd.sat vp.ssub.sat vp.usub.sat \
        vp.fadd vp.fsub vp.fmul vp.fdiv vp.frem vp.copysign vp.minnum vp.maxnum vp.minimum \
        vp.maximum": "V V V V.mask i32";
    PURE "vp.bswap vp.bitreverse vp.ctpop vp.fneg vp.fabs vp.sqrt vp.ceil vp.floor vp.round \
        vp.roundeven vp.roundtozero vp.rint vp.nearbyint experimental.vp.reverse": "V V V.mask i32";
    PURE "vp.fshl vp.fshr vp.fma vp.fmuladd": "V V V V V.mask i32";
    PURE "vp.abs": "V V i1 V.mask i32";
    PURE "vp.ctlz vp.cttz": "V V i1! V.mask i32";
    PURE "vp.cttz.elts": "I V i1! V.mask i32";
    PURE "vp.trunc vp.zext vp.sext vp.fptrunc vp.fpext vp.fptoui vp.fptosi vp.uitofp vp.sitofp \
        vp.ptrtoint vp.inttoptr vp.lrint vp.llrint": "V W V.mask i32";
    PURE "vp.select vp.merge": "V V.mask V V i32";
    PURE "vp.icmp vp.fcmp": "V.mask V V metadata V.mask i32";
    PURE "vp.reduce.add vp.reduce.mul vp.reduce.and vp.reduce.or vp.reduce.xor vp.reduce.smax \
        vp.reduce.smin vp.reduce.umax vp.reduce.umin vp.reduce.fadd vp.reduce.fmul vp.reduce.fmax \
        vp.reduce.fmin vp.reduce.fmaximum vp.reduce.fminimum": "V.lane V.lane V V.mask i32";
    PURE "experimental.vp.splice": "V V V i32! V.mask i32 i32";
    REMOVABLE "vp.load": "V P V.mask i32";
    REMOVABLE "vp.load.ff": "{V,i32} P _ i32";
    REMOVABLE "vp.gather": "V V.pointers V.mask i32";
    REMOVABLE "experimental.vp.strided.load": "V P N V.mask i32";
    EFFECTS "vp.store": "void V P V.mask i32";
    EFFECTS "vp.scatter": "void V V.pointers V.mask i32";
    EFFECTS "experimental.vp.strided.store": "void V P N V.mask i32";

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
    PURE "expect.with.probability": "I I I double!";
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
    EFFECTS "gcroot": "void ptr ptr";
    EFFECTS "gcwrite": "void ptr ptr ptr";
    EFFECTS "gcread": "ptr ptr ptr";
    EFFECTS "experimental.gc.statepoint": "token i64! i32! P i32! i32! ...";
    PURE "experimental.gc.result": "T token";
    PURE "experimental.gc.relocate": "T token i32! i32!";
    PURE "experimental.gc.get.pointer.base": "P P";
    PURE "experimental.gc.get.pointer.offset": "i64 P";
    EFFECTS "experimental.stackmap": "void i64! i32! ...";
    EFFECTS "experimental.patchpoint.void experimental.patchpoint": "_ i64! i32! ptr i32! ...";
    EFFECTS "experimental.widenable.condition allow.sanitize.address allow.sanitize.thread \
        allow.sanitize.memory allow.sanitize.hwaddress coro.is_in_ramp": "i1";
    REMOVABLE "experimental.convergence.entry experimental.convergence.anchor \
        experimental.convergence.loop": "token";

    EFFECTS "experimental.memset.pattern": "void P T N i1!";
    EFFECTS "invariant.start": "ptr i64! P";
    EFFECTS "invariant.end": "void ptr i64! P";
    REMOVABLE "load.relative": "ptr ptr N";
    REMOVABLE "addressofreturnaddress sponentry thread.pointer": "P";
    EFFECTS "stackaddress": "P";
    REMOVABLE "localaddress": "ptr";
    PURE "localrecover": "ptr ptr ptr i32!";
    PURE "eh.recoverfp": "ptr ptr ptr";
    EFFECTS "stackguard swift.async.context.addr eh.sjlj.lsda": "ptr";
    EFFECTS "stackprotector clear_cache": "void ptr ptr";
    REMOVABLE "read_register": "I metadata";
    EFFECTS "read_volatile_register": "I metadata";
    EFFECTS "write_register": "void metadata I";
    EFFECTS "readcyclecounter readsteadycounter": "i64";
    EFFECTS "pcmarker": "void i32";
    EFFECTS "init.trampoline": "void ptr ptr ptr";
    REMOVABLE "adjust.trampoline": "ptr ptr";
    EFFECTS "call.preallocated.setup": "token i32!";
    EFFECTS "call.preallocated.arg": "ptr token i32!";
    EFFECTS "call.preallocated.teardown": "void token";
    EFFECTS "callbr.landingpad": "T T";
    EFFECTS "fake.use icall.branch.funnel objc.clang.arc.use objc.clang.arc.noop.use": "void ...";
    EFFECTS "codeview.annotation reloc.none": "void metadata";
    EFFECTS "annotation": "I I P P i32";
    EFFECTS "var.annotation": "void P Q Q i32 _" | "void P Q Q i32";
    EFFECTS "ptr.annotation": "P P Q Q i32 _" | "P P Q Q i32";
    EFFECTS "pseudoprobe": "void i64 i64 i32 i64";
    PURE "alloc.token.id": "N metadata";
    PURE "type.test public.type.test": "i1 ptr metadata";
    PURE "type.checked.load type.checked.load.relative": "{ptr,i1} ptr i32 metadata";
    PURE "preserve.array.access.index preserve.struct.access.index": "P Q i32! i32!";
    PURE "preserve.union.access.index": "P Q i32!";
    PURE "preserve.static.offset": "ptr ptr";
    PURE "protected.field.ptr": "P P i64 i1!";
    PURE "ptrauth.sign": "i64 i64 i32! i64";
    EFFECTS "ptrauth.auth": "i64 i64 i32! i64";
    EFFECTS "ptrauth.resign": "i64 i64 i32! i64 i32! i64";
    PURE "ptrauth.strip": "i64 i64 i32!";
    PURE "ptrauth.blend ptrauth.sign.generic": "i64 i64 i64";
    EFFECTS "start.loop.iterations": "N N";
    EFFECTS "test.set.loop.iterations loop.decrement": "i1 N";
    EFFECTS "test.start.loop.iterations": "{N,i1} N";
    EFFECTS "loop.decrement.reg": "N N N";

    EFFECTS "seh.try.begin seh.try.end seh.scope.begin seh.scope.end eh.unwind.init \
        eh.sjlj.setup.dispatch": "void";
    EFFECTS "eh.return": "void N ptr";
    EFFECTS "eh.exceptionpointer": "P token";
    EFFECTS "eh.exceptioncode": "i32 token";
    EFFECTS "eh.dwarf.cfa": "ptr i32";
    EFFECTS "eh.sjlj.callsite": "void i32!";
    EFFECTS "eh.sjlj.setjmp objc.sync.enter objc.sync.exit": "i32 ptr";
    EFFECTS "eh.sjlj.longjmp eh.sjlj.functioncontext": "void ptr";

    EFFECTS "instrprof.cover instrprof.increment instrprof.timestamp": "void ptr i64 i32 i32";
    EFFECTS "instrprof.increment.step": "void ptr i64 i32 i32 i64";
    EFFECTS "instrprof.callsite": "void ptr i64 i32 i32 ptr";
    EFFECTS "instrprof.value.profile": "void ptr i64 i64 i32 i32";
    EFFECTS "instrprof.mcdc.parameters": "void ptr i64 i32";
    EFFECTS "instrprof.mcdc.tvbitmap.update": "void ptr i64 i32 ptr";
    EFFECTS "asan.check.memaccess": "void ptr i32!";
    EFFECTS "hwasan.check.memaccess hwasan.check.memaccess.shortgranules": "void ptr ptr i32!";
    EFFECTS "hwasan.check.memaccess.fixedshadow \
        hwasan.check.memaccess.shortgranules.fixedshadow": "void ptr i32! i64!";
    EFFECTS "xray.customevent": "void ptr i64";
    EFFECTS "xray.typedevent": "void i64 ptr i64";

    REMOVABLE "coro.id": "token i32 ptr ptr ptr";
    EFFECTS "coro.id.retcon coro.id.retcon.once": "token i32 i32 ptr ptr ptr ptr";
    EFFECTS "coro.id.async": "token i32 i32 i32 ptr";
    EFFECTS "coro.alloc": "i1 token";
    EFFECTS "coro.begin coro.free": "ptr token ptr";
    EFFECTS "coro.begin.custom.abi": "ptr token ptr i32";
    EFFECTS "coro.end": "void ptr i1 token" | "_ ptr i1 token" | "_ ptr i1";
    EFFECTS "coro.end.async": "_ ptr i1 ...";
    EFFECTS "coro.end.results": "token ...";
    EFFECTS "coro.frame coro.noop coro.async.resume": "ptr";
    EFFECTS "coro.size coro.align": "N";
    EFFECTS "coro.save": "token ptr";
    EFFECTS "coro.suspend": "i8 token i1";
    EFFECTS "coro.suspend.retcon": "_ ...";
    EFFECTS "coro.suspend.async": "_ i32 ptr ptr ...";
    EFFECTS "coro.prepare.retcon coro.prepare.async": "ptr ptr";
    EFFECTS "coro.async.context.alloc": "ptr ptr ptr";
    EFFECTS "coro.async.size.replace": "void ptr ptr";
    EFFECTS "coro.resume coro.destroy coro.async.context.dealloc": "void ptr";
    EFFECTS "coro.done": "i1 ptr";
    EFFECTS "coro.promise": "ptr ptr i32 i1";
    REMOVABLE "coro.subfn.addr": "ptr ptr i8";
    EFFECTS "coro.await.suspend.void coro.await.suspend.handle": "void ptr ptr ptr";
    EFFECTS "coro.await.suspend.bool": "i1 ptr ptr ptr";
    EFFECTS "coro.alloca.alloc": "token N i32";
    EFFECTS "coro.alloca.get": "ptr token";
    EFFECTS "coro.alloca.free": "void token";

    EFFECTS "objc.retain objc.retainBlock objc.autorelease objc.autoreleaseReturnValue \
        objc.retainAutorelease objc.retain.autorelease objc.retainAutoreleaseReturnValue \
        objc.retainAutoreleasedReturnValue objc.claimAutoreleasedReturnValue \
        objc.unsafeClaimAutoreleasedReturnValue objc.loadWeak objc.loadWeakRetained \
        objc.retainedObject objc.unretainedObject objc.unretainedPointer": "ptr ptr";
    EFFECTS "objc.release objc.destroyWeak objc.autoreleasePoolPop": "void ptr";
    EFFECTS "objc.autoreleasePoolPush": "ptr";
    EFFECTS "objc.initWeak objc.storeWeak": "ptr ptr ptr";
    EFFECTS "objc.copyWeak objc.moveWeak objc.storeStrong objc.arc.annotation.topdown.bbstart \
        objc.arc.annotation.topdown.bbend objc.arc.annotation.bottomup.bbstart \
        objc.arc.annotation.bottomup.bbend": "void ptr ptr";

    PURE "arm.mve.vctp8 arm.mve.vctp16 arm.mve.vctp32 arm.mve.vctp64 arm.mve.pred.i2v arm.mve.pred.v2i";
    REMOVABLE "arm.mve.vldr.gather.base arm.mve.vldr.gather.base.predicated \
        arm.mve.vldr.gather.base.wb arm.mve.vldr.gather.base.wb.predicated \
        arm.mve.vldr.gather.offset arm.mve.vldr.gather.offset.predicated";
}
