func.func @twice(%row: i64) -> i64 {
  %once = cells.left %row
  %twice = cells.left %once
  return %twice : i64
}
