//! The C interface as plugins meet it. `tests/header` generates the header and pins its layout.

use std::fs;

use phiral_sdk::abi::{
    AnalysisRecord, DialectRecord, FormatRecord, HostTable, MethodTable, OpRecord, PassRecord,
    RawOp, RawTerm, TermDirectory, TermKind,
};
use phiral_sdk::semantics::SemanticsTable;
use phiral_sdk::semantics::raw::{RawStep, ServiceTable};
use phiral_sdk::syntax::{ReadRequest, Syntax, WriteRequest};

use crate::support::{compile_c, library, phiral, root};

macro_rules! size_checks {
    ($($name:ident),*) => {
        [$(format!("_Static_assert(sizeof(Phiral{0}) == {1}, \"{0}\");\n", stringify!($name), size_of::<$name>())),*]
    };
}

#[test]
fn c_and_rust_agree_on_sizes() {
    let checks = size_checks!(
        HostTable,
        PassRecord,
        AnalysisRecord,
        DialectRecord,
        FormatRecord,
        OpRecord,
        RawOp,
        RawTerm,
        TermDirectory,
        TermKind,
        MethodTable,
        Syntax,
        ReadRequest,
        WriteRequest,
        SemanticsTable,
        ServiceTable,
        RawStep
    );
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("sizes.c");
    fs::write(&source, format!("#include \"phiral.h\"\n{}", checks.concat())).unwrap();
    assert!(compile_c(&source, folder.path(), &["-pedantic"]).exists());
}

#[test]
fn records_that_are_older_or_newer_than_the_hosts_load_and_work() {
    const MODULE: &str = "toy.func @f() {
  %x = \"aged.make\"() : () -> i32
  \"aged.take\"(%x) : (i32) -> ()
  \"short.b\"() : () -> ()
  toy.return
}
";
    for age in ["-DOLDER", "-DNEWER"] {
        let folder = tempfile::tempdir().unwrap();
        let library = compile_c(&root().join("tests/c/records.c"), folder.path(), &[age]);
        let load = format!("--load-pass-plugin={}", library.display());
        let ran = phiral(&["opt", "-x", "mlir", &load, "-passes=aged", "--stats"], MODULE);
        assert!(ran.stderr.contains("functions seen"), "{}", ran.stderr);
        assert_eq!(ran.ok(), MODULE);
        assert_eq!(
            phiral(&["opt", "-x", "mlir", &load, "--emit=aged"], MODULE).ok(),
            "printed by aged\n"
        );
        phiral(&["analyze", "-x", "mlir", &load], MODULE).ok();
        let wrong = phiral(&["opt", "-x", "mlir", &load], "\"aged.take\"() : () -> ()").failed(1);
        assert!(wrong.contains("`aged.take` needs 1 operand"), "{wrong}");
    }
}

#[test]
fn a_term_of_an_unknown_kind_is_no_unit() {
    phiral_engine::Registry::bundled().unwrap();
    let term = RawTerm::new(TermKind(4000));
    let attr = phiral_sdk::abi::host!(intern(&term));
    assert_eq!(attr.kind(), phiral_sdk::AttrKind::Unknown);
}

#[test]
fn a_panic_while_registering_is_an_error_that_names_the_library() {
    let library = library("phiral-test-unready");
    let error = phiral(&["list", &format!("--load-pass-plugin={library}")], "").failed(1);
    assert!(error.contains(&library) && error.contains("its registration panicked"), "{error}");
}
