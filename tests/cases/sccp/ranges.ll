; run: opt -passes=sccp
declare void @use(...)

define void @bounds(i8 %byte, i32 range(i32 -4, 5) %small, i32 %x) {
entry:
  %wide = zext i8 %byte to i32
  %fits = icmp ult i32 %wide, 256
  %may_be_last = icmp eq i32 %wide, 255
  %square = mul i32 %small, %small
  %at_most = icmp sle i32 %square, 16
  %may_be_negative = icmp ult i32 %small, 5
  %wraps = add i8 %byte, 1
  %may_be_zero = icmp eq i8 %wraps, 0
  call void (...) @use(i1 %fits, i1 %may_be_last, i1 %at_most, i1 %may_be_negative, i1 %may_be_zero)
  %is_digit = icmp ult i32 %x, 10
  br i1 %is_digit, label %digit, label %join
digit:
  %tens = udiv i32 %x, 10
  %frozen = freeze i32 %square
  %may_be_large = icmp sgt i32 %frozen, 16
  call void (...) @use(i32 %tens, i1 %is_digit, i1 %may_be_large)
  br label %join
join:
  %unknown = udiv i32 %x, 10
  call void (...) @use(i32 %unknown)
  ret void
}
