//! Each op has a rule that would lose something of it.

phiral_sdk::include_grammar!("lossy");
phiral_sdk::register!(phiral_sdk::Dialect::new("lossy", "Cannot be loaded", OPS));

phiral_sdk::define_ops! {
    const OPS;

    /// Keeps no record of a choice.
    ChoiceOp = "lossy.choice" { operands(input) syntax(Rule::choice) }

    /// Keeps no record of an optional keyword.
    KeywordOp = "lossy.keyword" { operands(input) syntax(Rule::keyword) }

    /// Has no place for an operand.
    ShortOp = "lossy.short" { operands(lhs, rhs) syntax(Rule::short) }
}
