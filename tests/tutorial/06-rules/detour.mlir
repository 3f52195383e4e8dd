!row = !cells.row<ring>

func.func @detour(%x: !row, %y: !row) -> !row {
  %a = cells.left %x : !row
  %b = cells.left %y : !row
  %c = cells.xor %a, %b : !row
  %d = cells.right %c : !row
  return %d : !row
}
