; run: opt --split-input-file --verify-diagnostics
; expected-error @below {{something}}
declare void @f()

; -----

define i32 @f() {
  ret i32 %x
}
