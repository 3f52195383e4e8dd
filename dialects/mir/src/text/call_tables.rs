//! `callSites` and `calledGlobals`, whose rows name an instruction by its position.
//!
//! A pass moves instructions, so on reading, a row loses its `bb` and `offset`, and the instruction
//! gets the row's index as an attribute. The printer counts the positions afresh. A row that names
//! no instruction stays as it is.

use phiral_sdk::{Attr, Field, Ir, Name, Op, Region, name};

use crate::block::PROPERTIES;
use crate::{Function, instructions, property};

/// Each table's key, and the attribute that holds an index into it.
fn tables() -> [(Name, Name); 2] {
    [(name!("callSites"), name!("call_site")), (name!("calledGlobals"), name!("called_global"))]
}

fn rows(properties: Attr, table: Name) -> &'static [Attr] {
    properties.field(table).map_or(&[], |rows| property::bare(rows).items())
}

/// As `llc` reads it, `bb` is a block's position, whatever its number.
fn listing(ir: &Ir, body: Region) -> Vec<Vec<Op>> {
    ir.blocks(body).map(|block| instructions(ir, block).map(Op::from).collect()).collect()
}

fn index(value: Attr) -> Option<usize> {
    str::from_utf8(&property::text(value)?).ok()?.parse().ok()
}

/// Ties the rows to their instructions.
pub(super) fn attach(ir: &mut Ir, function: Function) {
    for (table, attribute) in tables() {
        let properties = function.properties(ir);
        if rows(properties, table).is_empty() {
            continue;
        }
        let (blocks, mut next_row) = (listing(ir, ir.body(function.into())), 0);
        let properties = property::map_entries(properties, table, |row| {
            let (fields, this_row) = (property::bare(row), Attr::int(next_row));
            next_row += 1;
            let number = |key: Name| index(fields.field(key)?);
            let named = || blocks.get(number(name!("bb"))?)?.get(number(name!("offset"))?).copied();
            let Some(op) = named().filter(|&op| ir.attr(op, attribute).is_none()) else {
                return row;
            };
            ir.set_attr(op, attribute, this_row);
            let is_kept = |field: &&Field| ![name!("bb"), name!("offset")].contains(&field.name);
            let kept: Vec<Field> = fields.fields().iter().filter(is_kept).copied().collect();
            property::restyle(row, Attr::dict(&kept))
        });
        ir.set_attr(Op::from(function), &PROPERTIES, properties);
    }
}

/// `properties` with a row for each instruction that has one, at the position that it has now.
pub(super) fn with_positions(ir: &Ir, body: Region, mut properties: Attr) -> Attr {
    for (table, attribute) in tables() {
        let rows = rows(properties, table);
        let Some(old) = properties.field(table).filter(|_| !rows.is_empty()) else { continue };
        let mut positions = vec![Vec::new(); rows.len()];
        for (block, ops) in listing(ir, body).iter().enumerate() {
            for (offset, &op) in ops.iter().enumerate() {
                let row = ir.attr(op, attribute).and_then(index);
                if let Some(found) = row.and_then(|row| positions.get_mut(row)) {
                    found.push([(name!("bb"), block), (name!("offset"), offset)]);
                }
            }
        }
        let mut placed = Vec::new();
        for (&row, positions) in rows.iter().zip(positions) {
            let others = property::bare(row);
            if others.field(name!("bb")).is_some() || others.field(name!("offset")).is_some() {
                placed.push(row);
                continue;
            }
            placed.extend(positions.into_iter().map(|position| {
                let position =
                    position.map(|(key, value)| Field::new(key, Attr::int(value as i64)));
                property::restyle(row, Attr::dict(&[&position, others.fields()].concat()))
            }));
        }
        properties =
            property::with_field(properties, table, property::restyle(old, Attr::list(&placed)));
    }
    properties
}
