//! `phiral lsp`, driven as an editor drives it.
#![cfg(feature = "passes")]

mod dialects;
mod long_sessions;
mod protocol;
mod rename;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::support::{PATIENCE, PHIRAL, library};

const TEXT: &str = "@total = global i64 0, !note !0

define void @sum(i64 %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i64 %i, ptr @total
  %unused = mul i64 %i, 3
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i64 @read() {
  %\"é😀\" = load i64, ptr @total
  ret i64 %\"é😀\"
}

!0 = !{}
";

struct Editor {
    child: Child,
    messages: Receiver<Value>,
    uri: String,
    text: String,
    version: i64,
}

impl Editor {
    fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(PHIRAL);
        command
            .arg("lsp")
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let (mut stdout, (sender, messages)) =
            (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while stdout.read_line(&mut header).unwrap() > 0 {
                let length: usize =
                    header.strip_prefix("Content-Length: ").expect(&header).trim().parse().unwrap();
                let mut body = vec![0; length + 2];
                stdout.read_exact(&mut body).unwrap();
                drop(sender.send(serde_json::from_slice(&body).unwrap()));
                header.clear();
            }
        });
        Self { child, messages, uri: String::new(), text: String::new(), version: 0 }
    }

    /// An editor that can do all that the server can use.
    fn open(extension: &str, text: &str, arguments: &[&str]) -> Self {
        let abilities = json!({
            "hover": {"contentFormat": ["markdown", "plaintext"]},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        });
        Self::start(arguments).show(&format!("file:///x.{extension}"), text, abilities)
    }

    fn show(mut self, uri: &str, text: &str, abilities: Value) -> Self {
        (self.uri, self.text) = (uri.to_owned(), text.to_owned());
        let answer = self.ask("initialize", json!({"capabilities": {"textDocument": abilities}}));
        assert_eq!(answer["result"]["serverInfo"]["name"], "phiral");
        self.send(&json!({"method": "initialized", "params": {}}).to_string());
        let item = json!({"uri": uri, "languageId": "", "version": 0, "text": text});
        self.send(
            &json!({"method": "textDocument/didOpen", "params": {"textDocument": item}})
                .to_string(),
        );
        self
    }

    fn send(&mut self, body: &str) {
        write!(self.child.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len())
            .unwrap();
    }

    fn wait_for(&self, is_it: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.messages.recv_timeout(PATIENCE).unwrap())
            .find(is_it)
            .unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({"id": 1, "method": method, "params": params}).to_string());
        self.wait_for(|message| message["id"] == 1)
    }

    /// The position of the `|` in `marked`, which otherwise is a part of the text.
    fn position(&self, marked: &str) -> Value {
        let before = &self.text
            [..self.text.find(&marked.replace('|', "")).unwrap() + marked.find('|').unwrap()];
        json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count()})
    }

    fn ask_at(&mut self, method: &str, marked: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri});
        params["position"] = self.position(marked);
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn replace(&mut self, old: &str, new: &str) {
        let range = json!({"start": self.position(&format!("|{old}")), "end": self.position(&format!("{old}|"))});
        (self.text, self.version) = (self.text.replacen(old, new, 1), self.version + 1);
        let params = json!({"textDocument": {"uri": self.uri, "version": self.version}, "contentChanges": [{"range": range, "text": new}]});
        self.send(&json!({"method": "textDocument/didChange", "params": params}).to_string());
    }

    fn diagnostics(&self) -> Vec<Value> {
        self.wait_for(|message| message["params"]["version"] == self.version)["params"]["diagnostics"].as_array().unwrap().clone()
    }

    fn show_after(&mut self, function: &str, passes: &str) -> Value {
        let params = json!({"command": "phiral.showAfterPipeline", "arguments": [self.uri, function, passes]});
        self.ask("workspace/executeCommand", params)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn each(list: &Value, pointer: &str) -> Vec<Value> {
    list.as_array()
        .unwrap_or_else(|| panic!("{list}"))
        .iter()
        .map(|item| item.pointer(pointer).unwrap().clone())
        .collect()
}

#[test]
fn every_broken_function_is_reported_at_its_place_in_utf16() {
    for newline in ["\n", "\r\n"] {
        let mut editor = Editor::open("ll", &TEXT.replace('\n', newline), &[]);
        assert_eq!(editor.diagnostics(), [] as [Value; 0]);
        editor.replace("mul i64", "mull i64");
        editor.replace("load i64, ptr @total", "load i64, ptr %oops");
        let starts = each(&json!(editor.diagnostics()), "/range/start");
        assert_eq!(starts, [editor.position("|mull"), editor.position("|%oops")]);
        editor.replace("%oops", "@total");
        assert_eq!(editor.diagnostics().len(), 1);
        assert!(editor.show_after("read", "dce")["result"].as_str().unwrap().contains("load i64"));
    }
}

#[test]
fn names_lead_to_their_definitions_and_references() {
    let mut editor = Editor::open("ll", TEXT, &[]);
    for (at, defined) in [
        ("[ %ne|xt", "|%next = "),
        ("label %do|ne", "|done:"),
        ("ptr @to|tal", "|@total = "),
        ("!note !|0", "|!0 = "),
    ] {
        assert_eq!(
            editor.ask_at("definition", at, json!({}))["result"]["range"]["start"],
            editor.position(defined),
            "{at}"
        );
    }
    let all = json!({"context": {"includeDeclaration": true}});
    assert_eq!(
        each(&editor.ask_at("references", "@to|tal", all.clone())["result"], "/range/start/line"),
        [0, 7, 17]
    );
    assert_eq!(
        each(&editor.ask_at("references", "lo|op:", all)["result"], "/range/start/line"),
        [4, 5, 6, 11]
    );
    assert_eq!(
        each(
            &editor.ask_at("documentHighlight", "%mo|re", json!({}))["result"],
            "/range/start/line"
        ),
        [10, 11]
    );
}

#[test]
fn renaming_keeps_sigils_adds_quotes_and_refuses_a_clash() {
    let mut editor = Editor::open("ll", TEXT, &[]);
    let mut rename = |at: &str, name: &str| editor.ask_at("rename", at, json!({"newName": name}));
    assert_eq!(
        each(&rename("do|ne:", "exit")["result"]["changes"]["file:///x.ll"], "/newText"),
        ["%exit", "exit"]
    );
    assert_eq!(
        each(&rename("@to|tal", "@a b")["result"]["changes"]["file:///x.ll"], "/newText"),
        ["@\"a b\""; 3]
    );
    assert!(
        rename("%mo|re", "next")["error"]["message"].as_str().unwrap().contains("defined twice")
    );
}

#[test]
fn hover_shows_type_summary_dominator_loop_and_notes() {
    let mut editor = Editor::open("ll", TEXT, &[]);
    let shown =
        editor.ask_at("hover", "%|i = phi", json!({}))["result"]["contents"]["value"].to_string();
    for part in
        ["`%i: i64`", "`ll.phi`: ", "immediate dominator `entry`", "the loop at `loop` (depth 1)"]
    {
        assert!(shown.contains(part), "{part} is not in {shown}");
    }
}

#[test]
fn symbols_folds_and_completions_cover_the_file() {
    let mut editor = Editor::open("ll", TEXT, &[]);
    let symbols = editor.ask_at("documentSymbol", "|", json!({}))["result"].clone();
    assert_eq!(each(&symbols, "/name"), ["@total", "@sum", "@read", "!0"]);
    assert_eq!(each(&symbols[1]["children"], "/name"), ["entry", "loop", "done"]);
    let folds = editor.ask_at("foldingRange", "|", json!({}))["result"].clone();
    assert_eq!(
        (each(&folds, "/startLine")[..3].to_vec(), folds[0]["endLine"].clone()),
        (vec![json!(2), json!(3), json!(5)], json!(14))
    );

    editor.replace("%i, 3", "%i, %");
    let offered =
        each(&editor.ask_at("completion", "%i, %|\n", json!({}))["result"]["items"], "/label");
    assert!(
        ["%count", "%i", "%loop", "%more"].iter().all(|name| offered.contains(&json!(name))),
        "{offered:?}"
    );
    editor.replace("load i64, ptr @total", "load i64, ptr @t");
    assert_eq!(
        each(&editor.ask_at("completion", "ptr @t|\n", json!({}))["result"]["items"], "/label"),
        ["@total"]
    );
}

#[test]
fn it_serves_mlir_too() {
    let text = "\"a.func\"() ({\n  %x = \"a.one\"() : () -> i8\n  \"a.use\"(%x) : (i8) -> ()\n}) : () -> ()\n";
    let mut editor = Editor::open("mlir", text, &["--allow-unregistered-dialect"]);
    assert_eq!(
        editor.ask_at("definition", "(%|x)", json!({}))["result"]["range"]["start"],
        editor.position("|%x = ")
    );
    editor.replace("(%x)", "(%y)");
    assert_eq!(each(&json!(editor.diagnostics()), "/range/start"), [editor.position("|%y")]);
}

#[test]
fn it_outlives_bad_messages_and_bad_plugins() {
    let faulty = format!("--load-pass-plugin={}", library("phiral-test-faulty"));
    let mut editor = Editor::open("ll", TEXT, &[&faulty, "--load-pass-plugin=missing.so"]);
    assert!(
        editor
            .wait_for(|it| it["method"] == "window/showMessage")
            .to_string()
            .contains("missing.so")
    );
    editor.send("{ not json");
    assert_eq!(editor.wait_for(|message| message["error"].is_object())["error"]["code"], -32700);
    assert_eq!(editor.ask("no/such/method", json!({}))["error"]["code"], -32601);
    assert_eq!(
        editor.ask("textDocument/hover", json!({"textDocument": {"uri": "file:///x.ll"}}))["error"]
            ["code"],
        -32602
    );
    assert!(
        editor.show_after("sum", "panic")["error"]["message"]
            .as_str()
            .unwrap()
            .contains("out of ideas")
    );
    let shown = editor.show_after("@sum", "chatty,dce")["result"].as_str().unwrap().to_owned();
    assert!(
        shown.contains("%next") && !shown.contains("%unused") && !shown.contains("@read"),
        "{shown}"
    );

    assert_eq!(editor.ask("shutdown", Value::Null).get("result"), Some(&Value::Null));
    editor.send(r#"{"method": "exit"}"#);
    assert_eq!(editor.child.wait().unwrap().code(), Some(0));
}
