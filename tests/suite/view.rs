//! `phiral view`: what the page says, and what a browser and Graphviz make of the files.

use std::fs;

use crate::support::{phiral, root, tool};

const MARKUP_IN_NAMES: &str = r#"
define void @"</script><img src=x>"(i32 %"a&b<i>") {
"\22];x->y\5Cl":
  %"</td>" = add i32 %"a&b<i>", 1
  br label %"]]>\01\FF"
"]]>\01\FF":
  br label %"]]>\01\FF"
}
"#;

fn view(arguments: &[&str], input: &str) -> String {
    phiral(&[&["view", "-x", "ll"], arguments].concat(), input).ok()
}

fn count_example() -> String {
    fs::read_to_string(root().join("tests/cases/view/count.ll")).unwrap()
}

/// The text of the page's table, a row a line, with each cell's classes before it.
fn table(page: &str) -> Vec<String> {
    let cell = |cell: &str| {
        let (tag, _) = cell.split_once('>').unwrap();
        let class = tag.split("class=\"").nth(1).map(|rest| rest.split('"').next().unwrap());
        let text: String = cell.split('<').map(|part| part.split_once('>').unwrap().1).collect();
        class.map_or(text.trim().to_owned(), |class| format!("[{class}] {}", text.trim()))
    };
    let rows = page.lines().filter(|line| line.starts_with("<tr><td"));
    rows.map(|row| row.split("<td").skip(1).map(cell).collect::<Vec<_>>().join(" | ")).collect()
}

/// The identity of each mention of `name`, in the order of the rows.
fn identities<'a>(page: &'a str, name: &str) -> Vec<&'a str> {
    let ending = format!("\">{name}");
    let mentions = page.split("</span>").filter_map(|before| before.strip_suffix(&ending));
    mentions.map(|before| before.rsplit('"').next().unwrap()).collect()
}

#[test]
fn renumbering_is_no_change() {
    let input = "define i32 @f(i32 %0) {\n  %2 = mul i32 %0, 7\n  %3 = add i32 %0, 1\n  \
                 %4 = add i32 %3, 1\n  ret i32 %4\n}\n";
    let page = view(&["-passes=dce"], input);
    let expected = [
        "define i32 @f(i32 %0) { | define i32 @f(i32 %0) {",
        "[gone] %2 = mul i32 %0, 7 | [gap] ",
        "%3 = add i32 %0, 1 | %2 = add i32 %0, 1",
        "%4 = add i32 %3, 1 | %3 = add i32 %2, 1",
        "ret i32 %4 | ret i32 %3",
        "} | }",
    ];
    assert_eq!(table(&page), expected);
    let (twos, threes) = (identities(&page, "%2"), identities(&page, "%3"));
    assert_eq!([twos[1], twos[2], threes[1]], [threes[0]; 3]);
    assert_ne!(twos[0], twos[1]);
}

#[test]
fn a_changed_line_stays_beside_its_old_self_and_an_idle_pass_has_no_column() {
    let page = view(&["-passes=mem2reg,cse,dce"], &count_example());
    let row =
        "[gone] %unused = mul i32 %at, %at | [added gone] %unused = mul i32 %i.0, %i.0 | [gap] ";
    assert!(table(&page).iter().any(|it| it == row), "{:#?}", table(&page));
    assert!(page.contains("<button disabled title=\"no change\">cse</button>"));
    assert_eq!(page.matches("<rect class=\"loop\"").count(), 3);
}

#[test]
fn names_stay_text_and_nothing_is_fetched() {
    for format in ["--format=html", "--format=svg"] {
        let picture = view(&[format], MARKUP_IN_NAMES);
        assert!(picture.contains("&lt;/script&gt;&lt;img src=x&gt;"));
        for markup in ["<img", "<i>", "]]>", "\u{1}", "href=", "url(", "@import"] {
            assert!(!picture.contains(markup), "{format} holds {markup:?}");
        }
    }
    assert!(view(&[], MARKUP_IN_NAMES).contains("default-src 'none'"));
}

#[test]
fn the_extension_chooses_the_format_and_a_failure_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("x.html", "<!DOCTYPE"), ("x.SVG", "<svg"), ("x.dot", "digraph")] {
        let path = folder.path().join(name);
        let arguments = ["view", "-x", "ll", "-o", path.to_str().unwrap()];
        phiral(&arguments, count_example()).ok();
        let errors = phiral(&arguments, "define void @f() {\n  ret i32 %nothing\n}\n").failed(1);
        assert!(errors.starts_with("<stdin>:2:"), "{errors}");
        assert!(fs::read_to_string(path).unwrap().starts_with(start));
    }
    let errors = phiral(&["view", "-o", "x.png"], "").failed(2);
    assert!(errors.contains("use .html, .svg or .dot"), "{errors}");
}

#[test]
fn a_function_is_chosen_by_name() {
    let two = "define void @f() {\n  ret void\n}\ndefine void @g() {\n  unreachable\n}\n";
    assert_eq!(view(&[], two).matches("<section").count(), 2);
    for name in ["g", "@g"] {
        let rows = table(&view(&["--function", name], two));
        assert_eq!(rows, ["define void @g() {", "unreachable", "}"]);
    }
    let ambiguous = phiral(&["view", "-x", "ll", "--format=svg"], two).failed(2);
    assert!(ambiguous.contains("--function from `f`, `g`"), "{ambiguous}");
    let unknown = phiral(&["view", "-x", "ll", "--function=h"], two).failed(1);
    assert!(unknown.contains("no function `h`; it has `f`, `g`"), "{unknown}");
    let none = phiral(&["view", "-x", "ll"], "declare void @f()").failed(1);
    assert!(none.contains("no function with a body"), "{none}");
}

#[test]
#[ignore = "needs Graphviz's dot"]
fn graphviz_reads_the_graph_as_it_is() {
    let long_name = MARKUP_IN_NAMES.replace("</td>", &"x".repeat(20_000));
    for input in [MARKUP_IN_NAMES, &long_name] {
        let graph = view(&["--format=dot"], input);
        assert_eq!(
            tool("gc", &["-ne"], &graph).ok().split_whitespace().collect::<Vec<_>>()[..2],
            ["2", "2"]
        );
    }
    let drawn = tool("dot", &["-Tsvg"], view(&["--format=dot"], MARKUP_IN_NAMES)).ok();
    assert!(drawn.contains("&quot;];x&#45;&gt;y\\l</text>"), "{drawn}");
}

#[test]
#[ignore = "needs chromium"]
fn a_click_lights_a_value_in_every_column() {
    let click = "<script>Array.from(document.querySelectorAll('td:nth-child(2) span'))\
                 .find((name) => name.textContent === '%i.0').click()</script></body>";
    let page = view(&["-passes=mem2reg,dce"], &count_example()).replace("</body>", click);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    fs::write(&path, page).unwrap();
    let profile = format!("--user-data-dir={}", folder.path().display());
    let quiet = ["--headless", "--no-sandbox", "--disable-background-networking", &profile];
    let shown =
        tool("chromium", &[&quiet[..], &["--dump-dom", path.to_str().unwrap()]].concat(), "");
    let shown = shown.ok();
    assert!(shown.contains(">%i.0: 5 uses<"));
    assert_eq!(shown.matches("class=\"value def lit\"").count(), 2);
    assert_eq!(shown.matches("class=\"value lit\"").count(), 5 + 3);
    assert!(shown.contains("<aside data-stage=\"1\">"));
}

#[test]
fn a_renumbered_block_is_no_change() {
    let input = "define void @f(i32 %0) {\n  %2 = mul i32 %0, 7\n  br label %3\n\
                 3:\n  br label %3\n}\n";
    let rows = table(&view(&["-passes=dce"], input));
    let marked: Vec<&String> = rows.iter().filter(|row| row.contains('[')).collect();
    assert_eq!(marked, ["[gone] %2 = mul i32 %0, 7 | [gap] "]);
}
