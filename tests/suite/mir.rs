//! `.mir` files come back whole, however they were saved and whatever form they passed through.

use std::fs;

use crate::support::{phiral, root};

const READ: &[&str] = &["opt", "-x", "mir", "-"];

fn case(name: &str) -> String {
    fs::read_to_string(root().join("tests/cases/mir").join(name)).unwrap()
}

#[test]
fn the_layout_of_llc_comes_back_line_for_line() {
    let text = case("everything.mir");
    let lines =
        |text: &str| text.lines().map(|line| line.trim_end().to_owned()).collect::<Vec<_>>();
    assert_eq!(lines(&phiral(READ, &text).ok()), lines(&text)[1..]);
}

#[test]
fn nothing_is_lost_through_the_generic_form() {
    for name in [
        "everything.mir",
        "by-hand.mir",
        "dce.mir",
        "assigning-phi.mir",
        "call-tables.mir",
        "as-llc-prints.mir",
    ] {
        let generic = phiral(&["opt", "-x", "mir", "--emit=generic", "-"], case(name)).ok();
        let back = phiral(&["opt", "-x", "mlir", "--emit=mir", "-"], generic).ok();
        assert_eq!(back, phiral(READ, case(name)).ok(), "{name}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let (text, detected) = (case("everything.mir"), ["opt", "-"]);
    let expected = phiral(READ, &text).ok();
    let (head, body) = text.split_once("body:").unwrap();
    let forms = [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.trim_end_matches(['.', '\n']).to_owned(),
        format!("{head}body:{}", body.replace("\n    ", "\n\t").replace(" = ", "\t=  ")),
        text.replace("...\n---", "---"),
    ];
    for (index, form) in forms.iter().enumerate() {
        assert_eq!(phiral(&detected, form).ok(), expected, "form {index}");
    }
}

#[test]
fn deep_nesting_meets_a_limit() {
    let brackets = format!("name: f\nkey: {}\n", "[".repeat(100_000));
    let dashes = format!("name: f\nkey:\n{}x\n", "- ".repeat(100_000));
    let metadata = format!("name: f\nbody: |\n  bb.0:\n    X {}\n", "!A(b: ".repeat(100_000));
    for text in [brackets, dashes, metadata] {
        assert!(phiral(READ, text).failed(1).contains("limit"));
    }
}

#[test]
fn a_huge_number_is_only_a_name() {
    let text = "name: f\nbody: |\n  bb.4294967295:\n    %4294967295:sreg_32 = S_MOV_B32 0\n";
    assert!(
        phiral(READ, text).ok().contains("bb.4294967295:\n    %4294967295:sreg_32 = S_MOV_B32 0\n")
    );
}

/// Each document has one byte changed or dropped, or is cut short.
#[test]
fn damaged_text_gets_an_error_or_is_read() {
    let text = case("everything.mir");
    let (_, function) = text.split_once("\n---\n").unwrap();
    let (mut rng, mut damaged) = (fastrand::Rng::with_seed(3), Vec::new());
    for index in 0..300 {
        let mut copy = function.replace("name'", &format!("{index}'")).into_bytes();
        copy.truncate(copy.len() - "---\nname:            declared\n...\n".len());
        let at = rng.usize(..copy.len());
        match rng.u8(..3) {
            0 => copy.truncate(at),
            1 => _ = copy.remove(at),
            _ => copy[at] = rng.choice(*b"{}[]()'\"\\:,-|%$#\n\t 09\xff").unwrap(),
        }
        damaged.extend([b"\n---\n", &copy[..]].concat());
    }
    let errors = phiral(READ, damaged).failed(1);
    assert!(errors.contains("error: expected") && !errors.contains("panicked"), "{errors}");
}

#[test]
fn what_only_llc_would_write_comes_back() {
    let text = case("as-llc-prints.mir");
    let body = |text: &str| text.split_once("body:").unwrap().1.replace("  \n", "\n");
    assert_eq!(body(&phiral(READ, &text).ok()), body(&text));
}

#[test]
fn a_carriage_return_alone_is_refused() {
    for text in ["# note\r---\rname: f\r", "name: f\nbody: |\n  bb.0: ; note\r    RET 0\n"] {
        assert!(phiral(READ, text).failed(1).contains("carriage return"));
    }
}

#[test]
fn a_claim_that_has_become_untrue_is_withdrawn() {
    let text = "name: f\nnoPhis: false\nnoVRegs: false\nbody: |\n  bb.0:\n    %0:r = A\n  bb.1:\n    %1:r = PHI %0, %bb.0\n";
    let generic = phiral(&["opt", "-x", "mir", "--emit=generic"], text).ok();
    assert_eq!(generic.matches("= false").count(), 2, "{generic}");
    let back = phiral(&["opt", "-x", "mlir", "--emit=mir"], generic.replace("= false", "= true"));
    assert_eq!(back.ok(), phiral(READ, text).ok());
}
