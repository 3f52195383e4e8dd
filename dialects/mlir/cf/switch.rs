//! The cases of a `cf.switch`, which its operands, successors and two properties hold between them.

use std::ops::Range;
use std::rc::Rc;

use phiral_sdk::builtin::*;
use phiral_sdk::{Attr, Block, Ir, Type, Value, memo, name};

use super::SwitchOp;

/// One case of a `cf.switch`.
pub(crate) struct Case {
    pub(crate) value: Attr,
    pub(crate) destination: Block,
    pub(crate) arguments: Vec<Value>,
}

/// The property `case_values`, which is absent without cases.
pub(super) fn case_values(flag: Type, values: &[Attr]) -> Option<Attr> {
    values.first()?;
    Dense::new(Type::vector(&[values.len() as i64], flag), values).map(Attr::from)
}

impl SwitchOp {
    /// None unless its parts agree on how many there are.
    pub(crate) fn cases(self, ir: &Ir) -> Option<Vec<Case>> {
        let (destinations, sizes) = (self.destinations(ir), self.case_operand_segments(ir));
        let values = match self.case_values(ir) {
            Some(values) => Some(values.as_dense().filter(|it| it.len() == destinations.len())?),
            None => None,
        };
        let mut rest = self.case_arguments(ir);
        let case = |(at, (&destination, &size)): (usize, (&Block, &i64))| {
            let arguments = rest.split_off(..usize::try_from(size).ok()?)?.to_vec();
            Some(Case { value: values?.get(at)?, destination, arguments })
        };
        let cases = destinations.iter().zip(&sizes).enumerate().map(case).collect::<Option<_>>()?;
        (sizes.len() == destinations.len() && rest.is_empty()).then_some(cases)
    }

    pub(crate) fn set_cases(self, ir: &mut Ir, cases: &[Case]) {
        let values: Vec<Attr> = cases.iter().map(|case| case.value).collect();
        let sizes: Vec<i64> = cases.iter().map(|case| case.arguments.len() as i64).collect();
        let arguments: Vec<Value> = cases.iter().flat_map(|it| it.arguments.clone()).collect();
        let blocks: Vec<Block> =
            [self.otherwise(ir)].into_iter().chain(cases.iter().map(|it| it.destination)).collect();
        self.set_case_values(ir, case_values(ir.type_of(self.flag(ir)), &values));
        self.set_case_operand_segments(ir, &sizes);
        self.set_case_arguments(ir, &arguments);
        ir.set_block_refs(self.into(), &blocks);
    }

    /// Where the arguments of one case lie among all operands.
    pub(super) fn case_range(self, ir: &Ir, case: usize) -> Option<Range<usize>> {
        let (total, passed) = (ir.operands(self.into()).len(), self.case_arguments(ir).len());
        if passed == 0 {
            return Some(total..total);
        }
        // Whoever asks for one case is about to ask for the next.
        memo!(STARTS: Attr => Rc<[usize]>);
        let starts = STARTS.get_or(ir.attr(self.into(), name!("case_operand_segments"))?, || {
            let ends =
                self.case_operand_segments(ir).into_iter().scan(0, |end: &mut usize, size| {
                    *end = end.checked_add(usize::try_from(size).ok()?)?;
                    Some(*end)
                });
            [0].into_iter().chain(ends).collect()
        });
        let (&start, &end) = starts.get(case).zip(starts.get(case + 1))?;
        (end <= passed).then(|| total - passed + start..total - passed + end)
    }
}
