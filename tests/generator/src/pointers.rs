//! Programs full of pointers that may or may not meet. Every access stays inside its object.

use fastrand::Rng;

/// The size of each object in bytes.
const SIZE: u64 = 256;

/// How many bytes are left behind any pointer that is kept in `@cell`.
const ROOM_IN_CELL: u64 = 64;

const SURROUNDINGS: &str = r#"@g = global [32 x i64] zeroinitializer
@h = global [32 x i64] zeroinitializer
@own = global [32 x i64] zeroinitializer
@cell = global ptr null
@format = private constant [6 x i8] c"%llx\0A\00"

declare i32 @printf(ptr, ...)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @observe(i64 %value) {
  %length = call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret void
}

define void @poke(i64 %value) {
  %target = load ptr, ptr @cell
  store i64 %value, ptr %target, align 1
  ret void
}

define i64 @peek(ptr captures(none) %source) memory(argmem: read) nounwind willreturn {
  %value = load i64, ptr %source, align 1
  ret i64 %value
}

define void @dump(ptr captures(none) %object) {
  %all = load <32 x i64>, ptr %object, align 1
  %sum = call i64 @llvm.vector.reduce.add.v32i64(<32 x i64> %all)
  call void @observe(i64 %sum)
  ret void
}

declare i64 @llvm.vector.reduce.add.v32i64(<32 x i64>)

define i32 @main() {
  call void @f0(ptr @g, ptr @own, i64 6148914691236517205)
  call void @f0(ptr @h, ptr @own, i64 -6148914691236517206)
  call void @f0(ptr @g, ptr @own, i64 0)
  ret i32 0
}
"#;

/// A value, with the greatest that an index can be, or the bytes that are left behind a pointer.
type Bounded = (String, u64);

#[derive(Clone)]
struct Scope {
    numbers: Vec<String>,
    indices: Vec<Bounded>,
    pointers: Vec<Bounded>,
}

struct Writer {
    random: Rng,
    text: String,
    names: usize,
    block: String,
    scope: Scope,
}

/// A module whose `@main` calls `@f0` and prints what that loads and leaves in memory.
pub fn pointers(seed: u64) -> String {
    let objects = ["%a", "%b", "%given", "%only", "@g", "@h"];
    let pointers = objects.map(|name| (name.to_owned(), SIZE)).to_vec();
    let scope = Scope { numbers: vec!["%x".into()], indices: vec![("1".into(), 1)], pointers };
    let random = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mut writer = Writer { random, text: String::new(), names: 0, block: String::new(), scope };
    writer.start("entry".into());
    for slot in ["%a", "%b"] {
        writer.line(format!("{slot} = alloca [32 x i64]"));
        writer
            .line(format!("call void @llvm.memset.p0.i64(ptr {slot}, i8 3, i64 {SIZE}, i1 false)"));
    }
    writer.line("store ptr @h, ptr @cell".into());
    writer.statements(24, 0);
    objects.iter().for_each(|name| writer.line(format!("call void @dump(ptr {name})")));
    let header = "define void @f0(ptr %given, ptr noalias %only, i64 %x)";
    format!("{SURROUNDINGS}\n{header} {{\n{}  ret void\n}}\n", writer.text)
}

/// One of `items`, most often a recent one.
fn pick<T: Clone>(random: &mut Rng, items: &[T]) -> T {
    let recent = if random.bool() { items.len().saturating_sub(3) } else { 0 };
    items[random.usize(recent..items.len())].clone()
}

impl Writer {
    fn line(&mut self, line: String) {
        self.text += &format!("  {line}\n");
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn emit(&mut self, instruction: String) -> String {
        let name = self.name("%v");
        self.line(format!("{name} = {instruction}"));
        name
    }

    fn start(&mut self, block: String) {
        self.text += &format!("{block}:\n");
        self.block = block;
    }

    fn number(&mut self) -> String {
        pick(&mut self.random, &self.scope.numbers)
    }

    fn pointer(&mut self) -> Bounded {
        pick(&mut self.random, &self.scope.pointers)
    }

    fn condition(&mut self) -> String {
        let (number, bit) = (self.number(), self.random.u32(..3));
        let shifted = self.emit(format!("lshr i64 {number}, {bit}"));
        self.emit(format!("trunc i64 {shifted} to i1"))
    }

    fn statements(&mut self, count: usize, depth: usize) {
        for _ in 0..count {
            match self.random.u32(..if depth < 3 { 24 } else { 20 }) {
                0..3 => self.index(),
                3..8 => self.offset(),
                8..17 => self.access(),
                17..20 => self.mix(),
                20 | 21 => self.branch(depth),
                _ => self.counted_loop(depth),
            }
        }
    }

    fn index(&mut self) {
        let (index, most) = pick(&mut self.random, &self.scope.indices);
        let (constant, flags) = (self.random.u64(1..4), pick(&mut self.random, &["", " nuw nsw"]));
        let (instruction, most) = match self.random.u32(..5) {
            0 => (format!("and i64 {}, {constant}", self.number()), constant),
            1 => (format!("add{flags} i64 {index}, {constant}"), most + constant),
            2 => (format!("mul{flags} i64 {index}, {constant}"), most * constant),
            3 => (format!("or i64 {index}, {constant}"), most + constant),
            _ => {
                let narrow = self.emit(format!("trunc i64 {index} to i2"));
                let wrapped = self.emit(format!("add i2 {narrow}, 1"));
                (format!("zext i2 {wrapped} to i64"), 3)
            }
        };
        let name = self.emit(instruction);
        self.scope.indices.push((name, most));
    }

    fn offset(&mut self) {
        let ((pointer, room), constant) = (self.pointer(), self.random.u64(..4));
        let (index, most) = match self.random.bool() {
            true => pick(&mut self.random, &self.scope.indices),
            false => (constant.to_string(), constant),
        };
        let shapes = [
            ("i8", 1, "", 0),
            ("i32", 4, "", 0),
            ("i64", 8, "", 0),
            ("{i32, i32, i32}", 12, ", i32 1", 4),
        ];
        let (ty, size, field, start) = pick(&mut self.random, &shapes);
        let flags = pick(&mut self.random, &["", " inbounds"]);
        if let Some(left) = room.checked_sub(most * size + start).filter(|&left| left >= 8) {
            let name =
                self.emit(format!("getelementptr{flags} {ty}, ptr {pointer}, i64 {index}{field}"));
            self.scope.pointers.push((name, left));
        }
    }

    fn access(&mut self) {
        let (pointer, width) = (self.pointer().0, pick(&mut self.random, &[8, 32, 32, 32, 32]));
        if self.random.bool() {
            let loaded = self.emit(format!("load i{width}, ptr {pointer}, align 1"));
            let (wide, number) =
                (self.emit(format!("zext i{width} {loaded} to i64")), self.number());
            let sum = self.emit(format!("add i64 {wide}, {number}"));
            self.scope.numbers.push(sum);
        } else {
            let (number, constant) = (self.number(), self.random.u8(..));
            let sum = self.emit(format!("add i64 {number}, {constant}"));
            let narrow = self.emit(format!("trunc i64 {sum} to i{width}"));
            self.line(format!("store i{width} {narrow}, ptr {pointer}, align 1"));
        }
    }

    /// Lets pointers escape, come back and merge.
    fn mix(&mut self) {
        let ((pointer, room), number) = (self.pointer(), self.number());
        match self.random.u32(..7) {
            0 if room >= ROOM_IN_CELL => self.line(format!("store ptr {pointer}, ptr @cell")),
            1 => {
                let name = self.emit("load ptr, ptr @cell".into());
                self.scope.pointers.push((name, ROOM_IN_CELL));
            }
            2 => self.line(format!("call void @poke(i64 {number})")),
            3 => {
                let name = self.emit(format!("call i64 @peek(ptr {pointer})"));
                self.scope.numbers.push(name);
            }
            4 => {
                let (condition, (other, other_room)) = (self.condition(), self.pointer());
                let name = self.emit(format!("select i1 {condition}, ptr {pointer}, ptr {other}"));
                self.scope.pointers.push((name, room.min(other_room)));
            }
            5 => self.line(format!(
                "call void @llvm.memset.p0.i64(ptr {pointer}, i8 9, i64 5, i1 false)"
            )),
            _ => self.line(format!("call void @observe(i64 {number})")),
        }
    }

    fn branch(&mut self, depth: usize) {
        let (condition, outer, before) = (self.condition(), self.scope.clone(), self.block.clone());
        let (then, join, (other, other_room)) =
            (self.name("then"), self.name("join"), self.pointer());
        self.line(format!("br i1 {condition}, label %{then}, label %{join}"));
        self.start(then);
        self.statements(4, depth + 1);
        let ((pointer, room), number, end) = (self.pointer(), self.number(), self.block.clone());
        self.line(format!("br label %{join}"));
        self.start(join);
        self.scope = outer;
        let pointer = self.emit(format!("phi ptr [{pointer}, %{end}], [{other}, %{before}]"));
        let number = self.emit(format!("phi i64 [{number}, %{end}], [%x, %{before}]"));
        self.scope.pointers.push((pointer, room.min(other_room)));
        self.scope.numbers.push(number);
    }

    /// Runs three times, with a counter, a sum, and a pointer that moves on by up to four bytes.
    fn counted_loop(&mut self, depth: usize) {
        let [header, latch, exit] = ["loop", "latch", "exit"].map(|prefix| self.name(prefix));
        let [next, moved, total] = ["%next", "%moved", "%total"].map(|prefix| self.name(prefix));
        let ((start, room), before) = (self.pointer(), self.block.clone());
        let step = if room >= 24 { 4 } else { 0 };
        self.line(format!("br label %{header}"));
        self.start(header.clone());
        let counter = self.emit(format!("phi i64 [0, %{before}], [{next}, %{latch}]"));
        let cursor = self.emit(format!("phi ptr [{start}, %{before}], [{moved}, %{latch}]"));
        let sum = self.emit(format!("phi i64 [1, %{before}], [{total}, %{latch}]"));
        self.scope.pointers.insert(0, (cursor.clone(), room - 2 * step));
        self.scope.indices.push((counter.clone(), 2));
        self.scope.numbers.push(sum.clone());
        self.statements(6, depth + 1);
        let number = self.number();
        self.line(format!("br label %{latch}"));
        self.start(latch);
        self.line(format!("{total} = add i64 {sum}, {number}"));
        self.line(format!("{moved} = getelementptr i8, ptr {cursor}, i64 {step}"));
        self.line(format!("{next} = add i64 {counter}, 1"));
        let again = self.emit(format!("icmp ult i64 {next}, 3"));
        self.line(format!("br i1 {again}, label %{header}, label %{exit}"));
        self.start(exit);
        self.line(format!("call void @observe(i64 {total})"));
    }
}
