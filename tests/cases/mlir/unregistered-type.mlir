// run: opt
module attributes {kind = !t.type} {
}
