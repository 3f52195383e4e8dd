//! The `phiral` executable: the commands, with this repository's dialects and passes bundled.

fn main() {}
