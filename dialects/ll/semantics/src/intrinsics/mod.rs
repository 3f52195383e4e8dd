//! The intrinsics that need the machine. Each is found by its name without type suffixes, and only if
//! its types are the expected ones.

mod masked;
mod mve;

use phiral_ll::prelude::*;
use phiral_sdk::semantics::{Cell, Stop, Word};

use crate::compute::{Compute, Site, Words, nothing, one};
use crate::{access, meaning, pointer, varargs};

/// An intrinsic that only computes, by its formula.
pub(crate) fn pure(site: &Site<'_>, name: &str) -> Option<Compute> {
    let compute = site.routine(|this, operands| {
        meaning::intrinsics::compute(this, site, name, operands)
            .ok_or_else(|| Stop::unsupported(name))
    });
    compute.ok()
}

/// `aligns` holds the `align` attribute of each argument, or 0.
pub(crate) fn find(site: &Site<'_>, name: &str, aligns: &[u64]) -> Result<Option<Compute>, Stop> {
    if let Some(name) = name.strip_prefix("arm.mve.") {
        return mve::find(site, name);
    }
    if let Some(name) = name.strip_prefix("masked.") {
        return masked::find(site, name, aligns);
    }
    Ok(pure(site, name).or(memory(site, name, aligns)?).or_else(|| hint(site, name)))
}

fn memory(site: &Site<'_>, name: &str, aligns: &[u64]) -> Result<Option<Compute>, Stop> {
    let align = |index: usize| aligns.get(index).copied().unwrap_or(0).max(1);
    let (first, second) = (align(0), align(1));
    let is_volatile = site.immediate(3).is_some_and(|flag| flag != 0);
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
        ("ptrmask", _) if site.matches("ppi") => site.lanewise(pointer::mask(site)?)?,
        _ => return Ok(None),
    };
    Ok(Some(compute))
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
        "ptr.annotation"
        | "launder.invariant.group"
        | "strip.invariant.group"
        | "threadlocal.address"
            if returns_first =>
        {
            Box::new(|_, arguments| Ok(Words::from_slice(&arguments[0])))
        }
        "prefetch"
        | "va_end"
        | "var.annotation"
        | "invariant.end"
        | "experimental.noalias.scope.decl"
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
            let (loose, wants_least) = (site.output().ok()?.mask(0), site.immediate(1)? != 0);
            Box::new(move |_, _| {
                one(Word { loose, ..Word::new(if wants_least { 0 } else { loose }) })
            })
        }
        _ => return None,
    })
}
