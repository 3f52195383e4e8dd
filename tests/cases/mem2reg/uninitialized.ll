; run: opt -passes=mem2reg
; An uninitialized load gives undef, which may become any value but poison.
define i32 @may_be_poison(i32 %x, i1 %c) {
entry:
  %slot = alloca i32
  br i1 %c, label %set, label %join

set:
  store i32 %x, ptr %slot
  br label %join

join:
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @never_poison(i32 noundef %x, i1 %c) {
entry:
  %slot = alloca i32
  %twice = add i32 %x, %x
  br i1 %c, label %set, label %join

set:
  store i32 %twice, ptr %slot
  br label %join

join:
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @stored_last_time_round(i1 %c) {
entry:
  %slot = alloca i32
  br label %loop

loop:
  %old = load i32, ptr %slot
  %new = freeze i32 %old
  store i32 %new, ptr %slot
  br i1 %c, label %loop, label %done

done:
  ret i32 %old
}
