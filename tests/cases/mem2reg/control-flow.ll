; run: opt -passes=mem2reg
define i32 @repeated_and_unreachable_edges(i32 %x) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  switch i32 %x, label %other [ i32 0, label %join
                                i32 1, label %join ]

other:
  store i32 2, ptr %slot
  br label %join

unreached:
  store i32 %own, ptr %slot
  %own = load i32, ptr %slot
  br label %join

join:
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @only_copied_round_an_irreducible_cycle(i32 %x, i1 %c) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %c, label %left, label %right

left:
  %a = load i32, ptr %slot
  store i32 %a, ptr %slot
  br label %right

right:
  %b = load i32, ptr %slot
  store i32 %b, ptr %slot
  br i1 %c, label %left, label %done

done:
  ret i32 %b
}

define i32 @swapped(i1 %c) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  br label %loop

loop:
  %old.a = load i32, ptr %a
  %old.b = load i32, ptr %b
  store i32 %old.b, ptr %a
  store i32 %old.a, ptr %b
  br i1 %c, label %loop, label %done

done:
  %result = load i32, ptr %a
  ret i32 %result
}
