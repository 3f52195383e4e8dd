//! One function at one point of a pipeline: its text, the names in it, and its control flow.

use std::ops::Range;

use phiral_engine::{EntityView, Snapshot};
use phiral_sdk::{self as sdk, HandleMap, Ir, Label, Op, Span};
use rustc_hash::FxHashMap;

use crate::dot::Dot;
use crate::graph::Graph;
use crate::svg::Svg;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Kind {
    Value,
    Block,
    Symbol,
}

/// Something that the text names.
#[derive(PartialEq, Eq, Hash, Debug)]
pub(crate) struct Subject {
    pub(crate) kind: Kind,
    name: String,
    /// Whether its name is only a number, which a printer may change.
    pub(crate) numbered: bool,
}

#[derive(Debug)]
pub(crate) struct Mention {
    pub(crate) span: Range<usize>,
    pub(crate) subject: usize,
    pub(crate) defines: bool,
}

#[derive(Debug)]
pub(crate) struct Block {
    pub(crate) subject: usize,
    /// The line of its label, or else of its first op.
    pub(crate) first_line: usize,
    /// The lines of its ops.
    code: Range<usize>,
}

/// Which graph of a function to draw.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Drawing {
    /// The blocks with their code, their edges and their loops.
    ControlFlow,
    /// The blocks, each under its immediate dominator.
    DominatorTree,
}

/// All that the pictures show of one function.
#[derive(Debug)]
pub struct Stage {
    name: String,
    pub(crate) text: String,
    /// Without their line ends.
    pub(crate) lines: Vec<Range<usize>>,
    /// In order, apart from each other, and each within one line.
    pub(crate) mentions: Vec<Mention>,
    pub(crate) subjects: Vec<Subject>,
    /// One for each node of `graph`.
    pub(crate) blocks: Vec<Block>,
    pub(crate) graph: Graph,
}

impl Stage {
    /// The functions of `document` that have a body, and whose name is `wanted`.
    pub fn read(document: &Snapshot, wanted: impl Fn(&str) -> bool + Sync) -> Vec<Self> {
        let text = document.text();
        let read = |entity: &EntityView<'_>| {
            let named = entity.functions.iter().map(|&op| (op, function_name(entity.ir, op)));
            let chosen = named.filter(|(_, name)| entity.is_sound && wanted(name));
            chosen
                .map(|(op, name)| Reader::new(entity, text, op, name).read(op))
                .collect::<Vec<_>>()
        };
        document.inspect_entities(|_| true, read).into_iter().flatten().collect()
    }

    /// The function's name, without a sigil or quotes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// One of its graphs, as an SVG file.
    pub fn svg(&self, drawing: Drawing) -> String {
        self.draw(drawing, |graph, code| Svg::file(graph, &self.name, code).to_string())
    }

    /// One of its graphs, as a DOT file.
    pub fn dot(&self, drawing: Drawing) -> String {
        self.draw(drawing, |graph, code| Dot { graph, title: &self.name, code }.to_string())
    }

    fn draw(&self, drawing: Drawing, draw: impl Fn(&Graph, &[Vec<&str>]) -> String) -> String {
        match drawing {
            Drawing::ControlFlow => {
                draw(&self.graph, &self.blocks.iter().map(|it| self.code(it)).collect::<Vec<_>>())
            }
            Drawing::DominatorTree => {
                draw(&self.graph.dominator_tree(), &vec![Vec::new(); self.blocks.len()])
            }
        }
    }

    /// The lines of a block's ops, without the indentation that they share.
    fn code(&self, block: &Block) -> Vec<&str> {
        let lines = self.lines[block.code.clone()].iter().map(|line| &self.text[line.clone()]);
        let lines = lines.filter(|line| !line.trim_ascii().is_empty());
        let indent = lines.clone().map(|line| line.len() - line.trim_ascii_start().len()).min();
        lines.map(|line| &line[indent.unwrap_or(0)..]).collect()
    }

    /// A function that is no longer there.
    pub(crate) fn erased(name: &str) -> Self {
        let (text, lines, mentions, subjects, blocks, graph) = Default::default();
        Self { name: name.to_owned(), text, lines, mentions, subjects, blocks, graph }
    }

    pub(crate) fn mentions_in(&self, line: usize) -> &[Mention] {
        let before = |offset| self.mentions.partition_point(|it| it.span.start < offset);
        &self.mentions[before(self.lines[line].start)..before(self.lines[line].end)]
    }

    /// Where a line's remark starts, or else its end. A remark is what a printer sets apart by
    /// padding after a block's label, such as a list of predecessors.
    pub(crate) fn remark_start(&self, line: usize) -> usize {
        let end = self.lines[line].end;
        let is_label = |it: &&Mention| it.defines && self.subjects[it.subject].kind == Kind::Block;
        let label = self.mentions_in(line).last().filter(is_label);
        let padding = |it: &Mention| Some(it.span.end + self.text[it.span.end..end].find(' ')?);
        label.and_then(padding).filter(|&at| self.text[at..end].starts_with("  ")).unwrap_or(end)
    }

    fn line_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.start <= offset).saturating_sub(1)
    }
}

fn function_name(ir: &Ir, function: Op) -> String {
    match ir.symbol_of(function) {
        Some(symbol) => match symbol.number() {
            Some(number) => number.to_string(),
            None => String::from_utf8_lossy(symbol.text()).into_owned(),
        },
        None => ir.op_name(function).to_string(),
    }
}

struct Reader<'a> {
    entity: &'a EntityView<'a>,
    /// Where the function's text is in the document.
    range: Range<usize>,
    stage: Stage,
    subjects: FxHashMap<sdk::Subject, usize>,
}

impl<'a> Reader<'a> {
    fn new(entity: &'a EntityView<'a>, document: &[u8], function: Op, name: String) -> Self {
        // A function that shares its entity is shown without the others.
        let whole = match entity.functions {
            [_] if entity.ir.parent_op(function).is_none() => entity.range.clone(),
            _ => entity.range_of(entity.ir.span(function)),
        };
        let range = whole_lines(document, whole, &entity.range);
        let mut stage =
            Stage { text: same_length_text(&document[range.clone()]), ..Stage::erased(&name) };
        let mut start = 0;
        for line in stage.text.split_inclusive('\n') {
            stage.lines.push(start..start + line.trim_end_matches(['\n', '\r']).len());
            start += line.len();
        }
        Self { entity, range, stage, subjects: FxHashMap::default() }
    }

    fn read(mut self, function: Op) -> Stage {
        let labels = self.read_mentions();
        let ir = self.entity.ir;
        let blocks: Vec<sdk::Block> = ir.blocks(ir.body(function)).collect();
        let mut positions = HandleMap::default();
        for (position, &block) in blocks.iter().enumerate() {
            positions.insert(block, position);
            let code = self.code_lines(block);
            let first_line = labels.get(block).copied().unwrap_or(code.start);
            let subject = self.subject(sdk::Subject::Block(block)).expect("a block is a subject");
            self.stage.blocks.push(Block { subject, first_line, code });
        }
        let node = |(position, &block): (usize, &sdk::Block)| {
            let name = match ir.block_label(block) {
                Label::None => format!("bb{position}"),
                label => label.to_string(),
            };
            (
                name,
                ir.successors(block).iter().filter_map(|&to| positions.get(to).copied()).collect(),
            )
        };
        Stage { graph: Graph::new(blocks.iter().enumerate().map(node)), ..self.stage }
    }

    /// Returns the line of each block's label.
    fn read_mentions(&mut self) -> HandleMap<sdk::Block, usize> {
        let (entity, mut labels, mut done) = (self.entity, HandleMap::default(), 0);
        let before =
            |offset| entity.mentions.partition_point(|it| entity.range_of(it.span).start < offset);
        for mention in &entity.mentions[before(self.range.start)..before(self.range.end)] {
            let span = self.place(mention.span);
            let is_one_name = |name: &str| !name.is_empty() && !name.contains(['\n', '\r']);
            if span.start >= done
                && self.stage.text.get(span.clone()).is_some_and(is_one_name)
                && let Some(subject) = self.subject(mention.subject)
            {
                if let (sdk::Subject::Block(block), true) = (mention.subject, mention.defines) {
                    labels.insert(block, self.stage.line_at(span.start));
                }
                done = span.end;
                self.stage.mentions.push(Mention { span, subject, defines: mention.defines });
            }
        }
        labels
    }

    fn place(&self, span: Span) -> Range<usize> {
        let Range { start, end } = self.entity.range_of(span);
        let inside = |offset: usize| offset.clamp(self.range.start, self.range.end);
        inside(start) - self.range.start..inside(end) - self.range.start
    }

    fn code_lines(&self, block: sdk::Block) -> Range<usize> {
        let ir = self.entity.ir;
        let places = || ir.ops(block).map(|op| self.place(ir.span(op))).filter(|it| !it.is_empty());
        match (places().map(|it| it.start).min(), places().map(|it| it.end).max()) {
            (Some(start), Some(end)) => self.stage.line_at(start)..self.stage.line_at(end - 1) + 1,
            _ => 0..0,
        }
    }

    fn subject(&mut self, of: sdk::Subject) -> Option<usize> {
        if let Some(&known) = self.subjects.get(&of) {
            return Some(known);
        }
        let labelled = |kind, label: Label<'_>| Subject {
            kind,
            name: label.to_string(),
            numbered: !matches!(label, Label::Text(_)),
        };
        self.stage.subjects.push(match of {
            sdk::Subject::Value(value) => labelled(Kind::Value, self.entity.ir.label(value)),
            sdk::Subject::Block(block) => labelled(Kind::Block, self.entity.ir.block_label(block)),
            sdk::Subject::Symbol(symbol) => {
                Subject { kind: Kind::Symbol, name: symbol.to_string(), numbered: false }
            }
            _ => return None,
        });
        self.subjects.insert(of, self.stage.subjects.len() - 1);
        Some(self.stage.subjects.len() - 1)
    }
}

/// `range` without blank lines at its ends, and with the indentation of its first line.
fn whole_lines(text: &[u8], range: Range<usize>, within: &Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_ascii_start().len();
    let end = start + text[start..range.end].trim_ascii_end().len();
    let indent = text[within.start..start].iter().rev().take_while(|byte| b" \t".contains(byte));
    start - indent.count()..end
}

/// `bytes` with `?` for each that is not UTF-8, so that spans stay true.
fn same_length_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    text
}
