; run: opt -passes=inline
declare void @use(ptr)

define void @slots(ptr byval([2 x i32]) align 16 %copy, i32 %n) {
  %fixed = alloca i32
  %dynamic = alloca i8, i32 %n
  call void @use(ptr %fixed)
  call void @use(ptr %dynamic)
  call void @use(ptr %copy)
  ret void
}

define void @forwards(ptr %p) {
  musttail call void @use(ptr %p)
  ret void
}

define void @caller(ptr %p, i32 %n, i1 %more) {
entry:
  %own = alloca i32
  br label %loop
loop:
  call void @slots(ptr byval([2 x i32]) align 16 %p, i32 %n)
  call void @forwards(ptr %own)
  br i1 %more, label %loop, label %exit
exit:
  tail call void @forwards(ptr %p)
  ret void
}
