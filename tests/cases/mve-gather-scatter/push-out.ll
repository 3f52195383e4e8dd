; run: opt -passes=mve-gather-scatter -mtriple=thumbv8.1m.main -mattr=+mve.fp
; The old counter stays for those who read it or its increment.
define void @other_readers(ptr %base, ptr %out, <4 x i32> %k) {
entry:
  br label %loop
loop:
  %i = phi <4 x i32> [ %i.next, %loop ], [ <i32 0, i32 1, i32 2, i32 3>, %entry ]
  %o = mul nsw <4 x i32> %k, %i
  %p = getelementptr i32, ptr %base, <4 x i32> %o
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x, ptr %out
  %i.next = add <4 x i32> %i, splat (i32 4)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  store <4 x i32> %i.next, ptr %out
  ret void
}

; The shift clears the bits that the `or` sets.
define void @or_as_add(ptr %base, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi <4 x i32> [ %i.next, %loop ], [ <i32 0, i32 1, i32 2, i32 3>, %entry ]
  %s = shl <4 x i32> %i, splat (i32 2)
  %o = or <4 x i32> %s, splat (i32 3)
  %p = getelementptr i32, ptr %base, <4 x i32> %o
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x, ptr %out
  %i.next = add <4 x i32> %i, splat (i32 4)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Bit 2 may be set already.
define void @or_that_overlaps(ptr %base, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi <4 x i32> [ %i.next, %loop ], [ <i32 0, i32 1, i32 2, i32 3>, %entry ]
  %s = shl <4 x i32> %i, splat (i32 2)
  %o = or <4 x i32> %s, splat (i32 4)
  %p = getelementptr i32, ptr %base, <4 x i32> %o
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x, ptr %out
  %i.next = add <4 x i32> %i, splat (i32 4)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; These offsets have no fixed step.
define void @shift_by_counter(ptr %base, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi <4 x i32> [ %i.next, %loop ], [ <i32 0, i32 1, i32 2, i32 3>, %entry ]
  %o = shl <4 x i32> splat (i32 1), %i
  %p = getelementptr i32, ptr %base, <4 x i32> %o
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x, ptr %out
  %i.next = add <4 x i32> %i, splat (i32 4)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Nor have these.
define void @square(ptr %base, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi <4 x i32> [ %i.next, %loop ], [ <i32 0, i32 1, i32 2, i32 3>, %entry ]
  %o = mul <4 x i32> %i, %i
  %p = getelementptr i32, ptr %base, <4 x i32> %o
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x, ptr %out
  %i.next = add <4 x i32> %i, splat (i32 4)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A counter that is subtracted steps backwards.
define void @difference(ptr %base, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi <4 x i32> [ %i.next, %loop ], [ <i32 0, i32 1, i32 2, i32 3>, %entry ]
  %o = sub <4 x i32> splat (i32 99), %i
  %p = getelementptr i32, ptr %base, <4 x i32> %o
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x, ptr %out
  %i.next = add <4 x i32> %i, splat (i32 4)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}
