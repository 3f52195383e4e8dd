// run: opt --allow-unregistered-dialect --cse --dce --mem2reg
%one = toy.constant 1 : i32
%again = toy.constant 1 : i32
%unused = toy.add %one, %one : i32
"other.use"(%one, %again) : (i32, i32) -> ()
module @uncut {
  toy.func @g() {
    toy.return
  }
  toy.func @f() {
    toy.call @g()
    %unused = toy.constant 2 : i32
    toy.return
  }
}
