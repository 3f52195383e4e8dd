//! A document that is built once takes short cuts, which must never show.
#![cfg(feature = "passes")]

use std::sync::Mutex;

use phiral_engine::{Document, Job, Options, Pipeline, Registry};
use phiral_ll::keys;
use phiral_sdk::{Attr, Ir, Op, Pass, Symbol};

phiral_sdk::register!(
    Pass::on_functions("notice-spare", "Marks each function if there is a `@spare`", notice_spare),
    Pass::on_functions("copy-section", "Copies `@entry`'s section as a partition", copy_section),
    Pass::on_symbols("look-only", "Changes nothing", |_| {}),
    Pass::on_symbols("make-constant", "Makes `@cell` a constant", make_constant),
    Pass::on_functions("log-function", "Logs that it ran", |ir, function| {
        LOG.lock().unwrap().push(ir.symbol_of(function).unwrap().to_string());
    }),
    Pass::on_symbols("log-symbols", "Logs that it ran", |_| {
        LOG.lock().unwrap().push("symbols".to_owned());
    }),
);

static LOG: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn notice_spare(ir: &mut Ir, function: Op) {
    if ir.symbol(Symbol::new("spare")).is_some() {
        ir.set_attr(function, &keys::SECTION, Attr::string("spare"));
    }
}

fn copy_section(ir: &mut Ir, function: Op) {
    let entry = ir.symbol(Symbol::new("entry"));
    if let Some(section) = entry.and_then(|summary| summary.field(&keys::SECTION)) {
        ir.set_attr(function, &keys::PARTITION, section);
    }
}

fn make_constant(ir: &mut Ir) {
    let cell = ir.ops(ir.top()).find(|&op| ir.symbol_of(op) == Some(Symbol::new("cell")));
    ir.set_attr(cell.unwrap(), &keys::CONSTANT, Attr::unit());
}

const MODULE: &str = "\
@cell = global i32 1
@spare = internal global i32 2
@resume = global ptr blockaddress(@jumps, %there)
declare void @opaque()
define i32 @entry() {
  %first = load i32, ptr @cell
  call void @opaque()
  %second = load i32, ptr @cell
  %sum = call i32 @helper(i32 %first, i32 %second)
  ret i32 %sum
}
define internal i32 @helper(i32 %a, i32 %b) {
  %slot = alloca i32
  store i32 %a, ptr %slot
  %again = load i32, ptr %slot
  ret i32 %again
}
define internal void @dead() {
  ret void
}
define void @jumps() {
  indirectbr ptr blockaddress(@jumps, %there), [label %there]
there:
  ret void
}
";

fn open(text: &str, passes: &str, single_use: bool, threads: usize) -> Document {
    let (registry, mut options, mut job) =
        (Registry::bundled().unwrap(), Options::default(), Job::default());
    (options.single_use, options.threads) = (single_use, threads);
    job.pipeline = Pipeline::parse(passes, &registry).unwrap();
    let mut document = Document::new(&registry, "ll", text.into(), &options).unwrap();
    document.set_job(job).unwrap();
    document
}

fn result(document: &Document) -> String {
    let build = document.build();
    let output = String::from_utf8(build.output()).unwrap();
    format!("{output}{}{:?}", document.render("file", &build.diagnostics), build.statistics)
}

#[test]
fn functions_that_go_ahead_of_a_pass_on_symbols_come_out_as_if_they_had_waited() {
    for (passes, shows, lacks) in [
        ("symbol-dce,mem2reg,cse", "ret i32 %a", "@dead"),
        ("mem2reg,symbol-dce", "ret i32 %a", "@dead"),
        ("mem2reg,symbol-dce,notice-spare", "@entry() {", "spare"),
        ("make-constant,notice-spare,cse", "section \"spare\"", "%second"),
        ("look-only,mem2reg", "@dead", "alloca"),
        ("make-constant,look-only,cse", "constant", "%second"),
        ("notice-spare,look-only,copy-section", "partition", "!tally"),
        ("look-only,notice-spare,copy-section", "section", "partition"),
        ("symbol-dce,tally", "!tally", "@dead"),
        ("tally,symbol-dce,cse", "!tally", "@dead"),
    ] {
        let waited = result(&open(MODULE, passes, false, 1));
        assert!(waited.contains(shows) && !waited.contains(lacks), "{passes}:\n{waited}");
        for threads in [0, 3] {
            assert_eq!(result(&open(MODULE, passes, true, threads)), waited, "{passes}");
        }
    }
}

#[test]
fn only_functions_that_something_needs_go_ahead() {
    let text = &MODULE[MODULE.find("declare").unwrap()..MODULE.find("define void @jumps").unwrap()];
    result(&open(&format!("@cell = global i32 1\n{text}"), "log-symbols,log-function", true, 1));
    assert_eq!(*LOG.lock().unwrap(), ["@entry", "@helper", "symbols", "@dead"]);
}

#[test]
fn a_function_that_only_a_later_one_needs_comes_out_as_if_it_had_waited() {
    let (before, helper) = MODULE.split_at(MODULE.find("define internal i32 @helper").unwrap());
    let text = format!("{helper}{before}");
    for passes in
        ["symbol-dce,mem2reg", "make-constant,notice-spare,cse", "symbol-dce,notice-spare"]
    {
        let waited = result(&open(&text, passes, false, 1));
        assert!(waited.contains("define internal i32 @helper"), "{passes}:\n{waited}");
        for threads in [0, 3] {
            assert_eq!(result(&open(&text, passes, true, threads)), waited, "{passes}");
        }
    }
}

#[test]
fn functions_that_are_finished_while_a_pass_on_symbols_runs_come_out_as_if_they_had_waited() {
    let function = |number| {
        let body =
            "%first = load i32, ptr @cell\ncall void @opaque()\n%second = load i32, ptr @cell";
        format!("define i32 @f{number}() {{\n{body}\nret i32 %second\n}}\n")
    };
    let text = MODULE.to_owned() + &(0..200).map(function).collect::<String>();
    for passes in ["look-only,mem2reg", "symbol-dce,notice-spare", "make-constant,cse"] {
        let waited = result(&open(&text, passes, false, 1));
        assert!(waited.contains("@f199"), "{passes}:\n{waited}");
        assert_eq!(result(&open(&text, passes, true, 2)), waited, "{passes}");
    }
}

#[test]
fn it_is_still_right_after_edits() {
    let (passes, mut text) = ("mem2reg,symbol-dce,notice-spare,cse", MODULE.to_owned());
    let mut document = open(&text, passes, true, 0);
    result(&document);
    for (old, new) in [
        ("@cell = global", "@cell = constant"),
        ("@spare = internal", "@spare ="),
        ("declare void @opaque()", "declare void @renamed()"),
        ("declare void @renamed()", "declare void @opaque() memory(none)"),
        ("@dead", "@helper"),
    ] {
        text = text.replacen(old, new, 1);
        document.set_text(text.clone().into()).unwrap();
        assert_eq!(result(&document), result(&open(&text, passes, false, 1)), "{new}");
    }
}

#[test]
fn what_one_function_has_passed_excuses_no_other() {
    let used = "@llvm.used = appending global [1 x ptr] [ptr @first], section \"llvm.metadata\"";
    for (items, first, second, errors) in [
        (used, "fence acquire, !note !{ptr @llvm.used}", "store ptr @llvm.used, ptr %p", 1),
        ("", "load i8, ptr %p, !range !{i8 0, i8 2}", "load i16, ptr %p, !range !{i8 0, i8 2}", 1),
        ("%none = type opaque", "alloca %none", "alloca %none", 2),
        ("declare void @g(i8 immarg)", "call void @g(i8 1)", "call void @g(i8 1)", 1),
        ("", "call void %p(i8 byval(i8) 1)", "call void %p(i8 byval(i8) 1)", 2),
    ] {
        let function =
            |name, body| format!("define void @{name}(ptr %p) {{\n  {body}\n  ret void\n}}\n");
        let text = format!("{items}\n{}{}", function("first", first), function("second", second));
        let apart = result(&open(&text, "verify", false, 1));
        assert_eq!(apart.matches("error:").count(), errors, "{apart}");
        for threads in [1, 3] {
            assert_eq!(result(&open(&text, "verify", true, threads)), apart);
        }
    }
}
