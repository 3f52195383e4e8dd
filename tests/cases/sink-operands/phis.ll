; run: opt -passes=sink-operands
target triple = "x86_64-unknown-linux-gnu"

@width = external global i8

declare i64 @llvm.fshr.i64(i64, i64, i64)

; One input lacks `nneg`, so the copy does too. The cycle of phis goes.
define i64 @flags_behind_a_cycle(i64 %x, i1 %c) {
entry:
  %first = zext nneg i8 ptrtoint (ptr @width to i8) to i64
  br label %head

head:
  %amount = phi i64 [ %first, %entry ], [ %carried, %latch ]
  %rotated = call i64 @llvm.fshr.i64(i64 %x, i64 %x, i64 %amount)
  br i1 %c, label %again, label %latch

again:
  %second = zext i8 ptrtoint (ptr @width to i8) to i64
  br label %latch

latch:
  %carried = phi i64 [ %amount, %head ], [ %second, %again ]
  br i1 %c, label %head, label %done

done:
  ret i64 %rotated
}

define i64 @phi_with_another_reader(i64 %x, i1 %c) {
entry:
  %a = zext nneg i8 ptrtoint (ptr @width to i8) to i64
  br i1 %c, label %again, label %join

again:
  %b = zext nneg i8 ptrtoint (ptr @width to i8) to i64
  br label %join

join:
  %amount = phi i64 [ %a, %entry ], [ %b, %again ]
  %shifted = lshr i64 %amount, %amount
  ret i64 %shifted
}

define i64 @unchanged_different_casts(i64 %x, i1 %c) {
entry:
  %a = zext i8 ptrtoint (ptr @width to i8) to i64
  br i1 %c, label %again, label %join

again:
  %b = sext i8 ptrtoint (ptr @width to i8) to i64
  br label %join

join:
  %amount = phi i64 [ %a, %entry ], [ %b, %again ]
  %shifted = lshr i64 %x, %amount
  ret i64 %shifted
}

define <2 x i8> @unchanged_undef_input(<2 x i8> %x, ptr %p, i1 %c) {
entry:
  br i1 %c, label %set, label %join

set:
  %loaded = load <2 x i8>, ptr %p
  %splat = shufflevector <2 x i8> %loaded, <2 x i8> poison, <2 x i32> zeroinitializer
  br label %join

join:
  %amount = phi <2 x i8> [ undef, %entry ], [ %splat, %set ]
  %shifted = shl <2 x i8> %x, %amount
  ret <2 x i8> %shifted
}
