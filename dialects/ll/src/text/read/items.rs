//! The top-level items other than functions and globals.

use phiral_sdk::{Attr, Field, Name, Symbol, name};

use super::tokens::string;
use super::{Read, Reader};
use crate::form::AS_PRINTED;
use crate::text::escape::unescape;
use crate::text::syntax::{Node, Parts, Rule};
use crate::text::{MODULE_ID, MODULE_ID_COMMENT};
use crate::{Constant, Metadata, Opcode, keys, symbols, types};

impl Reader<'_> {
    /// Reads any item but a function's definition.
    pub(super) fn item(&mut self, item: Node<'_>) -> Read {
        let (mut parts, mut form) = (item.children(), None);
        let (opcode, value) = match item.rule() {
            Rule::declaration => return self.function(item).map(drop),
            Rule::global_definition => return self.global(item),
            Rule::type_definition => return self.type_definition(item),
            Rule::attribute_group => return self.attribute_group(item),
            Rule::metadata_definition => {
                let id = parts.part();
                let symbol = self.node(id)?;
                self.set(&keys::SYM_NAME, symbol);
                let is_distinct = parts.next_if(Rule::distinct).is_some();
                if is_distinct {
                    self.mark(&keys::DISTINCT);
                }
                let node = parts.part();
                form = is_location_as_printed(self.text, id, node).then_some(AS_PRINTED);
                (Opcode::Metadata, self.written_node(node, is_distinct)?)
            }
            Rule::named_metadata => {
                let name = unescape(&parts.part().text()[1..]);
                self.set(&keys::SYM_NAME, Symbol::named(symbols::metadata_space(), name));
                let nodes: Read<Vec<_>> = parts.map(|node| self.node(node)).collect();
                (Opcode::NamedMetadata, Attr::list(&nodes?))
            }
            Rule::comdat => {
                self.set_symbol(symbols::comdat_space(), parts.part())?;
                (Opcode::Comdat, self.caches.word(parts.part().text()))
            }
            Rule::summary => {
                self.set_symbol(symbols::summary_space(), parts.part())?;
                (Opcode::Summary, self.summary(parts.part())?)
            }
            Rule::use_list_order => {
                let value = self.typed_constant(&mut parts)?;
                self.permutation(parts.part())?;
                (Opcode::UseListOrder, value.as_attr())
            }
            Rule::block_use_list_order => {
                (Opcode::UseListOrderBb, self.block_use_list_order(item)?)
            }
            Rule::module_asm => (Opcode::ModuleAsm, string(item)),
            _ => (self.module_property(item), string(item)),
        };
        self.set(&keys::VALUE, value);
        self.define_of_form(opcode, item, form);
        Ok(())
    }

    pub(super) fn set_symbol(&mut self, space: Name, name: Node<'_>) -> Read<Symbol> {
        let symbol = self.symbol(space, name)?;
        self.set(&keys::SYM_NAME, symbol);
        Ok(symbol)
    }

    fn module_property(&mut self, item: Node<'_>) -> Opcode {
        self.spaces.observe(item);
        let (opcode, symbol) = match item.rule() {
            Rule::data_layout => (Opcode::DataLayout, symbols::datalayout()),
            Rule::triple => (Opcode::Triple, symbols::triple()),
            _ => (Opcode::SourceFilename, symbols::source_filename()),
        };
        self.set(&keys::SYM_NAME, symbol);
        if opcode == Opcode::SourceFilename
            && let Some(comment) = self.text[..item.start()].strip_prefix(MODULE_ID_COMMENT)
            && let Some(name) = comment.split(|&byte| byte == b'\n' || byte == b'\r').next()
        {
            self.set(&MODULE_ID, Attr::string(name));
        }
        opcode
    }

    fn type_definition(&mut self, item: Node<'_>) -> Read {
        let mut parts = item.children();
        let symbol = self.set_symbol(symbols::type_space(), parts.part())?;
        match parts.next_rule() {
            Some(Rule::opaque) => {}
            Some(Rule::struct_type | Rule::packed_struct_type) => {
                if let Some(suffix) = parts.clone().nth(1) {
                    return self.fail(suffix, "nothing may follow the body of a named struct");
                }
                let body = self.ty(&mut parts)?;
                self.set(&keys::VALUE, body);
            }
            _ => {
                let ty = self.ty(&mut parts)?;
                return self.alias(symbol, ty, item);
            }
        }
        self.define(Opcode::Type, item);
        Ok(())
    }

    fn attribute_group(&mut self, item: Node<'_>) -> Read {
        let mut parts = item.children();
        self.set_symbol(symbols::group_space(), parts.part())?;
        let Some(list) = parts.next() else {
            return self.fail(item, "an attribute group needs at least one attribute");
        };
        if let Some(inner) = list.find(Rule::group_id) {
            return self.fail(inner, "an attribute group cannot refer to another");
        }
        let attributes = self.attributes(list)?;
        self.set(&keys::FUNCTION_ATTRS, attributes);
        self.define(Opcode::Attributes, item);
        Ok(())
    }

    fn block_use_list_order(&mut self, item: Node<'_>) -> Read<Attr> {
        let mut parts = item.children();
        let (function, block) = (self.symbol(symbols::global_space(), parts.part())?, parts.part());
        if block.text()[1].is_ascii_digit() {
            return self.fail(block, "`uselistorder_bb` needs a block that has a name");
        }
        self.permutation(parts.part())?;
        Ok(Constant::block_address(types::ptr(), function, self.local_name(block)?.label())
            .as_attr())
    }

    /// Sets the indices of a use-list order, and returns how many there are.
    pub(super) fn permutation(&mut self, node: Node<'_>) -> Read<usize> {
        let indices = node.children().map(|index| self.count(index, 32));
        let indices: Vec<u64> = indices.collect::<Read<_>>()?;
        let mut sorted = indices.clone();
        sorted.sort_unstable();
        if !sorted.iter().copied().eq(0..indices.len() as u64) {
            return self
                .fail(node, format_args!("expected each index below {} once", indices.len()));
        } else if sorted == indices {
            return self.fail(node, "these indices leave the order as it is");
        }
        let indices: Vec<_> = indices.into_iter().map(|index| Attr::int(index as i64)).collect();
        self.set(&keys::INDICES, Attr::list(&indices));
        Ok(indices.len())
    }

    fn summary(&mut self, node: Node<'_>) -> Read<Attr> {
        let mut parts = node.children();
        let mut all = |parts: &mut dyn Iterator<Item = Node<'_>>| -> Read<Vec<Attr>> {
            parts.map(|part| self.summary(part)).collect()
        };
        Ok(match node.rule() {
            Rule::summary_list => Attr::list(&all(&mut parts)?),
            Rule::summary_range => Attr::node(name!("ll.range"), &all(&mut parts)?),
            Rule::summary_word => Metadata::words(&all(&mut parts)?),
            Rule::summary_field => {
                Attr::dict(&[Field::new(parts.part().as_str(), self.summary(parts.part())?)])
            }
            Rule::summary_id => self.symbol(symbols::summary_space(), node)?.into(),
            Rule::integer => self.integer_attr(node)?,
            _ => string(node),
        })
    }
}

/// Whether the definition of `id` as `node` is a `DILocation`, and would be printed as it stands.
#[inline]
fn is_location_as_printed(text: &[u8], id: Node<'_>, node: Node<'_>) -> bool {
    let is_plain = |number: Node<'_>| {
        let digits = number.text().strip_prefix(b"!").unwrap_or(number.text());
        matches!(digits, b"0" | [b'1'..=b'9', ..])
    };
    node.rule() == Rule::usual_location
        && matches!(&text[id.end()..node.start()], b" = " | b" = distinct ")
        && is_plain(id)
        && node.children().all(is_plain)
}
