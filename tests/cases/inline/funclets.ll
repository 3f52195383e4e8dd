; run: opt -passes=inline
declare void @throws(i32)
declare i32 @__CxxFrameHandler3(...)

define void @callee() personality ptr @__CxxFrameHandler3 {
entry:
  call void @throws(i32 1)
  invoke void @throws(i32 2) to label %done unwind label %inner
inner:
  %first = cleanuppad within none []
  call void @throws(i32 3) [ "funclet"(token %first) ]
  cleanupret from %first unwind label %outer
outer:
  %second = cleanuppad within none []
  call void @throws(i32 4) [ "funclet"(token %second) ]
  cleanupret from %second unwind to caller
done:
  ret void
}

define void @caller() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @throws(i32 0) to label %exit unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  invoke void @callee() [ "funclet"(token %pad) ] to label %cleaned unwind label %last
cleaned:
  cleanupret from %pad unwind label %last
last:
  %final = cleanuppad within none []
  cleanupret from %final unwind to caller
exit:
  ret void
}
