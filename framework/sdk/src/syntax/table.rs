//! The C interface between the reader and printer of `.mlir` files and a dialect, and the safe
//! wrappers of both sides. Dialects written in Rust need nothing from here.
#![allow(unsafe_code)]

use std::any::Any;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};

use super::{Reader, Sort, Writer, parser, printer};
use crate::abi::{Context, Slice, guarded};
use crate::declaration::DeclarationTable;
use crate::{Attr, Block, Field, Interface, Ir, Name, Op, Region, Span, Type, Value};

fn name_of_term(term: Attr) -> Option<(Sort, Name)> {
    let ty = term.as_type().map(|ty| (Sort::Type, ty.head()));
    ty.or_else(|| Some((Sort::Attribute, term.head()?)))
}

/// What the text of a region leaves out.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u32)]
pub enum RegionStyle {
    /// The label of an entry block that needs none.
    AnyBlocks,
    /// Likewise, and `{}` is one empty block.
    OneBlock,
    /// Likewise, and the last op.
    WithoutTerminator,
    /// All but its first op, which stands between the braces without the names of its results.
    FirstOp,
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
    /// The answer is the attribute here, which is written without this type.
    Literal(Span, Type),
    /// The answer is the attribute of this name, whose `<..>` is here.
    Stripped(Span, Name),
    /// The answer is the dictionary here, which holds attributes of the op.
    OpDictionary(Span),
    /// Adds the name here to the arguments of the next region.
    NamedArgument(Span, Type),
    /// Gives the last argument a location.
    ArgumentLocation(Attr),
    /// Adds the region that starts at this offset. If there is a name, an op of that name ends a
    /// block that has no terminator. The answer is no attribute, but the offset of the end.
    RegionAt(u32, RegionStyle, Name),
    /// Moves the last region to this position.
    MoveRegion(u32),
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
    /// An attribute with its type, even if that is the default.
    TypedTerm(Attr),
    /// An attribute without its type.
    Literal(Attr),
    /// An attribute of a dialect, without its name.
    Stripped(Attr),
    /// The name of an argument of the next region.
    ArgumentName(Value),
    /// The location of that argument, if it has one.
    ArgumentLocation,
    /// A region, with its braces.
    StyledRegion(Region, RegionStyle),
    /// A line break, and the op's indentation.
    NewLine,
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

    fn name() -> Name {
        crate::name!(Syntax::NAME)
    }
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

/// The dialect's side.
impl Syntax {
    /// The table for these declarations, if they need one. It lives for good.
    pub(crate) fn of(declarations: &'static DeclarationTable) -> Option<&'static Self> {
        let is_needed = declarations.all.iter().map(|it| it.declaration).any(|it| {
            it.hooks.is_some() || it.definition.syntax.is_some() || it.definition.sort != Sort::Op
        });
        let data = std::ptr::from_ref(declarations).cast();
        is_needed.then(|| &*Box::leak(Box::new(Self { read, write, check, data })))
    }

    fn declarations(&self) -> &DeclarationTable {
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
        let Some(declared) = table.declarations().get(sort, name) else { return Outcome::NoSyntax };
        let (declaration, ask) =
            (declared.declaration, &|request: ReadRequest| callback.ask(request));
        let end = match (declaration.definition.syntax, declaration.hooks) {
            (Some(_), _) => parser::read(ir, ask, declared, text.get(), *offset),
            (None, Some(hooks)) => {
                let mut reader = Reader::new(ir, ask, declaration.definition, text.get(), *offset);
                (hooks.read)(&mut reader).and_then(|()| reader.finish())
            }
            (None, None) => return Outcome::NoSyntax,
        };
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
        let key = op.some().map(|op| (Sort::Op, ir.op_name(op))).or_else(|| name_of_term(term));
        let Some(declared) = key.and_then(|(sort, name)| table.declarations().get(sort, name))
        else {
            return Outcome::NoSyntax;
        };
        let ask = &|request: WriteRequest<'_>| _ = callback.ask(request);
        let written = match (declared.declaration.definition.syntax, declared.declaration.hooks) {
            (Some(_), _) => printer::print(ir, ask, declared, op, term),
            (None, Some(hooks)) => {
                let mut writer = Writer::new(ir, declared.declaration.definition, op, term);
                (hooks.write)(&mut writer).and_then(|()| writer.finish(ask))
            }
            (None, None) => return Outcome::NoSyntax,
        };
        written.map_or(Outcome::Failed, |()| Outcome::Done)
    };
    // SAFETY: the host passes a live context.
    unsafe { guarded(context, run) }.unwrap_or(Outcome::Failed)
}

unsafe extern "C" fn check(table: &Syntax, context: *mut Context, term: Attr, span: Span) -> bool {
    let run = |ir: &mut Ir| {
        let Some((sort, name)) = name_of_term(term) else { return true };
        let checked = match table.declarations().get(sort, name) {
            Some(declared) => declared.check_term(ir, term),
            // A dialect that declares none of a sort takes them all.
            None if table.declarations().definitions().all(|it| it.sort != sort) => Ok(()),
            None => {
                Err(format!("the dialect `{}` has no `{}{name}`", name.dialect(), sort.sigil()))
            }
        };
        checked.map_err(|message| ir.error_at(span, message)).is_ok()
    };
    // SAFETY: the host passes a live context.
    unsafe { guarded(context, run) }.unwrap_or(false)
}
