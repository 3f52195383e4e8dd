//! Describing how a value is computed, in any dialect.
//!
//! ```
//! use phiral_sdk::matchers::*;
//!
//! fn is_product_plus_factor(ir: &phiral_sdk::Ir, value: phiral_sdk::Value) -> bool {
//!     let [x, y] = &Var::many();
//!     op("arith.addi", (op("arith.muli", (x, y)).one_use(), x)).matches(ir, value)
//! }
//! ```
//!
//! A commutative op matches with its operands in either order. Every choice is tried, so a match
//! is found wherever there is one.

use std::cell::Cell;

use crate::builtin::BuiltinAttr;
use crate::semantics::arithmetic::Int;
use crate::{Ir, Name, Traits, Value};

/// The rest of a match, which says whether it holds with the variables as they are bound now.
pub type Rest<'a> = &'a mut dyn FnMut() -> bool;

/// A description of a value. A [`Value`] matches only itself.
pub trait Matcher: Sized {
    /// Binds variables in each way that fits `value`, until `rest` holds. If it never does, the
    /// variables are left as they were.
    fn search(&self, ir: &Ir, value: Value, rest: Rest<'_>) -> bool;

    /// Whether it describes `value`. If so, its variables are bound.
    fn matches(&self, ir: &Ir, value: Value) -> bool {
        self.search(ir, value, &mut || true)
    }

    /// A value that both describe, as in `constant().and(c)`.
    fn and(self, other: impl Matcher) -> impl Matcher {
        from_fn(move |ir, value, rest| {
            self.search(ir, value, &mut || other.search(ir, value, rest))
        })
    }

    /// A value that either describes.
    fn or(self, other: impl Matcher) -> impl Matcher {
        from_fn(move |ir, value, rest| {
            self.search(ir, value, rest) || other.search(ir, value, rest)
        })
    }

    /// Such a value that also passes `test`, which may read the variables of `self`.
    fn when(self, test: impl Fn(&Ir, Value) -> bool) -> impl Matcher {
        from_fn(move |ir, value, rest| self.search(ir, value, &mut || test(ir, value) && rest()))
    }

    /// Such a value that has one use, debug ops aside.
    fn one_use(self) -> impl Matcher {
        self.when(|ir, value| {
            let mut uses = ir.uses(value).filter(|site| !ir.is_debug(site.op));
            uses.next().is_some() && uses.next().is_none()
        })
    }
}

/// Matches any value and keeps it. From then on it matches only that value, so it may stand
/// twice in one matcher.
#[derive(Default, Debug)]
pub struct Var(Cell<Option<Value>>);

impl Var {
    /// Unbound variables, as in `let [x, y] = &Var::many();`.
    pub fn many<const N: usize>() -> [Self; N] {
        std::array::from_fn(|_| Self::default())
    }

    /// Its value. Panics unless a match has bound it.
    #[track_caller]
    pub fn get(&self) -> Value {
        self.0.get().expect("no match has bound this variable")
    }
}

impl Matcher for &Var {
    fn search(&self, _: &Ir, value: Value, rest: Rest<'_>) -> bool {
        if let Some(bound) = self.0.get() {
            return bound == value && rest();
        }
        self.0.set(Some(value));
        let holds = rest();
        self.0.set(holds.then_some(value));
        holds
    }
}

impl Matcher for Value {
    fn search(&self, _: &Ir, value: Value, rest: Rest<'_>) -> bool {
        *self == value && rest()
    }
}

struct FromFn<F>(F);

impl<F: Fn(&Ir, Value, Rest<'_>) -> bool> Matcher for FromFn<F> {
    fn search(&self, ir: &Ir, value: Value, rest: Rest<'_>) -> bool {
        self.0(ir, value, rest)
    }
}

/// A matcher of your own, whose [`search`](Matcher::search) this is.
pub fn from_fn(search: impl Fn(&Ir, Value, Rest<'_>) -> bool) -> impl Matcher {
    FromFn(search)
}

/// Any value.
pub fn any() -> impl Matcher {
    from_fn(|_, _, rest| rest())
}

/// A pooled constant, or the result of a constant op.
pub fn constant() -> impl Matcher {
    any().when(|ir, value| ir.constant_value(value).is_some())
}

/// A builtin integer constant that is `wanted`, wrapped to its width.
pub fn int(wanted: i64) -> impl Matcher {
    any().when(move |ir, value| {
        let found = ir.constant_value(value).and_then(BuiltinAttr::to_int);
        found.is_some_and(|found| found == Int::new(found.width(), wanted))
    })
}

/// The only result of an op called `name`, whose operands a tuple of matchers describes.
pub fn op(name: impl Into<Name>, operands: impl Operands) -> impl Matcher {
    let name = name.into();
    from_fn(move |ir, value, rest| {
        let is_wanted = |&op: &crate::Op| ir.op_name(op) == name && ir.results(op).len() == 1;
        let Some(op) = ir.defining_op(value).filter(is_wanted) else { return false };
        operands.search_each(ir, ir.operands(op), rest)
            || matches!(*ir.operands(op), [left, right]
                if ir.has(op, Traits::COMMUTATIVE) && operands.search_each(ir, &[right, left], rest))
    })
}

/// A tuple of up to five matchers.
pub trait Operands {
    /// [`Matcher::search`], with one value for each matcher.
    fn search_each(&self, ir: &Ir, values: &[Value], rest: Rest<'_>) -> bool;
}

macro_rules! search_in_turn {
    ($ir:ident $rest:ident) => { $rest() };
    ($ir:ident $rest:ident $matcher:ident $value:ident $($later:ident)*) => {
        $matcher.search($ir, $value, &mut || search_in_turn!($ir $rest $($later)*))
    };
}

macro_rules! operands {
    ($($type:ident $matcher:ident $value:ident),*) => {
        impl<$($type: Matcher),*> Operands for ($($type,)*) {
            fn search_each(&self, _ir: &Ir, values: &[Value], rest: Rest<'_>) -> bool {
                let (($($matcher,)*), &[$($value),*]) = (self, values) else { return false };
                search_in_turn!(_ir rest $($matcher $value)*)
            }
        }
    };
}

operands!();
operands!(A a first);
operands!(A a first, B b second);
operands!(A a first, B b second, C c third);
operands!(A a first, B b second, C c third, D d fourth);
operands!(A a first, B b second, C c third, D d fourth, E e fifth);
