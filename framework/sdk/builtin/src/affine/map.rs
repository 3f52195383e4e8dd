//! `affine_map<(d0, d1)[s0] -> (d0 + s0, d1)>`.

use phiral_abi::{Attr, name};

use super::AffineExpr;
use crate::parameters;

/// A list of expressions over so many dimensions and symbols.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct AffineMap(pub(super) Attr);

crate::into_attr!(AffineMap);

impl AffineMap {
    /// The map from so many dimensions and symbols to `results`.
    pub fn new(dimensions: usize, symbols: usize, results: &[AffineExpr]) -> Self {
        let counts = [dimensions, symbols].map(|count| Attr::int(count as i64));
        let all: Vec<Attr> = counts.into_iter().chain(results.iter().map(|it| it.0)).collect();
        Self(Attr::node(name!("builtin.affine_map"), &all))
    }

    /// `() -> (value)`.
    pub fn constant(value: i64) -> Self {
        Self::new(0, 0, &[value.into()])
    }

    /// `(d0, d1) -> (d0, d1)`, for 2.
    pub fn identity(dimensions: usize) -> Self {
        Self::minor_identity(dimensions, dimensions)
    }

    /// `(d0, d1, d2) -> (d1, d2)`, for 3 and 2.
    pub fn minor_identity(dimensions: usize, results: usize) -> Self {
        let last: Vec<usize> = (dimensions.saturating_sub(results)..dimensions).collect();
        Self::projection(dimensions, &last)
    }

    /// `(d0, d1, d2) -> (d2, d0)`, for 3 and `[2, 0]`.
    pub fn projection(dimensions: usize, positions: &[usize]) -> Self {
        let results: Vec<_> = positions.iter().copied().map(AffineExpr::dimension).collect();
        Self::new(dimensions, 0, &results)
    }

    /// The view of `attr`, if it is a map.
    #[inline]
    pub fn of(attr: Attr) -> Option<Self> {
        (parameters(attr, name!("builtin.affine_map"))?.len() >= 2).then_some(Self(attr))
    }

    /// How many dimensions it takes.
    pub fn dimension_count(self) -> usize {
        self.0.items()[0].as_int().unwrap_or(0) as usize
    }

    /// How many symbols it takes.
    pub fn symbol_count(self) -> usize {
        self.0.items()[1].as_int().unwrap_or(0) as usize
    }

    /// How many dimensions and symbols it takes.
    pub fn input_count(self) -> usize {
        self.dimension_count() + self.symbol_count()
    }

    /// How many results it has.
    pub fn result_count(self) -> usize {
        self.0.items().len() - 2
    }

    /// Its results.
    pub fn results(self) -> Vec<AffineExpr> {
        self.0.items()[2..].iter().copied().map(AffineExpr).collect()
    }

    /// The same inputs with other results.
    pub fn with_results(self, results: &[AffineExpr]) -> Self {
        Self::new(self.dimension_count(), self.symbol_count(), results)
    }

    /// The value of its only result, if that is a number.
    pub fn as_constant(self) -> Option<i64> {
        if let [_, _, only] = self.0.items() { only.as_int() } else { None }
    }

    /// Whether its results are its dimensions, in order.
    pub fn is_identity(self) -> bool {
        let is_own = |(at, result): (usize, &AffineExpr)| result.as_dimension() == Some(at);
        self.result_count() == self.dimension_count()
            && self.results().iter().enumerate().all(is_own)
    }

    /// Whether its results are its last dimensions, in order.
    pub fn is_minor_identity(self) -> bool {
        self == Self::minor_identity(self.dimension_count(), self.result_count())
    }

    /// The dimension that each result is, if it has no symbols and each is a different one.
    pub fn as_projection(self) -> Option<Vec<usize>> {
        let mut unused = vec![true; self.dimension_count()];
        let position = |result: AffineExpr| {
            let position = result.as_dimension()?;
            std::mem::take(unused.get_mut(position)?).then_some(position)
        };
        (self.symbol_count() == 0).then(|| self.results().into_iter().map(position).collect())?
    }

    /// Whether its results are all of its dimensions, each once.
    pub fn is_permutation(self) -> bool {
        self.result_count() == self.dimension_count() && self.as_projection().is_some()
    }

    /// The map from its results back to its dimensions, each taken from the first result that is
    /// just that dimension. None if some dimension is no result.
    pub fn inverse_permutation(self) -> Option<Self> {
        let mut sources = vec![None; self.dimension_count()];
        for (at, result) in self.results().into_iter().enumerate() {
            if let Some(source) = result.as_dimension().and_then(|it| sources.get_mut(it)) {
                source.get_or_insert(at);
            }
        }
        let sources: Vec<usize> = sources.into_iter().collect::<Option<_>>()?;
        Some(Self::projection(self.result_count(), &sources))
    }

    /// Whether `part`, such as a dimension, occurs in any result.
    pub fn contains(self, part: AffineExpr) -> bool {
        self.results().iter().any(|result| result.contains(part))
    }

    /// [`AffineExpr::replace`] on each result, as a map with `counts` dimensions and symbols.
    pub fn replace(
        self,
        dimensions: &[AffineExpr],
        symbols: &[AffineExpr],
        counts: (usize, usize),
    ) -> Self {
        let replaced = |result: AffineExpr| result.replace(dimensions, symbols);
        Self::new(counts.0, counts.1, &self.results().into_iter().map(replaced).collect::<Vec<_>>())
    }

    /// This map applied to the results of `inner`. Its own symbols come first.
    pub fn compose(self, inner: Self) -> Self {
        let symbols = self.symbol_count()..self.symbol_count() + inner.symbol_count();
        let counts = (inner.dimension_count(), symbols.end);
        let shifted: Vec<_> = symbols.map(AffineExpr::symbol).collect();
        self.replace(&inner.replace(&[], &shifted, counts).results(), &[], counts)
    }

    /// The value of each result, given those of the dimensions and then of the symbols.
    pub fn evaluate(self, inputs: &[i64]) -> Option<Vec<i64>> {
        let (dimensions, symbols) = inputs.split_at_checked(self.dimension_count())?;
        self.results().iter().map(|result| result.evaluate(dimensions, symbols)).collect()
    }
}
