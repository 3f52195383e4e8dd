//! The header is what the sdk declares, and what it has once declared never changes.

use std::fs;

use phiral_header::{generate, layout, root};

fn is_updating() -> bool {
    std::env::var_os("UPDATE_EXPECT").is_some()
}

#[test]
fn the_header_is_what_the_sdk_declares() {
    let (path, generated) = (root().join("framework/sdk/include/phiral.h"), generate());
    if is_updating() {
        fs::write(&path, &generated).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == generated;
    assert!(is_current, "`UPDATE_EXPECT=1 cargo test -p phiral-header` writes the header again");
}

/// `UPDATE_EXPECT=1` only ever adds lines to the pinned layout.
#[test]
fn the_layout_only_grows() {
    let (path, layout) = (root().join("tests/c/layout.txt"), layout(&generate()));
    let pinned = fs::read_to_string(&path).unwrap();
    for line in pinned.lines() {
        assert!(layout.iter().any(|now| now == line), "`{line}` was promised, and has changed");
    }
    let added: Vec<_> =
        layout.iter().filter(|line| !pinned.lines().any(|old| old == *line)).collect();
    for (owner, _) in added.iter().filter_map(|line| line.split_once(' ')) {
        let first = pinned.lines().find_map(|line| line.strip_prefix(&format!("{owner} 0: ")));
        let is_choice = |first: &str| !first.contains(' ') || first.ends_with("_Tag tag");
        // An enum may gain cases, and an op's record has its size in its dialect's.
        let can_grow = first.is_none_or(|first| first == "size_t size" || is_choice(first))
            || owner == "OpRecord";
        assert!(can_grow, "{owner} does not carry its size, so it cannot grow");
    }
    if is_updating() {
        return fs::write(path, layout.join("\n") + "\n").unwrap();
    }
    assert!(added.is_empty(), "UPDATE_EXPECT=1 pins what is new: {added:?}");
}
