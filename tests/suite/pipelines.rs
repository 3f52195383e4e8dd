//! The runner of pipelines, embedded: each kind of stage, and what it does again after an edit.
#![cfg(feature = "passes")]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use phiral_engine::{
    Document, Job, Options, OutsidePass, PassChecker, Pipeline, Printer, QueryCounts, Registry,
    Verdict,
};
use phiral_ll::{CallOp, Opcode, keys, symbols, types};
use phiral_sdk::builtin::Resource;
use phiral_sdk::{
    Attr, Field, InsertPoint, Ir, Op, OpSpec, Outcome, Pass, Patterns, Symbol, SymbolTables,
};

phiral_sdk::register!(
    Pass::on_functions("tally", "Gives each function a global and a node of its own", tally)
        .for_dialect("ll"),
    Pass::on_call_graph("depth", "Notes the longest chain of calls", depth),
    Pass::on_module("rename", "Renames `@inner::@f`", rename),
    Pass::on_module("commute", "Swaps the operands of each `sub`", commute),
    Pass::on_functions("rebuild-calls", "Makes each call anew, with no location", rebuild_calls),
    Pass::on_functions("embed", "Puts the data of each resource in its place", embed),
);

fn tally(ir: &mut Ir, function: Op) {
    let global = ir.fresh_symbol(Symbol::new("count"));
    let zero = phiral_ll::Constant::zero(types::int(32)).as_attr();
    let fields = [
        Field::new(&keys::SYM_NAME, global),
        Field::new(&keys::ELEMENT_TYPE, types::int(32)),
        Field::new(&keys::VALUE, zero),
    ];
    ir.declare(Attr::record(Opcode::Global, &fields));
    let node = ir.fresh_symbol(Symbol::numbered(symbols::metadata_space(), 0));
    let fields = [
        Field::new(&keys::SYM_NAME, node),
        Field::new(&keys::DISTINCT, Attr::unit()),
        Field::new(&keys::VALUE, Attr::list(&[node.into()])),
    ];
    ir.declare(Attr::record(Opcode::Metadata, &fields));
    let last = *ir.walk(function).last().unwrap();
    ir.set_attr(last, "!tally", node);
}

fn depth(ir: &mut Ir, function: Op) {
    let of_callee = |callee: Symbol| {
        let callee = ir.definition(callee)?;
        callee.attr(callee.op(), "depth")?.as_int()
    };
    let deepest = ir.symbols_used_by(function).into_iter().filter_map(of_callee).max();
    ir.set_attr(function, "depth", deepest.map_or(0, |depth| depth + 1));
}

fn rename(ir: &mut Ir) {
    let (mut tables, first) = (SymbolTables::new(ir), ir.first_op(ir.top()).unwrap());
    let function = tables.lookup(ir, first, Symbol::new("f").inside(Symbol::new("inner"))).unwrap();
    assert_eq!(tables.users(ir, function).len(), 2);
    assert!(!tables.rename(ir, function, Symbol::new("g")), "that name is taken");
    assert!(tables.rename(ir, function, Symbol::new("new")));
}

fn commute(ir: &mut Ir) {
    let ops: Vec<Op> = ir.ops(ir.top()).flat_map(|op| ir.walk(op)).collect();
    for op in ops.into_iter().filter(|&op| ir.op_name(op) == Opcode::Sub.name()).collect::<Vec<_>>()
    {
        let swapped = [ir.operand(op, 1), ir.operand(op, 0)];
        ir.set_operands(op, &swapped);
    }
}

fn rebuild_calls(ir: &mut Ir, function: Op) {
    let rebuild = |rewriter: &mut phiral_sdk::Rewriter<'_>, call: CallOp| {
        let old = Op::from(call);
        if rewriter.attr(old, "!rebuilt").is_some() {
            return Outcome::Declined;
        }
        let mut attrs = rewriter.attrs(old).to_vec();
        attrs.retain(|field| field.name != keys::DBG.get());
        attrs.push(Field::new("!rebuilt", Attr::list(&[])));
        let operands = rewriter.operands(old).to_vec();
        let spec = OpSpec::new(Opcode::Call).operands(&operands).attrs(&attrs);
        rewriter.create_op(InsertPoint::Before(old), spec);
        rewriter.erase(old);
        Outcome::Edited
    };
    Patterns::new().with("rebuild", rebuild).apply(ir, function);
}

fn embed(ir: &mut Ir, function: Op) {
    for op in ir.walk(function) {
        let resource = ir.attr(op, "data").and_then(|data| Resource::of(ir, data));
        if let Some(dense) = resource.and_then(Resource::to_dense) {
            ir.set_attr(op, "data", Attr::from(dense));
        }
    }
}

fn open_with(registry: &Registry, language: &str, text: &str, passes: &str, job: Job) -> Document {
    let mut options = Options::default();
    options.settings.push(("allow-unregistered-dialect".to_owned(), "true".to_owned()));
    let (mut document, mut job) =
        (Document::new(registry, language, text.into(), &options).unwrap(), job);
    job.pipeline = Pipeline::parse(passes, registry).unwrap();
    document.set_job(job).unwrap();
    document
}

fn open(language: &str, text: &str, passes: &str) -> Document {
    open_with(&Registry::bundled().unwrap(), language, text, passes, Job::default())
}

fn output(document: &Document) -> String {
    let build = document.build();
    assert_eq!(document.render("", &build.diagnostics), "");
    String::from_utf8(build.output()).unwrap()
}

/// What runs again after one edit. The output must equal a cold run's.
fn work_after(language: &str, text: &str, passes: &str, (old, new): (&str, &str)) -> QueryCounts {
    let mut document = open(language, text, passes);
    let before = output(&document);
    document.take_query_counts();
    let edited = text.replacen(old, new, 1);
    document.set_text(edited.clone().into()).unwrap();
    let after = output(&document);
    assert_ne!(after, before);
    assert_eq!(after, output(&open(language, &edited, passes)));
    document.take_query_counts()
}

const NESTED: &str = "\
module {
  module @a {
    toy.func @leaf() -> i32 {
      %v = toy.constant 1 : i32
      toy.return %v
    }
    toy.func @middle() -> i32 {
      %v = toy.call @leaf() -> i32
      toy.return %v
    }
    toy.func @bystander() -> i32 {
      %v = toy.constant 2 : i32
      toy.return %v
    }
  }
  module @b {
    toy.func @leaf() -> i32 {
      %v = toy.constant 3 : i32
      toy.return %v
    }
    toy.func @middle() -> i32 {
      %v = toy.call @leaf() -> i32
      toy.return %v
    }
  }
  toy.func @top() -> i32 {
    %v = toy.call @a::@middle() -> i32
    toy.return %v
  }
}
";

#[test]
fn under_inline_an_edit_in_a_nested_module_redoes_the_function_and_its_callers() {
    let passes = "inline,symbol-dce,canonicalize";
    let work = work_after("mlir", NESTED, passes, ("constant 1", "constant 7"));
    assert_eq!([work.parsed, work.verified, work.module_passes], [1, 1, 0], "{work:?}");
    assert_eq!([work.transformed, work.printed], [3, 3], "{work:?}");
    let work = work_after("mlir", NESTED, passes, ("constant 2", "constant 7"));
    assert_eq!([work.transformed, work.printed], [1, 1], "{work:?}");
}

#[test]
fn after_a_survey_an_edit_redoes_the_functions_whose_answers_differ() {
    let work = work_after("mlir", NESTED, "sccp", ("constant 2", "constant 7"));
    assert_eq!([work.transformed, work.printed], [1, 1], "{work:?}");
    let work = work_after("mlir", NESTED, "sccp", ("constant 3", "constant 7"));
    assert_eq!([work.parsed, work.transformed, work.printed], [1, 2, 2], "{work:?}");
}

const WITH_RESOURCES: &str = r#"module {
  toy.func @f() {
    "x.use"() {data = dense_resource<pair> : tensor<2xi16>} : () -> ()
    "x.use"() {data = dense_resource<pair> : tensor<3xi16>} : () -> ()
    "x.use"() {data = dense_resource<elided> : tensor<2xi16>} : () -> ()
    toy.return
  }
}
{-# dialect_resources: { builtin: { pair: "0x020000000100FEFF" } } #-}
"#;

#[test]
fn a_pass_reads_a_resource_and_follows_edits_to_it() {
    let text = output(&open("mlir", WITH_RESOURCES, "symbol-dce,embed"));
    assert!(text.contains("dense<[1, -2]> : tensor<2xi16>"), "{text}");
    assert_eq!(text.matches("dense_resource<").count(), 2, "{text}");
    let work = work_after("mlir", WITH_RESOURCES, "embed", ("FEFF", "0300"));
    assert_eq!(work.parsed, 1, "{work:?}");
}

#[test]
fn large_data_prints_as_it_was_read() {
    let mut rng = fastrand::Rng::with_seed(16);
    let digits: String = (0..300_000).map(|_| format!("{:02X}", rng.u8(..))).collect();
    let dense = format!("dense<\"0x{digits}\"> : tensor<300000xi8>");
    let op = format!("\"x.use\"() {{a = {dense}, b = [{dense}]}} : () -> ()\n");
    let blob = format!("{{\n    builtin: {{\n      k: \"0x01000000{digits}\"\n    }}\n  }}");
    let text = format!("{op}{op}\n{{-#\n  dialect_resources: {blob}\n#-}}\n");
    assert!(output(&open("mlir", &text, "")) == text);
}

#[test]
fn a_call_graph_pass_sees_its_callees_transformed_however_long_the_chain() {
    let call = |callee: usize| format!("  toy.call @f{callee}()\n");
    let function =
        |n: usize, calls: String| format!("toy.func @f{n}() {{\n{calls}  toy.return\n}}\n");
    let mut text: String = (1..=500).rev().map(|n| function(n, call(n - 1))).collect();
    // The two of a cycle see each other as they were.
    text += &(function(0, call(501)) + &function(501, call(0)));
    let mut job = Job::default();
    job.emit = Some("generic".to_owned());
    let printed = output(&open_with(&Registry::bundled().unwrap(), "mlir", &text, "depth", job));
    let depths = printed.split("depth = ").skip(1).map(|rest| rest.split(' ').next().unwrap());
    let depths: Vec<usize> = depths.map(|depth| depth.parse().unwrap()).collect();
    assert_eq!(depths, Vec::from_iter((0..=500).rev().chain([0])));
}

const THREE: &str = "\
@count = global i8 0

define i32 @f(i32 %x) {
  %r = sub i32 %x, 1
  ret i32 %r
}

define internal void @unused() {
  ret void
}

define i32 @g(i32 %x) {
  %r = add i32 %x, 2
  ret i32 %r, !note !4
}

!4 = !{}
";

#[test]
fn function_passes_stay_cached_after_a_module_pass() {
    let work = work_after("ll", THREE, "commute,cse,symbol-dce,dce", ("%x, 2", "%x, 3"));
    assert_eq!([work.transformed, work.printed, work.module_passes], [1, 1, 1], "{work:?}");
}

#[test]
fn fresh_symbols_are_named_in_the_order_of_the_module() {
    let lines = |passes: &str| {
        let printed = output(&open("ll", THREE, passes));
        let is_wanted = |line: &&str| line.contains("count") || line.contains('!');
        printed.lines().filter(is_wanted).map(str::trim).collect::<Vec<_>>().join("\n")
    };
    let expected = "@count = global i8 0\nret i32 %r, !tally !5\nret i32 %r, !note !4, !tally !6\n\
        !5 = distinct !{!5}\n!6 = distinct !{!6}\n\
        @count.1 = global i32 0\n@count.2 = global i32 0\n!4 = !{}";
    assert_eq!(lines("symbol-dce,tally"), expected);
    // A module pass sees them, and the numbers of those that it erases are free.
    let with_all_globals = expected.replace("\n!4 =", "\n@count.3 = global i32 0\n!4 =");
    assert_eq!(lines("tally,symbol-dce"), with_all_globals);
    let work = work_after("ll", THREE, "tally,dce", ("%x, 2", "%x, 3"));
    assert_eq!([work.transformed, work.printed], [1, 1], "{work:?}");
}

#[test]
fn renaming_follows_scopes_and_paths() {
    let text = "\
toy.func @f() {
  toy.call @f()
  toy.return
}
module @inner {
  toy.func @f() {
    toy.return
  }
  toy.func @g() {
    toy.call @f()
    toy.return
  }
}
\"x.table\"() {entries = [@f, @inner::@f]} : () -> ()
";
    let expected = text.replace("  toy.func @f", "  toy.func @new").replace("::@f", "::@new");
    let expected = expected.replace("    toy.call @f", "    toy.call @new");
    assert_eq!(output(&open("mlir", text, "rename")), expected);
}

struct Replace(Arc<AtomicUsize>);

impl OutsidePass for Replace {
    fn language(&self) -> &str {
        "ll"
    }

    fn run(&self, argument: &str, text: &[u8]) -> Result<Vec<u8>, String> {
        self.0.fetch_add(1, Ordering::Relaxed);
        let (old, new) = argument.split_once("=>").ok_or("it needs an arrow")?;
        Ok(String::from_utf8_lossy(text).replace(old, new).into())
    }
}

#[test]
fn an_outside_pass_gets_the_text_once_and_later_passes_get_its_answer() {
    let (mut registry, runs) = (Registry::bundled().unwrap(), Arc::new(AtomicUsize::new(0)));
    registry.add_outside_pass("replace", Arc::new(Replace(Arc::clone(&runs))));
    let open = |passes: &str| open_with(&registry, "ll", THREE, passes, Job::default());
    let mut document = open("symbol-dce,replace(ret i32 %r=>ret i32 0),dce");
    let printed = output(&document);
    assert!(!printed.contains("unused") && !printed.contains("%r"), "{printed}");
    document.set_text(format!("; a comment\n{THREE}").into()).unwrap();
    assert_eq!((output(&document), runs.load(Ordering::Relaxed)), (printed, 1));

    let error = |passes: &str| open(passes).build().diagnostics.remove(0).message;
    assert_eq!(error("replace(f(x))"), "`replace(f(x))` failed: it needs an arrow");
    assert!(error("replace(%r = sub=>%s = sub)").contains("%r"));
}

struct FirstOperands;

impl PassChecker for FirstOperands {
    fn check(&self, _: &str, before: &Ir, after: &Ir, function: Op, _: Printer<'_>) -> Verdict {
        let is_constant = |ir: &Ir| ir.as_constant(ir.operand(ir.walk(function)[0], 0)).is_some();
        Verdict::NotJudged(format!("{} to {}", is_constant(before), is_constant(after)))
    }
}

#[test]
fn the_checker_sees_each_function_that_a_module_pass_has_changed() {
    let mut job = Job::default();
    job.checker = Some(Arc::new(FirstOperands));
    let build = open_with(&Registry::bundled().unwrap(), "ll", THREE, "commute", job).build();
    let judged: Vec<_> = build.judgements.iter().map(|it| (&*it.function, &it.verdict)).collect();
    assert_eq!(judged, [("f", &Verdict::NotJudged("false to true".to_owned()))]);
}

#[test]
fn an_op_that_a_pattern_makes_takes_the_debug_location() {
    let text = "\
define void @f() !dbg !2 {
  call void @f(), !dbg !3
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: \"f.c\", directory: \"\")
!2 = distinct !DISubprogram(name: \"f\", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!3 = !DILocation(line: 2, scope: !2)
!4 = !{i32 2, !\"Debug Info Version\", i32 3}
";
    let printed = output(&open("ll", text, "rebuild-calls"));
    let call = printed.lines().find(|line| line.contains("call void")).unwrap();
    assert!(call.contains("!dbg !3") && call.contains("!rebuilt"), "{call}");
}
