//! Dialect files: what loading refuses, and how a project names them.

mod random_ops;
mod round_trip;

use std::fs;
use std::process::Command;

use phiral_grammar::DialectFile;

use crate::support::{PHIRAL, phiral, root, run};

/// Each is the end of a file, with the line in it that is refused and a part of the message.
const MISTAKES: &[(&str, usize, &str)] = &[
    ("/// op a(x: i32)\na = { x ~ (\"wrap\" | \"saturate\") }", 2, "would lose the choice"),
    ("/// op a(x: i32)\na = { \"up\" ~ x | \"down\" ~ x }", 2, "would lose the choice"),
    ("/// op a(x: i32)\na = { x ~ \"exact\"? }", 2, "printing would lose this"),
    ("/// op a(x: i32, y: i32)\na = { x }", 2, "no place for `y`"),
    ("/// op a(x: i32)\na = { x? }", 2, "may leave that out"),
    ("/// op a(x: i32)\na = { x ~ \",\" ~ x }", 2, "takes several"),
    ("/// op a {n: i64}\na = { \"\" }", 2, "no place for `n`"),
    ("/// op a(x: T) -> (r: T)\na = { x }", 2, "the type of `r`"),
    ("/// op a(x: T*) -> (r: T)\na = { x ~ \":\" ~ #x = types }", 2, "the type of `r`"),
    ("/// op a -> (r: T) where T: any = i1\na = { \"\" }", 2, "the type of `r`"),
    ("/// op a -> (r: i1*)\na = { \"\" }", 2, "the type of `r`"),
    ("/// op a; region b(i: T)\na = { i ~ b ~ \":\" ~ T }", 2, "before `b`"),
    ("/// op a; region b(i: i1, j: i1)\na = { i ~ b }", 2, "but not `j`"),
    ("/// op a(x: i1?, y: i1?)\na = { x? ~ y? }", 2, "would not read back"),
    ("/// op a(x: i1*, y: i1)\na = { x ~ \",\" ~ y }", 2, "would not read back"),
    ("/// op a; region b\na = { attributes ~ b }", 2, "read as the dictionary"),
    ("/// op a(x: i1*)\na = { (\"\" ~ x?)* }", 2, "never end"),
    ("endless = { endless ~ \"x\" }", 1, "uses itself"),
    ("one = _{ two }\ntwo = _{ \"(\" ~ one }", 2, "uses itself"),
    ("/// op a\na = { a }", 2, "uses itself"),
    ("/// class c: c\n\n/// op a: c", 1, "includes itself"),
    ("/// constraint c = c | i1\n\n/// op a(x: c)", 1, "by way of itself"),
    ("/// op a(x: T) where T: same_shape<x>", 1, "leads back to itself"),
    ("/// op a(x: flaot)", 1, "`flaot` is no constraint on a type"),
    ("/// op a(x: i1)\na = { y }", 2, "`y` is neither a part"),
    ("/// op a; puer", 1, "not one of the clauses: pure"),
    ("/// op a; parent(b)", 1, "no op `b`"),
    ("/// op a(x: i1); pure, writes(x)", 1, "has effects"),
    ("/// op a(x: i1", 1, "expected `,` or `)`"),
    ("/// op a\n\n/// op a", 3, "declared twice"),
    ("/// enum e = p, q\n/// op a {m: e = r}", 2, "no case `r`"),
    ("/// op a\na = { 'a'..'z' }", 2, "whole tokens"),
    ("/// op a\na = { ~ }", 2, "expected"),
    ("/// recipe r(x: any) => y", 1, "no parameter `y`"),
    ("/// recipe r(x: any) => s(x)", 1, "no recipe `s`"),
    ("/// recipe r(x: any) => r(x, x)", 1, "has 2 parameters"),
    ("/// recipe r(x: any) => u.op(x): T", 1, "does not say which type"),
    ("/// recipe r(x: any) => u.op()", 1, "needs a `: type`"),
    ("/// recipe r(x: any*) => x", 1, "one value for each"),
    ("/// recipe r(x: any) {n: i64} => x", 1, "what value"),
    ("/// recipe r(x: any) => x\n/// op a(x: i1); region b; implied(b, r, x)", 2, "with `ends`"),
];

#[test]
fn a_mistake_is_refused_at_its_line() {
    for &(body, line, cause) in MISTAKES {
        let text = format!("//! dialect t\n{body}\n");
        let Err(mistakes) = DialectFile::read(&text) else { panic!("accepted: {body}") };
        let found = text[..mistakes[0].range.start].matches('\n').count();
        assert!(
            found == line && mistakes[0].message.contains(cause),
            "{body}: {found}: {mistakes:?}"
        );
    }
}

#[test]
fn rules_that_double_in_size_are_refused() {
    let mut text = "//! dialect t\n/// op a\na = { r0 }\nr40 = _{ \"x\" }\n".to_owned();
    text.extend((0..40).map(|n| format!("r{n} = _{{ r{0} ~ r{0} }}\n", n + 1)));
    let mistakes = DialectFile::read(&text).err().unwrap();
    assert!(mistakes[0].message.contains("larger than the limit"), "{mistakes:?}");
}

#[test]
fn recipes_that_never_end_are_an_error_at_the_op() {
    let (folder, op) = (tempfile::tempdir().unwrap(), "%x = arith.constant true\nt.a %x\n");
    let path = folder.path().join("t.pest");
    let head =
        "//! dialect t\n/// op a(x: i1); region b ends u.end; implied(b, r0, x)\na = { x }\n";
    let doubling = (0..30).map(|n| format!("/// recipe r{n}(x: any) => r{0}(r{0}(x))\n", n + 1));
    let doubling = doubling.collect::<String>() + "/// recipe r30(x: any) => x\n";
    for recipes in ["/// recipe r0(x: any) => r0(x)\n", &doubling] {
        fs::write(&path, format!("{head}\n{recipes}")).unwrap();
        let load = format!("--load-dialect={}", path.display());
        let errors = phiral(&["opt", "-x", "mlir", "-", &load], op).failed(1);
        assert!(errors.contains(":2:1: error: the recipes of `t.a` nest"), "{errors}");
    }
}

#[test]
fn no_edit_of_a_file_makes_loading_panic() {
    let text = fs::read_to_string(root().join("book/src/fx/fx.pest")).unwrap();
    let words: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
    let (mut random, mut refused) = (fastrand::Rng::with_seed(15), 0);
    for _ in 0..150 {
        let mut edited = words.clone();
        edited[random.usize(..words.len())] =
            ["", "é", words[random.usize(..words.len())]][random.usize(..3)];
        let edited = edited.concat();
        for mistake in DialectFile::read(&edited).err().unwrap_or_default() {
            assert!(edited.get(mistake.range).is_some(), "{edited}");
            refused += 1;
        }
    }
    assert!(refused > 30, "{refused}");
}

#[test]
fn a_project_names_its_dialects_in_a_folder_above() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let opt = |more: &[&str]| {
        run(Command::new(PHIRAL).current_dir(&folder).args(["opt", "deep/in.mlir"]).args(more), "")
    };
    let (fx, line) = (root().join("book/src/fx/fx.pest"), "%a = fx.constant 1 : !fx.q<8, 4>\n");
    fs::create_dir(folder.path().join("deep")).unwrap();
    write("deep/in.mlir", line);
    write(
        "fx.pest",
        &format!("\u{feff}{}", fs::read_to_string(&fx).unwrap().replace('\n', "\r\n")),
    );
    assert!(opt(&[]).failed(1).contains("not loaded"));
    write("phiral.toml", "dialects = [\"fx.pest\"]\n");
    assert_eq!(opt(&[]).ok(), line);
    write("fx.pest", &fs::read_to_string(fx).unwrap().replace('\n', "\r"));
    assert_eq!(opt(&["--load-dialect=./fx.pest"]).ok(), line);
    write("phiral.toml", "dialects = []\nplugins = [\"libx.so\"]\n");
    assert!(opt(&[]).failed(1).contains("phiral.toml:2:1: error: there is no key `plugins`"));
    write("phiral.toml", "dialects = [\"gone.pest\"]\n");
    assert!(opt(&[]).failed(1).contains("gone.pest:1:1: error: cannot read"));
}

#[test]
fn a_rule_of_define_ops_that_would_lose_something_is_refused() {
    let load = format!("--load-dialect-plugin={}", crate::support::library("lossy-dialect"));
    let errors = phiral(&["list", &load], "").failed(1);
    for cause in [
        "`lossy.choice`: printing would lose what `\"wrap\" | \"saturate\"` has read",
        "`lossy.keyword`: printing would lose what `\"exact\"?` has read",
        "`lossy.short`: it has a place for 1 operands, and 2 are declared",
    ] {
        assert!(errors.contains(cause), "{errors}");
    }
}
