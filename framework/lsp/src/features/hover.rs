//! Hover: a type, an op's summary, the dominator, the loop, and what analyses have noted.

use std::ops::Range;

use lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};
use phiral_engine::{EntityView, Registry, Snapshot};
use phiral_sdk::{Block, Ir, Op, Subject, Symbol};
use serde_json::{Value, json};

use super::names::mention_at;
use crate::file::View;
use crate::server::Shared;
use crate::transport::Refusal;

const MOST_CHARACTERS_OF_A_DEFINITION: usize = 400;

/// Sets the user's text apart from ours.
type Code = fn(&str) -> String;

pub(crate) fn hover(
    shared: &Shared,
    view: &View<'_>,
    params: HoverParams,
) -> Result<Value, Refusal> {
    let (snapshot, offset) =
        (view.snapshot, view.offset(params.text_document_position_params.position));
    let registry = snapshot.registry();
    let (kind, code): (_, Code) = match shared.editor.reads_markdown {
        true => (MarkupKind::Markdown, code_span),
        false => (MarkupKind::PlainText, str::to_owned),
    };
    let look = |entity: &EntityView<'_>| {
        let (subject, range) = subject_at(entity, offset)?;
        Some((subject, range, describe(entity, registry, subject, code)))
    };
    let found = snapshot
        .entity_at(offset)
        .and_then(|position| snapshot.inspect_entity(position, look))
        .flatten();
    let hover = found.and_then(|(subject, range, mut paragraphs)| {
        if let Subject::Symbol(symbol) = subject {
            paragraphs.extend(first_line_of(snapshot, symbol, code));
        }
        let contents =
            HoverContents::Markup(MarkupContent { kind, value: paragraphs.join("\n\n") });
        (!paragraphs.is_empty()).then(|| Hover { contents, range: Some(view.range(&range)) })
    });
    Ok(json!(hover))
}

/// The name at `offset`, else the innermost op there.
fn subject_at(entity: &EntityView<'_>, offset: usize) -> Option<(Subject, Range<usize>)> {
    if let Some(mention) = mention_at(entity, offset) {
        return Some((mention.subject, entity.range_of(mention.span)));
    }
    let ir = entity.ir;
    let ops = ir.ops(ir.top()).flat_map(|op| [op].into_iter().chain(ir.walk(op)));
    let around = ops
        .map(|op| (Subject::Op(op), entity.range_of(ir.span(op))))
        .filter(|(_, range)| range.contains(&offset));
    around.min_by_key(|(_, range)| range.len())
}

fn describe(
    entity: &EntityView<'_>,
    registry: &Registry,
    subject: Subject,
    code: Code,
) -> Vec<String> {
    let ir = entity.ir;
    let (heading, op, block) = match subject {
        Subject::Value(value) => {
            let heading = format!("%{}: {}", ir.label(value), ir.describe_type(ir.type_of(value)));
            (Some(heading), ir.defining_op(value), ir.defining_block(value))
        }
        Subject::Op(op) => (None, Some(op), ir.block_of(op)),
        Subject::Block(block) => (None, None, Some(block)),
        _ => (None, None, None),
    };
    let mut paragraphs: Vec<String> = heading.iter().map(|heading| code(heading)).collect();
    paragraphs.extend(op.map(|op| summary(ir, registry, op, code)));
    let Some(block) = block else { return paragraphs };
    paragraphs.extend(control_flow(ir, block, code));
    let mut owners =
        std::iter::successors(ir.region_of(block).and_then(|it| ir.owner(it)), |&op| {
            ir.parent_op(op)
        });
    if let Some(function) = owners.find(|owner| entity.functions.contains(owner)) {
        // What is noted of a loop, such as its trip count, is noted on its header.
        let loops = ir.region_of(block).map(|region| ir.loops(region));
        let header =
            loops.and_then(|loops| Some(Subject::Block(loops.header(loops.innermost(block)?))));
        let notes = entity
            .notes(function)
            .into_iter()
            .filter(|&(on, _)| on == subject || Some(on) == header);
        paragraphs.extend(notes.map(|(_, note)| code(&note)));
    }
    paragraphs
}

fn summary(ir: &Ir, registry: &Registry, op: Op, code: Code) -> String {
    let name = ir.op_name(op);
    let summary = registry.op_summary(name).map(|summary| format!(": {summary}"));
    code(name.as_str()) + &summary.unwrap_or_default()
}

fn control_flow(ir: &Ir, block: Block, code: Code) -> Option<String> {
    let region = ir.region_of(block)?;
    let (dominators, loops) = (ir.dominators(region), ir.loops(region));
    let name = |block: Block| code(&ir.block_label(block).to_string());
    let place = match dominators.parent(block) {
        Some(parent) => format!("Block {}, immediate dominator {}", name(block), name(parent)),
        None if dominators.contains(block) => "The entry block".to_owned(),
        None => format!("Block {}, which is unreachable", name(block)),
    };
    let in_loop = loops.innermost(block).map(|it| {
        format!(", in the loop at {} (depth {})", name(loops.header(it)), loops.depth(it))
    });
    Some(place + &in_loop.unwrap_or_default())
}

fn first_line_of(snapshot: &Snapshot, symbol: Symbol, code: Code) -> Option<String> {
    let text = &snapshot.text()[snapshot.symbols().find(|it| it.symbol == symbol)?.range];
    let start = String::from_utf8_lossy(&text[..text.len().min(MOST_CHARACTERS_OF_A_DEFINITION)]);
    Some(code(start.lines().next()?))
}

/// The user's text as a code span, which no character in it can end.
fn code_span(text: &str) -> String {
    let longest_run = text.split(|c: char| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", text.replace(['\n', '\r'], " "))
}
