; run: opt --split-input-file --verify-diagnostics --verify-roundtrip
define i32 @f() {
  ; expected-error @+1 {{`%x` is not defined}}
  ret i32 %x
}

; -----

declare void @f()
declare void @f() ; expected-error-re {{`@{{[a-z]+}}` is defined twice}}

; -----

define void @f() {
  ret void
}
