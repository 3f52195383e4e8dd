//! The top-level items other than functions and globals.

use phiral_sdk::{Attr, Field, Name, Symbol, name};

use super::metadata::is_plain_number;
use super::tokens::string;
use super::{Read, Reader};
use crate::form::PLAIN_LOCATION;
use crate::text::escape::unescape;
use crate::text::syntax::{Node, Parts, Rule};
use crate::text::{MODULE_ID, MODULE_ID_COMMENT};
use crate::{Constant, Metadata, Opcode, keys, symbols, types};

impl Reader<'_> {
    /// Reads any item but a function's definition.
    #[inline(always)]
    pub(super) fn item(&mut self, item: Node<'_>) -> Read {
        match item.rule() {
            Rule::metadata_definition => self.metadata_definition(item),
            _ => self.rarer_item(item),
        }
    }

    #[inline(never)]
    fn rarer_item(&mut self, item: Node<'_>) -> Read {
        let mut parts = item.children();
        let (opcode, value) = match item.rule() {
            Rule::declaration => return self.function(item).map(drop),
            Rule::global_definition => return self.global(item),
            Rule::type_definition => return self.type_definition(item),
            Rule::attribute_group => return self.attribute_group(item),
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
        self.define(opcode, item);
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

    fn metadata_definition(&mut self, item: Node<'_>) -> Read {
        let mut parts = item.children();
        let id = parts.part();
        let symbol = self.caches.metadata(self.metadata_number(id)?);
        self.fields.push(Field::new(&keys::SYM_NAME, symbol));
        let is_distinct = parts.next_if(Rule::distinct).is_some();
        if is_distinct {
            self.mark(&keys::DISTINCT);
        }
        let node = parts.part();
        let (value, is_plain) = match node.rule() {
            Rule::usual_location => self.usual_location(node)?,
            _ => (self.written_node(node, is_distinct)?, false),
        };
        let is_as_printed = is_plain
            && is_plain_number(&id.text()[1..])
            && matches!(&self.text[id.end()..node.start()], b" = " | b" = distinct ");
        self.fields.push(Field::new(&keys::VALUE, value));
        self.define_of_form(Opcode::Metadata, item, is_as_printed.then_some(PLAIN_LOCATION));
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
