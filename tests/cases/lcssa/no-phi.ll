; run: opt -passes=lcssa
declare target("dx.Texture") @llvm.dx.open(i32)
declare void @llvm.dx.read(target("dx.Texture"))
declare void @llvm.remark(metadata)
declare void @may_fail(ptr swifterror)

define void @f(i1 %again) {
entry:
  br label %loop
loop:
  %marked = alloca i32
  %error = alloca swifterror ptr
  %handle = call target("dx.Texture") @llvm.dx.open(i32 0)
  call void @llvm.remark(metadata i32 %later)
  br i1 %again, label %loop, label %exit
exit:
  call void @llvm.lifetime.start.p0(ptr %marked)
  %later = load i32, ptr %marked
  store ptr null, ptr %error
  call void @may_fail(ptr swifterror %error)
  call void @llvm.dx.read(target("dx.Texture") %handle)
  ret void
}
