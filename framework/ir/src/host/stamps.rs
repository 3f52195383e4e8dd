//! Numbers for shared bodies. Those cannot change, so a plugin may keep what it has learnt of one.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use crate::Body;

#[derive(Default)]
struct Stamps {
    /// A weak pointer keeps its address from going to another body.
    by_address: FxHashMap<*const Body, (Weak<Body>, u64)>,
    issued: u64,
}

/// A number that no other body gets on this thread.
pub(super) fn of(body: &Arc<Body>) -> u64 {
    thread_local!(static STAMPS: RefCell<Stamps> = RefCell::default());
    STAMPS.with_borrow_mut(|Stamps { by_address, issued }| {
        if let Some(&(_, stamp)) = by_address.get(&Arc::as_ptr(body)) {
            return stamp;
        }
        if by_address.len() == by_address.capacity() {
            by_address.retain(|_, (body, _)| body.strong_count() > 0);
            by_address.reserve(by_address.len());
        }
        *issued += 1;
        by_address.insert(Arc::as_ptr(body), (Arc::downgrade(body), *issued));
        *issued
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_keeps_its_stamp_and_none_that_is_made_later_gets_it() {
        let kept = Arc::new(Body::with_capacity(0));
        let mut seen = std::collections::HashSet::from([of(&kept)]);
        assert!((0..100).all(|_| seen.insert(of(&Arc::new(Body::with_capacity(0))))));
        assert!(seen.contains(&of(&kept)));
    }
}
