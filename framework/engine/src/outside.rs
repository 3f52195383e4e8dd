//! [`OutsidePass`]: a transform that works on the module's text.

/// Takes the text of the whole module, and gives back another. `name(ANY TEXT)` in a pipeline runs
/// the one that [`Registry::add_outside_pass`](crate::Registry::add_outside_pass) has named so.
pub trait OutsidePass: Send + Sync {
    /// The format that it reads and writes.
    fn language(&self) -> &str;

    /// The new text, or why there is none. `argument` is what stood between the parentheses. The
    /// answer is kept for as long as the text stays the same.
    fn run(&self, argument: &str, text: &[u8]) -> Result<Vec<u8>, String>;
}
