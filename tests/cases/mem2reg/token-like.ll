; run: opt -passes=mem2reg
declare target("dx.Texture") @llvm.dx.open(i32)
declare void @llvm.dx.read(target("dx.Texture"))

define void @only_without_phis(i1 %c) {
entry:
  %merged = alloca target("dx.Texture")
  %single = alloca target("dx.Texture")
  %a = call target("dx.Texture") @llvm.dx.open(i32 0)
  store target("dx.Texture") %a, ptr %merged
  store target("dx.Texture") %a, ptr %single
  br i1 %c, label %other, label %join
other:
  %b = call target("dx.Texture") @llvm.dx.open(i32 1)
  store target("dx.Texture") %b, ptr %merged
  br label %join
join:
  %x = load target("dx.Texture"), ptr %merged
  call void @llvm.dx.read(target("dx.Texture") %x)
  %y = load target("dx.Texture"), ptr %single
  call void @llvm.dx.read(target("dx.Texture") %y)
  ret void
}
