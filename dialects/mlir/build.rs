//! Compiles the dialect file of each folder.

fn main() -> std::io::Result<()> {
    // A new folder is also a new line there.
    println!("cargo::rerun-if-changed=lib.rs");
    for entry in std::fs::read_dir(".")? {
        let folder = std::path::PathBuf::from(entry?.file_name());
        let file = folder.join(&folder).with_extension("pest");
        if file.exists() {
            phiral_grammar::compile_dialect(file);
        }
    }
    Ok(())
}
