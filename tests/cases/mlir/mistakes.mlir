// run: opt --allow-unregistered-dialect
"t.undefined"() ({
  "t.use"(%x) : (i32) -> ()
}) : () -> ()
"t.no_block"() ({
  "t.jump"()[^nowhere] : () -> ()
}) : () -> ()
"t.twice"() ({
  %x = "t.a"() : () -> i32
  %x = "t.b"() : () -> i32
}) : () -> ()
"t.wrong_type"() ({
  %x = "t.a"() : () -> i32
  "t.use"(%x) : (f32) -> ()
}) : () -> ()
"t.counts"() ({
  %x:2 = "t.a"() : () -> i32
}) : () -> ()
"t.no_type"() ({
  "t.a"() {size = 1} -> ()
}) : () -> ()
"t.range"() ({
  "t.a"() {size = 256 : i8} : () -> ()
}) : () -> ()
"t.alias"() ({
  "t.a"() {map = #missing} : () -> ()
}) : () -> ()
"t.custom"() ({
  %c = gpu.lane_id
}) : () -> ()
"t.repeated"() ({
  "t.a"() {size = 1, size = 2} : () -> ()
}) : () -> ()
"t.affine"() ({
  "t.a"() {map = affine_map<(d0) -> (d1)>} : () -> ()
}) : () -> ()
