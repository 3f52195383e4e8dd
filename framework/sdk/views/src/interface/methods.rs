//! Carries the calls of a Rust trait across the C boundary, as words.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::ffi::c_void;

use super::{Interface, Wire, WireReader, WireWriter};
use crate::abi::{Context, MethodTable, Reply, Slice, guarded};
use crate::{Ir, Name};

/// The `dyn` type of a trait from [`define_interface!`](crate::define_interface).
pub trait Dispatch: Sync + 'static {
    /// The name that it is attached under.
    const NAME: &'static str;
    #[doc(hidden)]
    const METHODS: u32;
    #[doc(hidden)]
    fn name() -> Name;
    #[doc(hidden)]
    fn caller(table: &'static Methods<Self>) -> &'static Self;
    #[doc(hidden)]
    fn serve(&self, ir: &mut Ir, method: u32, input: &mut WireReader<'_>, output: &mut WireWriter);
}

/// The table for an implementation of a trait from [`define_interface!`](crate::define_interface):
/// `Methods::<dyn Call>::of(&MyCall)`.
#[repr(C)]
pub struct Methods<I: ?Sized + 'static> {
    head: Head,
    /// Only the library that made the table reads this.
    implementation: *const I,
}

/// What a table of this library starts with, whatever its trait.
#[repr(C)]
struct Head {
    table: MethodTable,
    interface: TypeId,
    serve: unsafe fn(*const Head, &mut Ir, u32, &mut WireReader<'_>, &mut WireWriter),
}

// SAFETY: the pointer stands for a `&'static I`, and a `Dispatch` is `Sync`.
unsafe impl<I: Dispatch + ?Sized> Sync for Methods<I> {}

// SAFETY: it starts with a `MethodTable`, which is all that other libraries read.
unsafe impl<I: Dispatch + ?Sized> Interface for Methods<I> {
    const NAME: &'static str = I::NAME;

    #[inline]
    fn name() -> Name {
        I::name()
    }
}

impl<I: Dispatch + ?Sized> Methods<I> {
    /// The table that calls `implementation`.
    pub const fn of(implementation: &'static I) -> Self {
        let table = MethodTable { count: I::METHODS, call: answer };
        Self {
            head: Head { table, interface: TypeId::of::<I>(), serve: serve::<I> },
            implementation,
        }
    }

    /// What to call: the implementation itself if it is in this library, which spares the words.
    #[inline]
    pub(super) fn caller(&'static self) -> &'static I {
        let own: unsafe extern "C" fn(_, _, _, Slice<'_, u32>, &Reply) -> bool = answer;
        if std::ptr::fn_addr_eq(self.head.table.call, own)
            && self.head.interface == TypeId::of::<I>()
        {
            // SAFETY: `of` has made this table here, and for this very trait.
            return unsafe { &*self.implementation };
        }
        I::caller(self)
    }

    /// Whether its owner was built with the method at this position.
    #[doc(hidden)]
    #[inline]
    pub fn knows(&self, method: u32) -> bool {
        method < self.head.table.count
    }

    /// The result of a method. After a failure, which the host knows of, it is made of zeros.
    #[doc(hidden)]
    pub fn call<R: Wire>(&self, ir: &Ir, method: u32, arguments: &WireWriter) -> R {
        unsafe extern "C" fn give(state: *mut c_void, words: Slice<'_, u32>) {
            // SAFETY: `state` is the writer below, which nothing else touches meanwhile.
            unsafe { &mut *state.cast::<WireWriter>() }.0.extend_from_slice(words.get());
        }
        let mut result = WireWriter::default();
        let reply = Reply { state: (&raw mut result).cast(), give };
        let (table, arguments) = (std::ptr::from_ref(self).cast(), Slice::new(&arguments.0));
        // SAFETY: the function gets its own table, a live context, and words that outlive the call.
        if !unsafe { (self.head.table.call)(table, ir.as_raw(), method, arguments, &reply) } {
            ir.stop_if_interrupted();
        }
        R::read(&mut WireReader(&result.0))
    }
}

/// Not generic and never inlined, so that it has one address in each library.
#[inline(never)]
unsafe extern "C" fn answer(
    table: *const MethodTable,
    context: *mut Context,
    method: u32,
    arguments: Slice<'_, u32>,
    reply: &Reply,
) -> bool {
    let (head, mut result) = (table.cast::<Head>(), WireWriter::default());
    // SAFETY: only `Methods::of` hands out this function, and its caller passes that table back,
    // with a live context and a reply of its own.
    unsafe {
        let arguments = &mut WireReader(arguments.get());
        let served =
            guarded(context, |ir| ((*head).serve)(head, ir, method, arguments, &mut result));
        served.map(|()| (reply.give)(reply.state, Slice::new(&result.0))).is_some()
    }
}

/// # Safety
/// `head` must be that of a `Methods<I>`.
unsafe fn serve<I: Dispatch + ?Sized>(
    head: *const Head,
    ir: &mut Ir,
    method: u32,
    input: &mut WireReader<'_>,
    output: &mut WireWriter,
) {
    // SAFETY: the caller vouches for the table, whose implementation lives for good.
    unsafe { &*(*head.cast::<Methods<I>>()).implementation }.serve(ir, method, input, output);
}

/// Defines an interface as a trait. Its callers and its implementations may be in libraries that
/// different compilers have built.
///
/// ```
/// use phiral_sdk::{Attachment, Ir, Methods, Op};
///
/// phiral_sdk::define_interface! {
///     /// An op that takes time.
///     pub trait Latency = "timing.latency" {
///         /// How many cycles it takes.
///         fn cycles(&self, ir: &Ir, op: Op) -> u32 { 1 }
///     }
/// }
///
/// struct Division;
///
/// impl Latency for Division {
///     fn cycles(&self, ir: &Ir, op: Op) -> u32 {
///         ir.type_of(ir.result(op)).int_width().unwrap_or(64)
///     }
/// }
///
/// phiral_sdk::register!(Attachment::new("ll.udiv", &Methods::<dyn Latency>::of(&Division)));
///
/// fn cycles(ir: &Ir, op: Op) -> u32 {
///     ir.op_interface::<dyn Latency>(op).map_or(1, |latency| latency.cycles(ir, op))
/// }
/// ```
///
/// Each method takes `&Ir` or `&mut Ir`, then arguments that are [`Wire`], as its result is. Each
/// has a default, which also answers for an implementation that was built before the method was
/// added. So add methods only at the end.
#[macro_export]
macro_rules! define_interface {
    (
        $(#[$about:meta])*
        $visibility:vis trait $trait:ident = $name:literal {$(
            $(#[$method_about:meta])*
            fn $method:ident(&self, $ir:ident: $ir_type:ty $(, $argument:ident: $type:ty)* $(,)?)
            $(-> $result:ty)? $default:block
        )*}
    ) => {
        $(#[$about])*
        #[allow(unused_variables)]
        $visibility trait $trait: Sync + 'static {$(
            $(#[$method_about])*
            fn $method(&self, $ir: $ir_type $(, $argument: $type)*) $(-> $result)? $default
        )*}

        const _: () = {
            #[allow(non_camel_case_types)]
            enum Position { $($method),* }

            struct Defaults;

            impl $trait for Defaults {}

            impl $trait for $crate::Methods<dyn $trait> {$(
                fn $method(&self, $ir: $ir_type $(, $argument: $type)*) $(-> $result)? {
                    if !self.knows(Position::$method as u32) {
                        return Defaults.$method($ir $(, $argument)*);
                    }
                    let words = &mut $crate::WireWriter::default();
                    $($crate::Wire::write(&$argument, words);)*
                    self.call($ir, Position::$method as u32, words)
                }
            )*}

            impl $crate::Dispatch for dyn $trait {
                const NAME: &'static str = $name;
                const METHODS: u32 = [$(Position::$method),*].len() as u32;

                #[inline]
                fn name() -> $crate::Name {
                    $crate::name!($name)
                }

                #[inline]
                fn caller(table: &'static $crate::Methods<Self>) -> &'static Self {
                    table
                }

                #[allow(unused_variables)]
                fn serve(
                    &self,
                    ir: &mut $crate::Ir,
                    method: u32,
                    input: &mut $crate::WireReader<'_>,
                    output: &mut $crate::WireWriter,
                ) {$(
                    if method == Position::$method as u32 {
                        $(let $argument: $type = $crate::Wire::read(input);)*
                        $crate::Wire::write(&self.$method(ir $(, $argument)*), output);
                    }
                )*}
            }
        };
    };
}
