//! The layouts that targets have when a module states none. Only what [`DataLayout`] answers is
//! listed: no mangling and no stack alignment.
//!
//! [`DataLayout`]: super::DataLayout

/// The layout for `triple`; empty if its architecture is not known here.
pub(super) fn usual_layout(triple: &str) -> &'static str {
    let has = |word| triple.contains(word);
    match triple.split('-').next().unwrap_or_default() {
        "x86_64" | "amd64" | "x86_64h" if has("x32") => {
            "p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64"
        }
        "x86_64" | "amd64" | "x86_64h" => {
            "p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64"
        }
        "i386" | "i486" | "i586" | "i686" if has("win") && !has("darwin") || has("mingw") => {
            "p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32-a:0:32"
        }
        "i386" | "i486" | "i586" | "i686" if has("apple") || has("darwin") => {
            "p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:128-n8:16:32"
        }
        "i386" | "i486" | "i586" | "i686" => {
            "p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32"
        }
        "arm64_32" | "aarch64_32" => "p:32:32-i64:64-i128:128-n32:64",
        "aarch64" | "arm64" | "arm64e" | "arm64ec" if has("apple") || has("win") => {
            "p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n32:64"
        }
        "aarch64" | "arm64" | "arm64e" => {
            "p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64"
        }
        "aarch64_be" => "E-i8:8:32-i16:16:32-i64:64-i128:128-n32:64",
        arch if arch.starts_with("arm") || arch.starts_with("thumb") => arm_layout(arch, triple),
        "riscv32" => "p:32:32-i64:64-n32",
        "riscv64" | "loongarch64" => "i64:64-i128:128-n32:64",
        "powerpc64le" | "ppc64le" => "i64:64-i128:128-n32:64",
        "powerpc64" | "ppc64" | "sparcv9" | "sparc64" => "E-i64:64-i128:128-n32:64",
        "powerpc" | "ppc" => "E-p:32:32-i64:64-n32",
        "sparc" => "E-p:32:32-i64:64-i128:128-f128:64-n32",
        "mips" => "E-p:32:32-i8:8:32-i16:16:32-i64:64-n32",
        "mipsel" => "p:32:32-i8:8:32-i16:16:32-i64:64-n32",
        "mips64" => "E-i8:8:32-i16:16:32-i64:64-i128:128-n32:64",
        "mips64el" => "i8:8:32-i16:16:32-i64:64-i128:128-n32:64",
        "s390x" | "systemz" => "E-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64",
        "wasm32" => "p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-ni:1:10:20",
        "wasm64" => "p10:8:8-p20:8:8-i64:64-i128:128-n32:64-ni:1:10:20",
        "bpf" | "bpfel" => "i64:64-i128:128-n32:64",
        "bpfeb" => "E-i64:64-i128:128-n32:64",
        "nvptx" => "p:32:32-i64:64-i128:128-i256:256-n16:32:64",
        "nvptx64" => "p6:32:32-i64:64-i128:128-i256:256-n16:32:64",
        "hexagon" => "p:32:32-a:0-n16:32-i64:64",
        "avr" => "P1-p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8",
        "msp430" => "p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16",
        "r600" => "p:32:32-i64:64-n32:64-A5-G1",
        "amdgcn" => {
            "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-\
             p9:192:256:256:32-i64:64-n32:64-A5-G1-ni:7:8:9"
        }
        _ => "",
    }
}

fn arm_layout(arch: &str, triple: &str) -> &'static str {
    let is_microcontroller = arch.ends_with('m') && arch != "arm" || arch.contains("m.");
    let is_apple = triple.contains("apple") || triple.contains("darwin");
    if arch.contains("eb") {
        "E-p:32:32-i64:64-v128:64:128-a:0:32-n32"
    } else if is_apple && arch.ends_with("v7k") {
        "p:32:32-i64:64-a:0:32-n32"
    } else if is_apple && !is_microcontroller && !triple.contains("eabi") {
        "p:32:32-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32"
    } else {
        "p:32:32-i64:64-v128:64:128-a:0:32-n32"
    }
}
