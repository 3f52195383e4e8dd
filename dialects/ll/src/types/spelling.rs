//! Types as text: in messages, and in the names of intrinsics.

use std::fmt::{self, Write};

use phiral_sdk::Type;

use super::{Signature, TypeExt, TypeKind, Types};

/// How an overloaded intrinsic's name spells `ty`, such as `v4i32` or `p0`.
pub fn mangle(ty: Type) -> String {
    let all = |types: Types| types.iter().map(mangle).collect::<String>();
    match ty.kind() {
        TypeKind::Int(width) => format!("i{width}"),
        TypeKind::Float(format) => {
            ["f16", "bf16", "f32", "f64", "f80", "f128", "ppcf128"][format as usize].to_owned()
        }
        TypeKind::Pointer(space) => format!("p{space}"),
        TypeKind::Vector { lanes, element, scalable } => {
            format!("{}v{lanes}{}", if scalable { "nx" } else { "" }, mangle(element))
        }
        TypeKind::Array { length, element } => format!("a{length}{}", mangle(element)),
        TypeKind::Struct { fields, .. } => format!("sl_{}s", all(fields)),
        TypeKind::Named(symbol) => format!("s_{}s", String::from_utf8_lossy(symbol.text())),
        TypeKind::Function(Signature { result, params, variadic }) => {
            format!("f_{}{}{}f", mangle(result), all(params), if variadic { "vararg" } else { "" })
        }
        TypeKind::Target { name, types, integers } => {
            let types = types.iter().map(mangle);
            let params = types.chain(integers.iter().map(|integer| format!("{integer:?}")));
            params.fold(format!("t{name}"), |text, param| text + "_" + &param) + "t"
        }
        TypeKind::Void => "isVoid".to_owned(),
        TypeKind::Metadata => "Metadata".to_owned(),
        TypeKind::X86Amx => "x86amx".to_owned(),
        TypeKind::Label | TypeKind::Token | TypeKind::Foreign => ty.display().to_string(),
    }
}

pub(super) struct Spelled(pub(super) Type);

impl fmt::Display for Types {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, ty) in self.iter().enumerate() {
            write!(f, "{}{}", if index == 0 { "" } else { ", " }, Spelled(ty))?;
        }
        Ok(())
    }
}

impl fmt::Display for Spelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.kind() {
            TypeKind::Int(width) => write!(f, "i{width}"),
            TypeKind::Pointer(space @ 1..) => write!(f, "ptr addrspace({space})"),
            TypeKind::Vector { lanes, element, scalable } => {
                let scale = if scalable { "vscale x " } else { "" };
                write!(f, "<{scale}{lanes} x {}>", Self(element))
            }
            TypeKind::Array { length, element } => write!(f, "[{length} x {}]", Self(element)),
            TypeKind::Struct { fields, packed } => {
                let (open, close) = if packed { ("<{", "}>") } else { ("{", "}") };
                let pad = if fields.is_empty() { "" } else { " " };
                write!(f, "{open}{pad}{fields}{pad}{close}")
            }
            TypeKind::Named(symbol) => symbol.fmt(f),
            TypeKind::Function(Signature { result, params, variadic }) => {
                let comma = if variadic && !params.is_empty() { ", " } else { "" };
                let dots = if variadic { "..." } else { "" };
                write!(f, "{} ({params}{comma}{dots})", Self(result))
            }
            TypeKind::Target { name, types, integers } => {
                write!(f, "target(\"{name}\"")?;
                types.iter().try_for_each(|ty| write!(f, ", {}", Self(ty)))?;
                integers.iter().try_for_each(|integer| write!(f, ", {integer:?}"))?;
                f.write_char(')')
            }
            TypeKind::Foreign => write!(f, "{:?}", self.0),
            _ => f.write_str(self.0.head().as_str().trim_start_matches("ll.")),
        }
    }
}
