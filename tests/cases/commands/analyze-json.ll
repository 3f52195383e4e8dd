; run: analyze --json
define void @"quote\22d"(i1 %c) {
  br i1 %c, label %"a\\b", label %1
"a\\b":
  br label %"a\\b"
1:
  ret void
dead:
  br label %1
}
