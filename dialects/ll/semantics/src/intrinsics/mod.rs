//! The intrinsics that are modelled. Each is found by its name without type suffixes, and only if
//! its types are the expected ones.

mod floats;
mod integers;
mod masked;
mod mve;
mod vectors;

use phiral_ll::prelude::*;
use phiral_sdk::semantics::{Cell, Stop, Word};

use crate::compute::{Compute, Kernel, Site, Taint, Words, nothing, one};
use crate::{access, integer, varargs};

/// What one lane of an intrinsic that works lane by lane is.
pub(crate) fn kernel(site: &Site<'_>, name: &str) -> Result<Option<Kernel>, Stop> {
    if site.operands.first().is_some_and(|ty| ty.scalar().is_float()) {
        floats::kernel(site, name)
    } else {
        integers::kernel(site, name)
    }
}

/// `aligns` holds the `align` attribute of each argument, or 0.
pub(crate) fn find(site: &Site<'_>, name: &str, aligns: &[u64]) -> Result<Option<Compute>, Stop> {
    if let Some(name) = name.strip_prefix("arm.mve.") {
        return mve::find(site, name);
    }
    if let Some(name) = name.strip_prefix("masked.") {
        return masked::find(site, name, aligns);
    }
    if let Some(name) = name.strip_suffix(".with.overflow") {
        return integers::with_overflow(site, name);
    }
    if let Some(kernel) = kernel(site, name)? {
        return site.lanewise(kernel).map(Some);
    }
    Ok(vectors::find(site, name)?.or(memory(site, name, aligns)?).or_else(|| hint(site, name)))
}

/// The value of an argument that must be a constant.
fn immediate(site: &Site<'_>, index: usize) -> Option<i64> {
    site.ir.int_of(*site.ir.operands(site.op?).get(1 + index)?)
}

fn memory(site: &Site<'_>, name: &str, aligns: &[u64]) -> Result<Option<Compute>, Stop> {
    let align = |index: usize| aligns.get(index).copied().unwrap_or(0).max(1);
    let (first, second) = (align(0), align(1));
    let is_volatile = immediate(site, 3).is_some_and(|flag| flag != 0);
    let compute: Compute = match (name.trim_end_matches(".inline"), site.op) {
        (name @ ("memcpy" | "memmove"), _) if site.matches("vppii") => {
            let copy = if name == "memcpy" { access::copy_apart } else { access::copy };
            Box::new(move |step, arguments| {
                if is_volatile {
                    step.observe("volatile copy", &[])?;
                }
                let length = step.decide(arguments[2][0], "the length of a copy")?;
                copy(step, (arguments[0][0], first), (arguments[1][0], second), length)
                    .and(nothing())
            })
        }
        ("memset", _) if site.matches("vpiii") => Box::new(move |step, arguments| {
            if is_volatile {
                step.observe("volatile memset", &[])?;
            }
            let length = step.decide(arguments[2][0], "the length of a `memset`")?;
            access::fill(step, (arguments[0][0], first), Cell::of(arguments[1][0], 0), length)
                .and(nothing())
        }),
        (name @ ("lifetime.start" | "lifetime.end"), _)
            if site.matches("vp") || site.matches("vip") =>
        {
            let (alive, last) = (name == "lifetime.start", site.operands.len() - 1);
            Box::new(move |step, arguments| {
                step.set_alive(arguments[last][0].object, alive);
                nothing()
            })
        }
        ("stacksave", _) if site.matches("p") => {
            let mask = site.output()?.mask(0);
            Box::new(move |step, _| one(Word { loose: mask, ..Word::new(step.stack_height() + 1) }))
        }
        ("stackrestore", _) if site.matches("vp") => Box::new(|step, arguments| {
            step.cut_stack(arguments[0][0].bits.wrapping_sub(1));
            nothing()
        }),
        ("va_start", Some(op)) if site.matches("vp") => varargs::start(site.ir, op)?,
        ("va_copy", Some(op)) if site.matches("vpp") => varargs::copy(site.ir, op)?,
        ("ptrmask", _) if site.matches("ppi") => site.lanewise(pointer_mask(site)?)?,
        _ => return Ok(None),
    };
    Ok(Some(compute))
}

fn pointer_mask(site: &Site<'_>) -> Result<Kernel, Stop> {
    let (output, masked) = (site.output()?, site.operand(1)?.scalar.mask(0));
    let and = integer::binary(Opcode::And, Flags::NONE, output);
    Ok(Box::new(move |step, lanes, result| {
        let (pointer, mask) = (lanes[0][0], lanes[1][0]);
        and(
            step,
            &[&[pointer], &[Word { bits: (mask.bits | !masked) & output.mask(0), ..mask }]],
            result,
        )?;
        result[0].object = pointer.object;
        // Which bits it clears depends on where the object lies.
        if pointer.object.is_local() {
            Taint::of(result).max(Taint::Loose).spread(output, result);
        }
        Ok(())
    }))
}

/// The intrinsics that only inform the optimizer, or ask it something.
fn hint(site: &Site<'_>, name: &str) -> Option<Compute> {
    let returns_first = site.operands.first() == Some(&site.result);
    Some(match name {
        "assume" if site.matches("vi") => {
            let has_bundles = site.ir.attr(site.op?, &keys::BUNDLES).is_some();
            Box::new(move |step, arguments| {
                if has_bundles {
                    step.doubt("the operand bundles of `llvm.assume` are not modelled");
                }
                let holds = step.decide(arguments[0][0], "an assumption")? != 0;
                if holds { nothing() } else { Err(Stop::undefined("an assumption is false")) }
            })
        }
        "expect"
        | "expect.with.probability"
        | "ssa.copy"
        | "annotation"
        | "ptr.annotation"
        | "arithmetic.fence"
        | "launder.invariant.group"
        | "strip.invariant.group"
        | "threadlocal.address"
            if returns_first =>
        {
            Box::new(|_, arguments| Ok(Words::from_slice(&arguments[0])))
        }
        "donothing"
        | "sideeffect"
        | "prefetch"
        | "va_end"
        | "var.annotation"
        | "fake.use"
        | "pseudoprobe"
        | "invariant.end"
        | "experimental.noalias.scope.decl"
        | "dbg.value"
        | "dbg.declare"
        | "dbg.assign"
        | "dbg.label"
            if site.matches("v.") =>
        {
            Box::new(|_, _| nothing())
        }
        "invariant.start" if site.matches("pip") => Box::new(|step, _| {
            step.doubt("`llvm.invariant.start` is not modelled");
            one(Word::new(0))
        }),
        // The answer for "unknown" is always allowed, and so is a better one.
        "is.constant" if site.matches("i*") => {
            Box::new(|_, _| one(Word { loose: 1, ..Word::new(0) }))
        }
        "objectsize" if site.matches("ipiii") && site.output().ok()?.words() == 1 => {
            let (loose, wants_least) = (site.output().ok()?.mask(0), immediate(site, 1)? != 0);
            Box::new(move |_, _| {
                one(Word { loose, ..Word::new(if wants_least { 0 } else { loose }) })
            })
        }
        _ => return None,
    })
}
