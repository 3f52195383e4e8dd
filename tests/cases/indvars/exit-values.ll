; run: opt -passes=indvars
target datalayout = "e-i64:64-n8:16:32:64"

declare i1 @more()

; The sum has a closed form, and then the loop has nothing left to do.
define i32 @triangle(i8 %n) {
entry:
  %last = zext i8 %n to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %sum.next = add i32 %sum, %i
  %i.next = add i32 %i, 1
  %more = icmp ne i32 %i, %last
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum.next
}

; Only the counted exit has a known value.
define i8 @two_exits(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i8 %i, %n
  br i1 %inside, label %body, label %end
body:
  %next = add i8 %i, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %found
end:
  ret i8 %i
found:
  ret i8 %next
}

; No closed form, but a short run on constants.
define i32 @powers() {
entry:
  br label %loop
loop:
  %power = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %power, 3
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; The loop may leave before it adds %step, so that is frozen.
define i8 @unused_step(i8 %n, i8 %step) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %x = phi i8 [ 0, %entry ], [ %x.next, %loop ]
  %i.next = add i8 %i, 1
  %x.next = add i8 %x, %step
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %x
}

; The closed form divides where the loop's guard may not hold, so it cannot divide by zero.
define i8 @guarded_division(i8 %n, i8 %d) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %divide ]
  %zero = icmp eq i8 %d, 0
  br i1 %zero, label %done, label %divide
divide:
  %quotient = udiv i8 %i, %d
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi i8 [ 0, %loop ], [ %quotient, %divide ]
  ret i8 %result
}
