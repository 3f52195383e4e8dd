CC="phiral cc -passes=mem2reg,dce --incremental clang-22" meson setup build
meson compile -C build
