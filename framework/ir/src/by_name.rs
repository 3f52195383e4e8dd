//! [`ByName`]: a table for what is asked of op after op.

use phiral_sdk::Name;

/// By the handle of a name. Plugins register early, so their names have low handles.
#[derive(Clone)]
pub(crate) struct ByName<T>(Vec<Option<T>>);

impl<T> Default for ByName<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> ByName<T> {
    #[inline(always)]
    pub(crate) fn get(&self, name: Name) -> Option<T> {
        *self.0.get(name.raw() as usize)?
    }

    pub(crate) fn slot(&mut self, name: Name) -> &mut Option<T> {
        let index = name.raw() as usize;
        self.0.resize(self.0.len().max(index + 1), None);
        &mut self.0[index]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Name, T)> {
        self.0.iter().zip(0..).filter_map(|(&held, raw)| Some((Name::from_raw(raw), held?)))
    }
}
