//! Branches and loops.

use crate::function::{BOOL, Function, Type, Value};

/// A block that branches to a merge, with what it gives each of the merge's phis.
type Arrival = (String, Vec<Value>);

/// A value that a loop carries, and the line at which its phi goes.
struct Carried {
    phi: Value,
    start: Value,
    line: usize,
}

/// When a loop's counter ends it.
struct Count {
    start: Value,
    step: i64,
    bound: Value,
    /// What holds of the counter and the bound while the loop goes on.
    predicate: &'static str,
    /// Whether the counter stays between 0 and 100.
    is_small: bool,
}

impl Function<'_> {
    fn merge_types(&mut self) -> Vec<Type> {
        (0..self.random.usize(1..4)).map(|_| self.any_type()).collect()
    }

    fn arrival(&mut self, types: &[Type]) -> Arrival {
        let values = types
            .iter()
            .map(|&ty| if self.chance(25) { self.constant(ty) } else { self.value(ty) })
            .collect();
        (self.block.clone(), values)
    }

    fn merge(&mut self, label: &str, types: &[Type], mut arrivals: Vec<Arrival>) {
        self.start(label);
        let mut phis = Vec::new();
        for (index, &ty) in types.iter().enumerate() {
            self.random.shuffle(&mut arrivals);
            let incomings: Vec<_> = arrivals
                .iter()
                .map(|(block, values)| format!("[ {}, %{block} ]", values[index].name))
                .collect();
            phis.push(self.emit(ty, format!("phi {ty} {}", incomings.join(", "))));
        }
        phis.iter().for_each(|phi| self.after_phi(phi));
    }

    fn nested(&mut self) {
        self.depth += 1;
        let count = self.random.usize(1..5);
        self.statements(count);
        self.depth -= 1;
    }

    pub(crate) fn branch(&mut self) {
        let (types, join) = (self.merge_types(), self.label("join"));
        let arms: Vec<_> = (0..self.pick(&[1, 2, 2, 3])).map(|_| self.label("arm")).collect();
        let mut arrivals = Vec::from_iter((arms.len() == 1).then(|| self.arrival(&types)));
        if let [default, first, second] = &arms[..] {
            let key = self.value(Type::Int(32));
            let key = self.masked(&key, 3);
            self.line(format!("switch {key}, label %{default} [ i32 0, label %{first} i32 1, label %{second} i32 3, label %{first} ]"));
        } else {
            let condition = self.condition();
            self.line(format!(
                "br {condition}, label %{}, label %{}",
                arms[0],
                arms.get(1).unwrap_or(&join)
            ));
        }
        let outer = self.scope.len();
        for arm in &arms {
            self.start(arm);
            self.nested();
            arrivals.push(self.arrival(&types));
            self.line(format!("br label %{join}"));
            self.scope.truncate(outer);
        }
        self.merge(&join, &types, arrivals);
    }

    /// A count of at most eight rounds. One that ends on inequality may start anywhere, and wrap.
    fn count(&mut self) -> Count {
        let (ty, step) = (
            Type::Int(self.pick(&[8, 16, 32, 32, 32, 64])),
            self.pick(&[1, 1, 1, 1, 2, 3, -1, -1, -2]),
        );
        let small = |function: &mut Self, least: i64| {
            if function.chance(50) {
                return ty.constant(least + function.random.i64(0..8));
            }
            let any = function.value(ty);
            let fixed = function.emit(ty, format!("freeze {any}"));
            let low = function.masked(&fixed, 7);
            function.emit(ty, format!("add {low}, {least}"))
        };
        if self.chance(25) {
            let (start, rounds) = (self.constant(ty), small(self, 1));
            let distance = self.emit(ty, format!("mul {rounds}, {step}"));
            let bound = self.emit(ty, format!("add {start}, {}", distance.name));
            return Count { start, step, bound, predicate: "ne", is_small: false };
        }
        let (start, bound) = if step > 0 {
            (small(self, 0), small(self, 3))
        } else {
            (small(self, 8), small(self, 5))
        };
        let predicate = self.pick(if step > 0 {
            &["slt", "slt", "ult", "sle", "ule"]
        } else {
            &["sgt", "sgt", "ugt", "sge", "uge"]
        });
        Count { start, step, bound, predicate, is_small: true }
    }

    fn carry(&mut self, start: Value) -> Carried {
        let phi = self.fresh(start.ty);
        self.scope.push(phi.clone());
        self.lines.push(String::new());
        Carried { phi, start, line: self.lines.len() - 1 }
    }

    /// Leaves the loop for `exit` if `condition` is `when`, and goes on in a new block.
    fn exit_if(&mut self, condition: &Value, when: bool, exit: &str, types: &[Type]) -> Arrival {
        let (arrival, onward) = (self.arrival(types), self.label("body"));
        let (first, second) = if when { (exit, onward.as_str()) } else { (onward.as_str(), exit) };
        self.line(format!("br {condition}, label %{first}, label %{second}"));
        self.start(&onward);
        arrival
    }

    pub(crate) fn counted_loop(&mut self) {
        let (count, types) = (self.count(), self.merge_types());
        let mut starts = vec![count.start.clone()];
        starts.extend(self.merge_types().into_iter().map(|ty| self.value(ty)));
        let (before, header, exit) = (self.block.clone(), self.label("loop"), self.label("exit"));
        self.line(format!("br label %{header}"));
        self.start(&header);
        let carried: Vec<_> = starts.into_iter().map(|start| self.carry(start)).collect();
        let (counter, outer_indices) = (&carried[0].phi, self.indices.len());
        self.indices.extend(count.is_small.then(|| counter.clone()));
        let test = |function: &mut Self, value: &Value| {
            function.emit(BOOL, format!("icmp {} {value}, {}", count.predicate, count.bound.name))
        };

        // Only what is defined before the first exit is in scope after the loop.
        let (tests_first, mut exits, mut scope) = (self.chance(35), Vec::new(), None);
        if tests_first {
            let goes_on = test(self, counter);
            exits.push(self.exit_if(&goes_on, false, &exit, &types));
            scope = Some(self.scope.len());
        }
        self.nested();
        if self.chance(30) {
            let (other, predicate) =
                (self.value(counter.ty), self.pick(&["eq", "sgt", "ugt", "slt"]));
            let leaves = if self.chance(50) {
                self.emit(BOOL, format!("icmp {predicate} {counter}, {}", other.name))
            } else {
                self.condition()
            };
            exits.push(self.exit_if(&leaves, true, &exit, &types));
            scope = scope.or(Some(self.scope.len()));
            self.nested();
        }

        let flag = if count.is_small && self.chance(70) {
            " nsw".to_owned()
        } else {
            self.flag(&["nsw", "nuw"])
        };
        let mut nexts = vec![self.emit(counter.ty, format!("add{flag} {counter}, {}", count.step))];
        nexts.extend(carried[1..].iter().map(|carried| self.advance(&carried.phi)));
        if tests_first {
            self.line(format!("br label %{header}"));
        } else {
            let goes_on = test(self, &nexts[0]);
            exits.push(self.arrival(&types));
            self.line(format!("br {goes_on}, label %{header}, label %{exit}"));
        }
        for (Carried { phi, start, line }, next) in carried.iter().zip(nexts) {
            let mut incomings = [
                format!("[ {}, %{before} ]", start.name),
                format!("[ {}, %{} ]", next.name, self.block),
            ];
            self.random.shuffle(&mut incomings);
            self.lines[*line] = format!("  {} = phi {} {}", phi.name, phi.ty, incomings.join(", "));
        }
        self.indices.truncate(outer_indices);
        self.scope.truncate(scope.unwrap_or(self.scope.len()));
        self.merge(&exit, &types, exits);
    }

    /// The next value of a phi: a second counter, a sum, or anything.
    fn advance(&mut self, phi: &Value) -> Value {
        let step = if self.chance(50) {
            phi.ty.constant(self.pick(&[1, 1, 2, 4, -1]))
        } else {
            self.value(phi.ty)
        };
        if matches!(phi.ty, Type::Float(_)) || self.chance(25) {
            step
        } else {
            self.binary("add", phi, &step)
        }
    }
}
