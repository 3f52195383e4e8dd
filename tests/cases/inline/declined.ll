; run: opt -passes=inline
declare void @llvm.va_start.p0(ptr)
declare i32 @setjmp(ptr) returns_twice

define weak void @replaceable() {
  ret void
}

define void @forbidden() noinline {
  ret void
}

define void @newer_processor() "target-features"="+avx2" {
  ret void
}

define void @sanitized() sanitize_address {
  ret void
}

define void @variadic(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

define void @jumps_back(ptr %p) {
  %again = call i32 @setjmp(ptr %p)
  ret void
}

define void @recursive() {
  call void @recursive()
  ret void
}

; This one is inlined, and the caller takes over its protection and gives up its own promise.
define void @protected() sspstrong {
  ret void
}

define void @caller(ptr %p) mustprogress {
  call void @replaceable()
  call void @forbidden()
  call void @newer_processor()
  call void @sanitized()
  call void (ptr, ...) @variadic(ptr %p)
  call void @jumps_back(ptr %p)
  call void @recursive()
  call fastcc void @protected()
  call void @protected()
  ret void
}
