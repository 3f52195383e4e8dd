//! Loops whose counters are narrow enough to wrap, and that start and stop near the ends of
//! their types: what a pass that reasons about trip counts and `nsw` gets wrong.

use std::fmt::Write;

use fastrand::Rng;

const PREDICATES: [&str; 10] = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
/// The width that stands for `ptr`.
const POINTER: u32 = 0;

const PRELUDE: &str = r#"target datalayout = "e-i64:64-n8:16:32:64"

@buffer = global [1024 x i8] zeroinitializer

declare void @observe(i64)
"#;

/// The text of a module of `functions` functions, each with a few such loops.
pub fn counters(seed: u64, functions: usize) -> String {
    let mut random = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let function = |index| Function::new(random.fork()).definition(index);
    PRELUDE.to_owned() + &(0..functions).map(function).collect::<String>()
}

#[derive(Clone)]
struct Value {
    name: String,
    width: u32,
}

struct Counter {
    phi: Value,
    start: String,
    step: String,
    next: Option<Value>,
}

struct Function {
    random: Rng,
    text: String,
    block: String,
    names: usize,
    /// The values that dominate the end of the text.
    values: Vec<Value>,
    /// The percentage of ops that get each flag.
    flags: u32,
    /// Whether the loop being written may have effects.
    is_busy: bool,
}

fn ty(width: u32) -> String {
    if width == POINTER { "ptr".to_owned() } else { format!("i{width}") }
}

impl Function {
    fn new(mut random: Rng) -> Self {
        let parameters = [("%a", 8), ("%b", 8), ("%c", 8), ("%h", 16), ("%w", 32)];
        let values = parameters.map(|(name, width)| Value { name: name.to_owned(), width }).into();
        let flags = [0, 15, 50][random.usize(..3)];
        Self {
            random,
            text: String::new(),
            block: "entry".to_owned(),
            names: 0,
            values,
            flags,
            is_busy: true,
        }
    }

    fn definition(mut self, index: usize) -> String {
        let attribute = if self.chance(30) { " mustprogress" } else { "" };
        let defined = if self.chance(50) { " noundef" } else { "" };
        let parameter = |value: &Value| format!("{}{defined} {}", ty(value.width), value.name);
        let parameters = self.values.iter().map(parameter).collect::<Vec<_>>().join(", ");
        for _ in 0..if self.chance(25) { 2 } else { 1 } {
            self.guarded_loop(0);
        }
        format!(
            "\ndefine void @f{index}({parameters}){attribute} {{\nentry:\n{}  ret void\nout:\n  ret void\n}}\n",
            self.text
        )
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn line(&mut self, line: &str) {
        writeln!(self.text, "  {line}").expect("a string takes any text");
    }

    fn start_block(&mut self, label: &str) {
        self.text += &format!("{label}:\n");
        self.block = label.to_owned();
    }

    fn define(&mut self, width: u32, instruction: &str) -> Value {
        let value = Value { name: self.name("%v"), width };
        self.line(&format!("{} = {instruction}", value.name));
        self.values.extend((width != 1).then(|| value.clone()));
        value
    }

    fn flag(&mut self, flag: &'static str) -> &'static str {
        if self.chance(self.flags) { flag } else { "" }
    }

    fn wrap_flags(&mut self) -> String {
        let unsigned = if self.chance(50) { self.flag(" nuw") } else { "" };
        format!("{unsigned}{}", self.flag(" nsw"))
    }

    fn constant(&mut self, width: u32) -> String {
        let near = self.choose(&[0, 0, 0, 0, 8, 16, 127, 128, 255, 1i128 << (width - 1)]);
        let number = near + self.choose(&[0, 0, 0, 1, 1, -1, 2, -2, 3, -5]);
        (number << (128 - width) >> (128 - width)).to_string()
    }

    /// A value from `values[from..]`, most likely a recent one.
    fn recent(&mut self, from: usize) -> Value {
        let range = from.min(self.values.len() - 1)..self.values.len();
        self.values[self.random.usize(range.clone()).max(self.random.usize(range))].clone()
    }

    /// A constant, or one of `values[..end]`.
    fn operand(&mut self, width: u32, end: usize) -> String {
        let fitting = self.values[..end].iter().filter(|value| value.width == width);
        let names: Vec<String> = fitting.map(|value| value.name.clone()).collect();
        let is_constant = names.is_empty() || self.chance(35);
        match (is_constant, width) {
            (false, _) => names[self.random.usize(..names.len())].clone(),
            (true, POINTER) => "@buffer".to_owned(),
            (true, _) => self.constant(width),
        }
    }

    fn resized(&mut self, value: &Value, width: u32) -> Value {
        let opcode = match value.width {
            POINTER => return self.define(64, &format!("ptrtoint ptr {} to i64", value.name)),
            own if own == width => return value.clone(),
            own if own > width => format!("trunc{}", self.wrap_flags()),
            _ if self.chance(50) => "sext".to_owned(),
            _ => format!("zext{}", self.flag(" nneg")),
        };
        self.define(width, &format!("{opcode} i{} {} to i{width}", value.width, value.name))
    }

    fn observe(&mut self, value: &Value) {
        if value.width == POINTER {
            self.line(&format!("store i8 {}, ptr {}", self.names % 100, value.name));
        } else {
            let wide = self.resized(value, 64);
            self.line(&format!("call void @observe(i64 {})", wide.name));
        }
    }

    fn compare(&mut self, left: &Value, end: usize) -> Value {
        let (predicate, right) = (self.choose(&PREDICATES), self.operand(left.width, end));
        let same = if self.chance(20) { self.flag(" samesign") } else { "" };
        let pair = if self.chance(80) { [&left.name, &right] } else { [&right, &left.name] };
        self.define(
            1,
            &format!("icmp{same} {predicate} {} {}, {}", ty(left.width), pair[0], pair[1]),
        )
    }

    /// One more value, computed from `values[from..]`.
    fn compute(&mut self, from: usize) -> Value {
        let value = self.recent(from);
        let (x, width, all) = (value.name.clone(), value.width, self.values.len());
        if width == POINTER {
            let (index, inbounds) = (self.operand(8, all), self.flag(" inbounds"));
            return self
                .define(POINTER, &format!("getelementptr{inbounds} i8, ptr {x}, i8 {index}"));
        }
        let (y, flags, small) =
            (self.operand(width, all), self.wrap_flags(), self.random.u32(1..5));
        let instruction = match self.random.u32(..20) {
            0..5 => {
                format!("{}{flags} i{width} {x}, {y}", self.choose(&["add", "add", "sub", "mul"]))
            }
            5..7 => format!(
                "{}{flags} i{width} {x}, {small}",
                self.choose(&["add", "sub", "shl", "mul"])
            ),
            7 => format!("add{flags} i{width} {x}, -{small}"),
            8 => format!("{} i{width} {x}, {y}", self.choose(&["and", "or", "xor"])),
            9 => format!(
                "{} i{width} {x}, {small}",
                self.choose(&["lshr", "ashr", "or", "udiv", "srem"])
            ),
            10 => format!("{} i{width} {x}, {y}", self.choose(&["udiv", "urem", "sdiv", "srem"])),
            11 => {
                let name = self
                    .choose(&["smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "ssub.sat"]);
                format!("call i{width} @llvm.{name}.i{width}(i{width} {x}, i{width} {y})")
            }
            12 => {
                let (name, pair) =
                    (self.choose(&["sadd", "uadd", "usub", "smul"]), format!("{{ i{width}, i1 }}"));
                let call = format!(
                    "call {pair} @llvm.{name}.with.overflow.i{width}(i{width} {x}, i{width} {y})"
                );
                let checked = self.define(1, &call).name;
                let overflow = self.define(1, &format!("extractvalue {pair} {checked}, 1"));
                self.leave_if(&overflow);
                format!("extractvalue {pair} {checked}, 0")
            }
            13..15 => {
                format!("select i1 {}, i{width} {x}, i{width} {y}", self.compare(&value, all).name)
            }
            15 => format!("zext i1 {} to i{width}", self.compare(&value, all).name),
            _ => {
                let width = self.choose(&[8, 16, 32, 64, 64]);
                return self.resized(&value, width);
            }
        };
        self.define(width, &instruction)
    }

    fn leave_if(&mut self, condition: &Value) {
        let next = self.name("on");
        self.line(&format!("br i1 {}, label %out, label %{next}", condition.name));
        self.start_block(&next);
    }

    fn guarded_loop(&mut self, depth: u32) {
        for _ in 0..self.random.u32(..3) {
            self.compute(0);
        }
        for _ in 0..self.random.u32(..3) {
            let (value, all) = (self.recent(0), self.values.len());
            let condition = self.compare(&value, all);
            self.leave_if(&condition);
        }
        let was_busy = self.is_busy;
        self.is_busy = was_busy && self.chance(75);
        let result = self.counted_loop(depth);
        self.is_busy = was_busy;
        if self.is_busy && self.chance(70) {
            self.observe(&result);
        }
    }

    fn counter(&mut self, earlier: &[Counter]) -> Counter {
        let (name, all) = (self.name("%i"), self.values.len());
        if let Some(twin) = earlier.last().filter(|_| self.chance(35)) {
            let is_literal = |text: &str| text.parse::<i8>().is_ok();
            let can_differ =
                twin.phi.width != POINTER && is_literal(&twin.start) && is_literal(&twin.step);
            let width = if can_differ { self.choose(&[8, 32, 64]) } else { twin.phi.width };
            let (start, step) = (twin.start.clone(), twin.step.clone());
            return Counter { phi: Value { name, width }, start, step, next: None };
        }
        let width = self.choose(&[8, 8, 8, 8, 8, 16, 32, 64, POINTER]);
        let step = match self.chance(12) {
            true => self.operand(if width == POINTER { 8 } else { width }, all),
            false => self.choose(&[1, 1, 1, 1, 1, -1, -1, 2, 3, 4, -2, -3]).to_string(),
        };
        Counter { phi: Value { name, width }, start: self.operand(width, all), step, next: None }
    }

    fn increment(&mut self, counter: &Counter) -> Value {
        let (Value { name, width }, step, flags) = (&counter.phi, &counter.step, self.wrap_flags());
        let instruction = match *width {
            POINTER => format!("getelementptr{} i8, ptr {name}, i8 {step}", self.flag(" inbounds")),
            _ => format!(
                "{}{flags} i{width} {name}, {step}",
                self.choose(&["add", "add", "add", "add", "add", "sub"])
            ),
        };
        self.define(*width, &instruction)
    }

    /// Writes a loop, and returns a value that leaves it.
    fn counted_loop(&mut self, depth: u32) -> Value {
        let mut counters = Vec::new();
        for _ in 0..self.choose(&[1, 1, 2, 2, 3]) {
            counters.push(self.counter(&counters));
        }
        let (header, exit, entering) = (self.name("loop"), self.name("exit"), self.block.clone());
        self.line(&format!("br label %{header}"));
        self.start_block(&header);
        let (phis_at, outside, mut carried_out) = (self.text.len(), self.values.len(), Vec::new());
        self.values.extend(counters.iter().map(|counter| counter.phi.clone()));
        let mut steps = Vec::from_iter((0..counters.len()).map(Some));
        steps.resize(counters.len() + self.random.usize(1..7), None);
        self.random.shuffle(&mut steps);
        for step in steps {
            match (step, self.random.u32(..12)) {
                (Some(index), _) => counters[index].next = Some(self.increment(&counters[index])),
                (None, 0..3) => carried_out.push(self.exit_test(&counters, outside, &exit, None)),
                (None, 3) if depth < 2 => self.guarded_loop(depth + 1),
                (None, 4) => self.guarded_use(outside),
                (None, _) => self.used_value(outside),
            }
        }
        if carried_out.is_empty() || self.chance(60) {
            carried_out.push(self.exit_test(&counters, outside, &exit, Some(&header)));
        } else {
            self.line(&format!("br label %{header}"));
        }
        for (index, Counter { phi, start, next, .. }) in counters.iter().enumerate() {
            // Now and then a counter takes the place that another had.
            let leader = counters[..index]
                .iter()
                .find(|other| other.phi.width == phi.width && self.random.u8(..8) == 0);
            let next =
                &leader.map(|other| &other.phi).or(next.as_ref()).expect("it was incremented").name;
            let incomings = format!("[ {start}, %{entering} ], [ {next}, %{} ]", self.block);
            self.text.insert_str(
                phis_at,
                &format!("  {} = phi {} {incomings}\n", phi.name, ty(phi.width)),
            );
        }
        self.values.truncate(outside);
        self.start_block(&exit);
        let width = carried_out[0].0.width;
        let incoming = |(value, block): &(Value, String)| {
            let fallback = if width == POINTER { "@buffer" } else { "7" };
            format!("[ {}, %{block} ]", if value.width == width { &value.name } else { fallback })
        };
        let incomings: Vec<String> = carried_out.iter().map(incoming).collect();
        self.define(width, &format!("phi {} {}", ty(width), incomings.join(", ")))
    }

    fn used_value(&mut self, from: usize) {
        let value = if self.chance(75) { self.compute(from) } else { self.recent(from) };
        if self.is_busy && self.chance(70) {
            self.observe(&value);
        }
    }

    fn guarded_use(&mut self, from: usize) {
        let (value, known) = (self.recent(from), self.values.len());
        let (condition, then, join) =
            (self.compare(&value, known), self.name("then"), self.name("join"));
        self.line(&format!("br i1 {}, label %{then}, label %{join}", condition.name));
        self.start_block(&then);
        self.used_value(from);
        self.line(&format!("br label %{join}"));
        self.values.truncate(known);
        self.start_block(&join);
    }

    /// Branches to `exit` or else to `stay`, and returns what leaves and from which block.
    fn exit_test(
        &mut self,
        counters: &[Counter],
        outside: usize,
        exit: &str,
        stay: Option<&str>,
    ) -> (Value, String) {
        let test = |this: &mut Self| {
            let counter = &counters[this.random.usize(..counters.len())];
            let own = counter.next.as_ref().filter(|_| this.chance(60)).unwrap_or(&counter.phi);
            let value = if this.chance(75) { own.clone() } else { this.recent(outside) };
            let end = if this.chance(85) { outside } else { this.values.len() };
            this.compare(&value, end).name
        };
        let mut condition = test(self);
        if self.chance(20) {
            let other = test(self);
            let both = match self.random.u32(..4) {
                0 => format!("and i1 {condition}, {other}"),
                1 => format!("or i1 {condition}, {other}"),
                2 => format!("select i1 {condition}, i1 {other}, i1 false"),
                _ => format!("select i1 {condition}, i1 true, i1 {other}"),
            };
            condition = self.define(1, &both).name;
        }
        let (leaving, next) = ((self.recent(outside), self.block.clone()), self.name("on"));
        let mut targets = [stay.unwrap_or(&next), exit];
        self.random.shuffle(&mut targets);
        self.line(&format!("br i1 {condition}, label %{}, label %{}", targets[0], targets[1]));
        if stay.is_none() {
            self.start_block(&next);
        }
        leaving
    }
}
