//! A graph in Graphviz's DOT language, with each loop as a cluster.

use std::fmt::{self, Display};

use crate::escape::DotText;
use crate::graph::Graph;

/// Graphviz refuses one quoted string of over 16 kB, but joins shorter ones with `+`.
const PIECE: usize = 2000;

pub(crate) struct Dot<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) title: &'a str,
    /// The lines of each node.
    pub(crate) code: &'a [Vec<&'a str>],
}

impl Dot<'_> {
    fn write_node(&self, f: &mut fmt::Formatter<'_>, index: usize) -> fmt::Result {
        let node = &self.graph.nodes[index];
        write!(f, "  b{index} [label={}", Quoted(&node.name, "\\n"))?;
        for line in &self.code[index] {
            write!(f, "\n    + {}", Quoted(line, "\\l"))?;
        }
        writeln!(f, "{}];", if node.reachable { "" } else { ", style=\"rounded,dashed\"" })
    }

    fn write_nodes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut members = vec![Vec::new(); self.graph.loops.len()];
        for (index, node) in self.graph.nodes.iter().enumerate() {
            match node.innermost {
                Some(innermost) => members[innermost].push(index),
                None => self.write_node(f, index)?,
            }
        }
        for (index, this) in self.graph.loops.iter().enumerate() {
            writeln!(f, "  subgraph cluster_{index} {{")?;
            let look = "style=rounded; color=darkorange; labeljust=l";
            writeln!(f, "  label=\"loop, depth {}\"; {look};", this.depth)?;
            members[index].iter().try_for_each(|&member| self.write_node(f, member))?;
            let still_open = self.graph.loops.get(index + 1).map_or(0, |next| next.depth - 1);
            (still_open..this.depth).try_for_each(|_| writeln!(f, "  }}"))?;
        }
        Ok(())
    }
}

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "digraph cfg {{")?;
        writeln!(f, "  label={}; labelloc=t; fontname=monospace;", Quoted(self.title, ""))?;
        writeln!(f, "  node [shape=box, style=rounded, fontname=monospace, fontsize=10];")?;
        self.write_nodes(f)?;
        for (from, to) in self.graph.edges() {
            let closes_loop = self
                .graph
                .loop_headed_by(to)
                .is_some_and(|headed| self.graph.loop_contains(headed, from));
            let look = if closes_loop { " [color=darkorange, constraint=false]" } else { "" };
            writeln!(f, "  b{from} -> b{to}{look};")?;
        }
        writeln!(f, "}}")
    }
}

/// Text from the input, and the escape that ends its line.
struct Quoted<'a>(&'a str, &'static str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(mut text, ending) = *self;
        while text.len() > PIECE {
            let (piece, rest) = text.split_at(text.floor_char_boundary(PIECE));
            write!(f, "\"{}\" + ", DotText(piece))?;
            text = rest;
        }
        write!(f, "\"{}{ending}\"", DotText(text))
    }
}
