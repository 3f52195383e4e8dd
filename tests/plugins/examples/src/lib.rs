//! The plugins that the book shows, one in each module.

mod latency;
mod loop_size;
mod strip;
