//! Random loops of gathers and scatters, free of undefined behaviour.
//!
//! Every access lands in `@memory`: the base is near its middle, and each vector of offsets carries
//! a bound on its magnitude.

use std::fmt::Write;

use fastrand::Rng;

pub(super) const MEMORY_BYTES: usize = 8192;
const REACH: i64 = 3600;
const MOST_ROUNDS: i64 = 4;

/// A module of `count` kernels, and a `main` that calls each, stores what it returns, and ends with
/// a checksum of the memory.
pub(super) fn module(seed: u64, count: usize) -> String {
    let mut random = Rng::with_seed(seed);
    let bytes: String = (0..MEMORY_BYTES).map(|_| random.alphanumeric()).collect();
    let mut text = format!(
        "target datalayout = \"e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64\"\n\
         target triple = \"thumbv8.1m.main-none-none-eabi\"\n\
         @memory = global [{MEMORY_BYTES} x i8] c\"{bytes}\", align 4\n"
    );
    let (mut main, mut declarations) = (String::new(), Vec::new());
    for index in 0..count {
        let mut kernel = Kernel::new(random.fork());
        let body = kernel.body();
        declarations.append(&mut kernel.declarations);
        writeln!(text, "define i32 @kernel{index}(i32 %n) #0 {{\n{body}}}").unwrap();
        writeln!(main, "  %r{index} = call i32 @kernel{index}(i32 {})", random.u8(..)).unwrap();
        writeln!(main, "  %p{index} = getelementptr i32, ptr @memory, i32 {index}").unwrap();
        writeln!(main, "  store i32 %r{index}, ptr %p{index}").unwrap();
    }
    declarations.sort();
    declarations.dedup();
    let attributes = "attributes #0 = { nounwind \"target-features\"=\"+mve\" }";
    let (declarations, checksum) = (declarations.join("\n"), checksum());
    format!("{text}define i32 @main() #0 {{\n{main}{checksum}}}\n{declarations}\n{attributes}\n")
}

/// The end of `main`. The top bits of the hash depend on every word.
fn checksum() -> String {
    format!(
        "  br label %words
words:
  %at = phi i32 [ 0, %0 ], [ %at.next, %words ]
  %hash = phi i32 [ 0, %0 ], [ %hash.next, %words ]
  %slot = getelementptr i8, ptr @memory, i32 %at
  %word = load i32, ptr %slot
  %mixed = add i32 %hash, %word
  %hash.next = mul i32 %mixed, 1000000007
  %at.next = add i32 %at, 4
  %more = icmp ult i32 %at.next, {MEMORY_BYTES}
  br i1 %more, label %words, label %done
done:
  %status = lshr i32 %hash.next, 24
  ret i32 %status
"
    )
}

/// A vector of integers, none of them further from zero than `bound`.
#[derive(Clone)]
struct Bounded {
    name: String,
    bound: i64,
}

struct Kernel {
    random: Rng,
    /// Whether it has four lanes and no oddities, as write-back needs.
    plain: bool,
    lanes: usize,
    /// The width of the counter's lanes.
    width: u32,
    code: String,
    values: usize,
    /// The offsets that later code may use.
    offsets: Vec<Bounded>,
    declarations: Vec<String>,
}

impl Kernel {
    fn new(mut random: Rng) -> Self {
        let plain = random.u8(..3) == 0;
        let lanes = if plain { 4 } else { random.choice([4, 4, 4, 4, 8, 16]).unwrap() };
        let width = random.choice([32, 32, 32, 32, 32, 32, 8, 16, 64]).unwrap();
        let (code, offsets, declarations) = Default::default();
        Self { random, plain, lanes, width, code, values: 0, offsets, declarations }
    }

    /// Whether to put in an oddity.
    fn one_in(&mut self, chances: u8) -> bool {
        !self.plain && self.random.u8(..chances) == 0
    }

    fn vector(&self, width: u32) -> String {
        format!("<{} x i{width}>", self.lanes)
    }

    fn line(&mut self, line: &str) {
        writeln!(self.code, "{line}").unwrap();
    }

    fn value(&mut self, instruction: String) -> String {
        self.values += 1;
        let name = format!("%v{}", self.values);
        self.line(&format!("  {name} = {instruction}"));
        name
    }

    fn constant(&mut self, width: u32, range: std::ops::RangeInclusive<i64>) -> String {
        if self.random.bool() {
            return format!("splat (i{width} {})", self.random.i64(range));
        }
        let lanes = (0..self.lanes).map(|_| format!("i{width} {}", self.random.i64(range.clone())));
        format!("<{}>", lanes.collect::<Vec<_>>().join(", "))
    }

    fn cast(&mut self, value: &str, from: u32, to: u32) -> String {
        let opcode = match from.cmp(&to) {
            std::cmp::Ordering::Equal => return value.to_owned(),
            std::cmp::Ordering::Greater => "trunc",
            std::cmp::Ordering::Less => self.random.choice(["sext", "zext"]).unwrap(),
        };
        self.value(format!("{opcode} {} {value} to {}", self.vector(from), self.vector(to)))
    }

    /// `outer` runs once or twice and `loop` up to four times, skipping `sometimes` in its second.
    fn body(&mut self) -> String {
        let ty = self.vector(self.width);
        let [first, optional, last] = match self.random.u8(..6) {
            0 | 1 => [1, 0, 0],
            2 => [0, 1, 0],
            3 => [0, 0, 1],
            _ if self.plain => [1, 0, 0],
            _ => [self.random.u8(..3), self.random.u8(..2), 1],
        };
        self.entry();
        self.line("outer:\n  %twice = phi i1 [ %is.odd, %entry ], [ false, %outer.latch ]");
        let (start, step) = (self.constant(self.width, 0..=9), self.constant(self.width, -4..=4));
        self.line(&format!("  %j = phi {ty} [ {start}, %entry ], [ %j.next, %outer.latch ]"));
        self.line("  br label %loop\nloop:");
        self.line("  %round = phi i32 [ 0, %outer ], [ %round.next, %latch ]");
        let increment = self.counter();
        if self.one_in(3) {
            self.offsets.push(Bounded { name: "%j".into(), bound: 13 });
        }
        let early = self.one_in(4);
        if early {
            self.line(&increment);
            self.offsets.push(Bounded { name: "%i.next".into(), bound: self.offsets[0].bound });
        }
        self.statements(first);
        self.line("  %skip = icmp eq i32 %round, 1\n  br i1 %skip, label %latch, label %sometimes");
        self.line("sometimes:");
        let available = self.offsets.len();
        self.statements(optional);
        self.offsets.truncate(available);
        self.line("  br label %latch\nlatch:");
        self.statements(last);
        if !early {
            self.line(&increment);
        }
        self.line("  %round.next = add i32 %round, 1\n  %again = icmp ult i32 %round, %last");
        self.line("  br i1 %again, label %loop, label %outer.latch\nouter.latch:");
        self.line(&format!("  %j.next = add {ty} %j, {step}"));
        self.line("  br i1 %twice, label %outer, label %done\ndone:");
        self.finish();
        std::mem::take(&mut self.code)
    }

    /// Defines `%k` and its splat `%unknown`, from 0 to 3, and `%sum`, which takes in each result.
    fn entry(&mut self) {
        let (ty, words) = (self.vector(self.width), self.vector(32));
        self.line("entry:\n  %last = and i32 %n, 3\n  %high = lshr i32 %n, 2");
        self.line("  %k = and i32 %high, 3\n  %is.odd = trunc i32 %high to i1");
        self.line(&format!("  %first = insertelement {words} poison, i32 %k, i32 0"));
        let rest = format!("{words} poison, {words} zeroinitializer");
        self.line(&format!("  %all = shufflevector {words} %first, {rest}"));
        let unknown = self.cast("%all", 32, self.width);
        self.line(&format!("  %unknown = add {ty} {unknown}, zeroinitializer"));
        self.line(&format!("  %sum = alloca {words}\n  store {words} %all, ptr %sum"));
        self.line("  br label %outer");
    }

    /// Writes the counter's phi, and returns its increment.
    fn counter(&mut self) -> String {
        let (ty, width) = (self.vector(self.width), self.width);
        let start = match self.random.u8(..6) {
            0 => "%unknown".into(),
            1 => "%j".into(),
            _ => self.constant(width, 0..=12),
        };
        let stride = self.random.choice([1, 2, 4, 4, 8, -4, -1, 127, -127, -128_i64]).unwrap();
        let step = match self.random.u8(..8) {
            0 => "%unknown".into(),
            1 => self.constant(width, 0..=3),
            _ => format!("splat (i{width} {stride})"),
        };
        let mut incomings = [format!("[ {start}, %outer ]"), "[ %i.next, %latch ]".into()];
        self.random.shuffle(&mut incomings);
        self.line(&format!("  %i = phi {ty} {}", incomings.join(", ")));
        let bound = 13 + MOST_ROUNDS * stride.abs().max(3);
        self.offsets.push(Bounded { name: "%i".into(), bound });
        let mut operands = ["%i".into(), step];
        self.random.shuffle(&mut operands);
        format!("  %i.next = add {ty} {}", operands.join(", "))
    }

    fn finish(&mut self) {
        let words = self.vector(32);
        if self.one_in(4) {
            let seen = if self.random.bool() { "%i.next".into() } else { self.any_offsets().name };
            self.accumulate(&seen, self.width);
        }
        let sum = self.value(format!("load {words}, ptr %sum"));
        let mut hash = String::from("0");
        for lane in 0..self.lanes {
            let element = self.value(format!("extractelement {words} {sum}, i32 {lane}"));
            let scaled = self.value(format!("mul i32 {hash}, 31"));
            hash = self.value(format!("add i32 {scaled}, {element}"));
        }
        self.line(&format!("  ret i32 {hash}"));
    }

    fn accumulate(&mut self, value: &str, width: u32) {
        let (words, value) = (self.vector(32), self.cast(value, width, 32));
        let sum = self.value(format!("load {words}, ptr %sum"));
        let tripled = self.value(format!("mul {words} {sum}, splat (i32 3)"));
        let sum = self.value(format!("add {words} {tripled}, {value}"));
        self.line(&format!("  store {words} {sum}, ptr %sum"));
    }

    fn statements(&mut self, count: u8) {
        for _ in 0..count {
            let mut offsets = self.any_offsets();
            for _ in 0..self.random.u8(..if self.plain { 2 } else { 5 }) {
                offsets = self.derive(offsets);
            }
            if self.one_in(6) {
                self.neighbours(&offsets);
            } else {
                self.access(&offsets);
            }
        }
    }

    /// Accesses at constant distances from offsets that are no counter.
    fn neighbours(&mut self, around: &Bounded) {
        let (ty, width) = (self.vector(self.width), self.width);
        let centre = self.value(format!("and {ty} {}, splat (i{width} 63)", around.name));
        for _ in 0..3 {
            let distance = self.random.choice([-128, -127, -1, 1, 2, 127]).unwrap();
            let name = self.value(format!("add {ty} {centre}, splat (i{width} {distance})"));
            self.access(&Bounded { name, bound: 63 + 128 });
        }
    }

    fn any_offsets(&mut self) -> Bounded {
        self.random.choice(&self.offsets).unwrap().clone()
    }

    fn derive(&mut self, from: Bounded) -> Bounded {
        let (ty, width, x) = (self.vector(self.width), self.width, &from.name);
        let small = if self.one_in(3) { "%unknown".into() } else { self.constant(width, 0..=3) };
        let other = self.any_offsets();
        let (opcode, operands, bound) = match self.random.u8(..10) {
            0 | 1 => ("add", [x.clone(), self.constant(width, -20..=20)], from.bound + 20),
            2 => ("add", [x.clone(), small], from.bound + 3),
            3 => ("sub", [x.clone(), small], from.bound + 3),
            4 => ("sub", [x.clone(), other.name], from.bound + other.bound),
            5 => ("mul", [x.clone(), small], from.bound * 3),
            6 => ("shl", [x.clone(), small], from.bound * 8),
            7 => ("or", [x.clone(), small], from.bound + 3),
            8 => ("and", [x.clone(), self.constant(width, 0..=127)], 127),
            _ => ("add", [x.clone(), other.name], from.bound + other.bound),
        };
        if bound * 4 > REACH {
            return from;
        }
        let mut operands = operands;
        if opcode != "shl" {
            self.random.shuffle(&mut operands);
        }
        let name = self.value(format!("{opcode} {ty} {}", operands.join(", ")));
        self.offsets.push(Bounded { name: name.clone(), bound });
        Bounded { name, bound }
    }

    /// Returns the pointers, and whether they are aligned to `bytes`.
    fn pointers(&mut self, offsets: &Bounded, bytes: i64) -> (String, bool) {
        let base = format!("getelementptr (i8, ptr @memory, i32 {})", MEMORY_BYTES / 2);
        let base = match self.one_in(4) {
            true => self.value(format!("getelementptr i32, ptr {base}, i32 %round")),
            false => base,
        };
        let (mut index, mut width) = (offsets.name.clone(), self.width);
        if self.one_in(8) {
            index = self.constant(width, -100..=127);
        } else if self.one_in(if self.lanes == 4 { 8 } else { 2 }) {
            let byte = self.cast(&index, width, 8);
            (index, width) = (self.cast(&byte, 8, 32), 32);
        }
        let mut stride = self.random.choice([bytes, bytes, bytes, bytes, 4, 12, 1]).unwrap();
        if offsets.bound * stride > REACH {
            stride = bytes;
        }
        let index = format!("{} {index}", self.vector(width));
        let shape = self.random.u8(..6);
        let mut pointers = self.value(match shape {
            0 => format!("getelementptr [4 x [{stride} x i8]], ptr {base}, i32 %k, {index}"),
            _ => format!("getelementptr [{stride} x i8], ptr {base}, {index}"),
        });
        if self.one_in(4) {
            let more = format!("{} {}", self.vector(32), self.constant(32, -9..=9));
            let from = format!("<{} x ptr> {pointers}", self.lanes);
            pointers = self.value(format!("getelementptr i{}, {from}, {more}", bytes * 8));
        }
        (pointers, stride % bytes == 0)
    }

    fn access(&mut self, offsets: &Bounded) {
        let lanes = self.lanes;
        let bits = if self.one_in(2) { self.random.choice([8, 16]).unwrap() } else { 32 };
        let bits = bits.min(128 / lanes as u32);
        let (pointers, aligned) = self.pointers(offsets, i64::from(bits / 8));
        let pointers =
            format!("<{lanes} x ptr> align {} {pointers}", if aligned { bits / 8 } else { 1 });
        let (ty, flags) = (self.vector(bits), self.vector(1));
        let mask = if self.random.bool() {
            "splat (i1 true)".into()
        } else {
            // The low bits of the sum differ from round to round.
            let sum = self.value(format!("load {}, ptr %sum", self.vector(32)));
            self.cast(&sum, 32, 1)
        };
        let mask = if self.one_in(4) { self.constant(1, 0..=1) } else { mask };
        if self.random.bool() {
            let callee = format!("void @llvm.masked.scatter.v{lanes}i{bits}.v{lanes}p0");
            self.declarations.push(format!("declare {callee}({ty}, <{lanes} x ptr>, {flags})"));
            let sum = self.value(format!("load {}, ptr %sum", self.vector(32)));
            let salt = self.constant(32, 0..=1 << 30);
            let data = self.value(format!("xor {} {sum}, {salt}", self.vector(32)));
            let data = self.cast(&data, 32, bits);
            self.line(&format!("  call {callee}({ty} {data}, {pointers}, {flags} {mask})"));
            self.accumulate(&data, bits);
        } else {
            let callee = format!("{ty} @llvm.masked.gather.v{lanes}i{bits}.v{lanes}p0");
            self.declarations.push(format!("declare {callee}(<{lanes} x ptr>, {flags}, {ty})"));
            let rest = if self.random.bool() {
                "zeroinitializer".into()
            } else {
                self.constant(bits, -9..=9)
            };
            let loaded =
                self.value(format!("call {callee}({pointers}, {flags} {mask}, {ty} {rest})"));
            for _ in 0..self.random.u8(1..=2) {
                let register = 128 / lanes as u32;
                let widened = self.cast(&loaded, bits, register);
                self.accumulate(&widened, register);
            }
        }
    }
}
