; run: opt -passes=cse
declare void @use(...)

define void @loads(ptr %p, ptr %q, i1 %c) {
entry:
  %first = load i32, ptr %p
  br i1 %c, label %writes, label %reads
writes:
  %same = load i32, ptr %p
  store i32 0, ptr %q
  %after_store = load i32, ptr %p
  call void (...) @use(i32 %same, i32 %after_store)
  %after_call = load i32, ptr %p
  %acquired = load atomic i32, ptr %q acquire, align 4
  %after_acquire = load i32, ptr %p
  br label %join
reads:
  %also_same = load i32, ptr %p
  br label %join
join:
  %either = phi i32 [ %after_acquire, %writes ], [ %also_same, %reads ]
  %after_join = load i32, ptr %p
  %a = alloca i32
  %b = alloca i32
  ret void
}
