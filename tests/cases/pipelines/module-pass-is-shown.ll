; run: opt -passes=symbol-dce --print-after-all --print-changed=diff -disable-output
@used = internal global i8 0
@unused = internal global i8 0
@user = global ptr @used
