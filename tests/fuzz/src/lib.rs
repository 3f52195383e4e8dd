//! What the fuzz targets check of any input. `tests/fuzz/run` runs one.

use std::sync::LazyLock;

use phiral_canonicalize as _;
use phiral_cse as _;
use phiral_dce as _;
use phiral_engine::{Build, Diagnostic, Document, Job, Options, Pipeline, Registry};
use phiral_fold as _;
use phiral_indvars as _;
use phiral_inline as _;
use phiral_known_bits as _;
use phiral_lcssa as _;
use phiral_licm as _;
use phiral_loop_simplify as _;
use phiral_lower_to_ll as _;
use phiral_mem2reg as _;
use phiral_mve_gather_scatter as _;
use phiral_scalar_evolution as _;
use phiral_sccp as _;
use phiral_shuffle_fold as _;
use phiral_si_i1_copies as _;
use phiral_sink_operands as _;
use phiral_symbol_dce as _;
use phiral_toy_to_ll as _;

phiral_sdk::register!(phiral_builtin::DIALECT, phiral_syntax::MLIR, phiral_syntax::GENERIC);
phiral_sdk::register!(phiral_ll::DIALECT, phiral_ll::FORMAT, phiral_toy::DIALECT);
phiral_sdk::register!(phiral_mir::DIALECT, phiral_mir::FORMAT);
phiral_mlir::register_dialects!();
phiral_mlir_lowering::register_expansions!();

const PASSES: &str = "inline,mem2reg,sccp,canonicalize,cse,licm,indvars,shuffle-fold,\
    mve-gather-scatter,sink-operands,si-i1-copies,fold,dce,symbol-dce";
/// Parts a dialect file or a rule file from the IR that uses it.
const DIVIDER: &str = "\n=====\n";
/// How the host reports a panic or a misuse of the table that it has contained.
const PLUGIN_FAULTS: [&str; 2] = ["(bundled) ", "a pass has declared"];

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::bundled().unwrap());

fn open(language: &str, text: &[u8]) -> Document {
    open_with(&REGISTRY, language, text)
}

fn open_with(registry: &Registry, language: &str, text: &[u8]) -> Document {
    open_as(false, registry, language, text)
}

fn open_as(single_use: bool, registry: &Registry, language: &str, text: &[u8]) -> Document {
    let mut options = Options::default();
    (options.threads, options.single_use) = (1, single_use);
    options.settings.push(("allow-unregistered-dialect".to_owned(), "true".to_owned()));
    Document::new(registry, language, text.to_vec(), &options).unwrap()
}

/// Runs `check` on the engine's thread, which spares each query a switch of threads.
fn on_worker(check: impl FnOnce() + Send) {
    assert!(open("ll", b"").inspect(|_| check()).is_ok());
}

/// Builds, and panics if a plugin is blamed. Errors in the input are fine.
fn build(document: &mut Document, emit: &str, passes: &str) -> Build {
    build_with(&REGISTRY, document, emit, passes)
}

fn build_with(registry: &Registry, document: &mut Document, emit: &str, passes: &str) -> Build {
    let mut job = Job::default();
    job.emit = Some(emit.to_owned());
    job.pipeline = Pipeline::parse(passes, registry).unwrap();
    document.set_job(job).unwrap();
    let build = document.build();
    let is_fault = |message: &str| {
        message.starts_with(['t', 'a']) && PLUGIN_FAULTS.iter().any(|fault| message.contains(fault))
    };
    let said = document.render("input", &build.diagnostics);
    assert!(!build.diagnostics.iter().any(|found| is_fault(&found.message)), "{said}");
    build
}

fn assert_reads_back(language: &str, text: &[u8], emit: &str, expected: &[u8]) {
    let mut document = open(language, text);
    let again = build(&mut document, emit, "");
    assert!(
        again.succeeded(),
        "printed text is refused:\n{}",
        document.render("printed", &again.diagnostics)
    );
    let (again, lossy) = (again.output(), String::from_utf8_lossy);
    if again != expected {
        let (expected, again) = (lossy(expected), lossy(&again));
        let differing = expected.lines().zip(again.lines()).find(|(before, after)| before != after);
        panic!("printed as {language}, it reads back otherwise: {differing:#?}");
    }
}

/// Whatever parses and verifies prints to text that reads back the same, also through the generic form.
pub fn reads_back(language: &str, text: &[u8]) {
    on_worker(|| {
        let mut document = open(language, text);
        let printed = build(&mut document, language, "");
        // A one-shot build takes short cuts, and a reader may remember a line that has come twice.
        for _ in 0..if language == "ll" { 2 } else { 1 } {
            let again = build(&mut open_as(true, &REGISTRY, language, text), language, "");
            assert_eq!(again.diagnostics, printed.diagnostics);
            assert!(again.output() == printed.output(), "a later reading differs");
        }
        if printed.succeeded() {
            let printed = printed.output();
            assert_reads_back(language, &printed, language, &printed);
            if language != "mlir" {
                assert_reads_back(
                    "mlir",
                    &build(&mut document, "generic", "").output(),
                    language,
                    &printed,
                );
            }
        }
    });
}

/// The generic form can spell any op, so only the verifier stands between it and printers and passes.
pub fn verifier_guards(text: &[u8]) {
    on_worker(|| {
        let mut document = open("mlir", text);
        if build(&mut document, "generic", "").succeeded() {
            build(&mut document, "ll", PASSES);
            build(&mut document, "mir", "");
            build(&mut document, "generic", "toy-to-ll");
        }
    });
}

/// Passes and analyses cope with whatever verifies, and leave text that reads back.
pub fn passes_cope(text: &[u8]) {
    on_worker(|| {
        let language = REGISTRY.language_of("".as_ref(), text).unwrap();
        let mut document = open(language, text);
        let transformed = build(&mut document, language, PASSES);
        if transformed.succeeded() {
            assert!(document.analyze().is_ok(), "{:?}", document.analyze());
            assert_is_valid(&REGISTRY, language, &transformed.output());
        }
        if transformed.succeeded() && language == "mlir" {
            let lowered = build(&mut document, "ll", "lower-to-ll");
            if lowered.succeeded() {
                assert_is_valid(&REGISTRY, "ll", &lowered.output());
            }
        }
    });
}

/// Gives the text as it is printed.
fn assert_is_valid(registry: &Registry, language: &str, text: &[u8]) -> Vec<u8> {
    let mut document = open_with(registry, language, text);
    let checked = build_with(registry, &mut document, language, "");
    let said = document.render("result", &checked.diagnostics);
    assert!(checked.succeeded(), "the result is refused:\n{said}");
    checked.output()
}

fn parts(text: &[u8]) -> (String, String) {
    let text = String::from_utf8_lossy(text);
    let (file, input) = text.split_once(DIVIDER).unwrap_or((&text, ""));
    (file.to_owned(), input.to_owned())
}

/// A dialect file is refused or loads, and then what it prints reads back the same.
pub fn dialect_file_works(text: &[u8]) {
    let ((file, input), mut registry) = (parts(text), REGISTRY.clone());
    on_worker(|| match registry.load_dialect("fuzzed.pest", &file) {
        Err(mistakes) => drop(Diagnostic::render(&mistakes, "fuzzed.pest", file.as_bytes())),
        Ok(()) => {
            let mut document = open_with(&registry, "mlir", input.as_bytes());
            let built = build_with(&registry, &mut document, "mlir", "canonicalize,cse");
            if built.succeeded() {
                let printed = built.output();
                assert!(
                    assert_is_valid(&registry, "mlir", &printed) == printed,
                    "it reads otherwise"
                );
            }
        }
    });
}

/// A rule file is refused or loads, and then runs to its end. Its rules may well be wrong.
pub fn rule_file_works(text: &[u8]) {
    let ((file, input), mut registry) = (parts(text), REGISTRY.clone());
    on_worker(|| match registry.load_rules("fuzzed", "fuzzed.rules", &file) {
        Err(mistakes) => drop(Diagnostic::render(&mistakes, "fuzzed.rules", file.as_bytes())),
        Ok(()) => {
            let language = registry.language_of("".as_ref(), input.as_bytes()).unwrap();
            let mut document = open_with(&registry, language, input.as_bytes());
            let built = build_with(&registry, &mut document, language, "fuzzed");
            let said = document.render("input", &built.diagnostics);
            assert!(!built.diagnostics.iter().any(|it| it.message.contains(" panicked")), "{said}");
        }
    });
}
