//! A rename reaches every use and nothing else, or is refused.

use serde_json::json;

use super::Editor;

/// `text`, which is ASCII, after the rename; or why it is refused.
fn renamed(extension: &str, text: &str, marked: &str, name: &str) -> Result<String, String> {
    let mut editor = Editor::open(extension, text, &[]);
    let answer = editor.ask_at("rename", marked, json!({"newName": name}));
    let edits = answer["result"]["changes"][&editor.uri].as_array();
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    for edit in edits.ok_or(answer["error"]["message"].to_string())?.iter().rev() {
        let number = |end: &str, key: &str| edit["range"][end][key].as_u64().unwrap() as usize;
        let columns = number("start", "character")..number("end", "character");
        lines[number("start", "line")].replace_range(columns, edit["newText"].as_str().unwrap());
    }
    Ok(lines.concat())
}

const MACHINE: &str = "\
--- |
  $old = comdat any
  @table = global ptr @old
  define void @old() comdat { ret void }
...
---
name: old # a comment
isSSA: false
liveins: [ { reg: '$a', virtual-reg: '%first' } ]
jumpTable: { entries: [ { id: 0, blocks: [ '%bb.1' ] } ] }
calledGlobals: [ { bb: 0, offset: 2, callee: old, flags: 0 } ]
body: |
  bb.0:
    %first:r = COPY $a
    %second:r = COPY $a
    CALL @old, %first
  bb.1:
...
";

#[test]
fn in_machine_ir_it_reaches_the_module_and_the_tables() {
    for (at, old, new) in [
        ("name: o|ld", "old", "new"),
        ("CALL @o|ld", "old", "new"),
        ("%fi|rst:r", "first", "third"),
        ("  bb.|1:", "bb.1", "bb.7"),
    ] {
        assert_eq!(renamed("mir", MACHINE, at, new), Ok(MACHINE.replace(old, new)));
    }
}

#[test]
fn two_things_never_become_one() {
    let groups = "declare void @f() #3\nattributes #3 = { cold }\nattributes #4 = { hot }\n";
    for (extension, text, at, name) in [
        ("ll", groups, "#|3", "4"),
        ("mir", MACHINE, "%fi|rst:r", "second"),
        ("mir", MACHINE, "name: o|ld", "table"),
    ] {
        assert!(renamed(extension, text, at, name).unwrap_err().contains("is taken"), "{at}");
    }
    assert_eq!(renamed("ll", groups, "#|3", "5"), Ok(groups.replace('3', "5")));
}

#[test]
fn a_syntax_error_stops_only_the_renames_that_it_may_spoil() {
    let text = "@near = global i8 0\n@far = global i8 0\n\
        define void @f(i8 %value) {\n  store i8\n  store i8 %value, ptr @near\n  ret void\n}\n";
    for at in ["@ne|ar", "%val|ue"] {
        assert!(renamed("ll", text, at, "other").unwrap_err().contains("on line 5"), "{at}");
    }
    assert_eq!(renamed("ll", text, "@f|ar", "other"), Ok(text.replace("far", "other")));
}
