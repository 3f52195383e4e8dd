//! Prints ops and regions.

mod attributes;
mod framing;
mod names;
mod part;
mod terms;
mod types;

use phiral_sdk::builtin::Location;
use phiral_sdk::syntax::{Outcome, RegionStyle, WriteHost, WriteRequest};
use phiral_sdk::{Attr, Block, Field, Ir, Label, Name, Op, Region, Type, Value};
use smallvec::SmallVec;

use crate::declared::DeclaredOps;
use crate::spelling::push_quoted;
use crate::vocabulary::*;
use names::{Mark, Names};
pub use part::spell_part;
use terms::Speller;

type Fields = SmallVec<[Field; 8]>;

struct Printer<'a> {
    ir: &'a Ir,
    text: Speller<'a>,
    names: Names<'a>,
    custom: bool,
    indent: usize,
    /// The locations of the arguments that the op being printed has yet to show.
    argument_locations: &'static [Attr],
    declared: DeclaredOps,
    /// The prefix that the ops of the current region leave out.
    default_dialect: Option<Name>,
}

impl<'a> Printer<'a> {
    fn new(ir: &'a Ir, custom: bool, indent: usize, out: &'a mut Vec<u8>) -> Self {
        Self {
            ir,
            text: Speller::new(Some(ir), out),
            names: Names::new(ir),
            custom,
            indent,
            argument_locations: &[],
            declared: DeclaredOps::default(),
            default_dialect: None,
        }
    }
}

pub(crate) fn entity(ir: &Ir, ops: &[Op], custom: bool, out: &mut Vec<u8>) {
    let placement = ir.placement();
    let mut printer = Printer::new(ir, custom, placement.depth as usize, out);
    printer.text.deferred = Some(Vec::new());
    let constants = printer.names.declare(&[], ops);
    printer.constants(&constants);
    for &op in ops {
        printer.text.use_aliases(ir.attr(op, &ALIASES).filter(|_| !printer.names.is_canonical));
        if placement.part != phiral_sdk::Part::WHOLE {
            printer.module_part(op, placement.part);
        } else if !printer.framing(op) {
            printer.op(op);
        }
    }
    let (deferred, mut sent) = (printer.text.deferred.take().unwrap_or_default(), 0);
    drop(printer);
    for (at, data) in deferred {
        ir.output(&out[std::mem::replace(&mut sent, at)..at]);
        ir.output_hex(data);
    }
    out.drain(..sent);
}

/// A type or attribute as text. Without an `Ir`, every dialect counts as loaded.
pub(crate) fn spell(ir: Option<&Ir>, term: Attr) -> String {
    let mut out = Vec::new();
    Speller::new(ir, &mut out).attribute(term);
    String::from_utf8_lossy(&out).into_owned()
}

impl Printer<'_> {
    fn put(&mut self, text: &str) {
        self.text.put(text);
    }

    fn start_line(&mut self, indent: usize) {
        self.text.out.extend(std::iter::repeat_n(b' ', 2 * indent));
    }

    fn separated<T: Copy>(&mut self, items: &[T], mut each: impl FnMut(&mut Self, T)) {
        for (index, &item) in items.iter().enumerate() {
            self.put(if index > 0 { ", " } else { "" });
            each(self, item);
        }
    }

    fn value(&mut self, value: Value) {
        self.names.write_value(value, self.text.out);
    }

    fn block_name(&mut self, block: Block) {
        self.names.write_block(block, self.text.out);
    }

    fn constants(&mut self, constants: &[(Value, Attr)]) {
        for &(value, content) in constants {
            self.start_line(self.indent);
            self.value(value);
            self.put(" = \"phiral.constant\"() {value = ");
            self.text.attribute(content);
            self.put("} : ");
            self.text.signature(&[], &[self.ir.type_of(value)]);
            self.put("\n");
        }
    }

    fn op(&mut self, op: Op) {
        let ir = self.ir;
        self.start_line(self.indent);
        if !ir.results(op).is_empty() {
            self.names.write_results(ir.results(op), self.text.out);
            self.put(" = ");
        }
        self.op_after_results(op);
        self.put("\n");
    }

    fn op_after_results(&mut self, op: Op) {
        let ir = self.ir;
        let outer = std::mem::replace(&mut self.argument_locations, argument_locations(ir, op));
        let default_dialect = self.default_dialect.take();
        if !(self.custom && (self.custom_module(op) || self.dialect_op(op, default_dialect))) {
            self.default_dialect = None;
            self.generic(op);
        }
        (self.argument_locations, self.default_dialect) = (outer, default_dialect);
        self.location(ir.attr(op, &LOCATION));
    }

    fn location(&mut self, location: Option<Attr>) {
        if let Some(location) = location.filter(|&location| Location::is(location)) {
            self.put(" ");
            self.text.attribute(location);
        }
    }

    fn generic(&mut self, op: Op) {
        let ir = self.ir;
        push_quoted(self.text.out, ir.op_name(op).as_bytes());
        self.put("(");
        self.separated(ir.operands(op), Self::value);
        self.put(")");
        if !ir.block_refs(op).is_empty() {
            self.put("[");
            self.separated(ir.block_refs(op), Self::block_name);
            self.put("]");
        }
        let (mut properties, mut attributes) = sort_fields(ir.attrs(op));
        let declared = self.declared.get(ir, ir.op_name(op));
        if !declared.properties.is_empty() {
            properties
                .extend(attributes.iter().copied().filter(|it| declared.is_property(it.name)));
            properties.sort_by_key(|field| field.name.as_bytes());
            attributes.retain(|field| !declared.is_property(field.name));
        }
        if self.names.is_canonical {
            attributes.sort_by_key(|field| field.name.as_bytes());
        }
        if let Some(whole) = whole_properties(ir, op) {
            self.put(" <");
            self.text.attribute(whole);
            self.put(">");
        }
        self.dictionary(" <", &properties, ">");
        if !ir.regions(op).is_empty() {
            self.put(" (");
            self.separated(ir.regions(op), |printer, region| printer.region(region, false));
            self.put(")");
        }
        self.dictionary(" ", &attributes, "");
        self.put(" : ");
        let types = |values: &[Value]| values.iter().map(|&value| ir.type_of(value)).collect();
        let [inputs, results]: [SmallVec<[Type; 4]>; 2] =
            [ir.operands(op), ir.results(op)].map(types);
        self.text.signature(&inputs, &results);
    }

    /// Prints nothing if there are no fields.
    fn dictionary(&mut self, before: &str, fields: &[Field], after: &str) {
        if !fields.is_empty() {
            self.put(before);
            self.text.dictionary(fields);
            self.put(after);
        }
    }

    fn dialect_op(&mut self, op: Op, default_dialect: Option<Name>) -> bool {
        let (ir, start) = (self.ir, self.text.out.len());
        let (name, declared) = (ir.op_name(op).as_bytes(), self.declared.get(ir, ir.op_name(op)));
        let Some(syntax) = declared.syntax else { return false };
        // Custom syntax would turn a property that is not declared into an attribute.
        if ir.attr(op, &PROPERTIES).is_some() {
            return false;
        }
        let short =
            default_dialect.and_then(|it| name.strip_prefix(it.as_bytes())?.strip_prefix(b"."));
        let in_module = || ir.parent_op(op).is_none_or(|it| ir.op_name(it) == MODULE.get());
        let short = short.or_else(|| name.strip_prefix(b"builtin.").filter(|_| in_module()));
        let short = short.filter(|short| !short.contains(&b'.') && *short != b"module");
        self.text.out.extend_from_slice(short.unwrap_or(name));
        self.default_dialect = declared.default_dialect;
        let outer = self.names.mark();
        let mut answers =
            Answers { outer, named_arguments: false, location: None, line: None, printer: self };
        let done = syntax.write_op(&mut answers, op) == Outcome::Done;
        if !done {
            self.text.truncate(start);
        }
        done
    }

    /// With `headless`, the entry block's arguments are known to the reader already.
    fn region(&mut self, region: Region, headless: bool) {
        self.styled_region(region, headless, RegionStyle::AnyBlocks);
    }

    fn styled_region(&mut self, region: Region, headless: bool, style: RegionStyle) {
        let ir = self.ir;
        let blocks: SmallVec<[Block; 4]> = ir.blocks(region).collect();
        let ops: Vec<Op> = blocks.iter().flat_map(|&block| ir.ops(block)).collect();
        let outer = self.names.mark();
        let constants = self.names.declare(&blocks, &ops);
        if let (RegionStyle::FirstOp, Some(&first), []) = (style, ops.first(), &constants[..]) {
            self.put("{ ");
            self.op_after_results(first);
            self.names.release(outer);
            return self.put(" }");
        }
        self.put("{\n");
        self.indent += 1;
        for (index, &block) in blocks.iter().enumerate() {
            if index > 0 || !headless && self.entry_needs_head(block, style) {
                self.block_head(block);
            }
            self.constants(if index == 0 { &constants } else { &[] });
            let hidden = ir.last_op(block).filter(|_| style == RegionStyle::WithoutTerminator);
            ir.ops(block).filter(|&op| Some(op) != hidden).for_each(|op| self.op(op));
        }
        self.indent -= 1;
        self.names.release(outer);
        self.start_line(self.indent);
        self.put("}");
    }

    fn entry_needs_head(&self, entry: Block, style: RegionStyle) -> bool {
        let ir = self.ir;
        let is_marked =
            self.names.block_label(entry) != Label::None || ir.first_op(entry).is_none();
        !ir.arguments(entry).is_empty()
            || style == RegionStyle::AnyBlocks && is_marked
            || ir.block_uses(entry).next().is_some()
    }

    fn block_head(&mut self, block: Block) {
        self.start_line(self.indent - 1);
        self.block_name(block);
        if !self.ir.arguments(block).is_empty() {
            self.put("(");
            self.separated(self.ir.arguments(block), Self::argument);
            self.put(")");
        }
        self.put(":\n");
    }

    fn argument(&mut self, argument: Value) {
        self.value(argument);
        self.put(": ");
        self.text.ty(self.ir.type_of(argument));
        let location = self.argument_locations.split_off_first().copied();
        self.location(location);
    }
}

/// Answers a dialect that is printing one op.
struct Answers<'p, 'a> {
    printer: &'p mut Printer<'a>,
    outer: Mark,
    /// Whether it has printed the arguments of the next region.
    named_arguments: bool,
    /// The location of the last argument that it has named.
    location: Option<Attr>,
    /// Where the last line that it has started begins. A region is indented as that line is.
    line: Option<usize>,
}

impl WriteHost for Answers<'_, '_> {
    fn ir(&self) -> &Ir {
        self.printer.ir
    }

    fn answer(&mut self, request: WriteRequest<'_>) {
        let printer = &mut *self.printer;
        match request {
            WriteRequest::Value(value) => printer.value(value),
            WriteRequest::Block(block) => printer.block_name(block),
            WriteRequest::Argument(argument) => {
                printer.names.declare_value(argument);
                printer.argument(argument);
                self.named_arguments = true;
            }
            WriteRequest::ArgumentName(argument) => {
                printer.names.declare_value(argument);
                printer.value(argument);
                self.location = printer.argument_locations.split_off_first().copied();
                self.named_arguments = true;
            }
            WriteRequest::ArgumentLocation => printer.location(self.location.take()),
            WriteRequest::Region(region) => {
                self.answer(WriteRequest::StyledRegion(region, RegionStyle::AnyBlocks));
            }
            WriteRequest::StyledRegion(region, style) => {
                let own = printer.indent;
                if let Some(start) = self.line {
                    let line = printer.text.out[start..].iter();
                    printer.indent = line.take_while(|&&byte| byte == b' ').count() / 2;
                }
                printer.styled_region(region, std::mem::take(&mut self.named_arguments), style);
                printer.indent = own;
                printer.names.release(self.outer);
            }
            WriteRequest::NewLine => {
                printer.put("\n");
                self.line = Some(printer.text.out.len());
                printer.start_line(printer.indent);
            }
            other => printer.text.answer(other),
        }
    }
}

/// None are kept once a pass has added or removed an argument.
fn argument_locations(ir: &Ir, op: Op) -> &'static [Attr] {
    let Some(locations) = ir.attr(op, &ARGUMENT_LOCATIONS).map(Attr::items) else { return &[] };
    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
    let count: usize = blocks.map(|block| ir.arguments(block).len()).sum();
    if count == locations.len() { locations } else { &[] }
}

fn whole_properties(ir: &Ir, op: Op) -> Option<Attr> {
    let marker = ir.attr(op, &PROPERTIES)?;
    marker.head().and(marker.items().first().copied())
}

/// An op's properties and attributes, without those that the reader added.
fn sort_fields(fields: &[Field]) -> (Fields, Fields) {
    let marker = Field::find(fields, &PROPERTIES).filter(|marker| marker.head().is_none());
    let names = marker.map_or(&[][..], Attr::items);
    let is_written = |field: &Field| {
        field.name != PROPERTIES.get()
            && field.name != ALIASES.get()
            && field.name != ARGUMENT_LOCATIONS.get()
            && !(field.name == LOCATION.get() && Location::is(field.value))
    };
    fields.iter().copied().filter(is_written).partition(|field| names.contains(&field.name.into()))
}
