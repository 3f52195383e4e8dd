; run: run --max-memory=1
; Memory that is only reserved costs nothing.
@huge = global [1099511627776 x i8] zeroinitializer

define void @main() {
  %end = getelementptr inbounds i8, ptr @huge, i64 1099511627775
  store i8 1, ptr %end
  call void @llvm.memset.p0.i64(ptr @huge, i8 1, i64 1099511627776, i1 false)
  ret void
}
