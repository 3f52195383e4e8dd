//! `shuffle-fold` keeps the meaning of random webs of shuffles, selects and phis.

use std::fmt::Write;

use fastrand::Rng;

use crate::support::phiral;

/// Writes one function. A vector is its operand text and its number of lanes.
struct Writer {
    random: Rng,
    text: String,
    in_scope: Vec<(String, usize)>,
    names: usize,
    block: String,
}

impl Writer {
    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, line: &str) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn enter(&mut self, block: &str) {
        writeln!(self.text, "{block}:").unwrap();
        block.clone_into(&mut self.block);
    }

    fn define(&mut self, lanes: usize, instruction: &str) {
        let name = self.fresh("%v");
        self.line(&format!("{name} = {instruction}"));
        self.in_scope.push((name, lanes));
    }

    fn width(&mut self) -> usize {
        [2, 4, 4][self.random.usize(..3)]
    }

    fn constant(&mut self, lanes: usize, ty: &str, bound: usize) -> String {
        let mut lane = |_| match self.random.usize(..12) {
            0 => format!("{ty} poison"),
            _ => format!("{ty} {}", self.random.usize(..bound)),
        };
        format!("<{}>", (0..lanes).map(&mut lane).collect::<Vec<_>>().join(", "))
    }

    /// Mostly the latest one, so that chains form.
    fn variable(&mut self, lanes: usize) -> String {
        let fitting: Vec<_> = self.in_scope.iter().rev().filter(|v| v.1 == lanes).collect();
        let index = if self.random.u8(..3) > 0 { 0 } else { self.random.usize(..fitting.len()) };
        fitting[index].0.clone()
    }

    fn vector(&mut self, lanes: usize) -> String {
        if self.random.bool() { self.constant(lanes, "i8", 100) } else { self.variable(lanes) }
    }

    fn shuffle(&mut self, from: usize, to: usize) {
        let (lhs, rhs) = (self.variable(from), self.vector(from));
        let reach = from * self.random.usize(1..=2);
        let mask = self.constant(to, "i32", reach);
        let operands = format!("<{from} x i8> {lhs}, <{from} x i8> {rhs}");
        self.define(to, &format!("shufflevector {operands}, <{to} x i32> {mask}"));
    }

    fn select(&mut self, lanes: usize) {
        let lanewise = format!("<{lanes} x i1> %lanes{lanes}");
        let condition = ["i1 %c", "i1 %d", "i1 %unsure", &lanewise][self.random.usize(..4)];
        let (x, y) = (self.vector(lanes), self.vector(lanes));
        self.define(lanes, &format!("select {condition}, <{lanes} x i8> {x}, <{lanes} x i8> {y}"));
    }

    /// Returns a value of the nested code, and the block that it ends in.
    fn nested(&mut self, lanes: usize, depth: usize) -> String {
        let outer = self.in_scope.len();
        self.steps(depth + 1);
        let incoming = format!("[ {}, %{} ]", self.vector(lanes), self.block);
        self.in_scope.truncate(outer);
        incoming
    }

    fn branch(&mut self, lanes: usize, depth: usize) {
        let (side, join) = (self.fresh("side"), self.fresh("join"));
        let direct = format!("[ {}, %{} ]", self.vector(lanes), self.block);
        let case = self.random.u8(..3);
        self.line(&format!(
            "switch i2 %k, label %{side} [ i2 {case}, label %{join} i2 3, label %{join} ]"
        ));
        self.enter(&side);
        let other = self.nested(lanes, depth);
        self.line(&format!("br label %{join}"));
        self.enter(&join);
        self.define(lanes, &format!("phi <{lanes} x i8> {direct}, {other}, {direct}"));
    }

    fn repeat(&mut self, lanes: usize, depth: usize) {
        let (head, exit, from) = (self.fresh("head"), self.fresh("exit"), self.block.clone());
        let first = self.vector(lanes);
        self.line(&format!("br label %{head}"));
        self.enter(&head);
        self.line(&format!("%{head}.i = phi i8 [ 0, %{from} ], [ %{head}.next, %{head}.latch ]"));
        self.define(lanes, &format!("phi <{lanes} x i8> [ {first}, %{from} ], <{head}>"));
        self.steps(depth + 1);
        let again = format!("[ {}, %{head}.latch ]", self.vector(lanes));
        self.text = self.text.replace(&format!("<{head}>"), &again);
        self.line(&format!("br label %{head}.latch"));
        self.enter(&format!("{head}.latch"));
        self.line(&format!("%{head}.next = add i8 %{head}.i, 1"));
        self.line(&format!("%{head}.more = icmp ult i8 %{head}.next, 3"));
        self.line(&format!("br i1 %{head}.more, label %{head}, label %{exit}"));
        self.enter(&exit);
    }

    fn steps(&mut self, depth: usize) {
        for _ in 0..self.random.usize(..4) + usize::from(depth == 0) {
            let (lanes, to) = (self.width(), self.width());
            match self.random.u8(..if depth < 2 { 6 } else { 4 }) {
                0 => self.shuffle(to, lanes),
                1 => {
                    let (x, y) = (self.variable(lanes), self.vector(lanes));
                    self.define(lanes, &format!("add <{lanes} x i8> {x}, {y}"));
                }
                2 | 3 => self.select(lanes),
                4 => self.branch(lanes, depth),
                _ => self.repeat(lanes, depth),
            }
            if self.random.u8(..4) > 0 {
                self.shuffle(lanes, to);
            }
            if self.random.bool() {
                let (value, lanes) = self.in_scope.last().unwrap().clone();
                self.line(&format!("call void @see{lanes}(<{lanes} x i8> {value})"));
            }
        }
    }
}

fn function(seed: u64) -> String {
    let params = "<2 x i8> %x, <4 x i8> %y, i1 noundef %c, i1 noundef %d, i2 noundef %k, \
                  <2 x i1> %lanes2, <4 x i1> %lanes4";
    let mut writer = Writer {
        random: Rng::with_seed(seed),
        text: format!("define <4 x i8> @f{seed}({params}) {{\n"),
        in_scope: vec![("%x".to_owned(), 2), ("%y".to_owned(), 4)],
        names: 0,
        block: String::new(),
    };
    writer.enter("entry");
    writer.line("%unsure = trunc nuw i2 %k to i1");
    writer.steps(0);
    let result = writer.variable(4);
    writer.line(&format!("ret <4 x i8> {result}"));
    writer.text + "}\n"
}

#[test]
#[cfg_attr(not(feature = "passes"), ignore = "needs the bundled passes")]
fn random_shuffles_keep_their_meaning() {
    let count = std::env::var("SEEDS").map_or(100, |count| count.parse().unwrap());
    let mut module: String = (0..count).map(function).collect();
    module += "declare void @see2(<2 x i8>)\ndeclare void @see4(<4 x i8>)\n";
    let ran = phiral(
        &["opt", "-x", "ll", "-", "-passes=shuffle-fold", "--validate", "--solver=none", "--stats"],
        module,
    );
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    assert!(ran.stderr.contains(" 0 wrong, 0 not judged"), "{}", ran.stderr);
    for fold in ["identity", "operand dropped", "of a shuffle", "a select", "a phi", "sunk"] {
        assert!(ran.stderr.contains(fold), "`{fold}` never fired:\n{}", ran.stderr);
    }
}

#[test]
#[cfg_attr(not(feature = "passes"), ignore = "needs the bundled passes")]
fn a_wide_phi_is_not_copied_for_a_crowd_of_shuffles() {
    let phis_after = |incomings: usize, readers: usize| {
        let each = |count, text: &str| {
            (0..count).map(|n| text.replace('#', &n.to_string())).collect::<String>()
        };
        let swap = "<2 x i8> poison, <2 x i32> <i32 1, i32 0>";
        let cases = each(incomings, " i8 #, label %b#");
        let blocks = each(incomings, "b#:\n br label %join\n");
        let values = each(incomings, ", [ <i8 #, i8 -1>, %b# ]");
        let uses = each(
            readers,
            &format!("%s# = shufflevector <2 x i8> %v, {swap}\n store <2 x i8> %s#, ptr %p\n"),
        );
        let text = format!(
            "define <2 x i8> @f(i8 %x, ptr %p) {{\n switch i8 %x, label %b0 [{cases} ]\n{blocks}\
             join:\n %v = phi <2 x i8> {}\n{uses} ret <2 x i8> %v\n}}\n",
            &values[1..]
        );
        phiral(&["opt", "-x", "ll", "-passes=shuffle-fold", "-"], text)
            .ok()
            .matches("= phi")
            .count()
    };
    assert_eq!([phis_after(64, 9), phis_after(65, 2), phis_after(65, 9)], [10, 3, 1]);
}
