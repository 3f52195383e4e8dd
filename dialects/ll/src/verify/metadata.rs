//! Metadata: its form, its references, and the named lists that LLVM gives a meaning.

use phiral_sdk::{Attr, Op, Symbol};

use super::{Check, Site, Verifier};
use crate::prelude::*;
use crate::{Metadata, symbols};

impl Verifier<'_> {
    /// Most references stay within their entity, and need not ask the module.
    pub(super) fn note_local_metadata(&mut self, ops: &[Op]) {
        let ir = self.ir;
        if ops.first().is_some_and(|&op| ir.opcode(op) == Some(Opcode::Func)) {
            return;
        }
        let nodes = ops.iter().filter(|&&op| ir.op_name(op) == Opcode::Metadata.name());
        for symbol in nodes.filter_map(|&op| ir.symbol_of(op)) {
            self.passed.terms.insert(symbol.into());
        }
    }

    /// Checks a term that must be a node, or a reference to one.
    #[inline]
    pub(super) fn check_node(&mut self, term: Attr) -> Check {
        use Metadata::*;
        if let Some(symbol) = term.as_symbol() {
            return self.check_reference(symbol);
        }
        let is_node = matches!(Metadata::of(term), Tuple(_) | Specialized(..) | Expression(_));
        ensure!(is_node, "this needs a metadata node, not {term:?}");
        self.check_metadata(term)
    }

    #[inline]
    pub(super) fn check_reference(&mut self, symbol: Symbol) -> Check {
        if self.passed.terms.insert(symbol.into())
            && self.ir.symbol_op(symbol) != Some(Opcode::Metadata.name())
        {
            self.lookup(symbol, "a metadata node", |opcode| opcode == Opcode::Metadata)?;
        }
        Ok(())
    }

    pub(super) fn check_metadata(&mut self, term: Attr) -> Check {
        match Metadata::of(term) {
            Metadata::Null | Metadata::String(_) => Ok(()),
            Metadata::Constant(constant) => {
                ensure!(
                    constant.ty != types::metadata(),
                    "metadata cannot hold a `metadata` value"
                );
                self.is_in_metadata = true;
                let outcome = self.check_constant(constant);
                self.is_in_metadata = false;
                outcome
            }
            Metadata::Words(_) | Metadata::Other(_) => fail!("{term:?} is not metadata"),
            Metadata::Reference(symbol) => self.check_reference(symbol),
            _ if !self.passed.terms.insert(term) => Ok(()),
            node => self.nested(|verifier| verifier.check_contents(node, false)),
        }
    }

    fn check_contents(&mut self, node: Metadata, is_distinct: bool) -> Check {
        match node {
            Metadata::Tuple(items) => items.iter().try_for_each(|&item| self.check_metadata(item)),
            Metadata::Specialized(head, fields) => self.check_fields(head, fields, is_distinct),
            Metadata::Expression(items) => super::debug::check_expression_form(items),
            _ => fail!("a metadata node is a tuple or a specialized node"),
        }
    }

    pub(super) fn check_metadata_definition(&mut self, site: &Site<'_>, symbol: Symbol) -> Check {
        let value = Metadata::of(site.attr(&keys::VALUE).unwrap_or(symbol.as_attr()));
        if site.opcode == Opcode::Metadata {
            ensure!(symbol.number().is_some(), "a metadata node has a number, not a name");
            return self.check_contents(value, site.has(&keys::DISTINCT));
        }
        let (Metadata::Tuple(nodes), None) = (value, symbol.number()) else {
            fail!("named metadata has a name, and a list of nodes")
        };
        nodes.iter().try_for_each(|&node| self.check_node(node))?;
        match symbol.text() {
            b"llvm.module.flags" => self.check_module_flags(nodes)?,
            b"llvm.errno.tbaa" => {
                ensure!(!nodes.is_empty(), "`{symbol}` needs a tag");
                nodes.iter().try_for_each(|&tag| self.check_tbaa_tag(tag))?;
            }
            b"llvm.ident" | b"llvm.commandline" => {
                let is_text =
                    |node: &Attr| matches!(self.tuple(*node), [text] if text.as_bytes().is_some());
                ensure!(nodes.iter().all(is_text), "each node of `{symbol}` must hold one string");
            }
            _ => {}
        }
        // LLVM drops a module's debug information if it is unsound, rather than refuse the module.
        if symbol.text().starts_with(b"llvm.dbg.") || symbol.text() == b"llvm.gcov" {
            return Ok(());
        }
        self.check_reached_nodes(nodes)
    }

    /// The operands of the tuple that `node` is or refers to; none for anything else.
    pub(super) fn tuple(&self, node: Attr) -> &'static [Attr] {
        crate::aliasing::operands(self.ir, node).unwrap_or_default()
    }

    fn check_reached_nodes(&mut self, roots: &[Attr]) -> Check {
        let mut pending = roots.to_vec();
        while let Some(term) = pending.pop() {
            if !self.reached.insert(term) {
                continue;
            }
            let body = term.as_symbol().and_then(|s| symbols::value(self.ir, s)).unwrap_or(term);
            let node = Metadata::of(body);
            if let Err(cause) = self.check_meaning(node) {
                let place =
                    term.as_symbol().map_or("a node".into(), |symbol| format!("`{symbol}`"));
                fail!("in {place}, {cause}");
            }
            match node {
                Metadata::Tuple(items) => pending.extend(items),
                Metadata::Specialized(_, fields) => pending.extend(fields.iter().map(|f| f.value)),
                _ => {}
            }
        }
        Ok(())
    }
}
