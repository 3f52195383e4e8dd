//! Prints `(%a: i32 {x.y}) -> (i32 {x.z})`.

use super::{AsmPrinter, Token};
use crate::declaration::SIGNATURE;
use crate::syntax::WriteRequest;
use crate::{Attr, AttrKind};

impl AsmPrinter<'_> {
    pub(super) fn signature(&mut self) -> Option<()> {
        let [function_type, arg_attrs, res_attrs] = SIGNATURE;
        let ir = self.ir;
        let (inputs, results) = self.get(function_type)?.as_type()?.as_function()?;
        let of_inputs = self.dictionaries(arg_attrs, inputs.len())?;
        let of_results = self.dictionaries(res_attrs, results.len())?;
        let entry = ir.regions(self.op).first().and_then(|&body| ir.entry_block(body));
        let arguments = entry.map(|entry| ir.arguments(entry));
        let types = arguments.into_iter().flatten().map(|&argument| ir.type_of(argument));
        (arguments.is_none() || types.eq(inputs.iter().copied())).then_some(())?;

        self.token("(");
        for (index, &ty) in inputs.iter().enumerate() {
            if index > 0 {
                self.token(",");
            }
            if let Some(arguments) = arguments {
                self.argument_name(arguments[index]).token("").token(":");
            }
            self.term(ty).entry_attributes(of_inputs, index);
            if arguments.is_some() {
                self.push(Token::Attached(WriteRequest::ArgumentLocation));
            }
        }
        self.token(")");
        match (results, of_results) {
            ([], _) => {}
            (_, []) => _ = self.token("->").result_types(results),
            _ => {
                let positions: Vec<_> = (0..results.len()).collect();
                self.token("->").token("(").list(&positions, |printer, index| {
                    printer.term(results[index]).entry_attributes(of_results, index)
                });
                self.token(")");
            }
        }
        for index in SIGNATURE.iter().filter_map(|name| self.linked.definition.position(name)) {
            self.cursors[index].items = 1;
        }
        self.progress.held += 1;
        Some(())
    }

    /// The dictionaries in a property, if the signature would read back as them.
    fn dictionaries(&self, name: &str, count: usize) -> Option<&'static [Attr]> {
        let Some(all) = self.get(name).map(Attr::items) else { return Some(&[]) };
        let is_sound = all.len() == count
            && all.iter().all(|one| matches!(one.kind(), AttrKind::Dict(_)))
            && all.iter().any(|one| !one.fields().is_empty());
        is_sound.then_some(all)
    }

    fn entry_attributes(&mut self, all: &[Attr], index: usize) -> &mut Self {
        match all.get(index) {
            Some(&fields) if !fields.fields().is_empty() => self.term(fields),
            _ => self,
        }
    }
}
