//! How slots reach the body behind a shared `&Context`.
//!
//! Invariant: no reference to the body is held across a call into a hook that may edit it.

use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::Arc;

use phiral_sdk::abi::{self, Tag};
use phiral_sdk::{Block, Ir, Op, Region, Span, Value};

use crate::{Body, Context, Definition};

pub(crate) struct Access<'a> {
    body: NonNull<Body>,
    writable: bool,
    borrow: PhantomData<&'a mut Body>,
}

impl<'a> Access<'a> {
    pub(crate) fn shared(body: &'a Body) -> Self {
        Self { body: NonNull::from(body), writable: false, borrow: PhantomData }
    }

    pub(crate) fn exclusive(body: &'a mut Body) -> Self {
        Self { body: NonNull::from(body), writable: true, borrow: PhantomData }
    }

    /// An address that stays good through edits, as one from a reference would not.
    pub(super) fn storage(&self) -> *const abi::BodyStorage {
        self.body.as_ptr().cast_const().wrapping_byte_add(std::mem::offset_of!(Body, rows)).cast()
    }
}

/// Another entity of the module, kept for as long as the context that asked for it.
pub(crate) struct Neighbour<'a> {
    pub(crate) context: Box<Context<'a>>,
    pub(crate) op: Op,
    pub(super) body: Arc<Body>,
}

impl<'a> Neighbour<'a> {
    pub(super) fn new(asker: &Context<'a>, definition: Definition) -> Self {
        let Definition { body, op, table, declarations } = definition;
        let access = Access { body: NonNull::from(&*body), writable: false, borrow: PhantomData };
        let context = asker.beside(access).in_table(table).with_declarations(&declarations);
        context.look_from(body.parent_op(op));
        context.is_printing.set(asker.is_printing.get());
        Self { context: Box::new(context), op, body }
    }
}

/// A handle that can be checked against a body.
pub(super) trait Checked: Copy {
    const BLANK: Self;

    fn is_in(self, body: &Body) -> bool;

    /// Whether it may be edited, or referred to by an edit.
    #[inline]
    fn is_live(self, body: &Body) -> bool {
        self.is_in(body)
    }
}

impl Checked for Op {
    const BLANK: Self = Self::NONE;

    #[inline]
    fn is_in(self, body: &Body) -> bool {
        body.has_op(self)
    }

    #[inline]
    fn is_live(self, body: &Body) -> bool {
        body.has_op(self) && !body.op(self).is_erased()
    }
}

macro_rules! checked {
    ($($handle:ty: $test:ident),*) => {$(
        impl Checked for $handle {
            const BLANK: Self = Self::NONE;

            #[inline]
            fn is_in(self, body: &Body) -> bool {
                body.$test(self)
            }
        }
    )*};
}

checked!(Value: has_value, Block: has_block, Region: has_region);

impl Context<'_> {
    /// The body as it is now.
    #[inline]
    pub(crate) fn body(&self) -> &Body {
        // SAFETY: the body outlives the context, and by the invariant nothing is editing it.
        unsafe { self.access.body.as_ref() }
    }

    /// Looks at the body between two hooks. `look` must call none.
    pub fn read<R>(&self, look: impl FnOnce(&Body) -> R) -> R {
        look(self.body())
    }

    /// `handle`, or after blaming the plugin the blank one, which reads as nothing.
    #[inline]
    pub(super) fn known<H: Checked>(&self, handle: H) -> H {
        if handle.is_in(self.body()) {
            return handle;
        }
        self.fail("used a handle that does not belong to this function");
        H::BLANK
    }

    /// Runs `change` if the body may be edited and `is_sound` holds of it; else blames the plugin.
    #[inline(always)]
    pub(super) fn edit<R>(
        &self,
        slot: &str,
        is_sound: impl FnOnce(&Body) -> bool,
        change: impl FnOnce(&mut Body) -> R,
    ) -> Option<R> {
        if self.access.writable && is_sound(self.body()) {
            // SAFETY: the context borrows the body exclusively, `change` calls no hook, and by the
            // invariant no other reference is in use.
            return Some(change(unsafe { &mut *self.access.body.as_ptr() }));
        }
        self.refuse_edit(slot);
        None
    }

    #[cold]
    fn refuse_edit(&self, slot: &str) {
        self.fail(&match self.access.writable {
            true => format!(
                "called `{slot}` with an erased op, a foreign handle or an impossible position"
            ),
            false => format!("called `{slot}` from a hook that may only read"),
        });
    }

    pub(super) fn is_placeholder(&self, value: Value) -> bool {
        self.body().value(value).origin.tag == Tag::NONE
    }

    #[inline]
    pub(super) fn as_raw(&self) -> *mut abi::Context {
        std::ptr::from_ref(self).cast_mut().cast()
    }

    /// Lets host code read through the sdk, as a plugin would.
    pub fn with_ir<R>(&self, work: impl FnOnce(&Ir) -> R) -> R {
        // SAFETY: the wrapper does not outlive this call, and `&Ir` cannot edit.
        let result = work(&unsafe { Ir::from_raw(self.as_raw()) });
        self.settle(Span::default(), || "a plugin".to_owned());
        result
    }

    /// Lets host code edit through the sdk, as a plugin would.
    pub fn with_ir_mut<R>(&mut self, work: impl FnOnce(&mut Ir) -> R) -> R {
        // SAFETY: the wrapper does not outlive this call, and nothing else uses the context.
        let result = work(&mut unsafe { Ir::from_raw(self.as_raw()) });
        self.settle(Span::default(), || "a plugin".to_owned());
        result
    }

    /// Moves the top-level ops into a new op, for a pass that needs one to run on.
    pub fn wrap_top_level(&mut self) -> Op {
        self.edit("run", |_| true, Body::wrap_top_level).unwrap_or(Op::NONE)
    }

    /// Undoes [`wrap_top_level`](Self::wrap_top_level).
    pub fn unwrap_top_level(&mut self, wrapper: Op) {
        self.edit("run", |_| true, |body| body.unwrap_top_level(wrapper));
    }

    /// The context behind an `Ir` of this host.
    pub fn behind<R>(ir: &Ir, work: impl FnOnce(&Context<'_>) -> R) -> R {
        // SAFETY: every `Ir` wraps a live context of the one host in this process.
        work(unsafe { &*ir.as_raw().cast::<Context<'_>>() })
    }
}
