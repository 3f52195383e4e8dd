; run: opt -passes=dce
declare i32 @unknown()
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @may_hang(i32) memory(none) nounwind

define void @f(ptr %p, i32 %x) {
entry:
  %dead.slot = alloca i32
  %dead.load = load i32, ptr %p
  %dead.division = sdiv i32 %dead.load, %x
  %dead.call = call i32 @pure(i32 %dead.division)
  %kept.volatile = load volatile i32, ptr %p
  %kept.acquire = load atomic i32, ptr %p acquire, align 4
  %kept.call = call i32 @unknown()
  %kept.argument = add i32 %x, 1
  %kept.hang = call i32 @may_hang(i32 %kept.argument)
  ret void

unreached:
  %dead.self = add i32 %dead.self, 1
  %kept.stored = add i32 %x, 2
  store i32 %kept.stored, ptr %p
  ret void
}
