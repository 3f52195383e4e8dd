//! `dce`: erases every op, argument and result that no effect depends on, in any dialect.
//!
//! ```text
//! %unused = add %a, %b
//! return %a              =>   return %a
//! ```

use phiral_sdk::{Pass, eliminate_dead_code};

phiral_sdk::register!(Pass::on_containers(
    "dce",
    "Erases code that no effect depends on",
    |ir, root| {
        eliminate_dead_code(ir, root);
    }
));
