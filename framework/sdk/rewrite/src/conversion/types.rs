//! Converts the types around illegal ops, and bridges to the legal ones with casts.

use std::cell::RefCell;
use std::rc::Rc;

use phiral_views::{HandleMap, HandleSet, Ir, Op, Type, Use, Value};
use rustc_hash::FxHashMap;

use super::casts::new_cast;

pub(super) type Convert<'a> = dyn Fn(&Ir, Type) -> Option<Vec<Type>> + 'a;

#[derive(Default)]
pub(super) struct Types<'a> {
    pub(super) converters: Vec<Box<Convert<'a>>>,
    known: RefCell<FxHashMap<Type, Rc<[Type]>>>,
}

impl Types<'_> {
    /// What `ty` becomes. A function type follows its parameters and results.
    pub(super) fn parts(&self, ir: &Ir, ty: Type) -> Rc<[Type]> {
        if let Some(parts) = self.known.borrow().get(&ty) {
            return Rc::clone(parts);
        }
        let stated = self.converters.iter().find_map(|convert| convert(ir, ty));
        let stated = stated.filter(|parts| !parts.is_empty());
        let parts = Rc::from(stated.unwrap_or_else(|| vec![self.signature(ir, ty).unwrap_or(ty)]));
        self.known.borrow_mut().insert(ty, Rc::clone(&parts));
        parts
    }

    pub(super) fn all_parts(&self, ir: &Ir, types: &[Type]) -> Vec<Type> {
        types.iter().flat_map(|&ty| self.parts(ir, ty).to_vec()).collect()
    }

    pub(super) fn signature(&self, ir: &Ir, ty: Type) -> Option<Type> {
        let (inputs, results) = ty.as_function()?;
        Some(Type::function(&self.all_parts(ir, inputs), &self.all_parts(ir, results)))
    }

    /// The one type that `ty` becomes, or else itself.
    pub(super) fn converted(&self, ir: &Ir, ty: Type) -> Type {
        if let [only] = *self.parts(ir, ty) { only } else { ty }
    }

    /// Gives the values of `ops` their new types, where that is one type. Returns the old ones.
    /// The arguments of the blocks of `function`, but for its first, count among them.
    pub(super) fn convert_all(
        &self,
        ir: &mut Ir,
        ops: &[Op],
        function: Option<Op>,
    ) -> HandleMap<Value, Type> {
        let (mut original, mut is_converted) = (HandleMap::default(), HandleSet::default());
        if self.converters.is_empty() {
            return original;
        }
        ops.iter().for_each(|&op| _ = is_converted.insert(op));
        let blocks = function.into_iter().flat_map(|it| ir.blocks(ir.body(it)).skip(1));
        let arguments = blocks.flat_map(|block| ir.arguments(block)).copied();
        for value in
            ops.iter().flat_map(|&op| defined_by(ir, op)).chain(arguments).collect::<Vec<_>>()
        {
            let old = ir.type_of(value);
            let new = self.converted(ir, old);
            if new != old {
                ir.set_type(value, new);
                original.insert(value, old);
                let others = ir.uses(value).filter(|site| !is_converted.contains(site.op));
                others.collect::<Vec<_>>().into_iter().for_each(|site| _ = bridge(ir, site, old));
            }
        }
        for &op in ops {
            for index in 0..ir.operands(op).len() {
                let value = ir.operand(op, index);
                let old = ir.type_of(value);
                if original.get(value).is_none()
                    && let new = self.converted(ir, old)
                    && new != old
                {
                    original.insert(bridge(ir, Use { op, index: index as u32 }, new), old);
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
fn bridge(ir: &mut Ir, site: Use, ty: Type) -> Value {
    let input = ir.operand(site.op, site.index as usize);
    let mut rewriter = match ir.use_block(site).filter(|_| ir.is_phi(site.op)) {
        Some(predecessor) => ir.before_terminator(predecessor),
        None => ir.before(site.op),
    };
    // What the input was cast from may be about to change its type.
    let value = new_cast(&mut rewriter, &[input], &[ty])[0];
    ir.set_use(site, value);
    value
}
