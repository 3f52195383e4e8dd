//! Matching a function type against an intrinsic's signature.
//!
//! A signature is the result's pattern and then each parameter's, between spaces.
//!
//! | Pattern | Matches |
//! |---|---|
//! | `i32`, `double`, `ptr`, `void`, `token`, `metadata` | that type |
//! | `_` | any type |
//! | a capital | one type throughout: `I` `J` integers or vectors of them, `N` `M` scalar integers, `F` `G` floats or vectors of them, `V` `W` vectors, `P` `Q` `R` pointers, `T` anything |
//! | `V.lane`, `V.mask`, `V.pointers` | an element of `V`; `i1`s in its shape; pointers in its shape |
//! | `{I,I.mask}` | a struct |
//! | `...` | a variadic rest |
//!
//! A `!` after a parameter says that its argument must be a literal.

use phiral_sdk::Type;
use smallvec::SmallVec;

use super::Family;
use crate::{Signature, TypeExt, TypeKind, types};

type Bindings = SmallVec<[(u8, Type); 4]>;

fn bound(bindings: &Bindings, variable: u8) -> Option<Type> {
    bindings.iter().find(|binding| binding.0 == variable).map(|binding| binding.1)
}

fn can_bind(variable: u8, ty: Type) -> bool {
    match variable {
        b'I' | b'J' => ty.scalar().is_int(),
        b'N' | b'M' => ty.is_int(),
        b'F' | b'G' => ty.scalar().is_float(),
        b'V' | b'W' => ty.is_vector(),
        b'P' | b'Q' | b'R' => ty.is_pointer(),
        _ => true,
    }
}

fn matches(pattern: &str, ty: Type, bindings: &Bindings) -> bool {
    let of = |variable: &u8| bound(bindings, *variable);
    match pattern.as_bytes() {
        b"_" => true,
        b"void" => ty.is_void(),
        b"ptr" => ty == types::ptr(),
        b"double" => ty == types::float(crate::FloatKind::Double),
        b"token" => ty == types::token(),
        b"metadata" => ty == types::metadata(),
        [b'i', ..] => ty.int_width().is_some_and(|width| pattern[1..].parse() == Ok(width)),
        [variable] => of(variable) == Some(ty) && can_bind(*variable, ty),
        [variable, b'.', part @ ..] => of(variable).is_some_and(|whole| match part {
            b"lane" => whole.scalar() == ty,
            b"mask" => whole.with_scalar(types::i1()) == ty,
            _ => ty.scalar().is_pointer() && whole.with_scalar(ty.scalar()) == ty,
        }),
        _ => match ty.kind() {
            TypeKind::Struct { fields, .. } => {
                let patterns = || pattern.trim_matches(['{', '}']).split(',');
                patterns().count() == fields.len()
                    && patterns().zip(fields.iter()).all(|(part, ty)| matches(part, ty, bindings))
            }
            // LLVM upgrades a named result to the literal struct.
            kind => matches!(kind, TypeKind::Named(_)),
        },
    }
}

fn fits(signature: &str, function: Signature) -> bool {
    let fixed = signature.trim_end_matches(" ...");
    let patterns = || fixed.split(' ').map(|pattern| pattern.trim_end_matches('!'));
    let pairs = || patterns().zip(std::iter::once(function.result).chain(function.params.iter()));
    let result = patterns().next().and_then(|it| it.strip_prefix('{')?.strip_suffix('}'));
    let fields = match function.result.kind() {
        TypeKind::Struct { fields, .. } => fields,
        _ => crate::Types::default(),
    };
    let members = result.into_iter().flat_map(|it| it.split(',')).zip(fields.iter());
    let variables = pairs().chain(members).filter(|(pattern, _)| pattern.len() == 1);
    let bindings: Bindings = variables.map(|(pattern, ty)| (pattern.as_bytes()[0], ty)).collect();
    function.variadic == (fixed.len() < signature.len())
        && patterns().count() == function.params.len() + 1
        && pairs().all(|(pattern, ty)| matches(pattern, ty, &bindings))
}

fn describe(pattern: &str) -> String {
    let pattern = pattern.trim_end_matches('!');
    let name = |variable: &str| match variable {
        "I" | "N" => "int",
        "J" | "M" => "int2",
        "F" => "float",
        "G" => "float2",
        "V" => "vector",
        "W" => "vector2",
        "P" | "Q" | "R" => "pointer",
        _ => "any",
    };
    match pattern.split_once('.') {
        _ if pattern.starts_with('{') => {
            let fields: Vec<_> =
                pattern.trim_matches(['{', '}']).split(',').map(describe).collect();
            format!("{{ {} }}", fields.join(", "))
        }
        Some((variable, part)) if !variable.is_empty() => format!("<{part} of {}>", name(variable)),
        _ if pattern.len() == 1 => format!("<{}>", name(pattern)),
        _ => pattern.to_owned(),
    }
}

impl Family {
    /// A bit for each parameter of `function` that takes a literal; or, if no signature fits,
    /// today's in words.
    pub(crate) fn literal_params(&self, function: Signature) -> Result<u32, String> {
        let Some(current) = self.signatures.first() else { return Ok(0) };
        let Some(signature) = self.signatures.iter().find(|text| fits(text, function)) else {
            let parts: Vec<_> = current.split(' ').map(describe).collect();
            return Err(format!("{} ({})", parts[0], parts[1..].join(", ")));
        };
        let params = signature.split(' ').skip(1).enumerate();
        Ok(params.map(|(index, pattern)| u32::from(pattern.ends_with('!')) << index).sum())
    }
}
