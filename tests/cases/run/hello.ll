; run: run
@format = private constant [20 x i8] c"%d squared is %5.1f\00"

declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)

define i32 @main() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %real = sitofp i32 %i to double
  %square = fmul double %real, %real
  call i32 (ptr, ...) @printf(ptr @format, i32 %i, double %square)
  call i32 @putchar(i32 10)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 4
  br i1 %again, label %loop, label %done

done:
  ret i32 7
}
