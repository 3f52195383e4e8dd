; run: opt -passes=sccp
@table = constant { i8, [2 x i16] } { i8 1, [2 x i16] [i16 258, i16 772] }
@replaceable = weak constant i32 1
@variable = global i32 1
@absent = extern_weak global i32
declare void @use(...)

define void @loads() {
  %second = getelementptr { i8, [2 x i16] }, ptr @table, i32 0, i32 1, i32 1
  %member = load i16, ptr %second
  %first = getelementptr i16, ptr %second, i32 -1
  %both = load i32, ptr %first
  %padding = load i16, ptr @table
  %past = load i32, ptr %second
  %volatile = load volatile i8, ptr @table
  %weak = load i32, ptr @replaceable
  %written = load i32, ptr @variable
  call void (...) @use(i16 %member, i32 %both, i16 %padding, i32 %past, i8 %volatile, i32 %weak, i32 %written)
  %exists = icmp ne ptr @variable, null
  %may_exist = icmp ne ptr @absent, null
  call void (...) @use(i1 %exists, i1 %may_exist)
  ret void
}

define void @undefined(i1 %c) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %five = phi i32 [ undef, %entry ], [ 5, %other ]
  %not_poison = phi i32 [ undef, %entry ], [ poison, %other ]
  %frozen = freeze i32 %not_poison
  %trap = udiv i32 %five, 0
  call void (...) @use(i32 %five, i32 %not_poison, i32 %frozen, i32 %trap)
  ret void
}
