// run: opt -passes=licm
// The loop may not run, so only the division that cannot trap leaves it.
func.func private @use(i8, i8, i8)
func.func @divisions(%a: i8, %b: i8) {
  %three = arith.constant 3 : i8
  %minus_one = arith.constant -1 : i8
  scf.for %i = %a to %b step %three : i8 {
    %safe = arith.divsi %a, %three : i8
    %overflows = arith.divsi %a, %minus_one : i8
    %by_zero = arith.remui %a, %b : i8
    func.call @use(%safe, %overflows, %by_zero) : (i8, i8, i8) -> ()
  }
  return
}
