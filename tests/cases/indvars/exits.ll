; run: opt -passes=indvars
target datalayout = "e-i64:64-n8:16:32:64"

declare void @use(i8)

; The bounds check comes after a test that implies it.
define void @bounds_check(i8 %n, i8 %length) {
entry:
  %fits = icmp ule i8 %n, %length
  br i1 %fits, label %loop, label %done
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %access ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %check, label %done
check:
  %inside = icmp ult i8 %i, %length
  br i1 %inside, label %access, label %done
access:
  call void @use(i8 %i)
  %checked = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %i, i8 1)
  %next = extractvalue { i8, i1 } %checked, 0
  %overflow = extractvalue { i8, i1 } %checked, 1
  br i1 %overflow, label %done, label %loop
done:
  ret void
}

; Counting down, the check can only fail the first time.
define void @first_iteration(i8 %n, i8 %length) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %access ]
  %more = icmp ne i8 %i, 0
  br i1 %more, label %check, label %done
check:
  %next = add i8 %i, -1
  %inside = icmp ult i8 %next, %length
  br i1 %inside, label %access, label %done
access:
  call void @use(i8 %next)
  br label %loop
done:
  ret void
}

; Nothing but the choice of exit is seen, so that is made before the loop.
define i1 @idle(i8 %a, i8 %b) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %second ]
  %below.a = icmp ult i8 %i, %a
  br i1 %below.a, label %second, label %at.a
second:
  %next = add i8 %i, 1
  %below.b = icmp ult i8 %i, %b
  br i1 %below.b, label %loop, label %at.b
at.a:
  ret i1 true
at.b:
  ret i1 false
}

; The test moves to %i, whose last increment may wrap, and %left dies.
define void @retire(i8 noundef %first, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %first, %entry ], [ %next, %loop ]
  %left = phi i8 [ %n, %entry ], [ %left.next, %loop ]
  call void @use(i8 %i)
  %next = add nsw i8 %i, 1
  %left.next = add i8 %left, -1
  %more = icmp ugt i8 %left, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Stepping by two it may miss the limit and wrap, so nothing is known.
define void @may_step_over(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %negative = icmp slt i8 %i, 0
  %flag = zext i1 %negative to i8
  call void @use(i8 %flag)
  %next = add i8 %i, 2
  %more = icmp slt i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
