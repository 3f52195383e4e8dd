//! The salsa queries, from an entity's text to its output. Each file uses only those before it:
//!
//! | File | Answers |
//! |---|---|
//! | `graphs` | the dominators and loops of a control-flow graph |
//! | `source` | an entity as it was read, and whether it is sound |
//! | `lookup` | the symbols and definitions of one version of the module |
//! | `declared` | what passes have asked the module to declare |
//! | `call_graph` | which units come before which |
//! | `bisect` | the number of each run of a pass |
//! | `module_stage` | what a module pass makes of the module |
//! | `survey` | what a pass on functions has first found in the whole module |
//! | `stage` | what any stage makes of one unit |
//! | `numbering` | the final names of fresh symbols |
//! | `print` | a unit's text |
//! | `ahead` | the same two, before a pass on symbols has run |

pub(crate) mod ahead;
pub(crate) mod bisect;
pub(crate) mod call_graph;
pub(crate) mod declared;
mod graphs;
pub(crate) mod lookup;
pub(crate) mod module_stage;
pub(crate) mod numbering;
pub(crate) mod print;
pub(crate) mod source;
pub(crate) mod stage;
pub(crate) mod survey;
