//! One module for each thing that an editor can ask.

pub(crate) mod completion;
mod declarations;
pub(crate) mod diagnostics;
pub(crate) mod hover;
mod names;
pub(crate) mod navigation;
pub(crate) mod outline;
pub(crate) mod pipeline;
pub(crate) mod rename;
