//! The rules of LLVM IR, beyond the structure that the host checks for every dialect.
//!
//! Each op gets at most one error. Nothing here may assume that another op is valid, since the
//! generic form can hold anything. What is shared (a type, a constant, a symbol, a list of
//! attributes) is checked, and reported, once for each entity.

/// Fails the check with a message unless `$condition` holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            fail!($($message)+);
        }
    };
}

/// Fails the check with a message.
macro_rules! fail {
    ($($message:tt)+) => {
        return Err($crate::verify::message(format_args!($($message)+)))
    };
}

mod aliasing;
mod asm;
mod attachments;
mod attributes;
mod bundles;
mod by_form;
mod calls;
mod computations;
mod constants;
mod control;
mod convergence;
mod debug;
mod exceptions;
mod funclets;
mod functions;
mod globals;
mod intrinsic_calls;
mod keys;
mod memory;
mod metadata;
mod module_flags;
mod operands;
mod passed;
mod profiles;
mod ranges;
mod string_attributes;
mod tail_calls;
mod target_types;
mod types;

use std::fmt;

use phiral_sdk::{
    Attr, Block, Field, HandleSet, Ir, NESTING_LIMIT, Name, Op, OpParts, Origin, StaticName,
    Symbol, Traits, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::form::Form;
use crate::{Flags, Metadata, Opcode, Signature, TypeExt};
use passed::Passed;

type Check<T = ()> = Result<T, Box<str>>;

#[cold]
fn message(text: fmt::Arguments<'_>) -> Box<str> {
    text.to_string().into()
}

/// `ty` between backquotes.
fn quoted(ty: Type) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "`{}`", ty.display()))
}

/// A metadata operand as the text has it. Any other than a reference, a string or an integer is cut.
fn shown(term: Attr) -> String {
    match Metadata::of(term) {
        Metadata::Reference(symbol) => format!("`{symbol}`"),
        Metadata::String(text) => format!("\"{}\"", String::from_utf8_lossy(text)),
        Metadata::Constant(constant) if let Some(number) = constant.as_i64() => {
            format!("`{} {number}`", constant.ty.display())
        }
        _ => "`!{..}`".to_owned(),
    }
}

/// One op, with the parts that nearly every rule reads.
struct Site<'ir> {
    op: Op,
    opcode: Opcode,
    attrs: &'ir [Field],
    operands: &'ir [Value],
    /// The type of each operand.
    types: &'ir [Type],
    /// The type of its result, or `void`.
    result: Type,
    flags: Flags,
}

impl Site<'_> {
    fn attr(&self, key: &StaticName) -> Option<Attr> {
        Field::find(self.attrs, key)
    }

    fn has(&self, key: &StaticName) -> bool {
        self.attr(key).is_some()
    }

    /// The word in an attribute; empty if there is none.
    fn word(&self, key: &StaticName) -> &'static str {
        self.attr(key).and_then(Attr::as_str).unwrap_or_default()
    }

    /// The type in an attribute; `void` if there is none.
    fn type_attr(&self, key: &StaticName) -> Type {
        self.attr(key).and_then(Attr::as_type).unwrap_or_else(crate::types::void)
    }

    fn expect_result(&self, wanted: Type) -> Check {
        expect_result(self.opcode, self.result, wanted)
    }
}

fn expect_result(opcode: Opcode, actual: Type, wanted: Type) -> Check {
    ensure!(actual == wanted, "this `{opcode}` gives {}, not {}", quoted(wanted), quoted(actual));
    Ok(())
}

/// The function whose body is being checked.
#[derive(Default)]
struct Enclosing {
    /// None if the ops are in a region of another dialect.
    op: Option<Op>,
    signature: Option<Signature>,
    /// What its `landingpad`s give and its `resume`s take.
    exception_type: Option<Type>,
    has_local_escape: bool,
    has_convergence_control: bool,
    takes_swift_error: bool,
}

struct Verifier<'ir> {
    ir: &'ir Ir,
    function: Enclosing,
    depth: usize,
    /// Whether the constant being checked is held by metadata, which is no use of a global.
    is_in_metadata: bool,
    has_met_target_type: bool,
    /// Whether the search for a size has stopped at its limit.
    has_trusted_size: bool,
    passed: Box<Passed>,
    /// Whether `passed` may serve other entities.
    can_hand_on: bool,
    /// The constants that have been checked, and that only some ops may take.
    constants: HandleSet<Value>,
    /// The others that have been checked.
    free_constants: HandleSet<Value>,
    sizes: FxHashMap<Type, types::Size>,
    /// The nodes that named metadata has reached so far.
    reached: FxHashSet<Attr>,
}

/// Reports what is wrong with one entity's `ops`.
pub(crate) fn verify(ir: &Ir, ops: &[Op]) {
    let stamp = ir.module_stamp();
    let mut verifier = Verifier::new(ir, Passed::take(stamp));
    if stamp.is_none() {
        verifier.note_local_metadata(ops);
    }
    // Forms are worth learning only for handing on, and say nothing of `swifterror` operands.
    let mut doubtful = Vec::new();
    let wants_forms = stamp.is_some() && {
        doubtful.reserve(ops.len());
        doubtful.extend(ops.iter().filter(|&&op| !verifier.passes_by_form(op)));
        !doubtful.iter().any(|&op| operands::defines_swift_error(ir, op))
    };
    let (mut block, mut parent, mut types) = (None, None, Vec::with_capacity(16));
    for &op in if wants_forms { &doubtful } else { ops } {
        if ir.block_of(op) != block {
            block = ir.block_of(op);
            let owner = block.and_then(|block| body_owner(ir, block));
            if owner != parent {
                parent = owner;
                verifier.enter(owner);
            }
        }
        // An op before it may just have taught its form.
        if !(wants_forms && verifier.passes_by_form(op)) {
            let form = ir.form(op).filter(|_| wants_forms && verifier.function.op.is_some());
            verifier.check_in_full(op, form, parent.is_some(), &mut types);
        }
    }
    if let Some(stamp) = stamp.filter(|_| verifier.can_hand_on) {
        verifier.passed.keep(stamp);
    }
}

/// The op whose code `block` holds; none if `block` is the top of a module.
fn body_owner(ir: &Ir, block: Block) -> Option<Op> {
    let owner = ir.owner(ir.region_of(block)?)?;
    (!ir.declared_traits(owner).contains(Traits::SYMBOL_TABLE)).then_some(owner)
}

impl<'ir> Verifier<'ir> {
    fn new(ir: &'ir Ir, passed: Box<Passed>) -> Self {
        Self {
            ir,
            function: Enclosing::default(),
            depth: 0,
            is_in_metadata: false,
            has_met_target_type: false,
            has_trusted_size: false,
            passed,
            can_hand_on: true,
            constants: HandleSet::default(),
            free_constants: HandleSet::default(),
            sizes: FxHashMap::default(),
            reached: FxHashSet::default(),
        }
    }

    fn enter(&mut self, owner: Option<Op>) {
        let op = owner.filter(|&op| Opcode::of(self.ir, op) == Some(Opcode::Func));
        let signature = op.and_then(|op| signature(self.ir.attrs(op)));
        let sets = op.and_then(|op| self.ir.attr(op, &crate::keys::PARAM_ATTRS));
        let takes_swift_error = sets.and_then(operands::swift_error_index).is_some();
        self.function = Enclosing { op, signature, takes_swift_error, ..Enclosing::default() };
    }

    /// An attribute of the enclosing function.
    fn function_attr(&self, key: &StaticName) -> Option<Attr> {
        self.ir.attr(self.function.op?, key)
    }

    /// Runs a check of what is nested in a type, a constant or a node.
    fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> Check<T>) -> Check<T> {
        ensure!(self.depth <= 2 * NESTING_LIMIT, "this nests past the limit of {NESTING_LIMIT}");
        self.depth += 1;
        let outcome = check(self);
        self.depth -= 1;
        outcome
    }

    /// Runs a check that looks only at `term`, unless that has passed it in this `role`.
    #[inline]
    fn unless_passed(
        &mut self,
        role: Name,
        term: Attr,
        check: impl FnOnce(&Self) -> Check,
    ) -> Check {
        if !self.passed.pairs.contains(&role_key(role, term)) {
            check(self)?;
            self.passed.pairs.insert(role_key(role, term));
        }
        Ok(())
    }

    /// What the module says of `symbol`, which must be defined by an op that `accepts` allows.
    fn lookup(&self, symbol: Symbol, what: &str, accepts: fn(Opcode) -> bool) -> Check<Attr> {
        let Some(summary) = self.ir.symbol(symbol) else { fail!("`{symbol}` is not defined") };
        ensure!(crate::symbols::opcode(summary).is_some_and(accepts), "`{symbol}` is not {what}");
        Ok(summary)
    }

    /// `types` is room for those of the operands.
    #[inline(never)]
    fn check_in_full(
        &mut self,
        op: Op,
        form: Option<Form>,
        is_in_body: bool,
        types: &mut Vec<Type>,
    ) {
        let parts = self.ir.parts(op);
        let Some(opcode) = Opcode::from_name(parts.name) else { return };
        if let Err(message) = self.check_op(op, opcode, parts, is_in_body, types) {
            self.ir.error(op, message);
            self.can_hand_on = false;
        } else if let Some(form) = form {
            self.learn_form(op, opcode, form);
        }
    }

    #[inline(always)]
    fn check_op(
        &mut self,
        op: Op,
        opcode: Opcode,
        OpParts { attrs, operands, results, .. }: OpParts<'_>,
        is_in_body: bool,
        types: &mut Vec<Type>,
    ) -> Check {
        let ir = self.ir;
        if opcode.is_top_level() {
            ensure!(!is_in_body, "`ll.{opcode}` belongs at the top of a module");
        } else if opcode != Opcode::UseListOrder {
            ensure!(is_in_body, "`{opcode}` belongs in a function");
        }
        let mut result = crate::types::void();
        if let Some(&value) = results.first() {
            result = ir.type_of(value);
            self.check_value_type(result)?;
        }
        types.clear();
        for &value in operands {
            let is_free = match ir.origin(value) {
                Origin::Result(definer) => !operands::is_swift_error_slot(ir, definer),
                Origin::Constant(_) => self.free_constants.contains(value),
                _ => !self.function.takes_swift_error,
            };
            if !is_free {
                self.check_operand(op, opcode, types.len(), value)?;
            }
            types.push(ir.type_of(value));
        }
        let mut site = Site { op, opcode, attrs, operands, types, result, flags: Flags::NONE };
        let has_attachments = self.check_keys(&mut site)?;
        self.check_rules(&site)?;
        if has_attachments { self.check_attachments(&site) } else { Ok(()) }
    }

    #[inline(always)]
    fn check_rules(&mut self, site: &Site<'_>) -> Check {
        use Opcode::*;
        match site.opcode {
            Load | Store | Alloca | Fence | CmpXchg | AtomicRmw | VaArg => self.check_memory(site),
            Call | Invoke | CallBr => self.check_call(site),
            Ret | Br | Switch | IndirectBr | Unreachable | Phi => self.check_control(site),
            Resume | CatchSwitch | CatchRet | CleanupRet | LandingPad | CatchPad | CleanupPad => {
                self.check_exception_op(site)
            }
            UseListOrder | UseListOrderBb => self.check_use_order(site),
            Func => self.check_function(site),
            opcode if opcode.is_debug_record() => self.check_debug_record(site),
            opcode if opcode.is_top_level() => self.check_definition(site),
            _ => self.check_computing_op(site),
        }
    }
}

fn signature(attrs: &[Field]) -> Option<Signature> {
    Field::find(attrs, &crate::keys::FUNCTION_TYPE)?.as_type()?.signature()
}

/// Whether `word` is one of `words`, which stand between spaces.
fn is_one_of(word: &str, words: &str) -> bool {
    words.as_bytes().split(|&byte| byte == b' ').any(|known| known == word.as_bytes())
}

/// `words`, which stand between spaces, as a choice for a message.
fn choice(words: &str) -> String {
    let words: Vec<String> = words.split(' ').map(|word| format!("`{word}`")).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// The key under which a check of `term`, in the role `role`, is remembered.
fn role_key(role: Name, term: Attr) -> (Attr, Attr) {
    (role.as_attr(), term)
}
