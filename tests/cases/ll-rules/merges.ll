; run: opt
declare void @may_fail(ptr swifterror)
declare void @llvm.remark(metadata, i32)

define void @handle() {
entry:
  br label %next
next:
  %h = phi target("dx.Texture") [ poison, %entry ]
  ret void
}

define void @errors(i1 %c, ptr swifterror %given, ptr %plain) {
  %own = alloca swifterror ptr
  %either = select i1 %c, ptr %own, ptr null
  store ptr %given, ptr %plain
  call void @may_fail(ptr swifterror %plain)
  ret void
}

define void @only_metadata_may_come_later() {
  call void @llvm.remark(metadata i32 %x, i32 %x)
  %x = add i32 1, 2
  ret void
}
