//! The plugins that the book shows, one in each module.

mod count_calls;
mod edits;
mod forward;
mod latency;
mod loop_size;
mod matching;
mod recursion;
mod show;
mod strip;
