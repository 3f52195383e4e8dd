; run: opt -passes=indvars
target datalayout = "e-i64:64-n8:16:32:64"

declare void @use(double)

define void @whole() {
entry:
  br label %loop
loop:
  %x = phi double [ 10.0, %entry ], [ %next, %loop ]
  call void @use(double %x)
  %next = fadd double %x, -3.0
  %more = fcmp ogt double %next, 0.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; No integer is a negative zero.
define void @negative_zero() {
entry:
  br label %loop
loop:
  %x = phi double [ -0.0, %entry ], [ %next, %loop ]
  call void @use(double %x)
  %next = fadd double %x, 1.0
  %more = fcmp olt double %next, 3.0
  br i1 %more, label %loop, label %done
done:
  ret void
}
