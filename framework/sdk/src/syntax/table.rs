//! The C interface between the reader and printer of `.mlir` files and a dialect, and the safe
//! wrappers of both sides. Dialects written in Rust need nothing from here.
#![allow(unsafe_code)]

use std::any::Any;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};

use rustc_hash::FxHashMap;

use super::{Reader, Writer};
use crate::abi::{Context, Slice, guarded};
use crate::{Attr, Block, Declaration, Field, Interface, Ir, Name, Op, Region, Span, Type, Value};

/// What a name belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(u32)]
pub enum Sort {
    /// An op.
    Op,
    /// A type.
    Type,
    /// An attribute.
    Attribute,
}

impl Sort {
    pub(crate) fn sigil(self) -> &'static str {
        ["", "!", "#"][self as usize]
    }

    fn of_term(term: Attr) -> Option<(Self, Name)> {
        let ty = term.as_type().map(|ty| (Self::Type, ty.head()));
        ty.or_else(|| Some((Self::Attribute, term.head()?)))
    }
}

/// How a dialect's hook ended.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u32)]
pub enum Outcome {
    /// That name has no syntax of its own.
    NoSyntax,
    /// It has read or printed everything.
    Done,
    /// Reading: it has reported an error. Printing: its syntax cannot express this one.
    Failed,
}

/// What a dialect asks of the reader. Parts of an op are added in order.
#[derive(Clone, Copy, Debug)]
#[repr(C, u32)]
pub enum ReadRequest {
    /// Adds the value that is named here as an operand.
    Operand(Span),
    /// Likewise, and checks its type.
    TypedOperand(Span, Type),
    /// Adds a result.
    Result(Type),
    /// Adds an attribute, or a parameter.
    Field(Field),
    /// Adds the attributes of the dictionary here.
    Dictionary(Span),
    /// Adds the block that is named here as a successor.
    Successor(Span),
    /// Adds `%name: type` to the arguments of the next region. The answer is its type.
    Argument(Span),
    /// Adds the region here.
    Region(Span),
    /// Adds a region without blocks.
    EmptyRegion,
    /// The answer is the type here.
    Type(Span),
    /// The answer is the attribute here.
    Attribute(Span),
}

/// What a dialect asks the printer to append.
#[derive(Clone, Copy)]
#[repr(C, u32)]
pub enum WriteRequest<'a> {
    /// These bytes.
    Text(Slice<'a, u8>),
    /// A type or an attribute.
    Term(Attr),
    /// The name of a value.
    Value(Value),
    /// The name of a block.
    Block(Block),
    /// `%name: type`, for an argument of the next region.
    Argument(Value),
    /// A region, with its braces.
    Region(Region),
}

/// The reader of a file, as a dialect's [`Syntax`] calls it back.
pub trait ReadHost {
    /// What is being built.
    fn ir(&self) -> &Ir;
    /// Does as asked. `None` means that it has reported an error.
    fn answer(&mut self, request: ReadRequest) -> Option<Attr>;
}

/// The printer of a file, as a dialect's [`Syntax`] calls it back.
pub trait WriteHost {
    /// What is being printed.
    fn ir(&self) -> &Ir;
    /// Does as asked.
    fn answer(&mut self, request: WriteRequest<'_>);
}

/// A way back into the host, for the length of one hook. It returns no attribute on failure.
#[repr(C)]
pub(super) struct Callback {
    state: *mut c_void,
    /// The request is a `ReadRequest` or a `WriteRequest`, according to the hook.
    call: unsafe extern "C" fn(state: *mut c_void, request: *const c_void) -> Attr,
}

impl Callback {
    /// `R` must be the sort of request that the running hook takes.
    fn ask<R>(&self, request: R) -> Option<Attr> {
        // SAFETY: the host made this callback for the running hook, which passes its own `R`.
        unsafe { (self.call)(self.state, (&raw const request).cast()) }.some()
    }

    /// Lends `answer` to `hook`. A panic in `answer` resumes once the hook has returned.
    fn lend<R: Copy, T>(
        answer: &mut dyn FnMut(R) -> Option<Attr>,
        hook: impl FnOnce(&Self) -> T,
    ) -> T {
        struct State<'a, R> {
            answer: &'a mut dyn FnMut(R) -> Option<Attr>,
            panic: Option<Box<dyn Any + Send>>,
        }
        unsafe extern "C" fn call<R: Copy>(state: *mut c_void, request: *const c_void) -> Attr {
            // SAFETY: `state` is the one below, and the interface fixes the type of the request.
            let (state, request) = unsafe { (&mut *state.cast::<State<'_, R>>(), *request.cast()) };
            if state.panic.is_none() {
                match panic::catch_unwind(AssertUnwindSafe(|| (state.answer)(request))) {
                    Ok(answer) => return answer.unwrap_or(Attr::NONE),
                    Err(payload) => state.panic = Some(payload),
                }
            }
            Attr::NONE
        }
        let mut state = State { answer, panic: None };
        let result = hook(&Self { state: (&raw mut state).cast(), call: call::<R> });
        state.panic.map_or(result, |payload| panic::resume_unwind(payload))
    }
}

type ReadHook = unsafe extern "C" fn(
    &Syntax,
    *mut Context,
    &Callback,
    Sort,
    Name,
    text: Slice<'_, u8>,
    offset: &mut usize,
) -> Outcome;

/// The interface through which a dialect reads, prints and checks its own syntax. A dialect whose
/// declarations have `syntax` clauses, or that declares types or attributes, offers it unasked.
#[repr(C)]
pub struct Syntax {
    read: ReadHook,
    /// Prints what follows the name of the op or, if there is none, of the term.
    write: unsafe extern "C" fn(&Self, *mut Context, &Callback, Op, Attr) -> Outcome,
    check: unsafe extern "C" fn(&Self, *mut Context, Attr, Span) -> bool,
    /// The dialect's own.
    data: *const c_void,
}

// SAFETY: `data` is never written through, and the hooks may run on any thread.
unsafe impl Sync for Syntax {}

// SAFETY: it is `repr(C)`, and the name changes with the layout.
unsafe impl Interface for Syntax {
    const NAME: &'static str = "phiral.syntax.1";
}

/// The host's side.
impl Syntax {
    /// Reads what follows `name` at `offset`, and moves `offset` past it.
    pub fn read(
        &self,
        host: &mut impl ReadHost,
        sort: Sort,
        name: Name,
        text: &[u8],
        offset: &mut usize,
    ) -> Outcome {
        let context = host.ir().as_raw();
        Callback::lend(&mut |request: ReadRequest| host.answer(request), |callback| {
            // SAFETY: the context is live, and the callback takes what this hook asks.
            unsafe { (self.read)(self, context, callback, sort, name, Slice::new(text), offset) }
        })
    }

    /// Prints what follows the name of `op`.
    pub fn write_op(&self, host: &mut impl WriteHost, op: Op) -> Outcome {
        self.write(host, op, Attr::NONE)
    }

    /// Prints what follows the name of a type or attribute.
    pub fn write_term(&self, host: &mut impl WriteHost, term: Attr) -> Outcome {
        self.write(host, Op::NONE, term)
    }

    fn write(&self, host: &mut impl WriteHost, op: Op, term: Attr) -> Outcome {
        let context = host.ir().as_raw();
        let mut answer = |request: WriteRequest<'_>| {
            host.answer(request);
            None
        };
        // SAFETY: the context is live, and the callback takes what this hook asks.
        Callback::lend(&mut answer, |callback| unsafe {
            (self.write)(self, context, callback, op, term)
        })
    }

    /// Whether a type or attribute is sound. If not, the dialect has reported it at `span`.
    pub fn check(&self, ir: &Ir, term: Attr, span: Span) -> bool {
        // SAFETY: the context is live.
        unsafe { (self.check)(self, ir.as_raw(), term, span) }
    }
}

type Declared = FxHashMap<(Sort, Name), &'static Declaration>;

/// The dialect's side.
impl Syntax {
    /// The table for these declarations, if they need one. It lives for good.
    pub(crate) fn of(all: impl Iterator<Item = &'static Declaration>) -> Option<&'static Self> {
        let needed = all.filter(|item| item.hooks.is_some() || item.sort != Sort::Op);
        let declared: Declared = needed.map(|item| ((item.sort, item.name.into()), item)).collect();
        (!declared.is_empty()).then(|| {
            let data = Box::into_raw(Box::new(declared)).cast_const().cast();
            &*Box::leak(Box::new(Self { read, write, check, data }))
        })
    }

    fn declared(&self) -> &Declared {
        // SAFETY: only our own hooks call this, and the host hands them the table that `of` made.
        unsafe { &*self.data.cast() }
    }
}

unsafe extern "C" fn read(
    table: &Syntax,
    context: *mut Context,
    callback: &Callback,
    sort: Sort,
    name: Name,
    text: Slice<'_, u8>,
    offset: &mut usize,
) -> Outcome {
    let run = |ir: &mut Ir| {
        let Some(declaration) = table.declared().get(&(sort, name)) else {
            return Outcome::NoSyntax;
        };
        let Some(hooks) = declaration.hooks else { return Outcome::NoSyntax };
        let ask = &|request: ReadRequest| callback.ask(request);
        let mut reader = Reader::new(ir, ask, declaration, text.get(), *offset);
        let end = (hooks.read)(&mut reader).and_then(|()| reader.finish());
        end.map(|end| *offset = end).map_or(Outcome::Failed, |()| Outcome::Done)
    };
    // SAFETY: the host passes a live context.
    unsafe { guarded(context, run) }.unwrap_or(Outcome::Failed)
}

unsafe extern "C" fn write(
    table: &Syntax,
    context: *mut Context,
    callback: &Callback,
    op: Op,
    term: Attr,
) -> Outcome {
    let run = |ir: &mut Ir| {
        let key = op.some().map(|op| (Sort::Op, ir.op_name(op))).or_else(|| Sort::of_term(term));
        let Some(declaration) = key.and_then(|key| table.declared().get(&key)) else {
            return Outcome::NoSyntax;
        };
        let Some(hooks) = declaration.hooks else { return Outcome::NoSyntax };
        let mut writer = Writer::new(ir, declaration, op, term);
        let ask = &|request: WriteRequest<'_>| _ = callback.ask(request);
        let written = (hooks.write)(&mut writer).and_then(|()| writer.finish(ask));
        written.map_or(Outcome::Failed, |()| Outcome::Done)
    };
    // SAFETY: the host passes a live context.
    unsafe { guarded(context, run) }.unwrap_or(Outcome::Failed)
}

unsafe extern "C" fn check(table: &Syntax, context: *mut Context, term: Attr, span: Span) -> bool {
    let run = |ir: &mut Ir| {
        let Some((sort, name)) = Sort::of_term(term) else { return true };
        let checked = match table.declared().get(&(sort, name)) {
            Some(declaration) => declaration.check_term(term),
            // A dialect that declares none of a sort takes them all.
            None if table.declared().keys().all(|key| key.0 != sort) => Ok(()),
            None => {
                Err(format!("the dialect `{}` has no `{}{name}`", name.dialect(), sort.sigil()))
            }
        };
        checked.map_err(|message| ir.error_at(span, message)).is_ok()
    };
    // SAFETY: the host passes a live context.
    unsafe { guarded(context, run) }.unwrap_or(false)
}
