// run: opt -passes=canonicalize
func.func @either_width(%i: index) -> (index, i1, index) {
  %big = index.constant 4294967296
  %two = index.constant 2
  %five = index.constant 5
  %r0 = index.add %big, %two
  %floor = index.maxs %i, %five
  %r1 = index.cmp slt(%floor, %two)
  %first = index.mul %two, %i
  %r2 = index.mul %first, %five
  return %r0, %r1, %r2 : index, i1, index
}
// With 32 bits %big is 0; and a difference may wrap.
func.func @depends_on_width(%i: index, %j: index) -> (index, i1, i64, i1) {
  %big = index.constant 4294967296
  %two = index.constant 2
  %zero = index.constant 0
  %r0 = index.divu %big, %two
  %r1 = index.cmp ult(%big, %two)
  %r2 = index.casts %big : index to i64
  %difference = index.sub %i, %j
  %r3 = index.cmp slt(%difference, %zero)
  return %r0, %r1, %r2, %r3 : index, i1, i64, i1
}
