//! Terms as SMT-LIB.
//!
//! Each term is named by its position, so no text of the input reaches the solver. One of a single
//! bit is a `Bool`. One that a float primitive computes has a second name, for it as a float.

use std::fmt::Write;

use phiral_sdk::semantics::arithmetic::{Float, FloatFormat, Int, Node, Primitive, Rounding, Term};
use rustc_hash::FxHashSet;

pub(super) struct Script<'t> {
    pub(super) commands: Vec<String>,
    /// The terms whose values make up a model, each after those that it depends on.
    pub(super) leaves: Vec<Term<'t>>,
    declared: FxHashSet<String>,
    /// Whether the solver can give the bits of a float.
    has_float_bits: bool,
    /// What the term being written needs to hold.
    conditions: Vec<String>,
}

pub(super) fn name(term: Term<'_>) -> String {
    format!("t{}", term.position())
}

fn sort(width: u32) -> String {
    if width == 1 { "Bool".to_owned() } else { format!("(_ BitVec {width})") }
}

fn literal(value: &Int) -> String {
    format!("(_ bv{} {})", value.to_big(false), value.width())
}

/// `term` as a bit-vector, even if it is one bit.
fn bits(term: Term<'_>) -> String {
    if term.width() == 1 { format!("(ite {} #b1 #b0)", name(term)) } else { name(term) }
}

fn indices(format: FloatFormat) -> String {
    format!("{} {}", format.width() - format.precision(), format.precision())
}

/// Whether the solver is told only that it is a function of its arguments.
fn is_opaque(node: &Node) -> bool {
    use Primitive::*;
    matches!(node.primitive, Approximate | FRem | FScale | FMath)
        || node.primitive != WithNan && node.format() == Some(FloatFormat::X87)
        || node.primitive == FConvert && node.target_format() == Some(FloatFormat::X87)
}

/// Why a model of `goal` may be none, if the solver is not told all about a part of it.
pub(crate) fn approximation(goal: Term<'_>) -> Option<&'static str> {
    let opaque = goal.terms().cone([goal]).into_iter().map(Term::node).find(is_opaque)?;
    Some(match opaque.primitive {
        Primitive::Approximate | Primitive::FMath => "an approximation may explain a difference",
        _ => "a difference may come from a float operation that the solver does not know",
    })
}

/// The format of the float that a node computes, if the solver computes it as one.
fn result_format(node: &Node) -> Option<FloatFormat> {
    use Primitive::*;
    match node.primitive {
        _ if is_opaque(node) => None,
        FAdd | FSub | FMul | FDiv | FMulAdd | FSqrt | FRound | FromSigned | FromUnsigned => {
            node.format()
        }
        FConvert => node.target_format(),
        _ => None,
    }
}

fn float(term: Term<'_>, format: FloatFormat) -> String {
    match result_format(&term.node()) == Some(format) {
        true => format!("f{}", term.position()),
        false => format!("((_ to_fp {}) {})", indices(format), name(term)),
    }
}

impl<'t> Script<'t> {
    /// Asserts that `goal` holds for all values of the choices for which `is_bound` holds.
    pub(super) fn new(
        goal: Term<'t>,
        is_bound: &dyn Fn(Term<'t>) -> bool,
        has_float_bits: bool,
    ) -> Self {
        let (commands, declared) = (vec!["(set-logic ALL)".to_owned()], FxHashSet::default());
        let mut script =
            Self { commands, leaves: Vec::new(), declared, has_float_bits, conditions: Vec::new() };
        // A term that depends on a bound choice is a `let` inside the quantifier.
        let (mut inner, mut variables) = (FxHashSet::default(), String::new());
        let (mut lets, mut depth, mut conditions) = (String::new(), 0, String::new());
        for term in goal.terms().cone([goal]) {
            let node = term.node();
            if is_bound(term) {
                inner.insert(term.position());
                let _ = write!(variables, "({} {})", name(term), sort(node.width));
                continue;
            }
            let definitions = script.definitions(term);
            if node.arguments().iter().any(|argument| inner.contains(argument)) {
                inner.insert(term.position());
                for (name, _, value) in definitions {
                    let _ = write!(lets, "(let (({name} {value})) ");
                    depth += 1;
                }
                conditions.extend(script.conditions.drain(..));
                continue;
            }
            let define = |(name, sort, value)| format!("(define-fun {name} () {sort} {value})");
            script.commands.extend(definitions.into_iter().map(define));
            script.commands.extend(script.conditions.drain(..).map(|it| format!("(assert {it})")));
            if matches!(node.primitive, Primitive::Unknown | Primitive::Choice) {
                script.leaves.push(term);
            }
        }
        script.commands.push(match variables.is_empty() {
            true => format!("(assert {})", name(goal)),
            false => {
                let body =
                    format!("{lets}(and true {conditions} {}){}", name(goal), ")".repeat(depth));
                format!("(assert (forall ({variables}) {body}))")
            }
        });
        script
    }

    /// An unknown function of `arguments`, each given with its sort.
    fn apply(&mut self, function: &str, arguments: &[(String, String)], result: &str) -> String {
        let (values, sorts): (Vec<_>, Vec<_>) = arguments.iter().cloned().unzip();
        if self.declared.insert(function.to_owned()) {
            self.commands.push(format!("(declare-fun {function} ({}) {result})", sorts.join(" ")));
        }
        if values.is_empty() {
            function.to_owned()
        } else {
            format!("({function} {})", values.join(" "))
        }
    }

    /// The names of `term`, each with its sort and its value.
    fn definitions(&mut self, term: Term<'t>) -> Vec<(String, String, String)> {
        let node = term.node();
        let arguments: Vec<_> = node.arguments().iter().map(|&at| term.terms().at(at)).collect();
        let own = |value| (name(term), sort(node.width), value);
        if matches!(node.primitive, Primitive::Unknown | Primitive::Choice) || is_opaque(&node) {
            let skipped = usize::from(node.primitive == Primitive::Approximate);
            let arguments = &arguments[skipped..];
            let widths: String = arguments.iter().map(|it| format!("_{}", it.width())).collect();
            let function = format!("{:?}{}_{}{widths}", node.primitive, node.parameter, node.width);
            let arguments: Vec<_> =
                arguments.iter().map(|&it| (name(it), sort(it.width()))).collect();
            return vec![own(self.apply(&function, &arguments, &sort(node.width)))];
        }
        let Some(format) = result_format(&node) else {
            return vec![own(self.value(term, &arguments))];
        };
        let (float, float_sort) =
            (float(term, format), format!("(_ FloatingPoint {})", indices(format)));
        let bits = if self.has_float_bits {
            format!("(fp.to_ieee_bv {float})")
        } else {
            let argument = [(float.clone(), float_sort.clone())];
            let bits = self.apply(&format!("bits{format:?}"), &argument, &sort(node.width));
            self.conditions.push(format!("(= ((_ to_fp {}) {bits}) {float})", indices(format)));
            bits
        };
        let bits =
            format!("(ite (fp.isNaN {float}) {} {bits})", literal(&Float::nan(format).into()));
        vec![(float, float_sort, float_value(&node, format, &arguments)), own(bits)]
    }

    /// A term that is no float.
    fn value(&mut self, term: Term<'t>, arguments: &[Term<'t>]) -> String {
        use Primitive::*;
        let node = term.node();
        let names = Vec::from_iter(arguments.iter().map(|&it| name(it))).join(" ");
        let floats = || {
            let floats = arguments.iter().filter_map(|&it| Some(float(it, node.format()?)));
            Vec::from_iter(floats).join(" ")
        };
        let vectors = || Vec::from_iter(arguments.iter().map(|&it| bits(it))).join(" ");
        match (node.primitive, term.as_constant()) {
            (_, Some(value)) if node.width == 1 => (!value.is_zero()).to_string(),
            (_, Some(value)) => literal(&value),
            (Not | And | Or | Xor, _) if node.width == 1 => {
                format!("({} {names})", format!("{:?}", node.primitive).to_lowercase())
            }
            (Equal, _) => format!("(= {names})"),
            (Select, _) => format!("(ite {names})"),
            (ULess, _) => format!("(bvult {})", vectors()),
            (SLess, _) => format!("(bvslt {})", vectors()),
            (UMulOverflows, _) if self.has_float_bits => {
                format!("(not (bvumul_noovfl {}))", vectors())
            }
            (UMulOverflows | SMulOverflows, _) => {
                let kind = if node.primitive == SMulOverflows { "sign" } else { "zero" };
                let wide = |value| format!("((_ {kind}_extend {}) {value})", arguments[0].width());
                let (a, b) = (wide(bits(arguments[0])), wide(bits(arguments[1])));
                format!("(distinct (bvmul {a} {b}) {})", wide(format!("(bvmul {})", vectors())))
            }
            (IsNan, _) => format!("(fp.isNaN {})", floats()),
            (FLess, _) => format!("(fp.lt {})", floats()),
            (FEqual, _) => format!("(fp.eq {})", floats()),
            (WithNan, _) => {
                let is_nan = term.terms().apply(IsNan, 1, node.parameter, &arguments[..1]);
                let test = match node.format() {
                    Some(format) if format != FloatFormat::X87 => {
                        format!("(fp.isNaN {})", float(arguments[0], format))
                    }
                    _ => self.definitions(is_nan).remove(0).2,
                };
                format!("(ite {test} {} {})", name(arguments[1]), name(arguments[0]))
            }
            _ => {
                let value = match node.primitive {
                    ToUnsigned => format!("((_ fp.to_ubv {}) RTZ {})", node.width, floats()),
                    ToSigned => format!("((_ fp.to_sbv {}) RTZ {})", node.width, floats()),
                    _ => bit_vector(&node, arguments[0], &vectors()),
                };
                if node.width == 1 { format!("(= #b1 {value})") } else { value }
            }
        }
    }
}

fn float_value(node: &Node, format: FloatFormat, arguments: &[Term<'_>]) -> String {
    use Primitive::*;
    let from = node.format().unwrap_or(format);
    let floats = || Vec::from_iter(arguments.iter().map(|&it| float(it, from))).join(" ");
    let function = match node.primitive {
        FromSigned => return format!("((_ to_fp {}) RNE {})", indices(format), bits(arguments[0])),
        FromUnsigned => {
            return format!("((_ to_fp_unsigned {}) RNE {})", indices(format), bits(arguments[0]));
        }
        FConvert => return format!("((_ to_fp {}) RNE {})", indices(format), floats()),
        FAdd => "fp.add RNE",
        FSub => "fp.sub RNE",
        FMul => "fp.mul RNE",
        FDiv => "fp.div RNE",
        FMulAdd => "fp.fma RNE",
        FSqrt => "fp.sqrt RNE",
        _ => match node.rounding() {
            Some(Rounding::NearestAway) => "fp.roundToIntegral RNA",
            Some(Rounding::Up) => "fp.roundToIntegral RTP",
            Some(Rounding::Down) => "fp.roundToIntegral RTN",
            Some(Rounding::TowardZero) => "fp.roundToIntegral RTZ",
            _ => "fp.roundToIntegral RNE",
        },
    };
    format!("({function} {})", floats())
}

/// An integer primitive on `arguments`, of which `first` is the first.
fn bit_vector(node: &Node, first: Term<'_>, arguments: &str) -> String {
    use Primitive::*;
    let width = node.width;
    let bit = |index: u32| format!("((_ extract {index} {index}) {arguments})");
    let number = |value: u32| literal(&Int::new(width, value));
    let function = match node.primitive {
        Extract => format!("(_ extract {} {})", node.parameter + width - 1, node.parameter),
        ZExt => format!("(_ zero_extend {})", width - first.width()),
        SExt => format!("(_ sign_extend {})", width - first.width()),
        Concat => "concat".to_owned(),
        CountOnes | ReverseBits if width == 1 => return arguments.to_owned(),
        CountOnes => {
            let narrow = width.ilog2() + 1;
            let ones =
                (0..width).map(|index| format!("((_ zero_extend {}) {})", narrow - 1, bit(index)));
            return format!(
                "((_ zero_extend {}) (bvadd {}))",
                width - narrow,
                Vec::from_iter(ones).join(" ")
            );
        }
        ReverseBits => {
            return format!("(concat {})", Vec::from_iter((0..width).map(bit)).join(" "));
        }
        LeadingZeros => {
            let test =
                |count| format!("(ite (= #b1 {}) {} ", bit(width - 1 - count), number(count));
            let tests: String = (0..width).map(test).collect();
            return format!("{tests}{}{}", number(width), ")".repeat(width as usize));
        }
        // The rest have the names that SMT-LIB gives them.
        primitive => format!("bv{primitive:?}").to_lowercase(),
    };
    format!("({function} {arguments})")
}
