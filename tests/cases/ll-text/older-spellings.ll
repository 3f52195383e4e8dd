; run: opt
%word = type i32
%words = type [2 x %word]
%node = type { %node*, void (%word, ...)* }

@table = external constant %words
@first = global %word* getelementptr (%words, %words* @table, i32 0, i32 0)
@hex = global [3 x i8] [i8 u0xFF, i8 s0x0F, i8 300]

define cc 8 %word @sum(%node addrspace(1)* nocapture %list, %word) readonly align 16 {
  %slot = alloca %word
  load %word, %word* %slot /* The next number. */
  %7 = add %word %0, %2
  br label %"8"
"8":
  ret %word %7
}
