// run: opt --allow-unregistered-dialect
// In the angle brackets of an unknown type or attribute, two slashes are text.
"t.fetch"() {from = #t.path<disk://rows>} : () -> ()
"t.scope"() ({
  %m = memref.alloc() {from = #t.path<(disk://rows)>} : memref<4x!t.row<a//b>> // a comment >
  %n = memref.alloc() { // another }
    size = 1} : memref<4xf32>
}) : () -> ()
