; run: opt -passes=inline
@kind = external constant ptr
declare i32 @throws()
declare void @safe() nounwind
declare i32 @personality(...)

define i32 @callee() personality ptr @personality {
entry:
  %first = call i32 @throws()
  %second = invoke i32 @throws() to label %done unwind label %cleanup
done:
  ret i32 %first
cleanup:
  %inner = landingpad { ptr, i32 } cleanup
  call void @safe()
  resume { ptr, i32 } %inner
}

define i32 @caller() personality ptr @personality {
entry:
  %a = invoke i32 @throws() to label %next unwind label %handler
next:
  %b = invoke i32 @callee() to label %done unwind label %handler
done:
  ret i32 %b
handler:
  %reached = phi i32 [ 0, %entry ], [ %a, %next ]
  %outer = landingpad { ptr, i32 } catch ptr @kind
  %selector = extractvalue { ptr, i32 } %outer, 1
  %sum = add i32 %reached, %selector
  ret i32 %sum
}
