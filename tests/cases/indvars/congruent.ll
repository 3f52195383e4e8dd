; run: opt -passes=indvars
target datalayout = "e-i64:64-n8:16:32:64"

declare void @use(i8)
declare i1 @more()

; Only `nuw` is on both increments.
define void @flags(i8 %first) {
entry:
  br label %loop
loop:
  %a = phi i8 [ %first, %entry ], [ %a.next, %loop ]
  %b = phi i8 [ %first, %entry ], [ %b.next, %loop ]
  %a.next = add nuw nsw i8 %a, 7
  %b.next = add nuw i8 %b, 7
  call void @use(i8 %a)
  call void @use(i8 %b.next)
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}

; %p and %q merge. %r has their addresses, but is derived from another object.
define void @pointers(ptr %base, ptr %other) {
entry:
  %from = ptrtoint ptr %other to i64
  %to = ptrtoint ptr %base to i64
  %gap = sub i64 %to, %from
  %alias = getelementptr i8, ptr %other, i64 %gap
  br label %loop
loop:
  %p = phi ptr [ %base, %entry ], [ %p.next, %loop ]
  %q = phi ptr [ %base, %entry ], [ %q.next, %loop ]
  %r = phi ptr [ %alias, %entry ], [ %r.next, %loop ]
  %p.next = getelementptr inbounds i32, ptr %p, i64 1
  %q.next = getelementptr inbounds i32, ptr %q, i64 1
  %r.next = getelementptr i32, ptr %r, i64 1
  store ptr %r, ptr %p
  store i8 1, ptr %q
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}

; %lag follows %lead one step behind, so it equals %i. %same only passes 5 round, and %dead
; only feeds itself.
define void @lagging() {
entry:
  br label %loop
loop:
  %lead = phi i8 [ 1, %entry ], [ %lead.next, %loop ]
  %lag = phi i8 [ 0, %entry ], [ %lead, %loop ]
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %same = phi i8 [ 5, %entry ], [ %same, %loop ]
  %dead = phi i8 [ 3, %entry ], [ %dead.next, %loop ]
  %lead.next = add i8 %lead, 1
  %i.next = add i8 %i, 1
  %dead.next = mul i8 %dead, %i
  call void @use(i8 %lag)
  call void @use(i8 %i)
  call void @use(i8 %same)
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}
