; run: opt
define i32 @undefined_value() {
  ret i32 %nowhere
}

define void @fine() {
  ret void
}

define i32 @not_dominated(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = add i32 1, 2
  br label %join
join:
  ret i32 %x
}

define i32 @missing_incoming(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %x = phi i32 [ 1, %then ]
  ret i32 %x
}

declare void @fine()
