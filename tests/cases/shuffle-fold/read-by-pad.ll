; run: opt -passes=shuffle-fold
declare void @work()

define void @f(<2 x i8> %v) personality ptr @work {
entry:
  %swapped = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [<2 x i8> %swapped]
  unreachable
done:
  ret void
}
