; run: opt -passes=licm
declare void @use(i32)

define void @rows(i32 %a, i32 %b, i1 %more) {
entry:
  br label %row
row:
  %i = phi i32 [ 0, %entry ], [ %next, %row.end ]
  br label %cell
cell:
  %area = mul i32 %a, %b
  %start = add i32 %area, %i
  call void @use(i32 %start)
  br i1 %more, label %cell, label %row.end
row.end:
  %next = add i32 %i, 1
  br i1 %more, label %row, label %exit
exit:
  ret void
}
