; run: opt -passes=mve-gather-scatter -mtriple=thumbv8.1m.main -mattr=+mve.fp
; The longest step backwards that can be encoded.
define void @scatter(ptr %base, ptr %out, <4 x i32> %i.data) {
entry:
  br label %loop
loop:
  %i = phi <4 x i32> [ %i.next, %loop ], [ <i32 0, i32 1, i32 2, i32 3>, %entry ]
  %p = getelementptr i32, ptr %base, <4 x i32> %i
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %i.data, <4 x ptr> align 4 %p, <4 x i1> <i1 true, i1 false, i1 true, i1 true>)
  %i.next = add <4 x i32> %i, splat (i32 -127)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The stride is that of the address, not of the loaded type.
define void @records(ptr %base, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi <4 x i32> [ %i.next, %loop ], [ <i32 0, i32 1, i32 2, i32 3>, %entry ]
  %p = getelementptr [3 x i32], ptr %base, <4 x i32> %i
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x, ptr %out
  %i.next = add <4 x i32> %i, splat (i32 4)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; 512 bytes cannot be encoded.
define void @long_step(ptr %base, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi <4 x i32> [ %i.next, %loop ], [ <i32 0, i32 1, i32 2, i32 3>, %entry ]
  %p = getelementptr i32, ptr %base, <4 x i32> %i
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x, ptr %out
  %i.next = add <4 x i32> %i, splat (i32 128)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Nor can 6.
define void @odd_step(ptr %base, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi <4 x i32> [ %i.next, %loop ], [ <i32 0, i32 1, i32 2, i32 3>, %entry ]
  %p = getelementptr i8, ptr %base, <4 x i32> %i
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x, ptr %out
  %i.next = add <4 x i32> %i, splat (i32 6)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The base cannot be added once for all iterations.
define void @moving_base(ptr %base, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi <4 x i32> [ %i.next, %loop ], [ <i32 0, i32 1, i32 2, i32 3>, %entry ]
  %row = load ptr, ptr %base
  %p = getelementptr i32, ptr %row, <4 x i32> %i
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x, ptr %out
  %i.next = add <4 x i32> %i, splat (i32 4)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The counter must also step when the access is skipped.
define void @skipped(ptr %base, ptr %out, <4 x i32> %i.data) {
entry:
  br label %loop
loop:
  %i = phi <4 x i32> [ %i.next, %latch ], [ <i32 0, i32 1, i32 2, i32 3>, %entry ]
  %wanted = load volatile i1, ptr %out
  br i1 %wanted, label %access, label %latch
access:
  %p = getelementptr i32, ptr %base, <4 x i32> %i
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %i.data, <4 x ptr> align 4 %p, <4 x i1> <i1 true, i1 false, i1 true, i1 true>)
  br label %latch
latch:
  %i.next = add <4 x i32> %i, splat (i32 4)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A counter of bytes wraps where addresses do not.
define void @wrapping(ptr %base, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi <4 x i8> [ %i.next, %loop ], [ zeroinitializer, %entry ]
  %p = getelementptr i32, ptr %base, <4 x i8> %i
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x, ptr %out
  %i.next = add <4 x i8> %i, splat (i8 100)
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}
