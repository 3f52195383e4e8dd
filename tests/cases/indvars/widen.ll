; run: opt -passes=indvars
target datalayout = "e-i64:64-n8:16:32:64"

declare void @use(i64)
declare void @use32(i32)

; Arithmetic and comparisons are widened, and the call gets a truncation.
define void @signed(i32 %first, i32 %n, i32 %stride) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %scaled = mul nsw i32 %i, %stride
  %wide = sext i32 %scaled to i64
  call void @use(i64 %wide)
  call void @use32(i32 %i)
  %next = add nsw i32 %i, 3
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; No flag says so, but the test keeps the counter from going below zero.
define void @unsigned_down(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %body ]
  %more = icmp ne i8 %i, 0
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, -1
  %wide = zext i8 %next to i64
  call void @use(i64 %wide)
  br label %loop
done:
  ret void
}

; This one may wrap, so it stays narrow.
define void @may_wrap(i8 %first, i8 %last) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %first, %entry ], [ %next, %loop ]
  %wide = sext i8 %i to i64
  call void @use(i64 %wide)
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, %last
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The counter is widened, but not its last increment, which may wrap.
define void @last_increment(i8 %last) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %wide = zext i8 %i to i64
  call void @use(i64 %wide)
  %next = add i8 %i, 1
  %next.wide = zext i8 %next to i64
  call void @use(i64 %next.wide)
  %more = icmp ult i8 %i, %last
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Widening the inner counter leaves an extension that widening the outer one removes.
define void @nest(i32 %n) {
entry:
  br label %outer
outer:
  %y = phi i32 [ 0, %entry ], [ %y.next, %row.end ]
  %row = mul nsw i32 %y, %n
  br label %inner
inner:
  %x = phi i32 [ 0, %outer ], [ %x.next, %inner ]
  %sum = add nsw i32 %row, %x
  %index = sext i32 %sum to i64
  call void @use(i64 %index)
  %x.next = add nsw i32 %x, 1
  %x.more = icmp slt i32 %x.next, 4
  br i1 %x.more, label %inner, label %row.end
row.end:
  %y.next = add nsw i32 %y, 1
  %y.more = icmp slt i32 %y.next, 3
  br i1 %y.more, label %outer, label %done
done:
  ret void
}
