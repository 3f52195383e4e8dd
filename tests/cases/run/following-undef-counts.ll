; run: run --max-steps=2000
; Fewer than 500 instructions run, but each product is tried again for other values of the undef.
define i32 @main() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = mul i32 undef, 6
  %b = mul i32 %a, 3
  %c = mul i32 %b, %b
  %d = mul i32 %c, %c
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 50
  br i1 %more, label %loop, label %done

done:
  ret i32 0
}
