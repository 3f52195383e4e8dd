//! A rule file that a command has loaded.

use super::{Attachment, Pass};
use crate::Methods;
use crate::abi::Registrar;
use crate::interfaces::{CanonicalizeByRules, Lower};
use crate::rules::{Purpose, RuleSet};

/// Its pass, and what it attaches to its dialect.
pub struct LoadedRules {
    pass: Pass,
    attachment: Option<Attachment>,
}

impl LoadedRules {
    /// The pass is called `name`. All of it lives for good.
    pub fn new(name: &str, rules: RuleSet) -> &'static Self {
        let rules: &'static RuleSet = Box::leak(Box::new(rules));
        let summary = format!("Applies the rules of `{name}.rules`").leak();
        let attachment = match rules.purpose() {
            Purpose::Canonicalize(dialect) => {
                let table = Box::new(Methods::<dyn CanonicalizeByRules>::of(rules));
                Some(Attachment::new(dialect.as_str(), Box::leak(table)))
            }
            Purpose::Lower(dialect) => {
                let table = Box::new(Methods::<dyn Lower>::of(rules));
                Some(Attachment::new(dialect.as_str(), Box::leak(table)))
            }
            _ => None,
        };
        let pass = Pass::of_rules(name.to_owned().leak(), summary, rules);
        Box::leak(Box::new(Self { pass, attachment }))
    }

    /// # Safety
    /// `registrar` must come from the host that the sdk is connected to.
    #[allow(unsafe_code)]
    pub unsafe fn register(&'static self, registrar: *mut Registrar) {
        self.pass.register(registrar);
        self.attachment.iter().for_each(|attachment| attachment.register(registrar));
    }
}
