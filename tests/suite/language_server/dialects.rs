//! Dialect files under a running server.

use std::fs;

use serde_json::{Value, json};

use super::{Editor, each};
use crate::support::root;

const DOCUMENT: &str = "%a = fx.constant 1 : !fx.q<8, 4>
%b = fx.add %a, %a saturate {note} : !fx.q<8, 4>
%c = fx.scope -> !fx.q<8, 4> {
  yield %b : !fx.q<8, 4>
}
";

/// An editor on a document whose project has the `fx` dialect, with that file's text.
fn project() -> (Editor, tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let fx = fs::read_to_string(root().join("book/src/fx/fx.pest")).unwrap();
    fs::write(folder.path().join("fx.pest"), &fx).unwrap();
    fs::write(folder.path().join("phiral.toml"), "dialects = [\"fx.pest\"]").unwrap();
    let editor = Editor::start(&[]).show(&uri(&folder, "in.mlir"), DOCUMENT, json!({}));
    assert_eq!(editor.diagnostics(), [] as [Value; 0]);
    (editor, folder, fx)
}

fn uri(folder: &tempfile::TempDir, name: &str) -> String {
    format!("file://{}/{name}", folder.path().canonicalize().unwrap().display())
}

fn next_diagnostics(editor: &Editor, uri: &str) -> Value {
    editor.wait_for(|message| message["params"]["uri"] == uri)["params"]["diagnostics"].clone()
}

#[test]
fn saving_a_dialect_file_checks_open_documents_again() {
    let (editor, folder, fx) = project();
    let save = |text: &str| {
        fs::write(folder.path().join("draft"), text).unwrap();
        fs::rename(folder.path().join("draft"), folder.path().join("fx.pest")).unwrap();
    };
    save(&fx.replace("1..=64", "1..=4"));
    let found = next_diagnostics(&editor, &editor.uri);
    assert!(found[0]["message"].as_str().unwrap().contains("1..=4"), "{found}");

    save(&format!("{fx}endless = {{ endless }}\n"));
    let found = next_diagnostics(&editor, &uri(&folder, "fx.pest"));
    assert_eq!(each(&found, "/range/start/line"), [fx.lines().count()]);

    save(&fx);
    assert_eq!(next_diagnostics(&editor, &uri(&folder, "fx.pest")), json!([]));
}

#[test]
fn an_open_dialect_file_counts_before_it_is_saved() {
    let (mut editor, folder, fx) = project();
    let item = json!({"uri": uri(&folder, "fx.pest"), "version": 0, "text": fx.replace("saturate", "clamp")});
    editor.send(
        &json!({"method": "textDocument/didOpen", "params": {"textDocument": item}}).to_string(),
    );
    let found = next_diagnostics(&editor, &editor.uri);
    assert!(found[0]["message"].as_str().unwrap().contains("`clamp`"), "{found}");

    let changes = json!([{"text": fx.replace("saturate", "clamp").replace("pure", "puer")}]);
    let params = json!({"textDocument": item, "contentChanges": changes});
    editor.send(&json!({"method": "textDocument/didChange", "params": params}).to_string());
    // The document keeps the last version that loaded.
    assert_eq!(next_diagnostics(&editor, &editor.uri), found);

    editor.send(
        &json!({"method": "textDocument/didClose", "params": {"textDocument": item}}).to_string(),
    );
    assert_eq!(next_diagnostics(&editor, &editor.uri), json!([]));
}

#[test]
fn declarations_are_completed_shown_and_found() {
    let (mut editor, folder, fx) = project();
    let mut offered =
        |marked| each(&editor.ask_at("completion", marked, json!({}))["result"]["items"], "/label");
    assert_eq!(offered("fx.a|dd"), ["fx.add"]);
    assert_eq!(offered("%a s|aturate"), ["saturate"]);
    assert_eq!(offered("{|note"), ["overflow"]);
    assert_eq!(offered("!fx|.q"), ["!fx.q"]);
    assert_eq!(offered("yi|eld"), ["yield"]);

    let hover = editor.ask_at("hover", "fx.a|dd", json!({}));
    assert!(hover["result"]["contents"]["value"].as_str().unwrap().contains("Adds two numbers."));
    for (marked, declaration) in
        [("fx.a|dd", "op add"), ("yi|eld", "op yield"), ("!fx|.q", "type q")]
    {
        let place = &editor.ask_at("definition", marked, json!({}))["result"];
        let line = fx.lines().position(|line| line.contains(declaration));
        assert_eq!(
            (&place["uri"], &place["range"]["start"]["line"]),
            (&json!(uri(&folder, "fx.pest")), &json!(line))
        );
    }
}

#[test]
#[ignore = "needs z3"]
fn a_wrong_rule_shows_its_counterexample_on_its_line() {
    let text = fs::read_to_string(root().join("tests/examples/rules/hasty.rules")).unwrap();
    let mut editor = Editor::open("rules", &text, &[]);
    let is_finding = |message: &Value| !message["params"]["diagnostics"][0].is_null();
    let found = &editor.wait_for(is_finding)["params"]["diagnostics"][0];
    assert_eq!(found["range"]["start"]["line"], 2);
    assert!(found["message"].as_str().unwrap().contains("$c = i"), "{found}");

    editor.replace("ashr $T %x", "ashr $T %y");
    let found = &editor.wait_for(is_finding)["params"]["diagnostics"][0];
    assert!(found["message"].as_str().unwrap().contains("`%y` is no operand"), "{found}");
}
