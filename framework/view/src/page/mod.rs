//! The HTML page. It holds all that it needs, and its policy forbids it to load anything.

mod align;

use std::fmt::{self, Display};

use rustc_hash::FxHashMap;

use crate::escape::Markup;
use crate::history::{Histories, History};
use crate::stage::Kind;
use crate::svg::{self, Svg};
use align::Column;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// A page that shows each function in turn, starting with the first that a pass changed.
pub fn page(title: &str, histories: &Histories) -> String {
    Page { title, functions: &histories.functions }.to_string()
}

struct Page<'a> {
    title: &'a str,
    functions: &'a [History],
}

impl Display for Page<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = Markup(self.title);
        let shown = self.functions.iter().position(|function| function.stages.len() > 1);
        let shown = shown.unwrap_or(0);
        writeln!(f, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">")?;
        writeln!(f, "<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">")?;
        writeln!(f, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
        writeln!(f, "<title>{title}</title>\n<style>\n{}{STYLE}</style>\n</head>", svg::STYLE)?;
        writeln!(f, "<body>\n<header>\n<h1><span>phiral</span> {title}</h1>")?;
        writeln!(f, "<select id=\"function\" aria-label=\"Function\">")?;
        for (index, function) in self.functions.iter().enumerate() {
            let selected = if index == shown { " selected" } else { "" };
            let idle = function.stages.len() == 1 && function.steps.len() > 1;
            let remark = if idle { " (unchanged)" } else { "" };
            writeln!(f, "<option{selected}>{}{remark}</option>", Markup(function.name()))?;
        }
        let hint = "Click a name to light its definition and uses";
        writeln!(f, "</select>\n<span id=\"status\" role=\"status\">{hint}</span>\n</header>")?;
        for (index, function) in self.functions.iter().enumerate() {
            writeln!(f, "<section{}>", if index == shown { "" } else { " hidden" })?;
            write_function(f, function)?;
            writeln!(f, "</section>")?;
        }
        writeln!(f, "<script>\n{SCRIPT}</script>\n</body>\n</html>")
    }
}

fn write_function(f: &mut fmt::Formatter<'_>, function: &History) -> fmt::Result {
    let (columns, rows) = align::align(&function.stages);
    let chooser = |stage: usize| {
        format!("data-stage=\"{stage}\" aria-pressed=\"{}\"", stage + 1 == columns.len())
    };
    f.write_str("<nav>")?;
    for (index, (title, stage)) in function.steps.iter().enumerate() {
        f.write_str(if index == 0 { "\n" } else { "\n<i>→</i>" })?;
        let title = Markup(title);
        match *stage {
            None => write!(f, "<button disabled title=\"no change\">{title}</button>")?,
            Some(0) => write!(f, "<button {}>{title}</button>", chooser(0))?,
            Some(stage) => {
                let count = |marks: &[bool]| marks.iter().filter(|&&mark| mark).count();
                let (added, gone) = (count(&columns[stage].added), count(&columns[stage - 1].gone));
                let counts = format!("<ins>+{added}</ins> <del>−{gone}</del>");
                write!(f, "<button {}>{title} {counts}</button>", chooser(stage))?;
            }
        }
    }
    let count = columns.len();
    write!(f, "\n</nav>\n<div class=\"code\"><table style=\"--columns: {count}\">\n<tr>")?;
    for (index, (title, stage)) in function.steps.iter().enumerate() {
        if let Some(stage) = *stage {
            let after = if index == 0 { "" } else { "after " };
            write!(f, "<th {}>{after}{}</th>", chooser(stage), Markup(title))?;
        }
    }
    writeln!(f, "</tr>")?;
    write_rows(f, &columns, rows)?;
    writeln!(f, "</table></div>")?;
    for (index, column) in columns.iter().enumerate() {
        let hidden = if index + 1 == count { "" } else { " hidden" };
        writeln!(f, "<aside data-stage=\"{index}\"{hidden}>")?;
        write_graphs(f, column)?;
        writeln!(f, "</aside>")?;
    }
    Ok(())
}

fn write_rows(f: &mut fmt::Formatter<'_>, columns: &[Column<'_>], rows: usize) -> fmt::Result {
    let block_starts = |column: &Column<'_>| -> FxHashMap<usize, usize> {
        let blocks = column.stage.blocks.iter();
        blocks.map(|block| (block.first_line, column.identities[block.subject])).collect()
    };
    let mut cursors: Vec<_> = columns.iter().map(|column| (0, block_starts(column))).collect();
    for row in 0..rows {
        f.write_str("<tr>")?;
        for (column, (line, starts)) in columns.iter().zip(&mut cursors) {
            if column.rows.get(*line) == Some(&row) {
                write_line(f, column, *line, starts.get(line).copied())?;
                *line += 1;
            } else {
                f.write_str("<td class=\"gap\"></td>")?;
            }
        }
        writeln!(f, "</tr>")?;
    }
    Ok(())
}

fn write_line(
    f: &mut fmt::Formatter<'_>,
    column: &Column<'_>,
    line: usize,
    starts: Option<usize>,
) -> fmt::Result {
    f.write_str(match (column.added[line], column.gone[line]) {
        (false, false) => "<td",
        (true, false) => "<td class=\"added\"",
        (false, true) => "<td class=\"gone\"",
        (true, true) => "<td class=\"added gone\"",
    })?;
    if let Some(block) = starts {
        write!(f, " data-starts=\"{block}\"")?;
    }
    f.write_str(">")?;
    let stage = column.stage;
    let mut done = stage.lines[line].start;
    for mention in stage.mentions_in(line) {
        let kind = match stage.subjects[mention.subject].kind {
            Kind::Value => "value",
            Kind::Block => "block",
            Kind::Symbol => "symbol",
        };
        let before = Markup(&stage.text[done..mention.span.start]);
        let name = Markup(&stage.text[mention.span.clone()]);
        let (def, id) =
            (if mention.defines { " def" } else { "" }, column.identities[mention.subject]);
        write!(f, "{before}<span class=\"{kind}{def}\" data-id=\"{id}\">{name}</span>")?;
        done = mention.span.end;
    }
    let (remark, end) = (stage.remark_start(line), stage.lines[line].end);
    write!(f, "{}", Markup(&stage.text[done..remark]))?;
    if remark < end {
        write!(f, "<small>{}</small>", Markup(&stage.text[remark..end]))?;
    }
    f.write_str("</td>")
}

fn write_graphs(f: &mut fmt::Formatter<'_>, column: &Column<'_>) -> fmt::Result {
    let Column { stage, identities, .. } = column;
    let identities: Vec<usize> =
        stage.blocks.iter().map(|block| identities[block.subject]).collect();
    let tree = stage.graph.dominator_tree();
    for (title, graph) in [("Control flow", &stage.graph), ("Dominator tree", &tree)] {
        let svg = Svg::inline(graph, &identities);
        writeln!(f, "<figure><figcaption title=\"Click to zoom\">{title}</figcaption>")?;
        writeln!(f, "<div>{svg}</div></figure>")?;
    }
    Ok(())
}
