// run: opt --verify-roundtrip
%seven = "phiral.constant"() {value = 7} : () -> i32
%box = myplugin.wrap %seven : !myplugin.box<i32>
%nested = myplugin.map %x: i32 in %box -> !myplugin.box<!myplugin.box<i32>> {
  %inner = myplugin.wrap %x : !myplugin.box<i32>
  myplugin.yield %inner
}
