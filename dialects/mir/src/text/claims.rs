//! The keys that say what a function does not have, such as `noPhis: true`. `llc` refuses a file in
//! which one is untrue.

use phiral_sdk::{Attr, Ir, Region, Span, name};

use super::scan::Body;
use super::yaml::Document;
use super::{Fault, Result};
use crate::opcodes::{self, Facts};
use crate::property;

pub(super) fn check(document: &Document, body: &Body<'_>) -> Result<()> {
    let refute = |key: &str, claim: bool, what: &str, find: &dyn Fn() -> Option<Span>| {
        let entry =
            document.entry(key.into()).filter(|it| property::truth(it.value) == Some(claim));
        let Some((entry, span)) = entry.and_then(|entry| Some((entry, find()?))) else {
            return Ok(());
        };
        let message = format!("`{key}` is {claim}, but this is {what}");
        Err(Fault { span, message, related: Some((entry.span, "stated here")) })
    };
    let instructions = || body.instructions.iter();
    refute("noPhis", true, "a phi", &|| {
        Some(instructions().find(|it| it.facts.contains(Facts::PHI))?.span)
    })?;
    refute("hasFakeUses", false, "a fake use", &|| {
        Some(instructions().find(|it| it.name == name!("mir.FAKE_USE"))?.span)
    })?;
    refute("noVRegs", true, "a virtual register", &|| {
        let listed = || document.entry(name!("registers"))?.items.first().copied();
        body.mentions.first().map(|mention| mention.span).or_else(listed)
    })
}

/// `properties` without the claims that a pass has made untrue.
pub(super) fn withdraw(ir: &Ir, body: Region, mut properties: Attr, has_registers: bool) -> Attr {
    let mut firsts = ir.blocks(body).filter_map(|block| ir.first_op(block));
    let has_phis = firsts.any(|op| opcodes::facts(ir.op_name(op)).contains(Facts::PHI));
    for (key, is_untrue) in [(name!("noPhis"), has_phis), (name!("noVRegs"), has_registers)] {
        if is_untrue && properties.field(key).and_then(property::truth) == Some(true) {
            properties = property::with_field(properties, key, Attr::bool(false));
        }
    }
    properties
}
