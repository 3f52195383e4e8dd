//! Views of functions and calls.

use phiral_sdk::{Attr, Ir, Name, Op, Symbol, Type, Value, name};

use crate::{AttributeSet, Opcode, Signature, TypeExt, keys, symbols};

view!(
    /// A `call`, an `invoke` or a `callbr`.
    CallOp, Opcode::is_call, callee = 0
);
view!(
    /// A function, defined or declared.
    FuncOp, Opcode::Func
);

macro_rules! with_signature {
    ($($view:ident),*) => {$(
        impl $view {
            /// Its function type.
            pub fn signature(self, ir: &Ir) -> Signature {
                signature(ir, self.0).expect("a verified function or call has a function type")
            }

            /// The attributes written on it as a whole.
            pub fn function_attrs(self, ir: &Ir) -> AttributeSet {
                AttributeSet::of(ir.attr(self.0, &keys::FUNCTION_ATTRS))
            }

            /// The attributes written on its result.
            pub fn result_attrs(self, ir: &Ir) -> AttributeSet {
                AttributeSet::of(ir.attr(self.0, &keys::RESULT_ATTRS))
            }

            /// The attributes written on one parameter or argument.
            pub fn param_attrs(self, ir: &Ir, index: usize) -> AttributeSet {
                AttributeSet::of_param(ir.attr(self.0, &keys::PARAM_ATTRS), index)
            }
        }
    )*};
}

with_signature!(CallOp, FuncOp);

fn signature(ir: &Ir, op: Op) -> Option<Signature> {
    ir.attr(op, &keys::FUNCTION_TYPE)?.as_type()?.signature()
}

impl FuncOp {
    /// Its name.
    pub fn symbol(self, ir: &Ir) -> Symbol {
        ir.symbol_of(self.0).expect("a verified function has a name")
    }

    /// Whether it has no body.
    pub fn is_declaration(self, ir: &Ir) -> bool {
        ir.attr(self.0, &keys::DECLARATION).is_some()
    }

    /// Its parameters; none if it has no body.
    pub fn params(self, ir: &Ir) -> &[Value] {
        ir.entry_block(ir.body(self.0)).map_or(&[], |entry| ir.arguments(entry))
    }
}

impl CallOp {
    /// Its result, unless that is `void`.
    #[inline]
    pub fn result(self, ir: &Ir) -> Option<Value> {
        ir.results(self.0).first().copied()
    }

    /// The symbol that it calls, if the call is direct.
    #[inline]
    pub fn callee_symbol(self, ir: &Ir) -> Option<Symbol> {
        ir.as_constant(self.callee(ir))?.as_symbol()
    }

    /// What [`Ir::symbol`] says of the callee, if it is a function of the call's own type.
    pub fn callee_summary(self, ir: &Ir) -> Option<Attr> {
        let summary = ir.symbol(self.callee_symbol(ir)?)?;
        let same_type =
            summary.field(&keys::FUNCTION_TYPE) == ir.attr(self.0, &keys::FUNCTION_TYPE);
        (same_type && symbols::opcode(summary) == Some(Opcode::Func)).then_some(summary)
    }

    /// The name of the intrinsic that it calls, without `llvm.` but with any type suffixes.
    pub fn intrinsic(self, ir: &Ir) -> Option<&'static str> {
        std::str::from_utf8(self.callee_symbol(ir)?.text().strip_prefix(b"llvm.")?).ok()
    }

    /// Whether it calls the intrinsic `base`, such as `fshl` or `masked.gather`, at any types.
    /// `memcpy` does not match `llvm.memcpy.inline`.
    pub fn is_intrinsic(self, ir: &Ir, base: &str) -> bool {
        self.intrinsic_base(ir) == Some(base)
    }

    /// The name of the intrinsic that it calls, without `llvm.` and without type suffixes.
    pub fn intrinsic_base(self, ir: &Ir) -> Option<&'static str> {
        crate::intrinsics::base_of(self.callee_symbol(ir)?)
    }

    /// Its arguments. Argument `i` is operand `i + 1`.
    pub fn arguments(self, ir: &Ir) -> &[Value] {
        let operands = ir.operands(self.0);
        let bundled =
            self.bundle_sizes(ir).fold(0, |sum: usize, (_, size)| sum.saturating_add(size));
        operands.get(1..operands.len().saturating_sub(bundled)).unwrap_or_default()
    }

    fn bundle_sizes(self, ir: &Ir) -> impl Iterator<Item = (Name, usize)> + use<> {
        let bundles = ir.attr(self.0, &keys::BUNDLES).map_or(&[][..], Attr::items);
        bundles.iter().filter_map(|bundle| match *bundle.items() {
            [tag, size] => Some((tag.as_name()?, size.as_int()?.try_into().ok()?)),
            _ => None,
        })
    }

    /// Each operand bundle's tag and operands.
    pub fn bundles(self, ir: &Ir) -> impl Iterator<Item = (Name, &[Value])> {
        let mut rest = &ir.operands(self.0)[1 + self.arguments(ir).len()..];
        self.bundle_sizes(ir).map_while(move |(tag, size)| Some((tag, rest.split_off(..size)?)))
    }

    /// Whether the call or its callee has the function attribute `keyword` written on it.
    pub fn has_function_attr(self, ir: &Ir, keyword: impl Into<Name>) -> bool {
        let keyword = keyword.into();
        let of_callee = || self.callee_summary(ir)?.field(&keys::FUNCTION_ATTRS);
        self.function_attrs(ir).has(ir, keyword) || AttributeSet::of(of_callee()).has(ir, keyword)
    }

    /// Whether what it does depends on which threads run it together. Such a call is neither
    /// merged, moved nor copied, and the branches around it stay as they are.
    pub fn is_convergent(self, ir: &Ir) -> bool {
        let of_callee = || ir.symbol(self.callee_symbol(ir)?)?.field(&keys::FUNCTION_ATTRS);
        self.intrinsic(ir).is_some_and(crate::intrinsics::is_convergent)
            || self.function_attrs(ir).has(ir, name!("convergent"))
            || AttributeSet::of(of_callee()).has(ir, name!("convergent"))
    }

    /// Whether a `ret` of its result must follow it: it is `musttail`, or it deoptimizes.
    pub(crate) fn must_return_at_once(self, ir: &Ir) -> bool {
        ir.attr(self.0, &keys::TAIL) == Some(name!("musttail").into())
            || self.is_intrinsic(ir, "experimental.deoptimize")
    }

    /// Whether it passes a local value as `metadata`, which is no real use of the value.
    pub(crate) fn wraps_local(self, ir: &Ir) -> bool {
        let is_wrapped = |(param, &argument): (_, &Value)| {
            param == crate::types::metadata() && ir.as_constant(argument).is_none()
        };
        let takes_metadata = |ty: Type| ty.params().contains(&crate::types::metadata().as_attr());
        ir.attr(self.0, &keys::FUNCTION_TYPE).and_then(Attr::as_type).is_some_and(takes_metadata)
            && self.intrinsic(ir).is_some()
            && signature(ir, self.0)
                .is_some_and(|it| it.params.iter().zip(self.arguments(ir)).any(is_wrapped))
    }

    /// The parameters of `keyword` on one argument, or else on the callee's parameter.
    pub fn param_attr(
        self,
        ir: &Ir,
        index: usize,
        keyword: impl Into<Name>,
    ) -> Option<&'static [Attr]> {
        let keyword = keyword.into();
        let of_callee = || self.callee_summary(ir)?.field(&keys::PARAM_ATTRS);
        let own = self.param_attrs(ir, index).get(ir, keyword);
        own.or_else(|| AttributeSet::of_param(of_callee(), index).get(ir, keyword))
    }
}
