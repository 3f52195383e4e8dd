; run: opt -j1
; A list that has passed in one function is judged again where its meaning differs.
%open = type opaque
declare void @sized(ptr byval(i32))
declare void @unsized(ptr byval(%open))
declare void @any(...)

define void @first(ptr %p) #0 {
  call void (...) @any(ptr nonnull %p)
  call void @first(ptr %p) builtin
  ret void
}

define void @second(i32 %n) builtin {
  call void (...) @any(i32 nonnull %n)
  ret void
}

define void @third() #0 alwaysinline {
  ret void
}

attributes #0 = { noinline }
