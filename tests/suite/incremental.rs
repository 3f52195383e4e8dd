//! The engine, embedded: what runs again after an edit, and that nothing stale ever shows.
#![cfg(feature = "passes")]

use std::path::Path;
use std::process::Command;

use phiral_engine::{Document, Job, Options, Pipeline, QueryCounts, Registry};

use crate::support::{cargo_build, library, root, run};

phiral_sdk::register!(phiral_ll::DIALECT, phiral_ll::FORMAT);
phiral_sdk::register!(phiral_mir::DIALECT, phiral_mir::FORMAT);
phiral_sdk::register!(phiral_builtin::DIALECT, phiral_syntax::MLIR, phiral_syntax::GENERIC);
phiral_sdk::register!(phiral_toy::DIALECT);
use {phiral_canonicalize as _, phiral_inline as _, phiral_sccp as _, phiral_symbol_dce as _};
use {phiral_cse as _, phiral_dce as _, phiral_mem2reg as _, phiral_si_i1_copies as _};

/// Items that edits add, remove, reorder and change.
const ITEMS: [&str; 16] = [
    "target datalayout = \"e-i64:64-n32:64\"\n",
    "%pair = type { i32, i64 }\n",
    "@table = global %pair zeroinitializer\n",
    "@resume = global ptr blockaddress(@jumps, %4)\n",
    "declare i32 @helper(i32) #0\n",
    "define i32 @caller(i32 %x) {\n  %unused = call i32 @helper(i32 %x)\n  ret i32 %x, !note !0\n}\n",
    "define i32 @loops(i32 %n) {\nentry:\n  %slot = alloca i32\n  store i32 0, ptr %slot\n  br label %head\n\
     head:\n  %i = load i32, ptr %slot\n  %next = add i32 %i, 1\n  store i32 %next, ptr %slot\n\
     \x20 %more = icmp slt i32 %next, %n\n  br i1 %more, label %head, label %done\ndone:\n  ret i32 %i\n}\n",
    "define i64 @second(%pair %p) {\n  %field = extractvalue %pair %p, 1\n  ret i64 %field\n}\n",
    "define void @jumps(ptr %0, i32 %1) {\n  %3 = add i32 %1, 1\n  indirectbr ptr %0, [label %4]\n4:\n  ret void\n}\n",
    "define void @leaf() {\n  ret void\n}\n",
    "define internal i32 @small(i32 %x) {\n  %y = shl i32 %x, 3\n  ret i32 %y\n}\n",
    "define i32 @inlines(i32 %x) {\n  %y = call i32 @small(i32 %x)\n  ret i32 %y\n}\n",
    "attributes #0 = { nounwind willreturn memory(none) }\n",
    "!0 = !{!1}\n",
    "!1 = !{i32 1}\n",
    "; a comment with } and \" in it\n",
];

const SWAPS: [(&str, &str); 17] = [
    ("%x, 3", "%x, 4"),
    ("shl i32 %x, 3", "call i32 @inlines(i32 %x)"),
    ("define void @leaf", "define internal void @leaf"),
    ("%i, 1", "%i, 2"),
    ("memory(none)", "memory(write)"),
    ("@helper(i32)", "@helper(i64)"),
    ("{ i32, i64 }", "{ i64, i32 }"),
    ("e-i64:64", "E-i64:32"),
    ("!{!1}", "!{!7}"),
    ("@leaf", "@caller"),
    ("label %head, label %done", "label %done, label %done"),
    ("%3 = add i32 %1, 1", "%3 = load volatile i32, ptr %0"),
    ("ret void\n}", "ret void\n]"),
    ("alloca i32", "alloca \"i32"),
    ("@loops(i32 %n) {", "@loops(i32 %n) noinline optnone {"),
    ("define i64", "defin i64"),
    ("\n  store", "\r\n\tstore"),
];

fn registry() -> Registry {
    let mut registry = Registry::bundled().unwrap();
    registry.load(Path::new(&library("phiral-test-examples"))).unwrap();
    registry
}

const FUNCTION_PASSES: &str = "big-loops<over=1>,mem2reg,cse,si-i1-copies,dce";

/// A stage of each kind, and fresh symbols before a module pass and after the last.
const WHOLE_PROGRAM: &str = "big-loops<over=1>,mem2reg,tally,cgscc(inline,cse),symbol-dce,\
    si-i1-copies,sccp,strip<name=second>,tally,dce";

fn open(registry: &Registry, language: &str, text: &str, single_use: bool) -> Document {
    open_for(FUNCTION_PASSES, registry, language, text, single_use)
}

fn open_for(
    passes: &str,
    registry: &Registry,
    language: &str,
    text: &str,
    single_use: bool,
) -> Document {
    let mut options = Options::default();
    options.single_use = single_use;
    options.settings.push(("allow-unregistered-dialect".to_owned(), "true".to_owned()));
    let mut document = Document::new(registry, language, text.into(), &options).unwrap();
    let mut job = Job::default();
    job.pipeline = Pipeline::parse(passes, registry).unwrap();
    job.print_changed = true;
    document.set_job(job).unwrap();
    document
}

fn replace(document: &mut Document, old: &str, new: &str) {
    let start = String::from_utf8_lossy(document.text()).find(old).unwrap();
    document.edit(start..start + old.len(), new.as_bytes()).unwrap();
}

/// What a build runs again after one edit to the whole module.
fn work_after(old: &str, new: &str) -> QueryCounts {
    let mut document = open(&registry(), "ll", &ITEMS.concat(), false);
    assert_eq!(document.render("", &document.diagnostics()), "");
    assert!(document.build().succeeded());
    assert_eq!(document.take_query_counts().parsed, document.entity_count());
    replace(&mut document, old, new);
    assert!(document.build().succeeded());
    document.take_query_counts()
}

#[test]
fn an_edit_that_keeps_the_cfg_redoes_one_function_and_no_graph() {
    let work = work_after("%i, 1", "%i, 12345");
    assert_eq!([work.parsed, work.verified, work.transformed, work.printed], [1; 4], "{work:?}");
    assert_eq!([work.dominators, work.loops], [0; 2], "{work:?}");
}

#[test]
fn an_edit_to_the_cfg_computes_one_dominator_tree() {
    let work = work_after("label %head, label %done", "label %done, label %done");
    assert_eq!([work.parsed, work.verified, work.transformed, work.dominators], [1; 4], "{work:?}");
}

#[test]
fn a_changed_callee_redoes_only_itself_and_its_caller() {
    let work = work_after("@helper(i32) #0", "@helper(i32)");
    assert_eq!([work.parsed, work.transformed, work.dominators], [1, 2, 0], "{work:?}");
}

#[test]
fn a_new_function_redoes_no_other() {
    let work =
        work_after("define void @leaf", "define void @new() {\n  ret void\n}\ndefine void @leaf");
    assert_eq!([work.parsed, work.transformed, work.dominators], [1, 1, 0], "{work:?}");
}

#[test]
fn a_plugins_analysis_is_shared_between_askers() {
    let document = open(&registry(), "ll", &ITEMS.concat(), false);
    assert!(document.build().succeeded());
    let asked_by_the_pass = document.take_query_counts().analyses;
    let facts = document.analyze().unwrap();
    assert_eq!([asked_by_the_pass, facts.len()], [7; 2], "once for each function");
    assert!(
        facts
            .iter()
            .flat_map(|function| &function.notes)
            .any(|(_, note)| note == "the loop has 5 ops")
    );
    assert_eq!(facts.iter().map(|function| function.notes.len()).sum::<usize>(), 1);
    let work = document.take_query_counts();
    assert_eq!([work.analyses, work.dominators, work.parsed], [0; 3], "{work:?}");
    document.analyze().unwrap();
    assert_eq!(document.take_query_counts(), QueryCounts::default());
}

/// All that a user can see of a document.
fn everything(document: &Document) -> (bool, String) {
    let build = document.build();
    let output = String::from_utf8_lossy(&build.output()).into_owned();
    let said =
        document.render("file", &[build.diagnostics.clone(), document.diagnostics()].concat());
    (
        build.succeeded(),
        format!("{output}{said}{:?}{:?}{:?}", build.changes, build.statistics, document.analyze()),
    )
}

fn random_edit(
    random: &mut fastrand::Rng,
    text: &str,
    items: &[&str],
    swaps: &[(&str, &str)],
) -> (usize, usize, String) {
    let starts: Vec<usize> =
        items.iter().filter_map(|item| text.find(item)).chain([0, text.len()]).collect();
    let item = items[random.usize(..items.len())];
    let (left, right) = swaps[random.usize(..swaps.len())];
    let swap = |old: &str, new: &str| text.find(old).map(|at| (at, at + old.len(), new.to_owned()));
    let anywhere = random.usize(..=text.len());
    let edit = match random.u32(..8) {
        0..4 => swap(right, left).or_else(|| swap(left, right)),
        4 | 5 => swap(item, ""),
        6 => Some((
            anywhere,
            text.len().min(anywhere + random.usize(..3)),
            ["", "{", "}", "\"", "\n"][random.usize(..5)].to_owned(),
        )),
        _ => None,
    };
    let start = starts[random.usize(..starts.len())];
    edit.unwrap_or((start, start, item.to_owned()))
}

fn edits_equal_cold_runs(
    language: &str,
    whole: impl Fn(&[&str]) -> String,
    items: &[&str],
    swaps: &[(&str, &str)],
) {
    let (registry, mut random) = (registry(), fastrand::Rng::with_seed(7));
    let mut text = whole(items);
    let (mut passes, mut sound) = (FUNCTION_PASSES, 0);
    let mut document = open_for(passes, &registry, language, &text, false);
    for step in 0..240 {
        if step == 60 {
            passes = WHOLE_PROGRAM;
            document = open_for(passes, &registry, language, &text, false);
        }
        if step % 4 == 3 {
            let mut reordered = items.to_vec();
            reordered[1..].rotate_left(random.usize(..items.len()));
            text = whole(&reordered);
            document.set_text(text.clone().into()).unwrap();
        } else {
            let (start, end, new) = random_edit(&mut random, &text, items, swaps);
            text.replace_range(start..end, &new);
            document.edit(start..end, new.as_bytes()).unwrap();
        }
        let warm = everything(&document);
        assert_eq!(
            warm,
            everything(&open_for(passes, &registry, language, &text, step % 2 == 0)),
            "step {step}:\n{text}"
        );
        sound += usize::from(warm.0);
    }
    assert!(
        (60..220).contains(&sound),
        "{sound} versions were sound: too few, or too few were not"
    );
}

#[test]
fn random_edits_to_llvm_ir_equal_a_cold_run() {
    edits_equal_cold_runs("ll", |items| items.concat(), &ITEMS, &SWAPS);
}

#[test]
fn random_edits_to_mlir_equal_a_cold_run() {
    let items = [
        "\"x.global\"() {sym_name = \"g\", layout = #map} : () -> ()\n",
        "\"x.func\"() ({\n^a(%n: !word):\n  \"x.br\"(%n)[^b] : (i32) -> ()\n^b:\n  \"x.ret\"() : () -> ()\n}) \
         {function_type = (i32) -> (), sym_name = \"f\"} : () -> ()\n",
        "\"x.func\"() ({\n  \"x.ret\"() {text = \"})\"} : () -> ()\n}) {sym_name = \"h\"} : () -> ()\n",
        "module @a {\n  toy.func @one() -> i32 {\n    %v = toy.constant 1 : i32\n    toy.return %v\n  }\n\
         \x20 module {\n    toy.func @one() { toy.return }\n  } loc(\"in\")\n}\n",
        "module @b attributes {sym_visibility = \"private\"} {\n  toy.func @one() { toy.return }\n}\n",
        "toy.func @calls() -> i32 {\n  %v = toy.call @a::@one() -> i32\n  toy.return %v\n}\n",
        "toy.func @relay() -> i32 {\n  %w = toy.call @five() -> i32\n  toy.return %w\n}\n\
         toy.func @five() -> i32 {\n  %v = toy.constant 5 : i32\n  toy.return %v\n}\n",
        "%shared = \"x.value\"() : () -> i8\n",
    ];
    let swaps = [
        ("= i32", "= i64"),
        ("[^b]", "[^c]"),
        ("\"h\"", "\"f\""),
        ("(d0) ->", "(d0, d1) ->"),
        ("module {", "module {{"),
        ("constant 1", "constant 2"),
        ("constant 5", "constant 6"),
        ("module @b", "module @c"),
        ("module @a", "module @b"),
        ("!word = i32\n", "!word = i32\nmodule @beside {}\n"),
        ("loc(\"in\")", "loc(\"out\")"),
    ];
    let whole = |items: &[&str]| {
        format!("#map = affine_map<(d0) -> (d0)>\n!word = i32\nmodule {{\n{}}}\n", items.concat())
    };
    edits_equal_cold_runs("mlir", whole, &items, &swaps);
}

#[test]
fn random_edits_to_machine_ir_equal_a_cold_run() {
    let items = [
        "--- |\n  target triple = \"amdgcn-amd-amdhsa\"\n  define void @masks() #0 { ret void }\n\
         \x20 define void @spins() { ret void }\n  define void @empty() { ret void }\n\
         \x20 attributes #0 = { \"target-cpu\"=\"gfx900\" }\n...\n",
        "---\nname: masks\nbody: |\n  bb.0:\n    %0:vreg_1 = IMPLICIT_DEF\n    $vcc = COPY %0\n    S_ENDPGM 0\n...\n",
        "---\nname: spins\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    %0:sreg_32 = S_MOV_B32 0\n\
         \x20 bb.1:\n    %1:sreg_32 = PHI %0, %bb.0, %1, %bb.1\n    S_BRANCH %bb.1\n...\n",
        "---\nname: empty\n",
        "# a comment with --- in it\n",
    ];
    let swaps = [
        ("gfx900", "gfx1010"),
        ("amdgcn-amd-amdhsa", "x86_64-linux-gnu"),
        ("name: spins", "name: masks"),
        ("S_BRANCH %bb.1", "S_BRANCH %bb.2"),
        ("S_MOV_B32 0", "S_MOV_B32 1"),
        ("...\n---", "---"),
        ("---\nname: empty", "--\nname: empty"),
    ];
    edits_equal_cold_runs("mir", |items| items.concat(), &items, &swaps);
}

#[test]
fn an_edit_cancels_the_work_of_a_snapshot() {
    let mut document = open(&registry(), "ll", &ITEMS.concat(), false);
    let snapshot = phiral_engine::Snapshot::clone(&document);
    let endless = std::thread::spawn(move || {
        snapshot.unless_cancelled(|snapshot| while snapshot.build().succeeded() {})
    });
    replace(&mut document, "%i, 1", "%i, 3");
    assert_eq!(endless.join().unwrap(), None);
    assert!(String::from_utf8_lossy(&document.build().output()).contains(", 3"));
}

#[test]
fn the_embedding_example_prints_what_the_book_shows() {
    let printed =
        run(&mut Command::new(&cargo_build(&["--package=phiral", "--example=embed"])[0]), "").ok();
    let expected = root().join("tests/examples/embed.out");
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        std::fs::write(&expected, &printed).unwrap();
    }
    assert_eq!(printed, std::fs::read_to_string(expected).unwrap());
}
