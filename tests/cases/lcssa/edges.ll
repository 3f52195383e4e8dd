; run: opt -passes=lcssa
declare i32 @next()
declare token @llvm.call.preallocated.setup(i32)
declare void @llvm.call.preallocated.teardown(token)
declare i32 @personality(...)

; The value leaves two loops, one after the other.
define i32 @nest(i1 %again) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %value = call i32 @next()
  br i1 %again, label %inner, label %between
between:
  br i1 %again, label %outer, label %done
done:
  ret i32 %value
}

; One exit is also reached from the other, and is itself a loop.
define i32 @shared_exit(i1 %a, i1 %b) {
entry:
  br label %loop
loop:
  %value = call i32 @next()
  br i1 %a, label %side, label %latch
latch:
  br i1 %b, label %loop, label %spin
side:
  br label %spin
spin:
  br i1 %a, label %spin, label %done
done:
  ret i32 %value
}

; The result of an `invoke` does not exist where it unwinds to.
define i32 @unwinding(i1 %again) personality ptr @personality {
entry:
  br label %loop
loop:
  %value = invoke i32 @next() to label %latch unwind label %pad
latch:
  br i1 %again, label %loop, label %done
pad:
  %exception = landingpad { ptr, i32 } cleanup
  ret i32 0
done:
  ret i32 %value
}

; No phi can carry a token.
define void @token(i1 %again) {
entry:
  br label %loop
loop:
  %token = call token @llvm.call.preallocated.setup(i32 0)
  br i1 %again, label %loop, label %done
done:
  call void @llvm.call.preallocated.teardown(token %token)
  ret void
}
