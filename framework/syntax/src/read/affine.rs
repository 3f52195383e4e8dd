//! Affine maps and sets.

use phiral_sdk::Attr;
use phiral_sdk::builtin::{AffineExpr, AffineMap, AffineOp, IntegerSet};
use rustc_hash::FxHashMap;

use super::{Match, Reader, child};
use crate::grammar::Rule;
use crate::spelling::small_integer;

type Inputs<'m> = FxHashMap<&'m [u8], AffineExpr>;

impl Reader<'_> {
    pub(super) fn affine(&mut self, node: Match<'_>) -> Option<Attr> {
        let (mut inputs, mut counts) = (Inputs::default(), [0, 0]);
        let sorts = [AffineExpr::dimension, AffineExpr::symbol];
        for ((names, input), count) in node.all(Rule::affine_names).zip(sorts).zip(&mut counts) {
            for name in names.children() {
                if inputs.insert(name.text(), input(*count)).is_some() {
                    return self.fail(name, format_args!("`{}` is declared twice", name.as_str()));
                }
                *count += 1;
            }
        }
        let whole = |sum: Match<'_>| {
            let is_operator = |it: &Match<'_>| {
                matches!(it.rule(), Rule::sum_operator | Rule::product_operator | Rule::negation)
            };
            if sum.descendants().filter(is_operator).count() > AffineExpr::LARGEST {
                let limit = AffineExpr::LARGEST;
                return self.fail(sum, format_args!("this is past the limit of {limit} operators"));
            }
            self.affine_expr(sum, &inputs)
        };
        if node.rule() == Rule::affine_map {
            let results = node.all(Rule::affine_sum).map(whole).collect::<Option<Vec<_>>>()?;
            return Some(AffineMap::new(counts[0], counts[1], &results).into());
        }
        let constraint = |node: Match<'_>| {
            let (left, right) = (whole(child(node, 0))?, whole(child(node, 2))?);
            let relation = child(node, 1).text();
            Some((if relation == b"<=" { right - left } else { left - right }, relation == b"=="))
        };
        let constraints = node.all(Rule::constraint).map(constraint).collect::<Option<Vec<_>>>()?;
        Some(IntegerSet::new(counts[0], counts[1], &constraints).into())
    }

    fn affine_expr(&self, node: Match<'_>, inputs: &Inputs<'_>) -> Option<AffineExpr> {
        match node.rule() {
            Rule::name => inputs.get(node.text()).copied().or_else(|| {
                self.fail(node, format_args!("`{}` is no dimension or symbol here", node.as_str()))
            }),
            Rule::natural => (small_integer(node.text()).map(AffineExpr::constant))
                .or_else(|| self.fail(node, "the number does not fit 63 bits")),
            Rule::negation => Some(-self.affine_expr(child(node, 0), inputs)?),
            _ => {
                let mut parts = node.children();
                let mut left = self.affine_expr(parts.next()?, inputs)?;
                while let (Some(operator), Some(right)) = (parts.next(), parts.next()) {
                    left = self.affine_step(left, operator, self.affine_expr(right, inputs)?)?;
                }
                Some(left)
            }
        }
    }

    fn affine_step(
        &self,
        left: AffineExpr,
        operator: Match<'_>,
        right: AffineExpr,
    ) -> Option<AffineExpr> {
        let op = match operator.text() {
            b"+" => return Some(left + right),
            b"-" => return Some(left - right),
            b"*" if right.is_symbolic() || left.is_symbolic() => return Some(left * right),
            b"*" => return self.fail(operator, "this is not affine: both factors have dimensions"),
            b"mod" => AffineOp::Mod,
            b"floordiv" => AffineOp::FloorDiv,
            _ => AffineOp::CeilDiv,
        };
        if !right.is_symbolic() {
            return self.fail(operator, "this is not affine: the divisor has a dimension");
        }
        Some(AffineExpr::binary(op, left, right))
    }
}
