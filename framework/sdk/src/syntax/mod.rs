//! A dialect's own syntax inside `.mlir` files.
//!
//! A dialect file needs nothing from here, unless it has a `syntax` in Rust, which drives an
//! [`AsmParser`] and an [`AsmPrinter`]. The rest of this page is about `define_ops!`.
//!
//! The host reads an op's results and name, or a type's or attribute's name, and the dialect's
//! rule matches what follows. With `syntax(Rule::name)` in a declaration, that rule both reads and
//! prints. It is made of literals and of these rules, which `generate_dialect` adds to a grammar:
//!
//! | Rule | Matches | Stands for |
//! |---|---|---|
//! | `value` | `%x` | the next operand |
//! | `type` | any type | the next result's type, or the next parameter |
//! | `attribute` | any attribute, without a `: type` after it | the next declared attribute or parameter |
//! | `typed_attribute`, `integer`, `string`, `symbol` | `1 : i8`, `1`, `"a"`, `@f` | likewise |
//! | an atomic rule of your own, unless it is one keyword | its text | likewise, as a string |
//! | `dictionary` | `{a = 1}` | the attributes that are not declared |
//! | `argument` | `%i: i32` | the next argument of the next region |
//! | `region` | `{ .. }` | the next region |
//! | `successor` | `^next` | the next successor |
//!
//! Where the parts of an op do not follow from the text in order, `syntax(Rule::name, read, write)`
//! names functions that drive a [`Reader`] and a [`Writer`]. An op that its syntax cannot express
//! is printed in the generic form.

mod completion;
mod derived;
mod fitness;
mod parser;
mod printer;
mod reader;
mod table;
mod tokens;
mod writer;

pub use completion::{Completion, with_defaults};
pub use parser::AsmParser;
pub use printer::AsmPrinter;
pub use reader::Reader;
pub use table::{Outcome, ReadHost, ReadRequest, RegionStyle, Syntax, WriteHost, WriteRequest};
pub use writer::Writer;
#[doc(hidden)]
pub use {derived::show_rule, fitness::check_rule};

pub use crate::abi::Sort;
#[doc(hidden)]
pub use crate::declaration::Declarations;

const VISIBILITIES: [&str; 3] = ["private", "nested", "public"];
