//! Constants, and the contents of constant globals, for the prover.

use phiral_ll::prelude::*;
use phiral_ll::{DataLayout, symbols};
use phiral_sdk::semantics::arithmetic::{Int, Lane};
use phiral_sdk::semantics::{Builder, Formula, Scalar, Stop};
use phiral_sdk::{Attr, Ir, NESTING_LIMIT, Op, Symbol};

use super::{Lanes, memory, values};
use crate::compute::Site;
use crate::shape::{Shape, unsupported_type};

/// The most bytes of a global that are spelled out.
const MOST_BYTES: usize = 1 << 11;
/// The most parts of one constant. Aliases can share theirs, so the text is no bound.
const MOST_PARTS: usize = 1 << 17;

pub(super) fn formula(ir: &Ir, constant: Constant) -> Formula {
    let scalars = Shape::of(ir, constant.ty).map(|shape| shape.scalars().collect());
    Formula::new(&[], scalars.unwrap_or_default(), |this| {
        this.produce(&Reader { this, ir, parts: 0 }.lanes(constant, 0)?)
    })
}

/// What a global holds, if no other definition can take its place.
pub(super) fn contents(ir: &Ir, global: Op) -> Formula {
    Formula::new(&[vec![Scalar::integer(64)]], Vec::new(), |this| {
        let unknown = || Stop::unsupported("the contents of this global");
        let value =
            ir.attr(global, &keys::VALUE).and_then(Constant::from_attr).ok_or_else(unknown)?;
        let (shape, linkage) = (Shape::of(ir, value.ty)?, ir.attr(global, &keys::LINKAGE));
        if shape.size > MOST_BYTES
            || is_replaceable(linkage)
            || ir.attr(global, &keys::EXTERNALLY_INITIALIZED).is_some()
        {
            return Err(unknown());
        }
        let lanes = Reader { this, ir, parts: 0 }.lanes(value, 0)?;
        this.store(this.operand(0)[0], &memory::encode(&shape, &lanes).ok_or_else(unknown)?);
        Ok(())
    })
}

fn is_replaceable(linkage: Option<Attr>) -> bool {
    matches!(linkage.and_then(Attr::as_str), Some("weak" | "linkonce" | "extern_weak"))
}

struct Reader<'a, 'b> {
    this: &'b Builder<'a>,
    ir: &'b Ir,
    parts: usize,
}

impl<'a> Reader<'a, '_> {
    fn lanes(&mut self, constant: Constant, depth: usize) -> Result<Lanes<'a>, Stop> {
        self.parts += 1;
        if depth > NESTING_LIMIT || self.parts > MOST_PARTS {
            return Err(Stop::unsupported("constants and aliases that nest beyond the limit"));
        }
        let (this, terms, shape) = (self.this, self.this.terms(), Shape::of(self.ir, constant.ty)?);
        let each =
            |lane: &dyn Fn(u32) -> Lane<'a>| shape.scalars().map(|it| lane(it.bits)).collect();
        let mut parts = |parts: &mut dyn Iterator<Item = Constant>| {
            parts.map(|part| self.lanes(part, depth + 1)).collect::<Result<Vec<_>, _>>()
        };
        Ok(match constant.kind() {
            _ if let Some(value) = constant.to_int() => vec![terms.constant(value).into()],
            ConstantKind::Float(bits) => {
                each(&|width| terms.constant(Int::from_u128(width, bits)).into())
            }
            ConstantKind::Null | ConstantKind::Zero => each(&|width| terms.int(width, 0).into()),
            ConstantKind::Poison => each(&|width| Lane::poison(terms, width)),
            ConstantKind::Undef => each(&|width| this.undef(width)),
            ConstantKind::String(bytes) => {
                bytes.iter().map(|&byte| terms.int(8, byte).into()).collect()
            }
            ConstantKind::Splat(lane) => parts(&mut shape.scalars().map(|_| lane))?.concat(),
            ConstantKind::Aggregate(members) => parts(&mut members.iter())?.concat(),
            ConstantKind::Expression(expression) => {
                let operands = parts(&mut expression.operands.iter())?;
                let site = Site::of_expression(self.ir, constant.ty, expression)?;
                values::compute(this, &site, expression.opcode, &operands)?
            }
            ConstantKind::Global(symbol) => {
                let width =
                    shape.scalars().next().ok_or_else(|| unsupported_type(constant.ty))?.bits;
                self.address(symbol, width, depth)?
            }
            _ => return Err(Stop::unsupported("this kind of constant")),
        })
    }

    fn address(&mut self, symbol: Symbol, width: u32, depth: usize) -> Result<Lanes<'a>, Stop> {
        let (ir, unsupported) = (self.ir, || Stop::unsupported(format!("the address of {symbol}")));
        let summary = ir.symbol(symbol).ok_or_else(unsupported)?;
        let linkage = summary.field(&keys::LINKAGE);
        let stated = summary.field(&keys::ALIGN).and_then(|align| Some(align.as_int()? as u64));
        let ty = summary.field(&keys::ELEMENT_TYPE).and_then(Attr::as_type);
        let align = match (symbols::opcode(summary), ty, symbols::initializer(ir, symbol)) {
            _ if linkage.and_then(Attr::as_str) == Some("extern_weak") => None,
            (Some(Opcode::Alias), _, Some(target)) if !is_replaceable(linkage) => {
                return self.lanes(target, depth + 1);
            }
            (Some(Opcode::Func), ..) => stated.or(Some(1)),
            (Some(Opcode::Global), Some(ty), _) => {
                let layout = DataLayout::of(ir);
                let is_own = symbols::value(ir, symbol).is_some() && !is_replaceable(linkage);
                let usual =
                    if is_own { layout.preferred_align(ir, ty) } else { layout.align(ir, ty) };
                layout.size(ir, ty).filter(|&size| size > 0).and(stated.or(usual))
            }
            _ => None,
        };
        Ok(vec![self.this.address_of(symbol, width, align.ok_or_else(unsupported)?)])
    }
}
