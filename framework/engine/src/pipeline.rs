//! The text of `-passes=`.

use phiral_ir::PassEntry;
use phiral_sdk::Name;

use crate::error::suggestion;
use crate::{Error, Registry};

/// LLVM's pass managers. Each pass knows what it runs on, so these only group.
const WRAPPERS: [&str; 6] =
    ["module", "cgscc", "function", "machine-function", "loop", "loop-mssa"];

/// Passes in order, with their options.
#[derive(Clone, Default)]
pub struct Pipeline {
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone)]
pub(crate) struct Step {
    pub(crate) pass: PassEntry,
    pub(crate) options: Vec<(Name, Name)>,
}

impl Pipeline {
    /// Reads `a,function(b<key=value;flag>,c)`. `verify` is allowed, and adds nothing.
    pub fn parse(text: &str, registry: &Registry) -> Result<Self, Error> {
        let malformed = |problem: &str| Error(format!("the pipeline `{text}` {problem}"));
        let (mut steps, mut depth, mut rest) = (Vec::new(), 0_usize, text.trim());
        while !rest.is_empty() {
            let (name, after_name) =
                rest.split_at(rest.find([',', '(', ')', '<']).unwrap_or(rest.len()));
            let (options, after) = match after_name.strip_prefix('<') {
                Some(inside) => inside.split_once('>').ok_or_else(|| malformed("lacks a `>`"))?,
                None => ("", after_name),
            };
            let name = name.trim();
            rest = after.trim_start();
            if let Some(inside) = rest.strip_prefix('(') {
                if !WRAPPERS.contains(&name) {
                    let advice = suggestion(name, WRAPPERS).unwrap_or_default();
                    return Err(malformed(&format!(
                        "has `{name}(`, which cannot hold passes{advice}"
                    )));
                }
                (depth, rest) = (depth + 1, inside);
                continue;
            }
            if !name.is_empty() && name != "verify" {
                steps.push(Step::new(name, options, registry)?);
            }
            while let Some(outside) = rest.strip_prefix(')') {
                depth = depth.checked_sub(1).ok_or_else(|| malformed("has a `)` too many"))?;
                rest = outside.trim_start();
            }
            if !rest.is_empty() {
                rest = rest
                    .strip_prefix(',')
                    .ok_or_else(|| malformed(&format!("needs a `,` before `{rest}`")))?;
            }
        }
        if depth > 0 { Err(malformed("lacks a `)`")) } else { Ok(Self { steps }) }
    }

    /// The names of the passes, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().map(|step| step.pass.name.as_str())
    }

    /// The first `count` passes.
    #[must_use]
    pub fn prefix(&self, count: usize) -> Self {
        Self { steps: self.steps.iter().take(count).cloned().collect() }
    }

    /// The steps that run on each entity apart, and those from the first module pass on.
    pub(crate) fn stages(&self) -> (&[Step], &[Step]) {
        self.steps.split_at(self.steps.iter().take_while(|step| !step.pass.on_module).count())
    }
}

impl Step {
    fn new(name: &str, options: &str, registry: &Registry) -> Result<Self, Error> {
        let passes = &registry.catalog.passes;
        let Some(pass) = passes.get(name) else {
            let advice = suggestion(name, passes.keys().map(String::as_str).chain(["verify"]));
            let advice = advice
                .as_deref()
                .unwrap_or("; `phiral list` shows the passes, and --load-pass-plugin adds more");
            return Err(Error(format!("unknown pass `{name}`{advice}")));
        };
        let option = |option: &str| {
            let (key, value) = option.split_once('=').unwrap_or((option, ""));
            match (key.trim(), pass.options.as_slice()) {
                (key, known) if known.iter().any(|it| it == key) => {
                    Ok((Name::new(key), Name::new(value.trim())))
                }
                (key, []) => {
                    Err(Error(format!("the pass `{name}` has no options, but is given `{key}`")))
                }
                (key, known) => Err(Error(format!(
                    "the pass `{name}` has no option `{key}`; it has {}",
                    known.join(", ")
                ))),
            }
        };
        let options = options.split(';').filter(|option| !option.trim().is_empty()).map(option);
        Ok(Self { pass: pass.clone(), options: options.collect::<Result<_, _>>()? })
    }
}
