//! Writes a Rust function for each function of a program.
//!
//! In the output `s` is the state, `t` the text and `p` the offset. A matcher is a run of
//! statements that advance `p` or break out of a labelled block. Whoever tries something else after
//! a failure restores `p` and the captures.

use std::collections::HashMap;

use crate::byte_set::ByteSet;
use crate::facts::{Known, REACH};
use crate::lower::{Function, Program};
use crate::matcher::Matcher;

/// A choice with more alternatives than this looks its candidates up in tables.
const MOST_TRIED_IN_TURN: usize = 3;
/// A run that no more bytes than this can end is searched for those.
const MOST_STOPS: usize = 3;

struct Emitter<'a> {
    program: &'a Program,
    known: Known,
    code: String,
    labels: usize,
    /// The name of each table, by its type and contents.
    tables: HashMap<String, String>,
    table_code: String,
}

macro_rules! line {
    ($emitter:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        $emitter.code.push_str(&line);
        $emitter.code.push('\n');
    }};
}

/// The functions and their tables. Function n is also known as `f{n}`.
pub(crate) fn functions(program: &Program) -> String {
    let mut emitter = Emitter {
        program,
        known: Known::new(program),
        code: String::new(),
        labels: 0,
        tables: HashMap::new(),
        table_code: String::new(),
    };
    for (index, function) in program.functions.iter().enumerate() {
        emitter.function(index, function);
    }
    emitter.code + &emitter.table_code
}

impl Emitter<'_> {
    fn function(&mut self, index: usize, function: &Function) {
        let name = &function.name;
        let signature = "(s: &mut State<Rule>, t: &[u8], mut p: usize) -> usize";
        self.labels = 0;
        // Callers deal with the usual blanks themselves, and stay small if the rest is a call.
        let hint = if function.body.blanks().is_some() { "#[inline(never)]" } else { "#[inline]" };
        line!(self, "use self::{name} as f{index};\n{hint} fn {name}{signature} {{ 'l0: {{");
        self.matcher(&function.body, 0);
        line!(self, "return p; }}\nFAIL }}");
    }

    fn label(&mut self) -> usize {
        self.labels += 1;
        self.labels
    }

    fn table(&mut self, definition: String) -> String {
        let next = format!("T{}", self.tables.len());
        let name = self.tables.entry(definition).or_insert_with_key(|definition| {
            self.table_code += &format!("static {next}: {definition};\n");
            next
        });
        name.clone()
    }

    /// A table with one digit for each byte.
    fn byte_table(&mut self, digit: impl Fn(u8) -> u8) -> String {
        let digits: String = (0..=u8::MAX).map(|byte| char::from(b'0' + digit(byte))).collect();
        self.table(format!("[u8; 256] = *b\"{digits}\""))
    }

    /// A condition: the byte at `p` is in `set`.
    fn next_is_in(&mut self, set: ByteSet) -> String {
        let test = match (&set.bytes()[..], &(!set).bytes()[..]) {
            (_, []) => "true".to_owned(),
            ([only], _) => format!("t[p] == {only}"),
            (_, [only]) => format!("t[p] != {only}"),
            _ => format!(
                "{}[t[p] as usize] == b'1'",
                self.byte_table(|byte| set.contains(byte).into())
            ),
        };
        format!("(p < t.len() && {test})")
    }

    fn matcher(&mut self, matcher: &Matcher, fail: usize) {
        match matcher {
            Matcher::Literal(word) | Matcher::Insensitive(word) => {
                let exact = matches!(matcher, Matcher::Literal(_));
                let test = if exact { "literal" } else { "insensitive" };
                let (length, word) = (word.len(), word.escape_ascii());
                line!(self, "if !{test}(t, p, b\"{word}\") {{ break 'l{fail}; }} p += {length};");
            }
            Matcher::Class(set) => {
                let test = self.next_is_in(*set);
                let wide = set.meets(ByteSet::NON_ASCII);
                let step = if wide { "p = next_char(t, p);" } else { "p += 1;" };
                line!(self, "if !{test} {{ break 'l{fail}; }} {step}");
            }
            Matcher::Chars(ranges) => {
                line!(self, "p = char_in(t, p, &{ranges:?}); if p == FAIL {{ break 'l{fail}; }}");
            }
            Matcher::Start => line!(self, "if p != 0 {{ break 'l{fail}; }}"),
            Matcher::End => line!(self, "if p != t.len() {{ break 'l{fail}; }}"),
            Matcher::Call(index) => self.call(*index, fail),
            Matcher::Descend(index) => {
                line!(self, "p = s.descend(f{index}, t, p); if p == FAIL {{ break 'l{fail}; }}");
            }
            Matcher::Capture(rule, part) => self.capture(rule, part, fail),
            Matcher::Sequence(parts) => parts.iter().for_each(|part| self.matcher(part, fail)),
            Matcher::Choice(parts) => self.choice(parts, fail),
            Matcher::Optional(part) => {
                let done = self.label();
                line!(self, "'l{done}: {{");
                self.attempt(part, &format!("break 'l{done};"));
                line!(self, "}}");
            }
            Matcher::Repeat(part) => self.repeat(part),
            Matcher::Separated(item, gap) => self.separated(item, gap),
            Matcher::Ahead(part) => {
                let start = self.label();
                line!(self, "let p{start} = p;");
                self.matcher(part, fail);
                line!(self, "p = p{start};");
            }
            Matcher::NotAhead(part) => match **part {
                Matcher::Class(set) => {
                    let test = self.next_is_in(set);
                    line!(self, "if {test} {{ break 'l{fail}; }}");
                }
                _ => self.attempt(part, &format!("break 'l{fail};")),
            },
        }
    }

    fn call(&mut self, index: usize, fail: usize) {
        let callee = &self.program.functions[index];
        let name = &callee.name;
        if let Some(parts) = callee.body.blanks() {
            let starts = parts.iter().fold(ByteSet::EMPTY, |all, it| all | self.known.of(it).at(0));
            let steps = self.known.single_steps(parts[0]) & !ByteSet::NON_ASCII;
            let kinds = self.byte_table(|byte| {
                u8::from(starts.contains(byte)) + u8::from(steps.contains(byte))
            });
            return line!(self, "p = s.blanks({name}, &{kinds}, t, p);");
        }
        line!(self, "p = {name}(s, t, p);");
        if !matches!(callee.body, Matcher::Repeat(_)) {
            line!(self, "if p == FAIL {{ break 'l{fail}; }}");
        }
    }

    fn capture(&mut self, rule: &str, part: &Matcher, fail: usize) {
        let id = self.label();
        if self.known.of(part).captures {
            line!(self, "let n{id} = s.open(Rule::r#{rule}, p);");
            self.matcher(part, fail);
            line!(self, "s.close(n{id}, p);");
        } else {
            line!(self, "let p{id} = p;");
            self.matcher(part, fail);
            line!(self, "s.leaf(Rule::r#{rule}, p{id}, p);");
        }
    }

    /// Notes the state, and returns the statements that restore it.
    fn save(&mut self, captures: bool) -> String {
        let id = self.label();
        line!(self, "let p{id} = p;");
        if !captures {
            return format!("p = p{id};");
        }
        line!(self, "let n{id} = s.mark();");
        format!("p = p{id}; s.rewind(n{id});")
    }

    /// The first byte's test, where that spares a call or a look-up.
    fn guard(&mut self, matcher: &Matcher) -> String {
        let head = match matcher {
            Matcher::Sequence(parts) => parts.first().unwrap_or(matcher),
            _ => matcher,
        };
        let first = self.known.of(matcher).at(0);
        if first == ByteSet::ALL || matches!(head, Matcher::Class(_) | Matcher::Literal(_)) {
            return String::new();
        }
        format!("if {} ", self.next_is_in(first))
    }

    /// Runs `on_match` if `matcher` matches. Otherwise goes on as if it had not been tried.
    fn attempt(&mut self, matcher: &Matcher, on_match: &str) {
        let (guard, fail) = (self.guard(matcher), self.label());
        line!(self, "{guard}{{");
        let restore = self.save(self.known.of(matcher).captures);
        line!(self, "'l{fail}: {{");
        self.matcher(matcher, fail);
        line!(self, "{on_match} }} {restore} }}");
    }

    fn repeat(&mut self, part: &Matcher) {
        let mut steps = self.known.single_steps(part);
        // A run must not stop inside a character.
        if (!steps).meets(ByteSet::NON_ASCII) {
            steps = steps & !ByteSet::NON_ASCII;
        }
        let again = self.label();
        line!(self, "'l{again}: loop {{");
        self.run(steps);
        match part {
            Matcher::Class(_) => {}
            Matcher::Choice(parts) => {
                let rest = parts.iter().filter(|part| match part {
                    Matcher::Class(set) => set.meets(!steps),
                    _ => true,
                });
                self.attempt(&Matcher::choice(rest.cloned()), &format!("continue 'l{again};"));
            }
            _ => self.attempt(part, &format!("continue 'l{again};")),
        }
        line!(self, "break 'l{again}; }}");
    }

    /// Passes all bytes of `steps`; a word at a time if the run tends to be long.
    fn run(&mut self, steps: ByteSet) {
        let stops = (!steps).bytes();
        if (1..=MOST_STOPS).contains(&stops.len()) {
            line!(self, "p = until(t, p, {stops:?});");
        } else if steps != ByteSet::EMPTY {
            let test = self.next_is_in(steps);
            let is_blank = steps.contains(b' ') && !steps.contains(b'a');
            let step = if is_blank { "p = past_spaces(t, p + 1);" } else { "p += 1;" };
            line!(self, "while {test} {{ {step} }}");
        }
    }

    fn separated(&mut self, item: &Matcher, gap: &Matcher) {
        let (guard, id) = (self.guard(item), self.label());
        let captures = self.known.of(item).captures || self.known.of(gap).captures;
        let (note, rewind) = match captures {
            true => (format!("n{id} = s.mark();"), format!("s.rewind(n{id});")),
            false => Default::default(),
        };
        line!(self, "{guard}{{ let mut p{id} = p;");
        if captures {
            line!(self, "let mut {note}");
        }
        line!(self, "'l{id}: loop {{");
        self.matcher(item, id);
        line!(self, "p{id} = p; {note}");
        self.matcher(gap, id);
        line!(self, "{guard}{{ continue 'l{id}; }} break 'l{id}; }} p = p{id}; {rewind} }}");
    }

    fn choice(&mut self, parts: &[Matcher], fail: usize) {
        let done = self.label();
        let on_match = format!("break 'l{done};");
        line!(self, "'l{done}: {{");
        for group in parts.chunks(u64::BITS as usize) {
            if group.len() > MOST_TRIED_IN_TURN {
                self.dispatch(group, &on_match);
            } else {
                group.iter().for_each(|part| self.attempt(part, &on_match));
            }
        }
        line!(self, "break 'l{fail}; }}");
    }

    /// Tries, in order, only the alternatives that the next few bytes allow.
    fn dispatch(&mut self, parts: &[Matcher], on_match: &str) {
        let (candidates, id) = (self.candidates(parts), self.label());
        line!(self, "let mut m{id} = {candidates};");
        let restore = self.save(parts.iter().any(|part| self.known.of(part).captures));
        line!(self, "while m{id} != 0 {{ 'l{id}: {{ match m{id}.trailing_zeros() {{");
        for (index, part) in parts.iter().enumerate() {
            let last = index + 1 == parts.len();
            line!(self, "{} => {{", if last { "_".to_owned() } else { index.to_string() });
            self.matcher(part, id);
            line!(self, "}}");
        }
        // If the offset were plainly the same in each round, the compiler would prepare every
        // alternative before the first.
        line!(self, "}} {on_match} }} {restore} p = opaque(p); m{id} &= m{id} - 1; }}");
    }

    /// An expression whose bit n is set if alternative n may match at `p`.
    fn candidates(&mut self, parts: &[Matcher]) -> String {
        let facts: Vec<_> = parts.iter().map(|part| self.known.of(part)).collect();
        let mut confused: Vec<_> =
            (0..parts.len()).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
        let mut lookups = Vec::new();
        for offset in 0..REACH {
            let sets: Vec<_> = facts.iter().map(|facts| facts.at(offset)).collect();
            let left: Vec<_> =
                confused.iter().copied().filter(|&(a, b)| sets[a].meets(sets[b])).collect();
            if offset > 0 && confused.len() - left.len() < 2.max(parts.len() / 4) {
                continue;
            }
            confused = left;
            let mask = |byte| sets.iter().rfold(0u64, |m, set| m << 1 | set.contains(byte) as u64);
            let masks: Vec<_> = (0..=u8::MAX).map(mask).collect();
            let bits = parts.len().next_power_of_two().max(8);
            let table = self.table(format!("[u{bits}; 256] = {masks:?}"));
            lookups.push(format!("{table}[peek(t, p + {offset})]"));
        }
        lookups.join(" & ")
    }
}
