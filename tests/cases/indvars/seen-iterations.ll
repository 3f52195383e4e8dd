; run: opt -passes=indvars
declare i32 @vote(i32) convergent nounwind willreturn memory(none)

; A thread that left at once would be missing from the votes of those that go on.
define i32 @votes(i32 %n, i32 %m) convergent {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %stays = icmp ult i32 %i, %n
  br i1 %stays, label %latch, label %early
latch:
  %count = call i32 @vote(i32 %i)
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %i, %m
  br i1 %more, label %loop, label %late
early:
  ret i32 0
late:
  ret i32 %count
}

; The slot of the inner loop's last round leaves both loops without a phi.
define void @slots(i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %slot = alloca i8, i32 %i
  %j.next = add nuw i32 %j, 1
  %again = icmp ult i32 %j.next, %n
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add nuw i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %outer, label %exit
exit:
  call void @llvm.lifetime.start.p0(ptr %slot)
  ret void
}
