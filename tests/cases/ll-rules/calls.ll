; run: opt
define void @intrinsics(ptr %p, <4 x i32> %v, i32 %key) {
  %sum = call <4 x i32> @llvm.vp.add(<4 x i32> %v, <4 x i32> %v, <2 x i1> poison, i32 4)
  %same = call <4 x i32> @llvm.vp.trunc(<4 x i32> %v, <4 x i1> poison, i32 4)
  %part = call <2 x i32> @llvm.vector.extract(<4 x i32> %v, i64 4)
  %fixed = call i8 @llvm.smul.fix(i8 1, i8 1, i32 8)
  %local = call ptr @llvm.threadlocal.address(ptr %p)
  call void @llvm.assume(i1 true) [ "align"(ptr %p) ]
  call void %p() [ "kcfi"(i32 %key) ]
  call void %p(), !prof !{!"branch_weights", i32 1, i32 2}
  ret void
}

define void @other_frame(ptr byval(i32) %p) {
  musttail call void %p(ptr byval(i64) %p)
  ret void
}

define void @convergence(ptr %p, i1 %again) convergent {
entry:
  %threads = call token @llvm.experimental.convergence.entry()
  call void %p() convergent
  br label %loop
loop:
  call void %p() convergent [ "convergencectrl"(token %threads) ]
  br label %loop
}

define void @funclet(ptr %p) personality ptr @funclet {
entry:
  invoke void %p() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind label %cleanup
done:
  ret void
}

declare void @touching(ptr initializes((0, 4), (4, 8)))
declare i32 @two_results(ptr sret(i32))
declare void @switch() "no-jump-tables"="yes"
@handle = external global target("aarch64.svcount")

!llvm.module.flags = !{!0}
!0 = !{i32 3, !"needs", !{!"absent", i32 1}}
