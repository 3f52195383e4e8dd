//! `affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>`.

use phiral_abi::{Attr, name};

use super::{AffineExpr, AffineMap};
use crate::parameters;

/// The points at which each of some expressions is zero, or at least zero.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct IntegerSet(Attr);

crate::into_attr!(IntegerSet);

impl IntegerSet {
    /// The set over so many dimensions and symbols. A constraint says `== 0` if it is marked, and
    /// else `>= 0`. No constraints are written `0 == 0`.
    pub fn new(dimensions: usize, symbols: usize, constraints: &[(AffineExpr, bool)]) -> Self {
        let always = [(AffineExpr::constant(0), true)];
        let constraints = if constraints.is_empty() { &always } else { constraints };
        let (results, marks): (Vec<_>, Vec<_>) =
            constraints.iter().map(|&(expr, is_equality)| (expr, Attr::bool(is_equality))).unzip();
        let map = AffineMap::new(dimensions, symbols, &results);
        Self(Attr::node(name!("builtin.affine_set"), &[map.into(), Attr::list(&marks)]))
    }

    /// The view of `attr`, if it is a set.
    pub fn of(attr: Attr) -> Option<Self> {
        let &[map, _] = parameters(attr, name!("builtin.affine_set"))? else { return None };
        AffineMap::of(map).map(|_| Self(attr))
    }

    /// The map from its inputs to the left side of each constraint.
    pub fn map(self) -> AffineMap {
        AffineMap(self.0.items()[0])
    }

    /// The same comparisons with zero, of the results of `map`.
    pub fn with_map(self, map: AffineMap) -> Self {
        Self(Attr::node(name!("builtin.affine_set"), &[map.into(), self.0.items()[1]]))
    }

    /// Each expression, and whether it must be zero rather than at least zero.
    pub fn constraints(self) -> Vec<(AffineExpr, bool)> {
        let marks = self.0.items()[1].items().iter().map(|mark| mark.as_bool() == Some(true));
        self.map().results().into_iter().zip(marks).collect()
    }

    /// Whether it holds the point with these dimensions and then symbols.
    pub fn holds(self, inputs: &[i64]) -> Option<bool> {
        let mut values = self.map().evaluate(inputs)?.into_iter().zip(self.constraints());
        Some(values.all(|(value, (_, is_equality))| value == 0 || value > 0 && !is_equality))
    }
}
