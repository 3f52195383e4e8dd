//! The headers of functions.

use phiral_sdk::{Attr, Field, Op, Type};
use smallvec::SmallVec;

use super::attributes::ParamSets;
use super::body::Body;
use super::{Read, Reader};
use crate::text::syntax::{Node, Parts, Rule};
use crate::{Opcode, keys, symbols};

/// A function whose header has been read.
pub(super) struct Header {
    pub(super) op: Op,
    pub(super) params: SmallVec<[Type; 16]>,
}

impl Reader<'_> {
    /// Reads the function whose header is `item`, and returns where its body ends.
    pub(super) fn definition(&mut self, item: Node<'_>) -> Read<usize> {
        let header = self.function(item)?;
        let end = Body::read(self, &header, item)?;
        self.ir.set_span(header.op, item.start()..end);
        Ok(end)
    }

    /// Creates the op for a `definition` or a `declaration`, with an empty region.
    pub(super) fn function(&mut self, item: Node<'_>) -> Read<Header> {
        let mut parts = item.children();
        self.set(&keys::SYM_NAME, cached!(Attr, Attr::unit()));
        let mut attachments = Vec::new();
        while let Some(attachment) = parts.next_if(Rule::attachment) {
            attachments.push(self.attachment_pair(attachment)?);
        }
        self.linking(&mut parts)?;
        self.convention_and_result(&mut parts)?;
        let result = self.result_type(&mut parts)?;
        let symbol = self.set_symbol(symbols::global_space(), parts.part())?;
        let params = self.parameters(result, parts.part())?;
        self.properties(symbol, parts)?;
        if !attachments.is_empty() {
            self.set(&keys::ATTACHMENTS, Attr::list(&attachments));
        }
        if item.rule() == Rule::declaration {
            self.mark(&keys::DECLARATION);
        }
        if self.spaces.program != 0 && Field::find(&self.fields, &keys::ADDRSPACE).is_none() {
            self.set(&keys::ADDRSPACE, i64::from(self.spaces.program));
        }
        Ok(Header { op: self.define(Opcode::Func, item), params })
    }

    fn parameters(&mut self, result: Type, list: Node<'_>) -> Read<SmallVec<[Type; 16]>> {
        let (mut params, mut sets) = (SmallVec::new(), ParamSets::default());
        for parameter in list.all(Rule::parameter) {
            let mut parts = parameter.children();
            let ty = self.parameter_type(&mut parts)?;
            if let Some(attributes) = parts.next_if(Rule::value_attributes) {
                sets.set(params.len(), self.attributes(attributes)?);
            }
            params.push(ty);
        }
        let ty = self.signature(list, result, &params, list.find(Rule::ellipsis).is_some())?;
        self.set(&keys::FUNCTION_TYPE, ty);
        self.set_param_attributes(&sets);
        Ok(params)
    }
}
