cmake -B build -DCMAKE_C_COMPILER=clang-22 \
  -DCMAKE_C_COMPILER_LAUNCHER="phiral;cc;-passes=mem2reg,dce;--incremental"
cmake --build build
