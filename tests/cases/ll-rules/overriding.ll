; run: opt -passes=cse,dce
declare void @last_counts() nounwind willreturn memory(read) memory(write)
declare void @group_counts() #0 nounwind willreturn memory(none)
declare void @older_counts() nounwind willreturn argmemonly memory(none)
declare void @goes() nounwind willreturn memory(write) memory(read)
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.workitem.id.x() nounwind willreturn memory(none)

define i32 @f() {
  call void @last_counts()
  call void @group_counts()
  call void @older_counts()
  call void @goes()
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %same = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %id)
  %second = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %same)
  %sum = add i32 %first, %second
  ret i32 %sum
}

attributes #0 = { memory(readwrite) }
