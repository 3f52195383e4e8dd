//! Nested modules, and a server that outgrows its process.

use serde_json::json;

use super::{Editor, each};

#[test]
#[cfg(target_os = "linux")]
fn it_starts_afresh_once_edits_have_left_much_behind_and_misses_no_message() {
    let text = format!("@a = global i8 0, section \"take 0:{}\"\n", "x".repeat(1 << 20));
    let mut editor = Editor::open("ll", &text, &[]);
    for take in 0..40 {
        editor.replace(&format!("take {take}:"), &format!("take {}:", take + 1));
    }
    editor.replace("i8 0", "ptr @b");
    assert_eq!(editor.diagnostics().len(), 1);
    editor.replace("@b", "@a");
    assert_eq!(editor.diagnostics().len(), 0);
    let environment = std::fs::read(format!("/proc/{}/environ", editor.child.id())).unwrap();
    let mut variables = environment.split(|&byte| byte == 0).map(String::from_utf8_lossy);
    let state = variables.find_map(|it| Some(it.strip_prefix("PHIRAL_STATE_FILE=")?.to_owned()));
    assert!(!std::path::Path::new(&state.expect("it has started afresh")).exists());
}

#[test]
fn each_module_has_its_own_names() {
    let text = "\
module {
  toy.func @f() { toy.return }
  module @inner {
    toy.func @f() { toy.return }
    toy.func @g() {
      toy.call @f()
      toy.return
    }
  }
  \"x.table\"() {near = @f, far = @inner::@f} : () -> ()
}
";
    let mut editor = Editor::open("mlir", text, &["--allow-unregistered-dialect"]);
    assert_eq!(editor.diagnostics().len(), 0);
    let mut lines = |marked: &str| {
        let found =
            editor.ask_at("references", marked, json!({"context": {"includeDeclaration": true}}));
        each(&found["result"], "/range/start/line")
    };
    assert_eq!(lines("near = @|f"), [1, 9]);
    assert_eq!(lines("::@|f"), [3, 5, 9]);
    assert_eq!(lines("@in|ner::"), [2, 9]);

    let offered = editor.ask_at("completion", "toy.call @|f", json!({}));
    assert_eq!(each(&offered["result"]["items"], "/label"), ["@f", "@g"]);
    let uri = editor.uri.clone();
    let outline = editor.ask("textDocument/documentSymbol", json!({"textDocument": {"uri": uri}}));
    assert_eq!(each(&outline["result"], "/name"), ["@f", "@inner"]);
    assert_eq!(each(&outline["result"][1]["children"], "/name"), ["@f", "@g"]);
}
