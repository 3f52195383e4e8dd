//! Converts the types around illegal ops, and bridges to the legal ones with casts.

use phiral_views::{HandleMap, HandleSet, Ir, Name, Op, OpSpec, Type, Use, Value, name};

type Convert<'a> = dyn Fn(Type) -> Option<Type> + 'a;

#[derive(Default)]
pub(super) struct Types<'a> {
    pub(super) convert: Option<Box<Convert<'a>>>,
}

fn cast_name() -> Name {
    name!("builtin.unrealized_conversion_cast")
}

impl Types<'_> {
    pub(super) fn converted(&self, ty: Type) -> Type {
        self.convert.as_ref().and_then(|convert| convert(ty)).unwrap_or(ty)
    }

    /// Returns the old type of each value that has a new one.
    pub(super) fn convert_all(&self, ir: &mut Ir, illegal: &[Op]) -> HandleMap<Value, Type> {
        let (mut original, mut is_illegal) = (HandleMap::default(), HandleSet::default());
        illegal.iter().for_each(|&op| _ = is_illegal.insert(op));
        for value in illegal.iter().flat_map(|&op| defined_by(ir, op)).collect::<Vec<_>>() {
            let (old, new) = (ir.type_of(value), self.converted(ir.type_of(value)));
            if new != old {
                ir.set_type(value, new);
                original.insert(value, old);
                let legal = ir.uses(value).filter(|site| !is_illegal.contains(site.op));
                legal.collect::<Vec<_>>().into_iter().for_each(|site| _ = cast(ir, site, old));
            }
        }
        for &op in illegal {
            for (value, index) in ir.operands(op).to_vec().into_iter().zip(0..) {
                let (old, new) = (ir.type_of(value), self.converted(ir.type_of(value)));
                if new != old && original.get(value).is_none() {
                    original.insert(cast(ir, Use { op, index }, new), old);
                }
            }
        }
        original
    }
}

fn defined_by(ir: &Ir, op: Op) -> impl Iterator<Item = Value> {
    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
    ir.results(op).iter().chain(blocks.flat_map(|block| ir.arguments(block))).copied()
}

/// Makes `site` read its value as a `ty`.
fn cast(ir: &mut Ir, site: Use, ty: Type) -> Value {
    let (input, types) = ([ir.operand(site.op, site.index as usize)], [ty]);
    let mut rewriter = match ir.use_block(site).filter(|_| ir.is_phi(site.op)) {
        Some(predecessor) => ir.before_terminator(predecessor),
        None => ir.before(site.op),
    };
    let value = rewriter.create_value(OpSpec::new(cast_name()).operands(&input).results(&types));
    ir.set_use(site, value);
    value
}

/// Removes each cast that undoes another.
pub(super) fn remove_round_trips(ir: &mut Ir, ops: &[Op]) {
    let input = |ir: &Ir, op: Op| match (ir.operands(op), ir.results(op)) {
        (&[input], [_]) if ir.op_name(op) == cast_name() => Some(input),
        _ => None,
    };
    for &outer in ops {
        if !ir.is_erased(outer)
            && let Some(inner) = input(ir, outer).and_then(|between| ir.defining_op(between))
            && let Some(source) = input(ir, inner)
            && ir.type_of(source) == ir.type_of(ir.result(outer))
        {
            ir.replace(outer, source);
            if !ir.is_erased(inner) && !ir.is_used(ir.result(inner)) {
                ir.erase(inner);
            }
        }
    }
}
