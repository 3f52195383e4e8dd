; run: opt -passes=cse
; A load of 1 is replaced unless its name starts with `kept`.
declare void @anything()
declare void @keep(ptr)
declare void @write(ptr captures(none)) memory(argmem: write)
declare void @look(ptr readonly captures(none))
declare i32 @peek(ptr) memory(argmem: read)
declare void @use(...) memory(inaccessiblemem: write)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @escapes() {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @anything()
  call void @look(ptr %slot)
  %private = load i32, ptr %slot
  call void @keep(ptr %slot)
  store i32 1, ptr %slot
  call void @anything()
  %kept = load i32, ptr %slot
  call void (...) @use(i32 %private, i32 %kept)
  ret void
}

define void @escapes_in_an_earlier_round() {
entry:
  %slot = alloca i32
  br label %loop
loop:
  store i32 1, ptr %slot
  call void @anything()
  %kept = load i32, ptr %slot
  call void @keep(ptr %slot)
  call void (...) @use(i32 %kept)
  br label %loop
}

define void @arguments(ptr %p, ptr noalias %q) {
  %far = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %p
  call void @write(ptr %q)
  call void @llvm.memset.p0.i64(ptr %far, i8 0, i64 8, i1 false)
  %untouched = load i32, ptr %p
  call void @write(ptr %far)
  %kept = load i32, ptr %p
  call void (...) @use(i32 %untouched, i32 %kept)
  ret void
}

define void @reading_calls(ptr %p, ptr noalias %q) {
  %first = call i32 @peek(ptr %p)
  store i32 0, ptr %q
  %again = call i32 @peek(ptr %p)
  store i32 0, ptr %p
  %kept = call i32 @peek(ptr %p)
  call void (...) @use(i32 %first, i32 %again, i32 %kept)
  ret void
}

define void @threads(ptr %p, ptr noalias %flag) {
  store i32 1, ptr %p
  store atomic i32 0, ptr %flag release, align 4
  %relaxed = load atomic i32, ptr %flag monotonic, align 4
  %before = load i32, ptr %p
  %kept.atomic = load atomic i32, ptr %p unordered, align 4
  %kept.volatile = load volatile i32, ptr %p
  fence acquire
  %kept = load i32, ptr %p
  call void (...) @use(i32 %before, i32 %kept.atomic, i32 %kept)
  ret void
}
