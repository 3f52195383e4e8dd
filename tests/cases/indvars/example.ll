; run: opt -passes=indvars
target datalayout = "e-i64:64-n8:16:32:64"

define i32 @fill(ptr %cells, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %bytes = phi i32 [ 0, %entry ], [ %bytes.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done

body:
  %wrapped = srem i32 %i, %n
  %index = sext i32 %wrapped to i64
  %cell = getelementptr inbounds i32, ptr %cells, i64 %index
  store i32 0, ptr %cell
  %bytes.next = add i32 %bytes, 4
  %i.next = add nsw i32 %i, 1
  br label %loop

done:
  ret i32 %bytes
}
