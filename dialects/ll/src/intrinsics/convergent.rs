//! Which intrinsics depend on the set of threads that run them.

/// The targets whose threads run in lockstep.
const LOCKSTEP_TARGETS: [&str; 5] = ["amdgcn.", "r600.", "nvvm.", "dx.", "spv."];

/// The starts of the names of their intrinsics that read nothing of other threads. Targets add
/// intrinsics with each release, so any other is taken to be convergent.
const SOLITARY: &str = "workitem.id workgroup.id dispatch. implicitarg.ptr kernarg.segment.ptr \
    queue.ptr wavefrontsize is.shared is.private rcp rsq sqrt sin cos exp log lg2 ex2 fract frexp \
    ldexp class div. fmed3 fmul.legacy fma fmin fmax fabs mul. mulhi mul24 sbfe ubfe alignbyte \
    cvt.pk. cvt.pkrtz cvt.pknorm mbcnt fdot2 sdot udot dot read.tidig read.tgid read.ptx.sreg.tid \
    read.ptx.sreg.ntid read.ptx.sreg.ctaid read.ptx.sreg.nctaid read.ptx.sreg.warpsize \
    read.ptx.sreg.laneid thread.id group.id resource.handlefrom resource.getpointer";

/// `name` is without `llvm.`.
pub(crate) fn is_convergent(name: &str) -> bool {
    match LOCKSTEP_TARGETS.iter().find_map(|target| name.strip_prefix(target)) {
        Some(rest) => !SOLITARY.split(' ').any(|start| rest.starts_with(start)),
        None => name.starts_with("experimental.convergence."),
    }
}
