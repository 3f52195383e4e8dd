; run: analyze
declare i1 @more()

; 256 trips do not fit the counter.
define void @whole_type() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, -1
  br i1 %more, label %loop, label %done
done:
  ret void
}

; It wraps several times before it meets the limit.
define void @odd_step() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 7
  %more = icmp ne i8 %i, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}

; It may step over the limit and wrap.
define void @may_wrap(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 4
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Here that would be a branch on poison.
define void @cannot_wrap(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i8 %i, 4
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Here it would never end, which the function rules out.
define void @must_end(i8 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 4
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Down to a limit, which is included.
define void @down(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %loop ]
  %next = add nsw i8 %i, -1
  %more = icmp sge i8 %i, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The other part of the test may end it sooner.
define void @bounded() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %below = icmp ult i8 %next, 10
  %asked = call i1 @more()
  %more = and i1 %below, %asked
  br i1 %more, label %loop, label %done
done:
  ret void
}
