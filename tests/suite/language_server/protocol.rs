//! The parts of the protocol in which editors differ.

use serde_json::json;

use super::{Editor, TEXT, each};

#[test]
fn initialize_comes_first_and_once() {
    let mut editor = Editor::start(&[]);
    assert_eq!(editor.ask("shutdown", json!(null))["error"]["code"], -32002);
    let mut editor = editor.show("file:///x.ll", TEXT, json!({}));
    assert_eq!(editor.ask("initialize", json!({"capabilities": {}}))["error"]["code"], -32600);
}

#[test]
fn a_plain_editor_gets_plain_answers() {
    let abilities = json!({
        "hover": {"contentFormat": ["plaintext", "markdown"]},
        "foldingRange": {"rangeLimit": 2},
        "publishDiagnostics": {"relatedInformation": false},
    });
    let mut editor = Editor::start(&[]).show("file:///x.ll", TEXT, abilities);
    let hover = editor.ask_at("hover", "%|i = phi", json!({}))["result"]["contents"].clone();
    assert_eq!(hover["kind"], "plaintext");
    assert!(hover["value"].as_str().unwrap().starts_with("%i: i64\n\nll.phi: "), "{hover}");
    let symbols = editor.ask_at("documentSymbol", "|", json!({}))["result"].clone();
    assert_eq!(each(&symbols, "/containerName")[..5], ["", "", "@sum", "@sum", "loop"]);
    assert_eq!(
        each(&editor.ask_at("foldingRange", "|", json!({}))["result"], "/startLine"),
        [2, 3]
    );
    editor.replace("%unused", "%i");
    assert_eq!(
        editor.diagnostics()[0]["message"],
        "`%i` is defined twice\nline 7: first defined here"
    );
}

#[test]
fn a_uri_comes_back_as_the_editor_spelled_it() {
    for uri in ["file:///a b/é[1]#2.ll", "file:///a%20b/x.ll", "git:/x.ll?{\"ref\":\"v1.mir\"}"] {
        let mut editor = Editor::start(&[]).show(uri, TEXT, json!({}));
        assert_eq!(editor.ask_at("definition", "ptr @to|tal", json!({}))["result"]["uri"], uri);
        let renamed = editor.ask_at("rename", "%mo|re", json!({"newName": "again"}));
        assert_eq!(each(&renamed["result"]["changes"][uri], "/newText"), ["%again"; 2]);

        editor.replace("@read", "@sum");
        let diagnostics = editor.diagnostics();
        let related = &diagnostics[0]["relatedInformation"][0];
        assert_eq!(related["message"], "first defined here");
        assert_eq!(related["location"]["uri"], uri);
        assert_eq!(related["location"]["range"]["start"], editor.position("|define void"));

        let at = editor.position("|%next =");
        let params =
            json!({"range": {"start": at, "end": at}, "context": {"diagnostics": diagnostics}});
        assert_eq!(editor.ask_at("codeAction", "|", params)["result"][0]["arguments"][0], uri);
    }
}

#[test]
fn half_of_a_utf16_pair_keeps_its_width() {
    let mut editor = Editor::open("ll", "/* 😀 */ @a = global ptr @nowhere\n", &[]);
    // The first edit leaves the pair's first half, and the second types another.
    for (start, end, text, expected) in [(4, 5, "", 24), (4, 4, r"\ud83d", 25)] {
        editor.version += 1;
        let at = |column: u32| json!({"line": 0, "character": column});
        let change = json!({"range": {"start": at(start), "end": at(end)}, "text": "TEXT"});
        let item = json!({"uri": editor.uri, "version": editor.version});
        let params = json!({"textDocument": item, "contentChanges": [change]});
        let message = json!({"method": "textDocument/didChange", "params": params});
        editor.send(&message.to_string().replace("TEXT", text));
        let found = editor.ask_at("documentHighlight", "@now|here", json!({}));
        assert_eq!(each(&found["result"], "/range/start/character"), [expected]);
    }
}
