//! `phiral analyze`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use phiral_engine::FunctionFacts;
use serde_json::{Map, Value, json};

use crate::arguments::Plugins;
use crate::failure::Outcome;
use crate::input::Input;
use crate::output;

#[derive(Args)]
pub(crate) struct Analyze {
    #[command(flatten)]
    input: Input,

    /// Print JSON, one function a line
    #[arg(long)]
    json: bool,
}

impl Analyze {
    pub(crate) fn run(&self, plugins: &Plugins) -> Outcome {
        let document = self.input.open(&self.input.registry(plugins)?)?;
        let functions =
            document.analyze().map_err(|errors| self.input.failure(&document, &errors))?;
        output::write(None, |out| {
            if !self.json {
                return functions.iter().try_for_each(|function| write_text(out, function));
            }
            out.write_all(b"{\"functions\": [")?;
            for (index, function) in functions.iter().enumerate() {
                out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
                serde_json::to_writer(&mut *out, &as_json(function))?;
            }
            out.write_all(b"\n]}\n")
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

fn as_json(function: &FunctionFacts) -> Value {
    let name = |block: usize| function.blocks[block].as_str();
    let tree = |edges: &[(usize, Option<usize>)]| -> Map<String, Value> {
        edges
            .iter()
            .map(|&(block, parent)| (name(block).to_owned(), json!(parent.map(name))))
            .collect()
    };
    let loops = function.loops.iter().map(|this| {
        let blocks: Vec<&str> = function.blocks_of(this).iter().copied().map(name).collect();
        json!({"header": name(this.header), "depth": this.depth, "blocks": blocks})
    });
    let mut facts = json!({
        "name": function.name,
        "idom": tree(&function.dominators),
        "ipdom": tree(&function.post_dominators),
        "loops": loops.collect::<Value>(),
    });
    if !function.notes.is_empty() {
        facts["notes"] =
            function.notes.iter().map(|(on, text)| json!({"on": on, "text": text})).collect();
    }
    facts
}

/// One line for each block, since a drawn tree grows with the square of its depth.
fn write_text(out: &mut dyn Write, function: &FunctionFacts) -> io::Result<()> {
    let names: Vec<String> =
        function.blocks.iter().map(|name| name.escape_debug().to_string()).collect();
    let column = |edges: &[(usize, Option<usize>)], root: &'static str| {
        let mut cells = vec!["(unreachable)"; names.len()];
        edges.iter().for_each(|&(block, parent)| {
            cells[block] = parent.map_or(root, |parent| &names[parent])
        });
        cells
    };
    let (idom, ipdom) =
        (column(&function.dominators, "(entry)"), column(&function.post_dominators, "(exit)"));
    let width =
        |cells: &mut dyn Iterator<Item = &str>| cells.map(str::len).max().unwrap_or(0).clamp(5, 40);
    let (first, second) =
        (width(&mut names.iter().map(String::as_str)), width(&mut idom.iter().copied()));
    writeln!(
        out,
        "@{}\n  {:first$}  {:second$}  ipdom",
        function.name.escape_debug(),
        "block",
        "idom"
    )?;
    for (block, name) in names.iter().enumerate() {
        writeln!(out, "  {name:first$}  {:second$}  {}", idom[block], ipdom[block])?;
    }
    for this in &function.loops {
        let blocks: Vec<&str> =
            function.blocks_of(this).iter().map(|&block| names[block].as_str()).collect();
        writeln!(out, "  loop at depth {}: {}", this.depth, blocks.join(", "))?;
    }
    function
        .notes
        .iter()
        .try_for_each(|(on, text)| writeln!(out, "  {}: {text}", on.escape_debug()))
}
