//! The last step: MLIR's locations become debug lines, if those are wanted.

use phiral_ll::prelude::*;
use phiral_ll::{Metadata, symbols};
use phiral_sdk::builtin::Location;
use phiral_sdk::{Attr, Field, InsertPoint, Ir, NESTING_LIMIT, Name, Op, OpSpec, Symbol, name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Goal;

type Position = (Name, u32, u32);

pub(super) fn finish(ir: &mut Ir, goal: Goal) {
    let tops: Vec<Op> = ir.ops(ir.top()).collect();
    let taken = tops.iter().filter_map(|&op| ir.symbol_of(op)?.number()).collect();
    let mut lines = Lines { nodes: Nodes { taken, next: 0 }, ..Lines::default() };
    let is_spent = |field: &&Field| match field.name.as_bytes().strip_prefix(b"builtin.") {
        Some(b"loc") => goal.has_debug_lines,
        other => other.is_some(),
    };
    for top in tops {
        let ops = ir.walk(top);
        let is_new =
            ir.opcode(top) == Some(Opcode::Func) && ir.attr(top, &keys::ATTACHMENTS).is_none();
        if goal.has_debug_lines && is_new && !ops.is_empty() {
            lines.describe(ir, top, &ops);
        }
        for op in [top].into_iter().chain(ops) {
            if ir.opcode(op).is_some() {
                while let Some(field) = ir.attrs(op).iter().find(is_spent) {
                    ir.remove_attr(op, field.name);
                }
            } else if goal.is_complete
                && ir.op_name(op) == name!("builtin.unrealized_conversion_cast")
            {
                ir.error(
                    op,
                    "cannot lower this cast to LLVM IR: its two sides become different types",
                );
            }
        }
    }
    if let Some(unit) = lines.unit {
        let version = [
            Constant::int(types::i32(), 2).as_attr(),
            Attr::string("Debug Info Version"),
            Constant::int(types::i32(), 3).as_attr(),
        ];
        let has_units =
            ir.symbol(Symbol::named(symbols::metadata_space(), "llvm.dbg.cu")).is_some();
        add_to_list(ir, "llvm.dbg.cu", unit);
        if !has_units {
            let flag = lines.nodes.add(ir, Attr::list(&version), false);
            add_to_list(ir, "llvm.module.flags", flag);
        }
    }
}

/// The first place in a file that `location` names.
fn named_position(ir: &Ir, mut location: Attr) -> Option<Position> {
    for _ in 0..NESTING_LIMIT {
        location = match Location::of(location)? {
            Location::File { file, start: (line, column), .. } => {
                return Some((file, line, column));
            }
            Location::Named(_, inner) => inner?,
            Location::CallSite { callee, .. } => callee,
            Location::Fused(_, parts) => *parts.first()?,
            Location::Alias(alias) => ir.symbol(alias)?.field("value")?,
            Location::Unknown => return None,
        };
    }
    None
}

fn position(ir: &Ir, op: Op) -> Option<Position> {
    ir.attr(op, name!("builtin.loc"))
        .and_then(|it| named_position(ir, it))
        .or_else(|| ir.position(op))
}

/// Numbers metadata itself, since a fresh symbol would have each location interned twice.
#[derive(Default)]
struct Nodes {
    taken: FxHashSet<u32>,
    next: u32,
}

impl Nodes {
    fn add(&mut self, ir: &mut Ir, value: Attr, is_distinct: bool) -> Attr {
        while !self.taken.insert(self.next) {
            self.next += 1;
        }
        let symbol = Symbol::numbered(symbols::metadata_space(), self.next);
        let mut fields = vec![Field::new(&keys::SYM_NAME, symbol)];
        fields.extend(is_distinct.then(|| Field::new(&keys::DISTINCT, Attr::unit())));
        fields.push(Field::new(&keys::VALUE, value));
        ir.create_op(InsertPoint::End(ir.top()), OpSpec::new(Opcode::Metadata).attrs(&fields));
        symbol.as_attr()
    }
}

fn add_to_list(ir: &mut Ir, name: &str, item: Attr) {
    let symbol = Symbol::named(symbols::metadata_space(), name);
    let found = ir.ops(ir.top()).find(|&op| ir.symbol_of(op) == Some(symbol));
    let list = found.unwrap_or_else(|| {
        ir.create_op(
            InsertPoint::End(ir.top()),
            OpSpec::new(Opcode::NamedMetadata).attrs(&[Field::new(&keys::SYM_NAME, symbol)]),
        )
    });
    let earlier = ir.attr(list, &keys::VALUE).map_or(&[][..], Attr::items);
    ir.set_attr(list, &keys::VALUE, Attr::list(&[earlier, &[item]].concat()));
}

#[derive(Default)]
struct Lines {
    files: FxHashMap<Name, Attr>,
    unit: Option<Attr>,
    nodes: Nodes,
}

fn word(text: &str) -> Attr {
    Metadata::words(&[Attr::string(text)])
}

impl Lines {
    fn file(&mut self, ir: &mut Ir, name: Name) -> Attr {
        let fields = [Field::new("filename", name.as_attr()), Field::new("directory", "")];
        *self
            .files
            .entry(name)
            .or_insert_with(|| self.nodes.add(ir, Attr::record("ll.DIFile", &fields), false))
    }

    fn describe(&mut self, ir: &mut Ir, function: Op, ops: &[Op]) -> Option<()> {
        let (own, symbol) = (position(ir, function)?, ir.symbol_of(function)?);
        let file = self.file(ir, own.0);
        let unit = [
            Field::new("language", word("DW_LANG_C")),
            Field::new("file", file),
            Field::new("producer", "phiral"),
            Field::new("emissionKind", word("LineTablesOnly")),
        ];
        let unit = *self.unit.get_or_insert_with(|| {
            self.nodes.add(ir, Attr::record("ll.DICompileUnit", &unit), true)
        });
        let fields = [
            Field::new("name", Attr::string(symbol.text())),
            Field::new("scope", file),
            Field::new("file", file),
            Field::new("line", i64::from(own.1)),
            Field::new(
                "type",
                Attr::record("ll.DISubroutineType", &[Field::new("types", Attr::list(&[]))]),
            ),
            Field::new("scopeLine", i64::from(own.1)),
            Field::new("spFlags", word("DISPFlagDefinition")),
            Field::new("unit", unit),
        ];
        let subprogram = self.nodes.add(ir, Attr::record("ll.DISubprogram", &fields), true);
        ir.set_attr(
            function,
            &keys::ATTACHMENTS,
            Attr::list(&[Attr::list(&[keys::DBG.get().as_attr(), subprogram])]),
        );
        let mut last = None;
        for &op in ops {
            if ir.opcode(op).is_none_or(|opcode| opcode == Opcode::Phi) {
                continue;
            }
            let at @ (name, line, column) = position(ir, op).unwrap_or(own);
            let location =
                last.filter(|&(known, _)| known == at).map(|(_, it)| it).unwrap_or_else(|| {
                    let in_other_file = |file: Attr| {
                        let fields = [
                            Field::new("scope", subprogram),
                            Field::new("file", file),
                            Field::new("discriminator", 0),
                        ];
                        Attr::record("ll.DILexicalBlockFile", &fields)
                    };
                    let scope =
                        if name == own.0 { subprogram } else { in_other_file(self.file(ir, name)) };
                    // LLVM keeps 16 bits of a column.
                    let column = if column > u16::MAX.into() { 0 } else { column };
                    let fields = [
                        Field::new(name!("line"), i64::from(line)),
                        Field::new(name!("column"), i64::from(column)),
                        Field::new(name!("scope"), scope),
                    ];
                    Attr::record(name!("ll.DILocation"), &fields)
                });
            ir.set_attr(op, &keys::DBG, location);
            last = Some((at, location));
        }
        Some(())
    }
}
