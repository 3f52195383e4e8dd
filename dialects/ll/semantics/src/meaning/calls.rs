//! `call`. An intrinsic has a formula of its own, and any other callee is known by its attributes.

use phiral_ll::prelude::*;
use phiral_ll::{AttributeSet, symbols};
use phiral_sdk::semantics::arithmetic::Lane;
use phiral_sdk::semantics::{Builder, Stop};
use phiral_sdk::{Ir, Op};

use super::{Lanes, address, intrinsics, memory};
use crate::compute::Site;
use crate::effects::Accesses;
use crate::libc;
use crate::promises::{self, Promises};

/// Function attributes that promise what only a callee can break.
const OF_CALLEES: [&str; 4] = ["nosync", "norecurse", "nocallback", "mustprogress"];

struct Call<'a, 'b> {
    this: &'b Builder<'a>,
    site: Site<'b>,
    op: CallOp,
}

pub(super) fn call(this: &Builder<'_>, ir: &Ir, op: Op) -> Result<(), Stop> {
    let view = ir.view(op).ok_or_else(|| Stop::unsupported("this op"))?;
    let call = Call { this, site: Site::of(ir, op)?, op: view };
    let result = match view.intrinsic_base(ir) {
        Some(name) => call.intrinsic(name)?,
        None => call.opaque()?,
    };
    let promises = Promises::of_flags(&call.site)
        .with_attributes(ir, &call.result_sets())
        .with_metadata(ir, op);
    this.produce(&promises.hold(this, &result, "the result of the call"))
}

impl<'a> Call<'a, '_> {
    fn declared(&self, key: &phiral_sdk::StaticName) -> Option<phiral_sdk::Attr> {
        self.op.callee_summary(self.site.ir)?.field(key)
    }

    /// Each of these gives the attributes of the call, and then those of the callee.
    fn function_sets(&self) -> [AttributeSet; 2] {
        [
            self.op.function_attrs(self.site.ir),
            AttributeSet::of(self.declared(&keys::FUNCTION_ATTRS)),
        ]
    }

    fn result_sets(&self) -> [AttributeSet; 2] {
        [self.op.result_attrs(self.site.ir), AttributeSet::of(self.declared(&keys::RESULT_ATTRS))]
    }

    fn argument_sets(&self, index: usize) -> [AttributeSet; 2] {
        let declared = AttributeSet::of_param(self.declared(&keys::PARAM_ATTRS), index);
        [self.op.param_attrs(self.site.ir, index), declared]
    }

    fn promises(&self, index: usize) -> Promises {
        Promises::of_attributes(self.site.ir, self.site.operands[index], &self.argument_sets(index))
    }

    fn argument(&self, index: usize, promises: &Promises) -> Lanes<'a> {
        promises.hold(self.this, self.this.operand(index + 1), &format!("argument {}", index + 1))
    }

    fn intrinsic(&self, name: &str) -> Result<Lanes<'a>, Stop> {
        let (this, site, ir) = (self.this, &self.site, self.site.ir);
        let unsupported = || Stop::unsupported(format!("`llvm.{name}`"));
        let (mut arguments, mut aligns) = (Vec::new(), Vec::new());
        for index in 0..site.operands.len() {
            let mut promises = self.promises(index);
            // Such an intrinsic checks alignment where it accesses memory.
            aligns.push(if name.starts_with("mem") {
                std::mem::take(&mut promises.align)
            } else {
                0
            });
            arguments.push(self.argument(index, &promises));
            let own = promises::unmodelled_attributes(ir, self.op.param_attrs(ir, index));
            own.for_each(|promise| this.unmodelled(&promise));
        }
        promises::unmodelled_metadata(ir, self.op.into()).for_each(|it| this.unmodelled(&it));
        if name == "assume" && site.matches("vi") {
            let holds = arguments[0][0].decide("an assumption");
            this.terms().undefined_if(!holds, "an assumption is false");
            self.assume_bundles();
            return Ok(Vec::new());
        }
        if self.op.bundles(ir).next().is_some() || self.op.has_function_attr(ir, "noreturn") {
            return Err(unsupported());
        }
        if name == "ptrmask" && site.matches("ppi") {
            arguments[0].iter().for_each(|&pointer| this.observe(pointer));
            return Builder::zip(&arguments, |x| address::masked(x[0], x[1]));
        }
        match memory::intrinsic(this, site, name, &arguments, &aligns) {
            Some(outcome) => outcome.map(|()| Vec::new()),
            None => intrinsics::compute(this, site, name, &arguments).ok_or_else(unsupported),
        }
    }

    fn assume_bundles(&self) {
        let (this, ir, mut next) = (self.this, self.site.ir, 2);
        for (tag, values) in self.op.bundles(ir) {
            let lanes = Vec::from_iter(
                (next..next + values.len()).flat_map(|at| this.operand(at).to_vec()),
            );
            next += values.len();
            let number =
                |lane: &Lane<'a>| lane.decide("an operand of an assumption").resize(64, false);
            let align =
                values.get(1).and_then(|&it| ir.uint_of(it)).filter(|it| it.is_power_of_two());
            let is_broken = match (tag.as_str(), &lanes[..], align) {
                ("ignore" | "cold", ..) => continue,
                ("nonnull", [pointer], _) => number(pointer).is_zero(),
                ("align", [pointer, _, offset @ ..], Some(align)) => {
                    let address =
                        offset.iter().fold(number(pointer), |at, offset| at - number(offset));
                    !(address & address.like(align - 1)).is_zero()
                }
                (tag, ..) => {
                    this.unmodelled(&format!("the operand bundle `{tag}`"));
                    continue;
                }
            };
            this.terms().undefined_if(is_broken, "an assumption is false");
        }
    }

    /// The callee's name, which holds all that must match for two calls to be the same.
    fn name(&self) -> Result<Option<String>, Stop> {
        let ir = self.site.ir;
        let symbol = match ir.constant_of(self.op.callee(ir)).map(Constant::kind) {
            Some(ConstantKind::InlineAsm(_)) => return Err(Stop::unsupported("inline assembly")),
            Some(ConstantKind::Global(symbol)) => symbol,
            _ => return Ok(None),
        };
        let is_function = ir.symbol(symbol).and_then(symbols::opcode) == Some(Opcode::Func);
        if !is_function
            || self.op.callee_summary(ir).is_none()
            || self.declared(&keys::CC) != ir.attr(self.op.into(), &keys::CC)
        {
            return Err(Stop::unsupported("a call that does not match its callee"));
        }
        if self.declared(&keys::DECLARATION).is_none() {
            self.this.doubt("the body of a callee is not looked at");
        } else if libc::is_well_known(&String::from_utf8_lossy(symbol.text()))
            || ["allockind", "allocsize"].into_iter().any(|it| self.op.has_function_attr(ir, it))
        {
            self.this.doubt("it calls a library function that is not modelled");
        }
        Ok(Some(symbol.to_string()))
    }

    fn opaque(&self) -> Result<Lanes<'a>, Stop> {
        let (this, ir, op) = (self.this, self.site.ir, Op::from(self.op));
        let copies = |at| {
            ["byval", "inalloca", "preallocated"].map(|it| self.op.param_attr(ir, at, it).is_some())
        };
        if self.op.bundles(ir).next().is_some()
            || self.op.has_function_attr(ir, "returns_twice")
            || ir.attr(op, &keys::FORWARDS_VARARGS).is_some()
            || (0..self.site.operands.len()).flat_map(copies).any(|is_copied| is_copied)
        {
            return Err(Stop::unsupported("this kind of call"));
        }
        let (name, mut arguments, mut promised) = (self.name()?, Vec::new(), Vec::new());
        if name.is_none() {
            let callee = this.operand(0)[0];
            this.terms()
                .undefined_if(callee.decide("the callee").is_zero(), "calling a null pointer");
            this.doubt("the callee is not known");
            arguments.push(callee);
        }
        let unmodelled = |sets: [AttributeSet; 2]| {
            sets.into_iter().flat_map(|it| promises::unmodelled_attributes(ir, it))
        };
        for index in 0..self.site.operands.len() {
            arguments.extend(self.argument(index, &self.promises(index)));
            let own = unmodelled(self.argument_sets(index));
            promised.extend(own.map(|promise| format!("{promise} of argument {}", index + 1)));
        }
        promised
            .extend(unmodelled(self.result_sets()).chain(promises::unmodelled_metadata(ir, op)));
        if let Some(promise) = promised.first() {
            this.doubt(&format!("{promise} is not modelled"));
        }
        let around =
            AttributeSet::of(ir.parent_op(op).and_then(|it| ir.attr(it, &keys::FUNCTION_ATTRS)));
        for keyword in OF_CALLEES {
            let has = self.op.has_function_attr(ir, keyword);
            promised.extend(has.then(|| format!("the attribute `{keyword}` of a callee")));
            promised.extend(around.has(ir, keyword).then(|| format!("the attribute `{keyword}`")));
        }
        // A tail call promises not to use the caller's stack.
        let is_tail = ir.attr(op, &keys::TAIL).is_some_and(|kind| kind.as_str() != Some("notail"));
        if is_tail && has_stack(ir, op) {
            promised.push("the marker `tail`".to_owned());
            this.doubt("the marker `tail` is not modelled");
        }
        let conduct = Accesses::of(ir, &self.function_sets()).conduct();
        Ok(this.call(name.as_deref().unwrap_or("a pointer"), conduct, &promised, &arguments))
    }
}

/// Whether the function around `op` may have a stack object. Only its first ops are looked at.
fn has_stack(ir: &Ir, op: Op) -> bool {
    const MOST_OPS: usize = 200;
    let blocks = ir.parent_op(op).into_iter().flat_map(|function| ir.blocks(ir.body(function)));
    let mut ops = blocks.flat_map(|block| ir.ops(block)).enumerate();
    ops.any(|(count, op)| count == MOST_OPS || ir.opcode(op) == Some(Opcode::Alloca))
}
