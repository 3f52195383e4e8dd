use crate::{Limits, PROMOTED, split};

fn finely(text: &str) -> Vec<String> {
    split(text, Limits { units: 1 << 20, small_unit: 0 }).unwrap()
}

#[track_caller]
fn unit_with<'a>(units: &'a [String], text: &str) -> &'a str {
    let found: Vec<_> = units.iter().filter(|unit| unit.contains(text)).collect();
    assert_eq!(found.len(), 1, "`{text}` in {units:#?}");
    found[0]
}

fn caller(name: &str, callee: &str) -> String {
    format!("define void @{name}() {{\n  call void @{callee}()\n  ret void\n}}\n")
}

#[test]
fn a_local_that_two_units_call_is_promoted_or_copied() {
    let module = |attributes: &str| {
        let local = "define internal void @local() #0 {\n  ret void\n}\n";
        finely(&format!(
            "{}{}{local}attributes #0 = {{ {attributes} }}\n",
            caller("a", "local"),
            caller("b", "local")
        ))
    };
    let apart = module("noinline");
    unit_with(&apart, &format!("define hidden void @\"local{PROMOTED}\"() #0"));
    assert!(
        unit_with(&apart, "@\"a\"")
            .contains(&format!("declare hidden void @\"local{PROMOTED}\"() #0"))
    );
    let copied = module("nounwind");
    for name in ["@\"a\"", "@\"b\""] {
        assert!(unit_with(&copied, name).contains("define internal void @\"local\"()"));
    }
}

#[test]
fn a_definition_that_may_be_replaced_is_not_looked_into() {
    for (linkage, seen_as) in [("weak", "declare"), ("weak_odr", "define available_externally")] {
        let units =
            finely(&format!("{}define {linkage} void @f() {{\n  ret void\n}}\n", caller("a", "f")));
        assert!(unit_with(&units, "@\"a\"").contains(&format!("{seen_as} void @\"f\"()")));
        unit_with(&units, &format!("define {linkage} void @\"f\"()"));
    }
}

#[test]
fn numbers_from_elsewhere_in_the_module_do_not_show() {
    let module = |n: u32| {
        format!(
            "%struct.anon.{n} = type {{ i8 }}\n\
             @.str.{n} = private unnamed_addr constant [5 x i8] c\"!7 #\\00\", align 1\n\
             @f.count.{n} = internal global %struct.anon.{n} zeroinitializer\n\
             define void @f() #{n} {{\n  store ptr @.str.{n}, ptr @f.count.{n}, !nontemporal !{n}\n  \
             call void asm \"nop\", \"\"(), !srcloc !9\n  ret void\n}}\n\
             attributes #{n} = {{ nounwind }}\n!{n} = !{{i32 1}}\n!9 = !{{i64 {n}}}\n"
        )
    };
    assert_eq!(finely(&module(1)), finely(&module(5)));
    unit_with(&finely(&module(1)), "c\"!7 #\\00\"");
}

#[test]
fn constructors_and_sections_keep_their_order_in_the_anchor() {
    let units = finely(
        "@z = global i8 1, section \"s\"\n@a = global i8 2, section \"s\"\n\
         @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @init, ptr null }]\n\
         define internal void @init() {\n  ret void\n}\n",
    );
    let places = ["@\"z\" = global", "@\"a\" = global", "define internal void @\"init\""];
    assert!(places.map(|text| units[0].find(text).unwrap()).is_sorted());
}

#[test]
fn growth_splits_only_the_unit_that_grew() {
    let limits = Limits { units: 64, small_unit: 60 };
    let module = |count| {
        (0..count).map(|n| caller(&format!("f{n}"), "g")).collect::<String>()
            + "declare void @g()\n"
    };
    let mut before = split(&module(1), limits).unwrap();
    for count in 2..100 {
        let after = split(&module(count), limits).unwrap();
        assert!(before.iter().filter(|unit| !after.contains(unit)).count() <= 1);
        before = after;
    }
    assert!(before.len() > 8);
}

#[test]
fn what_is_not_understood_is_not_split() {
    let limits = Limits { units: 4, small_unit: 0 };
    assert!(split("uselistorder ptr @f, { 1, 0 }\n", limits).unwrap_err().contains("uselistorder"));
    assert!(
        split("module asm \".incbin \\22x\\22\"\n", limits).unwrap_err().contains("reads a file")
    );
}
