; run: opt -passes=mem2reg
declare void @use(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.assume(i1)

define i32 @kept(ptr %out) {
  %passed = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  %stored = alloca ptr
  call void @use(ptr %passed)
  store volatile i32 1, ptr %volatile
  store float 1.0, ptr %punned
  store ptr %stored, ptr %out
  %bits = load i32, ptr %punned
  ret i32 %bits
}

define i32 @marked(i32 %x, ptr %p) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  %same = getelementptr i8, ptr %slot, i64 0
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p), "nonnull"(ptr %same) ]
  store atomic i32 %x, ptr %slot seq_cst, align 4
  %value = load i32, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i32 %value
}

define i32 @address_in_a_slot(i32 %x) {
  %slot = alloca i32
  %pointer = alloca ptr
  store ptr %slot, ptr %pointer
  %address = load ptr, ptr %pointer
  store i32 %x, ptr %address
  %value = load i32, ptr %slot
  ret i32 %value
}
