//! Declarations of ops, from which their typed views are generated.

/// Declares ops. Each gets a typed view with accessors, a builder, and an [`OpDef`](crate::OpDef)
/// from which the verifier checks its counts, attributes and types.
///
/// ```
/// phiral_sdk::define_ops! {
///     pub const OPS;
///
///     /// Adds two numbers.
///     AddOp = "calc.add" { operands(lhs, rhs) results(sum) traits(SPECULATABLE, COMMUTATIVE) }
///
///     /// Calls a function.
///     CallOp = "calc.call" { operands(; arguments) results(; outputs) attributes(callee) }
/// }
/// assert_eq!(OPS.len(), 2);
/// ```
///
/// The clauses are optional and come in this order:
/// - `operands`, `results`, `attributes`, `regions` and `successors` name the parts. A name after
///   `;` takes all the remaining values. `lhs: Type::is_integer` gives an operand or a result a
///   `fn(Type) -> bool` that its type must satisfy.
/// - `traits` lists [`Traits`](crate::Traits).
/// - `same_type` lists operands and results that must have one type.
/// - `syntax(Rule::name)` gives it [custom syntax](crate::syntax).
/// - `verify(function)` and `fold(function)` are as in [`OpDef`](crate::OpDef), and take the view.
///
/// `build` takes a [`Rewriter`](crate::Rewriter), then the
/// operands, result types, attributes and successors, in that order.
#[macro_export]
macro_rules! define_ops {
    (
        $visibility:vis const $table:ident;
        $(
            $(#[doc = $doc:literal])+
            $view:ident = $name:literal {
                $(operands(
                    $($operand:ident $(: $operand_is:path)?),*
                    $(; $more_operands:ident $(: $operands_are:path)?)?
                ))?
                $(results(
                    $($result:ident $(: $result_is:path)?),*
                    $(; $more_results:ident $(: $results_are:path)?)?
                ))?
                $(attributes($($attribute:ident),*))?
                $(regions($($region:ident),*))?
                $(successors($($successor:ident),* $(; $more_successors:ident)?))?
                $(traits($($trait:ident),*))?
                $(same_type($($alike:ident),*))?
                $(syntax($rule:expr $(, $read:expr, $write:expr)?))?
                $(verify($verify:expr))?
                $(fold($fold:expr))?
            }
        )*
    ) => {
        /// The definitions of these ops, for their [`Dialect`](phiral_sdk::Dialect).
        $visibility const $table: &[$crate::OpDef] = &[$($view::DEFINITION),*];
        $(
            $crate::__view!([$($doc)+] $visibility $view, $name);

            #[allow(dead_code, unreachable_pub, clippy::too_many_arguments)]
            impl $view {
                /// What the dialect registers for this op.
                pub const DEFINITION: $crate::OpDef = $crate::OpDef::of(&Self::DECLARED)
                    $(.hooks($crate::__hooks!(|(op, _)| $view(op), $rule $(, $read, $write)?)))?
                    $(.verify(|ir, op| $verify(ir, $view(op))))?
                    $(.fold(|ir, op| $fold(ir, $view(op))))?;

                const DECLARED: $crate::declaration::Definition = $crate::declaration::Definition {
                    parts: &[
                        $(
                            $($crate::__part!($operand, Operand, One $(, $operand_is)?),)*
                            $($crate::__part!($more_operands, Operand, Any $(, $operands_are)?),)?
                        )?
                        $(
                            $($crate::__part!($result, Result, One $(, $result_is)?),)*
                            $($crate::__part!($more_results, Result, Any $(, $results_are)?),)?
                        )?
                        $($($crate::__part!($attribute, Attribute, One),)*)?
                        $($($crate::__part!($region, Region($crate::declaration::RegionShape::ANY), One),)*)?
                        $(
                            $($crate::__part!($successor, Successor(None), One),)*
                            $($crate::__part!($more_successors, Successor(None), Any),)?
                        )?
                    ],
                    traits: $crate::Traits::NONE$($(.with($crate::Traits::$trait))*)?,
                    clauses: &[$($crate::declaration::Clause::SameType(&[$({
                        let _is_declared = Self::$alike;
                        stringify!($alike)
                    }),*]))?],
                    ..$crate::declaration::Definition::new($crate::syntax::Sort::Op, $name, concat!($($doc),+))
                };

                /// The op's full name.
                #[inline]
                pub fn name() -> $crate::Name {
                    $crate::name!($name)
                }

                $($crate::__accessors!(operands, $crate::Value, 0, $($operand)* $(; $more_operands)?);)?
                $($crate::__accessors!(results, $crate::Value, 0, $($result)* $(; $more_results)?);)?
                $($crate::__accessors!(regions, $crate::Region, 0, $($region)*);)?
                $($crate::__accessors!(block_refs, $crate::Block, 0, $($successor)* $(; $more_successors)?);)?
                $($(
                    #[doc = concat!("The `", stringify!($attribute), "` attribute.")]
                    #[inline]
                    pub fn $attribute(self, ir: &$crate::Ir) -> $crate::Attr {
                        let found = ir.attr(self.0, $crate::name!(stringify!($attribute)));
                        found.unwrap_or_else($crate::Attr::unit)
                    }
                )*)?

                /// Creates this op, with empty regions.
                pub fn build(
                    rewriter: &mut $crate::Rewriter<'_>,
                    $($($operand: $crate::Value,)* $($more_operands: &[$crate::Value],)?)?
                    $($($result: $crate::Type,)* $($more_results: &[$crate::Type],)?)?
                    $($($attribute: impl Into<$crate::Attr>,)*)?
                    $($($successor: $crate::Block,)* $($more_successors: &[$crate::Block],)?)?
                ) -> Self {
                    Self(rewriter.create(
                        $crate::OpSpec::new(Self::name())
                            $(.operands(&[&[$($operand),*][..] $(, $more_operands)?].concat()))?
                            $(.results(&[&[$($result),*][..] $(, $more_results)?].concat()))?
                            $(.attrs(&[$(
                                $crate::Field::new($crate::name!(stringify!($attribute)), $attribute)
                            ),*]))?
                            $(.blocks(&[&[$($successor),*][..] $(, $more_successors)?].concat()))?
                            $(.regions(<[&str]>::len(&[$(stringify!($region)),*]) as u32))?
                    ))
                }
            }
        )*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __part {
    ($name:ident, $role:ident $(($detail:expr))?, $count:ident $(, $holds:path)?) => {
        $crate::declaration::Part {
            count: $crate::declaration::Count::$count,
            $(constraint: $crate::declaration::Constraint::Rust($crate::declaration::Predicate {
                path: stringify!($holds),
                is_on_types: true,
                holds: Some(|ty| ty.as_type().is_some_and($holds)),
            }),)?
            ..$crate::declaration::Part::new(stringify!($name), $crate::declaration::Role::$role $(($detail))?)
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __hooks {
    (|$subject:pat_param| $view:expr, $rule:expr) => {
        Some($crate::declaration::Hooks {
            read: |reader| reader.run($rule, $crate::syntax::Reader::parts),
            write: |writer| writer.parts($rule),
            show: || $crate::syntax::show_rule($rule),
            check: |definition| $crate::syntax::check_rule($rule, definition),
        })
    };
    (|$subject:pat_param| $view:expr, $rule:expr, $read:expr, $write:expr) => {
        Some($crate::declaration::Hooks {
            read: |reader| reader.run($rule, $read),
            write: |writer| {
                let $subject = writer.subject();
                $write(writer, $view)
            },
            show: || $crate::syntax::show_rule($rule),
            check: |_| Ok(()),
        })
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __accessors {
    ($list:ident, $item:ty, $index:expr,) => {};
    ($list:ident, $item:ty, $index:expr, ; $more:ident) => {
        #[doc = concat!("Its `", stringify!($more), "`.")]
        #[inline]
        pub fn $more(self, ir: &$crate::Ir) -> &[$item] {
            &ir.$list(self.0)[$index..]
        }
    };
    ($list:ident, $item:ty, $index:expr, $first:ident $($rest:tt)*) => {
        #[doc = concat!("Its `", stringify!($first), "`.")]
        #[inline]
        pub fn $first(self, ir: &$crate::Ir) -> $item {
            ir.$list(self.0)[$index]
        }
        $crate::__accessors!($list, $item, $index + 1, $($rest)*);
    };
}
