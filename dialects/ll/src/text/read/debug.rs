//! Debug records, and the calls of `llvm.dbg.*` that LLVM reads as records.

use phiral_sdk::{Attr, Field, StaticName, name};
use smallvec::SmallVec;

use super::Read;
use super::body::Body;
use super::instructions::Shape;
use super::tokens::opcode;
use crate::text::syntax::{Children, Node, Parts, Rule};
use crate::{Constant, Metadata, Opcode, keys};

/// One argument of a record, before its `DILocation`.
#[derive(Clone, Copy)]
enum Slot {
    Values,
    Address,
    Node(&'static StaticName),
}

static LABEL: [Slot; 1] = [Slot::Node(&keys::VARIABLE)];
static ASSIGN: [Slot; 6] = [
    Slot::Values,
    Slot::Node(&keys::VARIABLE),
    Slot::Node(&keys::EXPRESSION),
    Slot::Node(&keys::ASSIGN_ID),
    Slot::Address,
    Slot::Node(&keys::ADDRESS_EXPRESSION),
];

fn slots(opcode: Opcode) -> &'static [Slot] {
    match opcode {
        Opcode::DbgLabel => &LABEL,
        Opcode::DbgAssign => &ASSIGN,
        _ => &ASSIGN[..3],
    }
}

fn is_node(rule: Rule) -> bool {
    matches!(rule, Rule::metadata_id | Rule::tuple | Rule::specialized_node)
}

/// Each metadata argument of `call`, and the value of each integer argument.
fn old_arguments(call: Node<'_>) -> SmallVec<[Node<'_>; 6]> {
    let parts = call.all(Rule::arguments).flat_map(Node::children);
    parts
        .filter(|part| {
            !matches!(part.rule(), Rule::usual_type | Rule::integer_type | Rule::value_attributes)
        })
        .collect()
}

impl Body<'_, '_> {
    pub(super) fn debug_record(&mut self, node: Node<'_>) -> Read<Opcode> {
        let parts = &mut node.children();
        let opcode = opcode(parts.part());
        let all = || slots(opcode).iter().copied().chain([Slot::Node(&keys::DBG)]);
        let mut missing = all();
        while parts.peek().is_some()
            && let Some(slot) = missing.next()
        {
            self.slot(slot, parts)?;
        }
        if parts.peek().is_some() || missing.next().is_some() {
            return self
                .reader
                .fail(node, format_args!("`#{opcode}` takes {} arguments", all().count()));
        }
        Ok(opcode)
    }

    fn slot(&mut self, slot: Slot, parts: &mut Children<'_>) -> Read {
        let next = parts.clone().part();
        match slot {
            Slot::Node(key) if is_node(next.rule()) => {
                let node = self.reader.node(parts.part())?;
                self.reader.set(key, node);
                Ok(())
            }
            Slot::Node(_) => self.reader.fail(next, "expected a metadata node, such as `!1`"),
            Slot::Values if next.first().is_some_and(|kind| kind.text() == b"!DIArgList") => {
                let mut values = parts.part().children();
                values.next();
                self.reader.mark(&keys::ARG_LIST);
                while let Some(value) = values.peek() {
                    if matches!(value.rule(), Rule::field_name | Rule::enumerator | Rule::integer) {
                        return self.reader.fail(value, "expected a type and a value");
                    }
                    self.typed(&mut values)?;
                }
                Ok(())
            }
            _ if is_node(next.rule()) || next.rule() == Rule::metadata_string => {
                self.metadata_operand(parts)
            }
            _ => self.typed(parts).map(drop),
        }
    }

    /// Gathers the parts of a `call`, or of the record that it is an older spelling of.
    pub(super) fn call_or_record(
        &mut self,
        call: Node<'_>,
        attachments: Children<'_>,
    ) -> Read<Option<Shape>> {
        let intrinsic =
            call.find(Rule::global).and_then(|name| name.text().strip_prefix(b"@llvm.dbg."));
        let opcode = match intrinsic {
            Some(b"value" | b"addr") => Opcode::DbgValue,
            Some(b"declare") => Opcode::DbgDeclare,
            Some(b"assign") => Opcode::DbgAssign,
            Some(b"label") => Opcode::DbgLabel,
            _ => return Ok(Some((Opcode::Call, self.call(call)?))),
        };
        let mut arguments = old_arguments(call);
        // The oldest `llvm.dbg.value` has an offset, and LLVM keeps it only if that is zero.
        if opcode == Opcode::DbgValue && arguments.len() == 4 && arguments.remove(1).text() != b"0"
        {
            return Ok(None);
        }
        for (index, &slot) in slots(opcode).iter().enumerate() {
            let argument =
                arguments.get(index).filter(|node| node.rule() == Rule::metadata_argument);
            self.old_slot(slot, argument.map(|argument| argument.children()))?;
        }
        if intrinsic == Some(b"addr") {
            self.dereference();
        }
        self.reader.set(&keys::DBG, Attr::list(&[]));
        for attachment in attachments {
            let field = self.reader.attachment(attachment)?;
            if field.name == keys::DBG.get() {
                self.reader.set_field(field);
            }
        }
        Ok(Some((opcode, None)))
    }

    /// LLVM reads a call with unfit arguments as a record that is invalid, but no error. An empty
    /// node in their place says the same.
    fn old_slot(&mut self, slot: Slot, argument: Option<Children<'_>>) -> Read {
        let empty = Attr::list(&[]);
        match (slot, argument) {
            (Slot::Node(_), Some(mut parts)) if parts.next_rule().is_some_and(is_node) => {
                return self.slot(slot, &mut parts);
            }
            (Slot::Node(key), _) => self.reader.set(key, empty),
            (_, Some(mut parts)) => return self.slot(slot, &mut parts),
            (_, None) => self.operands.push(Constant::metadata(empty).value(self.reader.ir)),
        }
        Ok(())
    }

    /// Makes the record's expression read through its value, before it names any fragment.
    fn dereference(&mut self) {
        self.reader.is_repeatable = false;
        let expression = Field::find(&self.reader.fields, &keys::EXPRESSION);
        if let Some(Metadata::Expression(items)) =
            expression.map(|term| Metadata::resolved(self.reader.ir, term))
        {
            let ends =
                [name!("DW_OP_stack_value").as_attr(), name!("DW_OP_LLVM_fragment").as_attr()];
            let (before, after) =
                items.split_at(items.iter().take_while(|item| !ends.contains(item)).count());
            let adds_nothing = [name!("DW_OP_plus_uconst").as_attr(), Attr::int(0)];
            let before = before.strip_suffix(&adds_nothing).unwrap_or(before);
            let items = [before, &["DW_OP_deref".into()], after].concat();
            self.reader.set(&keys::EXPRESSION, Metadata::expression(&items));
        }
    }
}
