//! What a rewrite may have left unused. Erasing waits until no plan holds a handle to it.

use phiral_sdk::{Ir, Loops, Value};

use crate::counter::Counter;

#[derive(Default)]
pub(crate) struct Leftovers(Vec<Value>);

impl Leftovers {
    pub(crate) fn add(&mut self, value: Value) {
        self.0.push(value);
    }

    /// Erases those that are dead, counters that only feed themselves, and what that leaves dead.
    pub(crate) fn sweep(&mut self, ir: &mut Ir, loops: &Loops) {
        while let Some(value) = self.0.pop() {
            let Some(op) = ir.defining_op(value).filter(|&op| !ir.is_erased(op)) else { continue };
            if ir.is_dead(op) {
                self.0.extend(ir.operands(op));
                ir.erase(op);
            } else if let Some(counter) = idle_counter(ir, loops, value) {
                self.0.extend([counter.start, counter.step]);
                ir.erase(counter.increment);
                ir.erase(counter.phi);
            }
        }
    }
}

/// The counter whose phi or increment `value` is, if each is read by the other alone.
fn idle_counter(ir: &Ir, loops: &Loops, value: Value) -> Option<Counter> {
    let &[other] = ir.results(ir.sole_user(value)?) else { return None };
    let counter = Counter::of(ir, loops, value).or_else(|| Counter::of(ir, loops, other))?;
    (counter.hides_phi(ir) && counter.hides_increment(ir)).then_some(counter)
}
