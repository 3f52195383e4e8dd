; run: opt -passes=cse
; Each function stores 1, stores elsewhere, and loads. It returns 1 if the two cannot meet.
@first = global i32 0
@second = global i64 0
@same = alias i32, ptr @first

define i32 @globals() {
  store i32 1, ptr @first
  store i32 2, ptr @second
  %v = load i32, ptr @first
  ret i32 %v
}

define i32 @kept_alias_of_global() {
  store i32 1, ptr @first
  store i32 2, ptr @same
  %v = load i32, ptr @first
  ret i32 %v
}

define i32 @too_large_for_global(ptr %p) {
  store i32 1, ptr @first
  store i64 2, ptr %p
  %v = load i32, ptr @first
  ret i32 %v
}

define i32 @noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @neighbours(ptr %p, i32 %i) {
  %next = add nsw i32 %i, 1
  %a = getelementptr i32, ptr %p, i32 %i
  %b = getelementptr i32, ptr %p, i32 %next
  store i32 1, ptr %a
  store i32 2, ptr %b
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @kept_overlap(ptr %p) {
  %b = getelementptr i8, ptr %p, i64 3
  store i32 1, ptr %p
  store i8 2, ptr %b
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @fields(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr inbounds { i32, i32, i32 }, ptr %p, i64 %i, i32 0
  %b = getelementptr inbounds { i32, i32, i32 }, ptr %p, i64 %j, i32 1
  store i32 1, ptr %a
  store i32 2, ptr %b
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @kept_fields_that_may_wrap(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr { i32, i32, i32 }, ptr %p, i64 %i, i32 0
  %b = getelementptr { i32, i32, i32 }, ptr %p, i64 %j, i32 1
  store i32 1, ptr %a
  store i32 2, ptr %b
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @bounded_index(ptr %p, i64 %i) {
  %low = and i64 %i, 3
  %a = getelementptr i32, ptr %p, i64 4
  %b = getelementptr i32, ptr %p, i64 %low
  store i32 1, ptr %a
  store i32 2, ptr %b
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @choice_of_others(i1 %c) {
  %slot = alloca i32
  %either = select i1 %c, ptr %slot, ptr @second
  store i32 1, ptr @first
  store i32 2, ptr %either
  %v = load i32, ptr @first
  ret i32 %v
}

define i32 @kept_earlier_round(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %cursor = phi ptr [ %p, %entry ], [ %next, %loop ]
  %next = getelementptr i32, ptr %cursor, i64 -1
  store i32 1, ptr %p
  store i32 2, ptr %cursor
  %v = load i32, ptr %p
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %v
}
