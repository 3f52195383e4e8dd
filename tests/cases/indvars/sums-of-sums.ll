; run: opt -passes=indvars --disable-output
; Nested pointer loops whose guards and starts are sums of one another: the proofs must end.
target datalayout = "e-i64:64-n8:16:32:64"

@buffer = global [1024 x i8] zeroinitializer

declare void @observe(i64)

define void @nested(i8 noundef %a, i8 noundef %b, i8 noundef %c, i16 noundef %h, i32 noundef %w) {
entry:
  %v1 = add i16 %h, -2
  %v2 = sub i8 %c, 2
  %v3 = icmp ult i16 %v1, 130
  br i1 %v3, label %out, label %on4
on4:
  br label %loop6
loop6:
  %i5 = phi i8 [ 0, %on4 ], [ %v42, %exit20 ]
  %v8 = add i8 %i5, -3
  %v9 = sext i8 %v8 to i64
  call void @observe(i64 %v9)
  call void @observe(i64 %v9)
  %v10 = sext i8 %v8 to i16
  %v11 = sext i16 %v10 to i64
  call void @observe(i64 %v11)
  %v12 = trunc i64 %v9 to i8
  %v13 = sext i8 %v12 to i64
  call void @observe(i64 %v13)
  %v14 = icmp ne i16 %v1, %h
  br i1 %v14, label %out, label %on15
on15:
  %v16 = icmp uge i16 %h, %v10
  br i1 %v16, label %out, label %on17
on17:
  br label %loop19
loop19:
  %i18 = phi ptr [ @buffer, %on17 ], [ %v26, %exit29 ]
  %v21 = getelementptr i8, ptr %i18, i8 %v8
  store i8 21, ptr %v21
  %v22 = icmp uge ptr %i18, @buffer
  br i1 %v22, label %on23, label %exit20
on23:
  %v24 = getelementptr i8, ptr %v21, i8 %c
  %v25 = getelementptr i8, ptr %v24, i8 -127
  store i8 25, ptr %v25
  %v26 = getelementptr i8, ptr %i18, i8 -1
  br label %loop28
loop28:
  %i27 = phi ptr [ %v24, %on23 ], [ %v32, %on36 ]
  %v30 = icmp ult ptr %i27, %v25
  br i1 %v30, label %on31, label %exit29
on31:
  %v32 = getelementptr i8, ptr %i27, i8 1
  %v33 = icmp ult ptr %v32, %v26
  %v34 = icmp ule ptr %v32, @buffer
  %v35 = and i1 %v33, %v34
  br i1 %v35, label %exit29, label %on36
on36:
  %v37 = icmp ugt ptr %v32, %i27
  br i1 %v37, label %exit29, label %loop28
exit29:
  %v39 = phi ptr [ %i27, %loop28 ], [ %i27, %on31 ], [ %v32, %on36 ]
  store i8 39, ptr %v39
  %v40 = getelementptr i8, ptr %v39, i8 -5
  br label %loop19
exit20:
  %v41 = phi ptr [ %v21, %loop19 ]
  store i8 41, ptr %v41
  %v42 = sub i8 %i5, 1
  %v43 = icmp sge i8 %v42, 0
  br i1 %v43, label %exit7, label %loop6
exit7:
  %v45 = phi ptr [ %v41, %exit20 ]
  ret void
out:
  ret void
}

