; run: opt -passes=cse
define i32 @f(i32 %x, i32 %y, i1 %c) {
entry:
  %sum = add nuw nsw i32 %x, %y
  br i1 %c, label %then, label %done

then:
  %again = add nsw i32 %y, %x
  %square = mul i32 %sum, %again
  br label %done

done:
  %result = phi i32 [ %sum, %entry ], [ %square, %then ]
  ret i32 %result
}
