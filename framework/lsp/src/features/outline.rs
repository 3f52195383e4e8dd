//! The outline of a file, and what can be folded.

use std::collections::HashMap;
use std::ops::Range;

use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, FoldingRange, FoldingRangeParams, SymbolKind,
};
use phiral_engine::{EntityView, Snapshot};
use phiral_sdk::{Block, Label, Subject};
use serde_json::{Value, json};

use crate::file::View;
use crate::server::Shared;
use crate::transport::Refusal;

/// Editors ask again after each edit. In a larger file they get what needs no parsing: the
/// definitions at the top level, without their blocks and values.
const MOST_BYTES_IN_DETAIL: usize = 2 << 20;

struct Part {
    name: String,
    kind: SymbolKind,
    detail: Option<String>,
    range: Range<usize>,
    parts: Vec<Part>,
}

/// The blocks of every function, each with its values, in the order of the text.
fn blocks(snapshot: &Snapshot) -> Vec<Part> {
    let (text, is_small) = (snapshot.text(), snapshot.text().len() <= MOST_BYTES_IN_DETAIL);
    let found = snapshot.inspect_entities(|_| is_small, |entity| blocks_of(entity, text));
    let mut blocks: Vec<Part> = found.into_iter().flatten().collect();
    blocks.sort_by_key(|block| block.range.start);
    blocks
}

fn blocks_of(entity: &EntityView<'_>, text: &[u8]) -> Vec<Part> {
    let ir = entity.ir;
    let definitions = entity
        .mentions
        .iter()
        .filter(|mention| mention.defines && mention.span.start < mention.span.end);
    let names: HashMap<Subject, Range<usize>> =
        definitions.map(|it| (it.subject, entity.range_of(it.span))).collect();
    let part = |block: Block| {
        let values = ir.ops(block).flat_map(|op| ir.results(op)).filter_map(|&value| {
            let range = names.get(&Subject::Value(value))?.clone();
            let name = String::from_utf8_lossy(&text[range.clone()]).into_owned();
            let detail = Some(ir.describe_type(ir.type_of(value)).to_owned());
            Some(Part { name, kind: SymbolKind::VARIABLE, detail, range, parts: Vec::new() })
        });
        let ops =
            ir.ops(block).map(|op| entity.range_of(ir.span(op))).filter(|range| !range.is_empty());
        let all = ops.chain(names.get(&Subject::Block(block)).cloned());
        let range =
            all.reduce(|left, right| left.start.min(right.start)..left.end.max(right.end))?;
        let name = if ir.block_label(block) == Label::None {
            "entry".to_owned()
        } else {
            ir.block_label(block).to_string()
        };
        Some(Part {
            name,
            kind: SymbolKind::NAMESPACE,
            detail: None,
            range,
            parts: values.collect(),
        })
    };
    let owners = entity
        .functions
        .iter()
        .flat_map(|&function| [function].into_iter().chain(ir.walk(function)));
    owners
        .flat_map(|op| ir.regions(op))
        .flat_map(|&region| ir.blocks(region))
        .filter_map(part)
        .collect()
}

fn top_level(snapshot: &Snapshot) -> Vec<Part> {
    let mut blocks = blocks(snapshot).into_iter().peekable();
    let parts = snapshot.symbols().map(|defined| {
        let inside = std::iter::from_fn(|| {
            blocks.next_if(|block| !defined.is_table && block.range.start < defined.range.end)
        });
        Part {
            name: defined.symbol.leaf().to_string(),
            kind: match defined.symbol.space().as_str() {
                _ if defined.is_table => SymbolKind::MODULE,
                _ if defined.has_body => SymbolKind::FUNCTION,
                "@" => SymbolKind::VARIABLE,
                "%" => SymbolKind::STRUCT,
                _ => SymbolKind::CONSTANT,
            },
            detail: Some(defined.op.to_string()),
            parts: inside.filter(|block| block.range.start >= defined.range.start).collect(),
            range: defined.range.clone(),
        }
    });
    // From the last on, each module takes in the parts that lie inside it.
    let mut later: Vec<Part> = Vec::new();
    for mut part in parts.collect::<Vec<_>>().into_iter().rev() {
        while let Some(inner) =
            later.pop_if(|it| part.kind == SymbolKind::MODULE && it.range.start < part.range.end)
        {
            part.parts.push(inner);
        }
        later.push(part);
    }
    later.reverse();
    later
}

fn as_symbol(view: &View<'_>, Part { name, kind, detail, range, parts }: Part) -> DocumentSymbol {
    let range = view.range(&range);
    let children =
        (!parts.is_empty()).then(|| parts.into_iter().map(|part| as_symbol(view, part)).collect());
    let selection_range = lsp_types::Range::new(range.start, range.start);
    #[allow(deprecated, reason = "the field must be given")]
    DocumentSymbol {
        name,
        detail,
        kind,
        tags: None,
        deprecated: None,
        range,
        selection_range,
        children,
    }
}

pub(crate) fn symbols(
    shared: &Shared,
    view: &View<'_>,
    _: DocumentSymbolParams,
) -> Result<Value, Refusal> {
    let (parts, mut flat) = (top_level(view.snapshot), Vec::new());
    if shared.editor.nests_symbols {
        return Ok(parts.into_iter().map(|part| json!(as_symbol(view, part))).collect());
    }
    flatten(view, &parts, "", &mut flat);
    Ok(flat.into())
}

fn flatten(view: &View<'_>, parts: &[Part], container: &str, flat: &mut Vec<Value>) {
    for Part { name, kind, range, parts, .. } in parts {
        let location = view.location(range);
        flat.push(
            json!({"name": name, "kind": kind, "location": location, "containerName": container}),
        );
        flatten(view, parts, name, flat);
    }
}

pub(crate) fn folds(
    shared: &Shared,
    view: &View<'_>,
    _: FoldingRangeParams,
) -> Result<Value, Refusal> {
    let mut ranges: Vec<Range<usize>> =
        blocks(view.snapshot).into_iter().map(|block| block.range).collect();
    // A run of small definitions of one sort, such as all metadata, folds as one.
    let symbols: Vec<_> = view.snapshot.symbols().collect();
    let runs = symbols.chunk_by(|above, below| {
        !above.has_body && !below.has_body && !above.is_table && above.op == below.op
    });
    ranges.extend(runs.filter_map(|run| Some(run.first()?.range.start..run.last()?.range.end)));
    ranges.sort_by_key(|range| range.start);
    let folds = ranges.iter().map(|range| FoldingRange {
        start_line: view.lines.position(range.start).line,
        end_line: view.lines.position(range.end.saturating_sub(1)).line,
        ..FoldingRange::default()
    });
    let folds = folds.filter(|fold| fold.start_line < fold.end_line);
    Ok(folds.take(shared.editor.most_folds).map(|fold| json!(fold)).collect())
}
