//! A graph as SVG.

use std::fmt::{self, Display};

use unicode_width::UnicodeWidthChar;

use crate::escape::Markup;
use crate::graph::Graph;
use crate::layout::{Layout, Rect, Route, Size, Stroke};

/// The colours and the look of graphs, shared with the page.
pub(crate) const STYLE: &str = include_str!("graph.css");

/// The advance of the 12 px monospace font of `graph.css`, with a little to spare.
const COLUMN_WIDTH: f64 = 7.3;
const LINE_HEIGHT: f64 = 16.0;
const TITLE_HEIGHT: f64 = 24.0;
const PADDING: f64 = 9.0;
const LEAST_WIDTH: f64 = 52.0;
const NAME_COLUMNS: usize = 28;
const CODE_COLUMNS: usize = 100;

/// What a node shows.
struct Caption {
    name: String,
    code: Vec<String>,
    size: Size,
}

/// An `<svg>` element.
pub(crate) struct Svg<'a> {
    graph: &'a Graph,
    captions: Vec<Caption>,
    layout: Layout,
    place: Place<'a>,
}

enum Place<'a> {
    /// In a file of its own, with this title.
    File(&'a str),
    /// In the page, where each node has the identity of its block.
    Page(&'a [usize]),
}

impl<'a> Svg<'a> {
    /// A picture that stands alone, and shows the `code` of each node.
    pub(crate) fn file(graph: &'a Graph, title: &'a str, code: &[Vec<&str>]) -> Self {
        let captions = graph.nodes.iter().zip(code).map(|(node, code)| caption(&node.name, code));
        Self::new(graph, captions.collect(), Place::File(title))
    }

    /// A picture for the page, which shows the code elsewhere.
    pub(crate) fn inline(graph: &'a Graph, identities: &'a [usize]) -> Self {
        let captions = graph.nodes.iter().map(|node| caption(&node.name, &[]));
        Self::new(graph, captions.collect(), Place::Page(identities))
    }

    fn new(graph: &'a Graph, captions: Vec<Caption>, place: Place<'a>) -> Self {
        let sizes: Vec<Size> = captions.iter().map(|caption| caption.size).collect();
        Self { graph, layout: Layout::new(graph, &sizes), captions, place }
    }

    fn write_loop(&self, f: &mut fmt::Formatter<'_>, index: usize) -> fmt::Result {
        let this = &self.graph.loops[index];
        let (depth, header) = (this.depth, Markup(&self.graph.nodes[this.header].name));
        write!(f, "<rect class=\"loop\" {} rx=\"10\">", Bounds(self.layout.loops[index]))?;
        writeln!(f, "<title>loop at {header}, depth {depth}</title></rect>")
    }

    fn write_edge(&self, f: &mut fmt::Formatter<'_>, route: &Route) -> fmt::Result {
        f.write_str(if route.climbs { "<g class=\"edge back\"" } else { "<g class=\"edge\"" })?;
        if let Place::Page(identities) = self.place {
            let (from, to) = (identities[route.from], identities[route.to]);
            write!(f, " data-from=\"{from}\" data-to=\"{to}\"")?;
        }
        let (mut x, mut y) = route.start;
        write!(f, "><path d=\"M{x:.1} {y}")?;
        for &stroke in &route.strokes {
            match stroke {
                Stroke::Straight { y: end } if end == y => {}
                Stroke::Straight { y: end } => {
                    write!(f, "V{end}")?;
                    y = end;
                }
                Stroke::Bend { x: end_x, y: end_y } => {
                    // The last few pixels are straight, for the arrowhead.
                    let (middle, straight) = (y.midpoint(end_y), end_y - 5.0);
                    write!(f, "C{x:.1} {middle} {end_x:.1} {y} {end_x:.1} {straight}V{end_y}")?;
                    (x, y) = (end_x, end_y);
                }
                Stroke::Turn { x: end, depth } => {
                    write_turn(f, (x, y), end, depth)?;
                    x = end;
                }
            }
        }
        writeln!(f, "\"/><path class=\"tip\" d=\"M{x:.1} {y}l-3.5-7h7z\"/></g>")
    }

    fn write_node(&self, f: &mut fmt::Formatter<'_>, index: usize) -> fmt::Result {
        let (node, rect) = (&self.graph.nodes[index], self.layout.nodes[index]);
        let Caption { name, code, .. } = &self.captions[index];
        f.write_str("<g class=\"node")?;
        if self.graph.loop_headed_by(index).is_some() {
            f.write_str(" header")?;
        } else if !node.reachable {
            f.write_str(" unreachable")?;
        }
        if let Place::Page(identities) = self.place {
            write!(f, "\" data-id=\"{}", identities[index])?;
        }
        write!(f, "\"><title>{}</title><rect {} rx=\"5\"/>", Markup(&node.name), Bounds(rect))?;
        let (centre, mut y) = (rect.centre(), rect.top + LINE_HEIGHT);
        write!(f, "<text class=\"name\" x=\"{centre}\" y=\"{y}\">{}</text>", Markup(name))?;
        y += 4.0;
        for line in code {
            y += LINE_HEIGHT;
            write!(f, "\n<text x=\"{}\" y=\"{y}\">{}</text>", rect.left + PADDING, Markup(line))?;
        }
        writeln!(f, "</g>")
    }
}

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Size { width, height } = self.layout.size;
        let size =
            format!("width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\"");
        if let Place::File(title) = self.place {
            writeln!(f, "<svg xmlns=\"http://www.w3.org/2000/svg\" {size}>")?;
            writeln!(f, "<title>{}</title>\n<style>\n{STYLE}</style>", Markup(title))?;
            writeln!(f, "<rect class=\"paper\" width=\"100%\" height=\"100%\"/>")?;
        } else {
            // The page shrinks a graph to fit, but only while its names can be read.
            writeln!(f, "<svg {size} style=\"min-width: {:.0}px\">", width * 0.6)?;
        }
        (0..self.graph.loops.len()).try_for_each(|index| self.write_loop(f, index))?;
        self.layout.routes.iter().try_for_each(|route| self.write_edge(f, route))?;
        (0..self.graph.nodes.len()).try_for_each(|index| self.write_node(f, index))?;
        writeln!(f, "</svg>")
    }
}

/// Three sides of a rectangle, with round corners.
fn write_turn(f: &mut fmt::Formatter<'_>, (x, y): (f64, f64), end: f64, depth: f64) -> fmt::Result {
    let radius = ((end - x).abs() / 2.0).min(7.0);
    let (across, far) = (radius.copysign(end - x), y + depth);
    let near = far - radius.copysign(depth);
    write!(f, "V{near}Q{x:.1} {far} {:.1} {far}", x + across)?;
    write!(f, "H{:.1}Q{end:.1} {far} {end:.1} {near}V{y}", end - across)
}

struct Bounds(Rect);

impl Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rect { left, top, right, bottom } = self.0;
        write!(f, "x=\"{left}\" y=\"{top}\" width=\"{}\" height=\"{}\"", right - left, bottom - top)
    }
}

fn caption(name: &str, code: &[&str]) -> Caption {
    let (name, mut columns) = clip(name, if code.is_empty() { NAME_COLUMNS } else { CODE_COLUMNS });
    let clip_line = |line: &&str| {
        let (line, width) = clip(line, CODE_COLUMNS);
        columns = columns.max(width);
        line
    };
    let code: Vec<String> = code.iter().map(clip_line).collect();
    let half_width = (columns as f64 * COLUMN_WIDTH / 2.0 + PADDING).ceil();
    let body = if code.is_empty() { 0.0 } else { code.len() as f64 * LINE_HEIGHT + 6.0 };
    let size = Size { width: LEAST_WIDTH.max(2.0 * half_width), height: TITLE_HEIGHT + body };
    Caption { name, code, size }
}

/// At most about `most` columns of `text`, and how many they are.
fn clip(text: &str, most: usize) -> (String, usize) {
    let mut columns = 0;
    for (at, character) in text.char_indices() {
        if columns >= most {
            return (format!("{}…", &text[..at]), columns + 1);
        }
        columns += character.width().unwrap_or(1);
    }
    (text.to_owned(), columns)
}
