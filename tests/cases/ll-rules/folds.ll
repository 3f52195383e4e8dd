; run: opt -passes=fold
declare void @use(...)

define void @identities(i32 %x, i1 %c, ptr %p) {
  %x1 = mul i32 1, %x
  %zero = xor i32 %x, %x1
  %wide = sext i32 %x to i64
  %x2 = trunc i64 %wide to i32
  %x3 = select i1 %c, i32 poison, i32 %x2
  %never = icmp sgt i32 %x, 2147483647
  %p1 = getelementptr [4 x i8], ptr %p, i32 %zero, i64 0
  call void (...) @use(i32 %x3, i1 %never, ptr %p1)
  ret void
}

define void @lanes(<2 x i8> %v, i8 %x) {
  %sum = add <2 x i8> <i8 127, i8 poison>, splat (i8 1)
  %picked = select <2 x i1> <i1 true, i1 false>, <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>
  %mixed = shufflevector <2 x i8> %v, <2 x i8> %picked, <3 x i32> <i32 3, i32 poison, i32 2>
  %same = shufflevector <2 x i8> %picked, <2 x i8> %v, <2 x i32> <i32 2, i32 3>
  %first = insertelement <2 x i8> %v, i8 %x, i32 0
  %both = insertelement <2 x i8> %first, i8 9, i64 1
  %x1 = extractelement <2 x i8> %both, i8 0
  %past = extractelement <2 x i8> %v, i32 2
  %pair = insertvalue { i8, i8 } { i8 5, i8 6 }, i8 %x, 0
  %six = extractvalue { i8, i8 } %pair, 1
  call void (...) @use(<2 x i8> %sum, <3 x i8> %mixed, <2 x i8> %same, i8 %x1, i8 %past, i8 %six)
  ret void
}

; Each of these would be wrong to fold.
define void @left_alone(i32 %x, i1 %c) {
  %traps = udiv <2 x i8> splat (i8 4), <i8 2, i8 0>
  %undefined = select i1 %c, i32 undef, i32 %x
  %frozen = freeze <2 x i8> <i8 1, i8 poison>
  %flushed = fcmp oeq double 0x0000000000000001, 0.0
  call void (...) @use(<2 x i8> %traps, i32 %undefined, <2 x i8> %frozen, i1 %flushed)
  ret void
}
