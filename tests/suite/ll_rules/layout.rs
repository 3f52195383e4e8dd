//! The data layout, as a pass sees it, against LLVM's.

use phiral_engine::{Document, Options, Registry};
use phiral_ll::DataLayout;
use phiral_ll::prelude::*;
use phiral_sdk::Ir;

use crate::support::tool;

const TYPES: &str = "i1;i8;i16;i24;i64;i128;i200;half;double;x86_fp80;fp128;ptr;ptr addrspace(3);\
    <2 x i8>;<3 x i32>;<2 x float>;<4 x i64>;[3 x i16];{};{ i8, i64 };<{ i8, i64 }>";

const TRIPLES: &str = "x86_64-linux-gnu x86_64-pc-linux-gnux32 x86_64-apple-macosx \
    x86_64-pc-windows-msvc i686-linux-gnu i686-pc-windows-msvc i386-apple-darwin aarch64-linux-gnu \
    aarch64_be-linux-gnu arm64-apple-ios arm64_32-apple-watchos aarch64-pc-windows-msvc \
    thumbv8.1m.main-none-eabi armv7-linux-gnueabihf armebv7-none-eabi armv7-apple-ios riscv32 riscv64 \
    loongarch64 powerpc-linux-gnu powerpc64-linux-gnu powerpc64le-linux-gnu sparc sparcv9 mips mipsel \
    mips64 mips64el s390x-linux-gnu wasm32 wasm64 bpfel bpfeb nvptx nvptx64 hexagon avr msp430 r600 \
    amdgcn-amd-amdhsa";

/// Each type is allocated, and a store of it is followed by a store of its size.
fn module(target: &str) -> String {
    let access = |ty: &str| {
        let size = format!("i64 ptrtoint (ptr getelementptr ({ty}, ptr null, i32 1) to i64)");
        format!("alloca {ty} store {ty} undef, ptr %p store volatile {size}, ptr %p, align 1\n")
    };
    let body: String = TYPES.split(';').map(access).collect();
    format!("target {target}\ndefine void @f(ptr %p) {{\n{body}  ret void\n}}\n")
}

/// For each type, `size/required alignment/preferred alignment`.
fn measure(target: &str) -> Vec<String> {
    // `incremental` registers the dialect for the whole test binary.
    let registry = Registry::bundled().unwrap();
    let document = Document::new(&registry, "ll", module(target).into(), &Options::default());
    let measure_slots = |ir: &Ir| {
        let layout = DataLayout::of(ir);
        let ops = ir.ops(ir.top()).flat_map(|op| ir.walk(op));
        let describe = |slot: AllocaOp| {
            let ty = slot.element_type(ir);
            let (size, align) = layout.size(ir, ty).zip(layout.align(ir, ty)).unwrap();
            format!("{size}/{align}/{}", slot.align(ir))
        };
        ops.filter_map(|op| ir.view(op)).map(describe).collect()
    };
    document.unwrap().inspect(measure_slots).unwrap().0
}

/// The same figures, from the alignments that `opt` fills in and the sizes that it folds.
fn measure_with_llvm(target: &str) -> Vec<String> {
    let aligned = tool("opt-22", &["-S", "-disable-verify"], module(target)).ok();
    let folded = tool("opt-22", &["-S", "-disable-verify", "-passes=instcombine"], &aligned).ok();
    let after = |text: &str, marker: &str| -> Vec<String> {
        let rests = text.lines().filter_map(|line| line.split_once(marker));
        rests.filter_map(|(_, rest)| rest.split(',').next()).map(str::to_owned).collect()
    };
    let (aligns, sizes) = (after(&aligned, ", align "), after(&folded, "store volatile i64 "));
    let describe =
        |(align, size): (&[String], &String)| format!("{size}/{}/{}", align[1], align[0]);
    aligns.chunks(3).zip(&sizes).map(describe).collect()
}

const STATED: &str = r#"datalayout = "p3:16:16-i16:32:64-i64:64-f80:32-v64:16-a:16:128""#;

#[test]
fn a_stated_layout_decides_sizes_and_alignments() {
    let wanted = "1/1/1 1/1/1 4/4/8 4/4/4 8/8/8 16/8/8 32/8/8 2/2/2 8/8/8 12/4/4 16/16/16 8/8/8 \
        2/2/2 2/2/2 16/16/16 8/2/2 32/32/32 12/4/8 0/2/16 16/8/16 9/1/16";
    assert_eq!(measure(STATED).join(" "), wanted);
}

#[test]
#[ignore = "needs opt-22"]
fn layouts_agree_with_llvm() {
    let triples = TRIPLES.split(' ').map(|triple| format!("triple = \"{triple}\""));
    let difference = |target: String| {
        let (ours, theirs) = (measure(&target), measure_with_llvm(&target));
        (ours != theirs).then(|| format!("{target}:\n{}\n{}", ours.join(" "), theirs.join(" ")))
    };
    super::assert_none(triples.chain([STATED.to_owned()]).filter_map(difference));
}
