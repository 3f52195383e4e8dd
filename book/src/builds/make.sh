make CC="phiral cc -passes=mem2reg,dce --incremental clang-22"
