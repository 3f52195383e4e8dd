//! A toy program prints the same however it is run.

use std::fs;

use crate::support::root;

#[test]
fn the_reference_page_is_what_the_declarations_give() {
    let (path, page) = (root().join("book/src/toy-reference.md"), phiral_toy::DIALECT.reference());
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap(), page, "UPDATE_EXPECT=1 rewrites the page");
}
