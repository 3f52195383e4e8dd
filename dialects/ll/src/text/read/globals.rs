//! Global variables, aliases and ifuncs, and the properties that functions share with them.

use phiral_sdk::{Attr, Symbol};

use super::tokens::string;
use super::{Read, Reader};
use crate::text::syntax::{Children, Node, Parts, Rule};
use crate::{Opcode, keys, symbols};

const CODE_MODELS: [&str; 5] = ["tiny", "small", "kernel", "medium", "large"];

impl Reader<'_> {
    pub(super) fn global(&mut self, item: Node<'_>) -> Read {
        let mut parts = item.children();
        let symbol = self.set_symbol(symbols::global_space(), parts.part())?;
        let is_external = matches!(self.linking(&mut parts)?, b"external" | b"extern_weak");
        let opcode = match parts.next_if(Rule::indirect_kind) {
            Some(kind) => {
                self.indirect_symbol(&mut parts)?;
                if kind.text() == b"alias" { Opcode::Alias } else { Opcode::IFunc }
            }
            None => {
                self.variable(item, &mut parts, is_external)?;
                Opcode::Global
            }
        };
        self.properties(symbol, parts)?;
        self.define(opcode, item);
        Ok(())
    }

    fn variable(&mut self, item: Node<'_>, parts: &mut Children<'_>, is_external: bool) -> Read {
        if let Some(space @ 1..) = self.address_space(parts)? {
            self.set(&keys::ADDRSPACE, i64::from(space));
        }
        if parts.next_if(Rule::externally_initialized).is_some() {
            self.mark(&keys::EXTERNALLY_INITIALIZED);
        }
        if parts.part().text() == b"constant" {
            self.mark(&keys::CONSTANT);
        }
        let ty = self.ty(parts)?;
        self.set(&keys::ELEMENT_TYPE, ty);
        match (parts.next_if(Rule::initializer).and_then(Node::first), is_external) {
            (Some(value), false) => {
                let value = self.constant(ty, value)?;
                self.set(&keys::VALUE, value);
                Ok(())
            }
            (Some(value), true) => self.fail(value, "an external global has no initializer"),
            (None, false) => self.fail(item, "a global needs an initializer, or `external`"),
            (None, true) => Ok(()),
        }
    }

    fn indirect_symbol(&mut self, parts: &mut Children<'_>) -> Read {
        let ty = self.ty(parts)?;
        self.set(&keys::ELEMENT_TYPE, ty);
        let target = match parts.next_rule() {
            Some(Rule::gep_expression | Rule::cast_expression) => self.expression(parts.part())?,
            _ => self.typed_constant(parts)?,
        };
        self.set(&keys::VALUE, target);
        Ok(())
    }

    /// Takes the linkage and the keywords that go with it. Returns the linkage as it is written.
    pub(super) fn linking<'t>(&mut self, parts: &mut Children<'t>) -> Read<&'t [u8]> {
        let mut linkage: &[u8] = b"";
        while let Some(node) = parts.peek() {
            match (node.rule(), node.text()) {
                (Rule::linkage, word) => {
                    linkage = word;
                    if word != b"external" {
                        self.set_word(&keys::LINKAGE, node);
                    }
                }
                (Rule::preemption, b"dso_local") => self.mark(&keys::DSO_LOCAL),
                (Rule::preemption, _) | (Rule::visibility, b"default") => {}
                (Rule::visibility | Rule::dll_storage, _)
                    if matches!(linkage, b"private" | b"internal") =>
                {
                    return self.fail(
                        node,
                        format_args!("a symbol with local linkage cannot be `{}`", node.as_str()),
                    );
                }
                (Rule::visibility, _) => self.set_word(&keys::VISIBILITY, node),
                (Rule::dll_storage, _) => self.set_word(&keys::DLL_STORAGE, node),
                (Rule::unnamed_addr, _) => self.set_word(&keys::UNNAMED_ADDR, node),
                (Rule::thread_local, _) => match node.first() {
                    Some(model) => self.set_word(&keys::THREAD_LOCAL, model),
                    None => self.mark(&keys::THREAD_LOCAL),
                },
                _ => break,
            }
            parts.next();
        }
        Ok(linkage)
    }

    /// Reads all that follows a global's value or a function's parameters.
    pub(super) fn properties<'t>(&mut self, owner: Symbol, mut parts: Children<'t>) -> Read {
        let (mut attachments, mut sanitizers) = (Vec::new(), Vec::new());
        while let Some(node) = parts.next() {
            let (key, value) = match node.rule() {
                Rule::attachment => {
                    attachments.push(self.attachment_pair(node)?);
                    continue;
                }
                Rule::sanitizer => {
                    sanitizers.push(self.caches.word(node.text()));
                    continue;
                }
                Rule::function_attributes => {
                    self.function_attributes(node)?;
                    continue;
                }
                Rule::alignment => (&keys::ALIGN, self.alignment(node)?),
                Rule::unnamed_addr => (&keys::UNNAMED_ADDR, self.caches.word(node.text())),
                Rule::address_space => {
                    (&keys::ADDRSPACE, Attr::int(self.space_number(node)?.into()))
                }
                Rule::in_comdat => (&keys::COMDAT, self.comdat_of(owner, node)?.into()),
                Rule::section => (&keys::SECTION, string(node)),
                Rule::partition => (&keys::PARTITION, string(node)),
                Rule::collector => (&keys::GC, string(node)),
                Rule::code_model => (&keys::CODE_MODEL, self.code_model(node)?),
                _ => {
                    let key = match node.text() {
                        b"prefix" => &keys::PREFIX,
                        b"prologue" => &keys::PROLOGUE,
                        _ => &keys::PERSONALITY,
                    };
                    (key, self.typed_constant(&mut parts)?.as_attr())
                }
            };
            self.set(key, value);
        }
        for (key, items) in [(&keys::SANITIZERS, sanitizers), (&keys::ATTACHMENTS, attachments)] {
            if !items.is_empty() {
                self.set(key, Attr::list(&items));
            }
        }
        Ok(())
    }

    pub(super) fn attachment_pair(&mut self, node: Node<'_>) -> Read<Attr> {
        let attachment = self.attachment(node)?;
        Ok(Attr::list(&[attachment.name.into(), attachment.value]))
    }

    /// A function's `align` may stand among its attributes, but is none of them.
    fn function_attributes(&mut self, list: Node<'_>) -> Read {
        let mut set = self.attributes(list)?;
        if let Some(align) = list.all(Rule::align_attribute).last() {
            let bytes = self.alignment(align.children().part())?;
            self.set(&keys::ALIGN, bytes);
            let items = set.items().iter().zip(list.children());
            let others = items.filter(|(_, node)| node.rule() != Rule::align_attribute);
            set = Attr::list(&others.map(|(&item, _)| item).collect::<Vec<_>>());
        }
        if !set.items().is_empty() {
            self.set(&keys::FUNCTION_ATTRS, set);
        }
        Ok(())
    }

    fn comdat_of(&self, owner: Symbol, node: Node<'_>) -> Read<Symbol> {
        match node.first() {
            Some(name) => self.symbol(symbols::comdat_space(), name),
            None if owner.text().is_empty() => {
                self.fail(node, "an unnamed global must name its comdat")
            }
            None => Ok(Symbol::named(symbols::comdat_space(), owner.text())),
        }
    }

    fn code_model(&self, node: Node<'_>) -> Read<Attr> {
        let model = string(node);
        if model.as_str().is_some_and(|model| CODE_MODELS.contains(&model)) {
            return Ok(model);
        }
        self.fail(node, format_args!("the code models are {}", CODE_MODELS.join(", ")))
    }
}
