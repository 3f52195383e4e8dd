//! The C interface between the machine and a dialect's semantics, with a safe face on each side.
//! A dialect written in Rust needs only [`SemanticsTable::of`].
#![allow(unsafe_code, missing_docs)]

use std::ffi::c_void;
use std::marker::PhantomData;

use super::{
    Action, Argument, Cell, Effects, Extent, Flow, Global, Object, Scalar, Semantics, Step, Stop,
    Storage, Word,
};
use phiral_views::abi::guard::catch_aloud;
use phiral_views::abi::{Context, Slice, guarded};
use phiral_views::{Attr, Interface, Ir, Op, Symbol, Traits, Type};

/// The one doubt after which a run is still a real execution.
pub const CHOICE: &str = "the outcome depends on a nondeterministic choice";

/// Borrowed items that may be changed. `data` is never null.
#[repr(C)]
pub struct SliceMut<'a, T> {
    data: *mut T,
    length: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T> SliceMut<'a, T> {
    #[inline]
    pub fn new(items: &'a mut [T]) -> Self {
        Self { data: items.as_mut_ptr(), length: items.len(), borrow: PhantomData }
    }

    #[inline]
    pub fn get(self) -> &'a mut [T] {
        // SAFETY: it was made from an exclusive reference, and is consumed here.
        unsafe { std::slice::from_raw_parts_mut(self.data, self.length) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u32)]
pub enum StopKind {
    Undefined,
    Unsupported,
}

/// The values of one step. [`Step`] explains the fields.
#[repr(C)]
pub struct RawStep<'a> {
    pub operands: Slice<'a, Word>,
    pub operand_ends: Slice<'a, u32>,
    pub results: SliceMut<'a, Word>,
    pub is_resumed: bool,
    pub resumed: Slice<'a, Word>,
    pub surplus: Slice<'a, Word>,
    pub counter: &'a mut u64,
    pub filler: u64,
}

/// The host's machine, for the length of one step.
#[repr(C)]
pub struct Machine<'a> {
    data: *mut c_void,
    table: &'static ServiceTable,
    borrow: PhantomData<&'a mut ()>,
}

/// The [`Services`] as C functions, each of which takes the machine's data. It only grows at its end.
#[repr(C)]
pub struct ServiceTable {
    size: usize,
    stop: unsafe extern "C" fn(*mut c_void, kind: StopKind, message: Slice<'_, u8>) -> bool,
    pass: unsafe extern "C" fn(*mut c_void, words: Slice<'_, Word>) -> bool,
    print: unsafe extern "C" fn(*mut c_void, bytes: Slice<'_, u8>) -> bool,
    charge: unsafe extern "C" fn(*mut c_void, steps: u64) -> bool,
    address_of: unsafe extern "C" fn(*mut c_void, symbol: Symbol, pointer: &mut Word) -> bool,
    symbol_of: unsafe extern "C" fn(*mut c_void, object: Object, symbol: &mut Attr) -> bool,
    allocate: unsafe extern "C" fn(
        *mut c_void,
        storage: Storage,
        size: u64,
        align: u64,
        zeroed: bool,
        pointer: &mut Word,
    ) -> bool,
    free: unsafe extern "C" fn(*mut c_void, pointer: Word) -> bool,
    set_alive: unsafe extern "C" fn(*mut c_void, object: Object, alive: bool) -> bool,
    stack_height: unsafe extern "C" fn(*mut c_void, height: &mut u64) -> bool,
    cut_stack: unsafe extern "C" fn(*mut c_void, height: u64) -> bool,
    extent: unsafe extern "C" fn(*mut c_void, pointer: Word, extent: &mut Extent) -> bool,
    expose: unsafe extern "C" fn(*mut c_void, object: Object) -> bool,
    read: unsafe extern "C" fn(
        *mut c_void,
        pointer: Word,
        align: u64,
        expected: Scalar,
        cells: SliceMut<'_, Cell>,
    ) -> bool,
    write: unsafe extern "C" fn(
        *mut c_void,
        pointer: Word,
        align: u64,
        cells: Slice<'_, Cell>,
    ) -> bool,
    doubt: unsafe extern "C" fn(*mut c_void, reason: Slice<'_, u8>) -> bool,
    trust_no_aliasing: unsafe extern "C" fn(*mut c_void) -> bool,
    trust_unchanged: unsafe extern "C" fn(*mut c_void, object: Object) -> bool,
    promise: unsafe extern "C" fn(*mut c_void, effects: Effects) -> bool,
    observe: unsafe extern "C" fn(
        *mut c_void,
        name: Slice<'_, u8>,
        arguments: Slice<'_, Argument<'_>>,
    ) -> bool,
    call_unknown: unsafe extern "C" fn(
        *mut c_void,
        name: Slice<'_, u8>,
        effects: Effects,
        arguments: Slice<'_, Argument<'_>>,
        returns: Slice<'_, Scalar>,
        results: SliceMut<'_, Word>,
    ) -> bool,
    has_weak_symbols: unsafe extern "C" fn(*mut c_void) -> bool,
    variant: unsafe extern "C" fn(*mut c_void, &mut Word, u32) -> bool,
    allow: unsafe extern "C" fn(*mut c_void, u32) -> bool,
}

/// Declares each service as a trait method, and the two ends of a call through its slot.
macro_rules! services {
    ($(fn $name:ident($($argument:ident: $type:ty),*);)*) => {
        /// What the host's machine does for an op. [`Step`] explains the methods. False means that
        /// there is no answer, or that the run stops and the machine knows why.
        pub trait Services {
            $(fn $name(&mut self, $($argument: $type),*) -> bool;)*
        }

        impl<'a> Machine<'a> {
            #[inline]
            pub fn new<S: Services>(services: &'a mut S) -> Self {
                $(unsafe extern "C" fn $name<S: Services>(
                    data: *mut c_void,
                    $($argument: $type),*
                ) -> bool {
                    // SAFETY: `data` is the exclusive reference that this table was paired with.
                    let services = unsafe { &mut *data.cast::<S>() };
                    catch_aloud(|| services.$name($($argument),*)).unwrap_or(false)
                })*
                let table = const {
                    &ServiceTable { size: size_of::<ServiceTable>(), $($name: $name::<S>),* }
                };
                Self { data: std::ptr::from_mut(services).cast(), table, borrow: PhantomData }
            }

            $(#[inline]
            pub(super) fn $name(&mut self, $($argument: $type),*) -> bool {
                // SAFETY: the data belongs to the table, and `serve` has checked the table's size.
                unsafe { (self.table.$name)(self.data, $($argument),*) }
            })*
        }
    };
}

services! {
    fn stop(kind: StopKind, message: Slice<'_, u8>);
    fn pass(words: Slice<'_, Word>);
    fn print(bytes: Slice<'_, u8>);
    fn charge(steps: u64);
    fn address_of(symbol: Symbol, pointer: &mut Word);
    fn symbol_of(object: Object, symbol: &mut Attr);
    fn allocate(storage: Storage, size: u64, align: u64, zeroed: bool, pointer: &mut Word);
    fn free(pointer: Word);
    fn set_alive(object: Object, alive: bool);
    fn stack_height(height: &mut u64);
    fn cut_stack(height: u64);
    fn extent(pointer: Word, extent: &mut Extent);
    fn expose(object: Object);
    fn read(pointer: Word, align: u64, expected: Scalar, cells: SliceMut<'_, Cell>);
    fn write(pointer: Word, align: u64, cells: Slice<'_, Cell>);
    fn doubt(reason: Slice<'_, u8>);
    fn trust_no_aliasing();
    fn trust_unchanged(object: Object);
    fn promise(effects: Effects);
    fn observe(name: Slice<'_, u8>, arguments: Slice<'_, Argument<'_>>);
    fn call_unknown(
        name: Slice<'_, u8>,
        effects: Effects,
        arguments: Slice<'_, Argument<'_>>,
        returns: Slice<'_, Scalar>,
        results: SliceMut<'_, Word>
    );
    fn has_weak_symbols();
    fn variant(word: &mut Word, index: u32);
    fn allow(conduct: u32);
}

/// Takes a list that a hook answers with.
#[repr(C)]
struct Sink<'a, T> {
    list: *mut c_void,
    extend: unsafe extern "C" fn(*mut c_void, Slice<'_, T>),
    borrow: PhantomData<&'a mut ()>,
}

impl<T: Copy> Sink<'_, T> {
    fn collect(ask: impl FnOnce(Sink<'_, T>) -> bool) -> Option<Vec<T>> {
        unsafe extern "C" fn extend<T: Copy>(list: *mut c_void, items: Slice<'_, T>) {
            // SAFETY: `list` is the vector below, which nothing else touches meanwhile.
            unsafe { &mut *list.cast::<Vec<T>>() }.extend_from_slice(items.get());
        }
        let mut list = Vec::new();
        let sink = Sink { list: (&raw mut list).cast(), extend: extend::<T>, borrow: PhantomData };
        ask(sink).then_some(list)
    }

    fn give(self, items: &[T]) {
        // SAFETY: the list belongs to the function.
        unsafe { (self.extend)(self.list, Slice::new(items)) }
    }
}

/// A dialect's [`Semantics`] as C functions, for `Dialect::implements`.
#[repr(C)]
pub struct SemanticsTable {
    /// Returns an action, or null after a panic. Given a function, it prepares the entry.
    prepare: unsafe extern "C" fn(*mut Context, Op) -> *mut c_void,
    run: unsafe extern "C" fn(
        *mut Context,
        *mut c_void,
        RawStep<'_>,
        Machine<'_>,
        &mut Flow,
    ) -> bool,
    release: unsafe extern "C" fn(*mut c_void),
    scalars: unsafe extern "C" fn(*mut Context, Type, Sink<'_, Scalar>) -> bool,
    constant: unsafe extern "C" fn(*mut Context, Type, Attr, RawStep<'_>, Machine<'_>) -> bool,
    global: unsafe extern "C" fn(*mut Context, Op, &mut Global) -> bool,
    program: unsafe extern "C" fn(*mut Context, Symbol, Sink<'_, Symbol>) -> bool,
}

// SAFETY: the table is `repr(C)`, and this is the only layout that has had this name.
unsafe impl Interface for SemanticsTable {
    const NAME: &'static str = "phiral.semantics";
}

/// An action that the host holds.
pub struct Prepared {
    action: *mut c_void,
    table: &'static SemanticsTable,
}

/// The host's side. Each method asks the hook of the same name.
impl SemanticsTable {
    pub fn prepare(&'static self, ir: &Ir, op: Op) -> Option<Prepared> {
        // SAFETY: the context is live.
        let action = unsafe { (self.prepare)(ir.as_raw(), op) };
        (!action.is_null()).then(|| Prepared { action, table: self })
    }

    pub fn scalars(&self, ir: &Ir, ty: Type) -> Option<Vec<Scalar>> {
        // SAFETY: the context is live.
        Sink::collect(|sink| unsafe { (self.scalars)(ir.as_raw(), ty, sink) })
    }

    pub fn constant(
        &self,
        ir: &Ir,
        ty: Type,
        value: Attr,
        step: RawStep<'_>,
        machine: Machine<'_>,
    ) -> bool {
        // SAFETY: the context is live.
        unsafe { (self.constant)(ir.as_raw(), ty, value, step, machine) }
    }

    pub fn global(&self, ir: &Ir, op: Op) -> Option<Global> {
        let mut global = Global::default();
        // SAFETY: the context is live.
        unsafe { (self.global)(ir.as_raw(), op, &mut global) }.then_some(global)
    }

    pub fn program(&self, ir: &Ir, main: Symbol) -> Option<Vec<Symbol>> {
        // SAFETY: the context is live.
        Sink::collect(|sink| unsafe { (self.program)(ir.as_raw(), main, sink) })
    }
}

impl Prepared {
    /// Runs the action; none if the run stops.
    #[inline]
    pub fn run(&self, ir: &Ir, step: RawStep<'_>, machine: Machine<'_>) -> Option<Flow> {
        let mut flow = Flow::Next;
        // SAFETY: the context is live, and the action came from this table.
        unsafe { (self.table.run)(ir.as_raw(), self.action, step, machine, &mut flow) }
            .then_some(flow)
    }
}

impl Drop for Prepared {
    fn drop(&mut self) {
        // SAFETY: the action came from this table, and is released once.
        unsafe { (self.table.release)(self.action) }
    }
}

/// The dialect's side.
impl SemanticsTable {
    /// The table of `S`.
    pub const fn of<S: Semantics>() -> Self {
        Self {
            prepare: prepare::<S>,
            run,
            release,
            scalars: scalars::<S>,
            constant: constant::<S>,
            global: global::<S>,
            program: program::<S>,
        }
    }
}

/// Runs `body` on a [`Step`], and tells the machine why it stopped if it did.
#[inline]
fn serve<'a, R>(
    ir: &'a Ir,
    raw: RawStep<'a>,
    machine: Machine<'a>,
    body: impl FnOnce(&mut Step<'a>) -> Result<R, Stop>,
) -> Option<R> {
    assert!(machine.table.size >= size_of::<ServiceTable>(), "the dialect needs a newer phiral");
    let mut step = Step::new(ir, raw, machine);
    let outcome = body(&mut step);
    if let Err(Stop(Some(stop))) = &outcome {
        step.machine.stop(stop.0, Slice::of_str(&stop.1));
    }
    outcome.ok()
}

unsafe extern "C" fn prepare<S: Semantics>(context: *mut Context, op: Op) -> *mut c_void {
    let hook = |ir: &mut Ir| {
        let is_function = ir.declared_traits(op).contains(Traits::FUNCTION);
        let action = if is_function { S::enter(ir, op) } else { S::prepare(ir, op) };
        let action = action.unwrap_or_else(|stop| Action::new(move |_| Err(stop.clone())));
        Box::into_raw(Box::new(action)).cast()
    };
    // SAFETY: the host passes a live context.
    unsafe { guarded(context, hook) }.unwrap_or(std::ptr::null_mut())
}

unsafe extern "C" fn run(
    context: *mut Context,
    action: *mut c_void,
    step: RawStep<'_>,
    machine: Machine<'_>,
    flow: &mut Flow,
) -> bool {
    // SAFETY: the host passes a live context, and an action that `prepare` boxed.
    let outcome = unsafe {
        let action = &*action.cast::<Action>();
        guarded(context, |ir| serve(ir, step, machine, |step| (action.0)(step)))
    };
    outcome.flatten().map(|next| *flow = next).is_some()
}

unsafe extern "C" fn release(action: *mut c_void) {
    // SAFETY: `prepare` boxed it, and the host does not use it again.
    let action = unsafe { Box::from_raw(action.cast::<Action>()) };
    // Nothing may unwind into the host, and a panic here has no run left to fail.
    catch_aloud(|| drop(action)).ok();
}

unsafe extern "C" fn scalars<S: Semantics>(
    context: *mut Context,
    ty: Type,
    sink: Sink<'_, Scalar>,
) -> bool {
    // SAFETY: the host passes a live context.
    let found = unsafe { guarded(context, |ir| S::scalars(ir, ty)) };
    found.flatten().map(|scalars| sink.give(&scalars)).is_some()
}

unsafe extern "C" fn constant<S: Semantics>(
    context: *mut Context,
    ty: Type,
    value: Attr,
    step: RawStep<'_>,
    machine: Machine<'_>,
) -> bool {
    let hook = |ir: &mut Ir| serve(ir, step, machine, |step| S::constant(step, ty, value));
    // SAFETY: the host passes a live context.
    unsafe { guarded(context, hook) }.flatten().is_some()
}

unsafe extern "C" fn global<S: Semantics>(
    context: *mut Context,
    op: Op,
    global: &mut Global,
) -> bool {
    // SAFETY: the host passes a live context.
    let found = unsafe { guarded(context, |ir| S::global(ir, op)) };
    found.flatten().map(|found| *global = found).is_some()
}

unsafe extern "C" fn program<S: Semantics>(
    context: *mut Context,
    main: Symbol,
    sink: Sink<'_, Symbol>,
) -> bool {
    // SAFETY: the host passes a live context.
    let found = unsafe { guarded(context, |ir| S::program(ir, main)) };
    found.map(|functions| sink.give(&functions)).is_some()
}
