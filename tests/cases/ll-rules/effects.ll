; run: opt -passes=cse,dce
; What is named %keep must stay, and what is named %drop must go.
@fixed = constant i32 1

declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @reads(ptr) #0
declare i32 @may_loop(i32) nounwind memory(none)
declare i32 @writes(ptr) nounwind willreturn memory(read, argmem: write)
declare i32 @ballot(i32) convergent nounwind willreturn memory(none)
declare i32 @copies(ptr byval(i32)) nounwind willreturn memory(none)
declare ptr @allocate(i64) allockind("alloc,uninitialized")
declare i32 @llvm.ctpop.i32(i32)
declare void @llvm.assume(i1)
declare void @use(...)

define void @unused(i32 %x, ptr %p, i1 %c) {
  %drop1 = call i32 @pure(i32 %x)
  %drop2 = call i32 @reads(ptr %p)
  %drop3 = call i32 @llvm.ctpop.i32(i32 %x)
  %drop4 = call ptr @allocate(i64 8)
  %drop5 = sdiv i32 1, %x
  %drop6 = load atomic i32, ptr %p unordered, align 4
  %drop7 = load atomic i32, ptr @fixed seq_cst, align 4
  %keep1 = call i32 @may_loop(i32 %x)
  %keep2 = call i32 @writes(ptr %p)
  %keep3 = call i32 @pure(i32 %x) [ "unknown"(ptr %p) ]
  %keep4 = load volatile i32, ptr %p, align 4
  %keep5 = load atomic i32, ptr %p acquire, align 4
  call void @llvm.assume(i1 true)
  call void @llvm.assume(i1 %c)
  ret void
}

define void @twice(i32 %x, i32 %y, ptr %p) {
  %keep1 = call i32 @pure(i32 %x)
  %drop1 = call i32 @pure(i32 %x)
  %keep2 = icmp ne i32 %x, %y
  %drop2 = icmp ne i32 %y, %x
  %keep3 = call i32 @ballot(i32 %x)
  %keep4 = call i32 @ballot(i32 %x)
  %keep5 = call i32 @copies(ptr byval(i32) %p)
  store i32 %x, ptr %p, align 4
  %keep6 = call i32 @copies(ptr byval(i32) %p)
  call void (...) @use(i32 %keep1, i32 %drop1, i1 %keep2, i1 %drop2)
  call void (...) @use(i32 %keep3, i32 %keep4, i32 %keep5, i32 %keep6)
  ret void
}

attributes #0 = { nounwind willreturn memory(argmem: read) }
