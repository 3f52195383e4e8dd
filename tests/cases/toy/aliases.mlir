// run: opt --emit=generic
!number = i64
#answer = 42
toy.func @id(%x: !number) -> !number {
  toy.return %x
}
toy.func @f() -> i64 {
  %c = "toy.constant"() <{value = #answer}> : () -> i64
  %r = toy.call @id(%c) -> i64 loc("f.toy":3:1)
  toy.return %r
}
