//! The `demo` dialect. `demo.pest` declares it, and this adds what a file cannot say.

phiral_sdk::include_dialect!("demo");
phiral_sdk::register!(DIALECT);
