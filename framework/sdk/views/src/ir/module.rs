//! The module, as one function sees it: by symbol only.
//!
//! The host records each question, and runs the asker again only if that answer changes.

use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::ops::Deref;

use crate::abi::{Slice, host};
use crate::{Attr, Field, Ir, Name, Op, Placement, SYM_NAME, Symbol};

/// The op that defines a symbol, in an [`Ir`] of its own that can only be read.
pub struct Definition<'a> {
    ir: Ir,
    op: Op,
    asker: PhantomData<&'a Ir>,
}

impl Definition<'_> {
    /// The defining op. It and the handles found through it belong to this definition's `Ir`.
    pub fn op(&self) -> Op {
        self.op
    }
}

impl Deref for Definition<'_> {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        &self.ir
    }
}

impl Ir {
    /// The symbol that `op` defines.
    #[inline]
    pub fn symbol_of(&self, op: Op) -> Option<Symbol> {
        Symbol::defined_by(self.attr(op, &SYM_NAME)?)
    }

    /// What the module says of `symbol`: a record whose head is the name of the defining op, and
    /// whose fields are that op's attributes. An outline parse sees no symbols.
    ///
    /// A name with `@` means a symbol of the nearest symbol table. Any other is also looked up in
    /// the tables around that one.
    #[inline]
    pub fn symbol(&self, symbol: Symbol) -> Option<Attr> {
        let summary = host!(self.symbol(symbol)).some();
        if summary.is_none() {
            self.stop_if_interrupted();
        }
        summary
    }

    /// The name of the op that defines `symbol`. That is cheaper to tell than all its attributes.
    #[inline]
    pub fn symbol_op(&self, symbol: Symbol) -> Option<Name> {
        let name = host!(self.symbol_op(symbol));
        if name.as_attr().some().is_none() {
            self.stop_if_interrupted();
            return None;
        }
        Some(name)
    }

    /// A key under which what follows from [`symbol`](Self::symbol) and settings alone may be
    /// remembered for other functions. None if the host must see each of them ask for itself.
    #[doc(hidden)]
    #[inline]
    pub fn module_stamp(&self) -> Option<NonZeroU64> {
        NonZeroU64::new(host!(self.module_stamp()))
    }

    /// A key under which this thread may remember what follows from the definition that it has just
    /// been given for `symbol`.
    #[doc(hidden)]
    pub fn definition_stamp(&self, symbol: Symbol) -> u64 {
        host!(self.definition_stamp(symbol))
    }

    /// `term` itself: a format resolves its aliases before a verifier or a pass sees a summary.
    #[doc(hidden)]
    pub fn resolve_aliases(&self, term: Attr) -> Option<Attr> {
        Some(term)
    }

    /// The whole op that defines `symbol`, as it was before the running pass and the function
    /// passes next to it. A pass on the call graph gets a callee as it is afterwards, unless the
    /// two are on a cycle. The asker depends on that op's body, so prefer
    /// [`symbol`](Self::symbol). Parsers get none.
    pub fn definition(&self, symbol: Symbol) -> Option<Definition<'_>> {
        self.find_definition(symbol, false)
    }

    /// The op that defines `symbol`, after the pipeline. Only printers get an answer.
    pub fn final_definition(&self, symbol: Symbol) -> Option<Definition<'_>> {
        self.find_definition(symbol, true)
    }

    #[allow(unsafe_code)]
    fn find_definition(&self, symbol: Symbol, transformed: bool) -> Option<Definition<'_>> {
        let found = host!(self.definition(symbol, transformed));
        if found.context.is_null() {
            self.stop_if_interrupted();
            return None;
        }
        // SAFETY: the host keeps that context, read-only, for as long as this one.
        let ir = unsafe { Ir::from_raw(found.context) };
        Some(Definition { ir, op: found.op, asker: PhantomData })
    }

    /// The file, the line and the column at which `op` was written. Only a module pass gets an answer.
    pub fn position(&self, op: Op) -> Option<(Name, u32, u32)> {
        let span = self.span(op);
        let found = host!(self.position(span));
        (found.line > 0).then_some((found.file, found.line, found.column))
    }

    /// `text` in the format `language`, parsed but not verified, or else the offset and the message
    /// of its first error. Values that it does not define are placeholders with their names.
    #[allow(unsafe_code)]
    #[doc(hidden)]
    pub fn read_fragment(
        &self,
        language: Name,
        text: &str,
    ) -> Result<Definition<'_>, (usize, String)> {
        let mut errors = Attr::list(&[]);
        let found = host!(self.read_fragment(language, Slice::of_str(text), &mut errors));
        if found.context.is_null() {
            self.stop_if_interrupted();
            return Err((0, format!("there is no language `{language}`")));
        }
        if let Some(&[offset, message]) = errors.items().first().map(|first| first.items()) {
            let message = message.as_str().unwrap_or_default().to_owned();
            return Err((offset.as_int().unwrap_or(0) as usize, message));
        }
        // SAFETY: the host keeps that context, read-only, for as long as this one.
        let ir = unsafe { Ir::from_raw(found.context) };
        Ok(Definition { ir, op: found.op, asker: PhantomData })
    }

    /// Asks the module to declare what `summary` describes, unless it has that symbol. `summary`
    /// has the form that [`symbol`](Self::symbol) returns, and `symbol` finds it from now on.
    pub fn declare(&mut self, summary: Attr) {
        host!(self.declare(summary));
    }

    /// A symbol that nothing else in the module has, for a pass to [`declare`](Self::declare). It
    /// gets its final name when the module is printed: the next free number in the space of `like`
    /// if that has a number, else the name of `like`, with a suffix if that is taken.
    pub fn fresh_symbol(&mut self, like: Symbol) -> Symbol {
        host!(self.fresh_symbol(like))
    }

    /// The field `key` that the running pass's survey has listed for `symbol`. There is none for a
    /// symbol of a table that the format has not cut open.
    ///
    /// A function that has been given an answer may hold only in its module, so `--validate` does
    /// not judge it. Ask for no more than is of use.
    pub fn surveyed(&self, symbol: Symbol, key: impl Into<Name>) -> Option<Attr> {
        let key = key.into();
        let found = host!(self.surveyed(symbol, key)).some();
        if found.is_none() {
            self.stop_if_interrupted();
        }
        found
    }

    /// Hands one of a survey's fields to the host.
    #[doc(hidden)]
    pub fn record_survey(&self, op: Op, Field { name, value }: Field) {
        host!(self.record_survey(op, name, value));
    }

    /// Where the ops stand that the running printer was given.
    pub fn placement(&self) -> Placement {
        host!(self.placement())
    }

    /// The value that `pass<key=value>` gave the running pass; empty for a bare `key`.
    pub fn option(&self, key: &str) -> Option<&'static str> {
        let key = Name::new(key);
        host!(self.option(key)).as_attr().some()?.as_str()
    }

    /// A setting of the command line: `mtriple`, `mcpu`, `mattr` or `allow-unregistered-dialect`.
    /// With `--mlir-print-debuginfo`, a parser also gets `source-start`: `FILE:LINE:COLUMN`.
    /// One that gets `fragment` reads a part of a rule, and labels the values that are not defined.
    pub fn setting(&self, key: impl Into<Name>) -> Option<&'static str> {
        let key = key.into();
        host!(self.setting(key)).as_attr().some()?.as_str()
    }
}
