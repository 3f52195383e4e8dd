//! Links the executable at a fixed address, as GCC's own are.
//!
//! Else the loader copies and relocates the tables of every dialect at each start, which takes as
//! long as a small file's whole run. Libraries, the heap and the stack still lie at random.

fn main() {
    let is = |key: &str, value: &str| {
        std::env::var(key).is_ok_and(|values| values.split(',').any(|it| it == value))
    };
    println!("cargo::rerun-if-changed=plugins/build.rs");
    if is("CARGO_CFG_TARGET_OS", "linux") && !is("CARGO_CFG_TARGET_FEATURE", "crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // Each crate's code for starting up then shares a few pages. GNU ld does so unasked.
        println!("cargo::rustc-link-arg-bins=-Wl,-z,keep-text-section-prefix");
        if is("CARGO_CFG_TARGET_ENV", "gnu") {
            // One library less to load. No unwind crosses a plugin, so each may have its own unwinder.
            println!(
                "cargo::rustc-link-arg-bins=-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive"
            );
        }
    }
}
