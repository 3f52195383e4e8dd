//! Declarations of a dialect's types and attributes.

/// Declares types and attributes, for [`Dialect::terms`](crate::Dialect::terms). Each gets a typed
/// view with `new`, `of`, `is` and an accessor for each parameter.
///
/// ```
/// phiral_sdk::define_terms! {
///     pub const TERMS;
///
///     /// A fixed number of elements.
///     Type Array = "calc.array" { parameters(length, element) }
///
///     /// Says how to round.
///     Attribute Rounding = "calc.rounding" { parameters(mode) }
/// }
/// assert_eq!(TERMS.len(), 2);
/// ```
///
/// The clauses are optional and come in this order:
/// - `parameters(a, b; rest)`. A name after `;` takes all that remain.
/// - `syntax(..)`, as for an op. The rule starts with `<` and ends with `>`. Without one, the
///   parameters are written `<a, b>`.
/// - `verify(function)`, a `fn(View) -> Result<(), String>` that checks each one that is read.
#[macro_export]
macro_rules! define_terms {
    (
        $visibility:vis const $table:ident;
        $(
            $(#[doc = $doc:literal])+
            $sort:ident $view:ident = $name:literal {
                $(parameters($($parameter:ident),* $(; $more:ident)?))?
                $(syntax($rule:expr $(, $read:expr, $write:expr)?))?
                $(verify($verify:expr))?
            }
        )*
    ) => {
        /// The declarations of these types and attributes, for their dialect.
        $visibility const $table: &[$crate::Declaration] = &[$($crate::Declaration {
            $(hooks: $crate::__hooks!(|(_, term)| $view(term), $rule $(, $read, $write)?),)?
            $(verify_term: |term| $verify($view(term)),)?
            ..$crate::Declaration::of(const { &$crate::declaration::Definition {
                parts: &[$(
                    $($crate::__part!($parameter, Property, One),)*
                    $($crate::__part!($more, Property, Any),)?
                )?],
                ..$crate::declaration::Definition::new($crate::syntax::Sort::$sort, $name, concat!($($doc),+))
            } })
        }),*];
        $($crate::__term_view!(
            [$($doc)+] $visibility $sort $view $name $(($($parameter),* $(; $more)?))?
        );)*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __term_view {
    (
        [$($doc:literal)+] $visibility:vis $sort:ident $view:ident $name:literal
        $(($($parameter:ident),* $(; $more:ident)?))?
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[allow(unreachable_pub, dead_code)]
        $visibility struct $view($crate::Attr);

        #[allow(dead_code, unreachable_pub, clippy::new_ret_no_self)]
        impl $view {
            /// The one with these parameters.
            pub fn new(
                $($($parameter: impl Into<$crate::Attr>,)* $($more: &[$crate::Attr],)?)?
            ) -> $crate::__term!($sort) {
                let all: &[&[$crate::Attr]] = &[$(&[$($parameter.into()),*] $(, $more)?)?];
                $crate::__term!($sort, $crate::name!($name), &all.concat())
            }

            /// The view of `term`, if it is one of these.
            pub fn of(term: $crate::__term!($sort)) -> Option<Self> {
                Self::is(term).then(|| Self(term.into()))
            }

            /// Whether `term` is one of these.
            pub fn is(term: $crate::__term!($sort)) -> bool {
                Option::from(term.head()) == Some($crate::name!($name))
            }

            $($crate::__parameters!(0, $($parameter)* $(; $more)?);)?
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __term {
    (Type) => { $crate::Type };
    (Attribute) => { $crate::Attr };
    (Type, $($argument:expr),*) => { $crate::Type::new($($argument),*) };
    (Attribute, $($argument:expr),*) => { $crate::Attr::node($($argument),*) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __parameters {
    ($index:expr,) => {};
    ($index:expr, ; $more:ident) => {
        #[doc = concat!("Its `", stringify!($more), "`.")]
        pub fn $more(self) -> &'static [$crate::Attr] {
            &$crate::declaration::parameters(self.0)[$index..]
        }
    };
    ($index:expr, $first:ident $($rest:tt)*) => {
        #[doc = concat!("Its `", stringify!($first), "`.")]
        pub fn $first(self) -> $crate::Attr {
            $crate::declaration::parameters(self.0)[$index]
        }
        $crate::__parameters!($index + 1, $($rest)*);
    };
}
