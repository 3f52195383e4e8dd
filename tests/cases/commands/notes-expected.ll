; run: opt --split-input-file --verify-diagnostics
@a = global i8 0 ; expected-note {{first defined here}}
@a = global i8 1 ; expected-error {{defined twice}}
; -----
@b = global i8 0
@b = global i8 1 ; expected-error {{defined twice}}
@c = global i8 0 ; expected-note {{first defined here}}
