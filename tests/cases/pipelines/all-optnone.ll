; run: opt -passes=mem2reg,si-i1-copies,loop-invariant-code-motion -disable-output
define void @f() noinline optnone {
  %slot = alloca i8
  ret void
}
