//! Rules as a dialect's lowering.

use phiral_rewrite::Conversion;
use phiral_views::interfaces::Lower;
use phiral_views::{Ir, Type};

use crate::rule::{TypePattern, TypeRule};
use crate::{Purpose, RuleSet};

/// How many times in a row an op may be lowered to another of its dialect.
const MOST_ROUNDS: usize = 32;

impl RuleSet {
    /// In a module pass: lowers the dialect, and reports each of its ops that no rule takes.
    #[doc(hidden)]
    pub fn lower_module(&self, ir: &mut Ir, converts_signatures: bool) -> bool {
        let Purpose::Lower(dialect) = self.purpose else { return false };
        let own_ops = |ir: &Ir| {
            let mut ops = ir.module_ops();
            ops.retain(|&op| ir.op_name(op).dialect() == dialect.as_str());
            ops
        };
        for _ in 0..MOST_ROUNDS {
            let mut has_changed = false;
            // Users go first, so that a rule of several ops still finds them.
            for op in own_ops(ir).into_iter().rev() {
                has_changed |= !ir.is_erased(op) && self.rewrite(ir, op).is_some();
            }
            if !has_changed {
                break;
            }
        }
        let left = own_ops(ir);
        for &op in &left {
            ir.error(op, format_args!("no rule has lowered this `{}`", ir.op_name(op)));
            let is_about_it = |rule: &&crate::rule::Rule| {
                rule.before.last().is_some_and(|it| it.name == ir.op_name(op))
            };
            for rule in self.rules.iter().filter(is_about_it) {
                ir.attach_note(format_args!(
                    "the rule `{}` does not match it, or its guard fails",
                    rule.name
                ));
            }
        }
        let conversion = Conversion::new().expand_types(|ir, ty| self.lowered_type(ir, ty));
        left.is_empty()
            && (!converts_signatures || conversion.convert_signatures().apply_to_module(ir))
    }
}

impl Lower for RuleSet {
    fn lower(&self, ir: &mut Ir) -> bool {
        self.lower_module(ir, false)
    }

    fn lowered_type(&self, _: &Ir, ty: Type) -> Option<Vec<Type>> {
        let applies = |rule: &&TypeRule| match rule.from {
            TypePattern::Exact(from) => from == ty,
            TypePattern::Variable(variable) => {
                rule.types[variable].range.admits(&self.language, ty)
            }
        };
        self.type_rules.iter().find(applies).map(|rule| vec![rule.to])
    }
}
