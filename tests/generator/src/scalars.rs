//! Statements on integers and floats. Those on integers serve vectors too.

use std::cmp::Ordering;

use crate::function::{BOOL, Function, Type, Value};

impl Function<'_> {
    pub(crate) fn arithmetic(&mut self) {
        let ty = self.int_type();
        self.compute(ty);
    }

    pub(crate) fn compute(&mut self, ty: Type) -> Value {
        let (a, b) = (self.value(ty), self.value(ty));
        match self.random.u32(..20) {
            0..8 => {
                let opcode = self.pick(&["add", "add", "sub", "mul", "and", "or", "xor"]);
                self.binary(opcode, &a, &b)
            }
            8 | 9 => self.shift(&a, &b),
            10 => self.divide(&a, &b),
            11..14 => {
                let condition = if self.chance(50) { self.compare(ty) } else { self.condition() };
                self.emit(ty, format!("select {condition}, {a}, {b}"))
            }
            14..16 => {
                let width = self.int_type().width();
                self.resize(
                    &a,
                    if matches!(ty, Type::Int(_)) {
                        width
                    } else {
                        width.next_power_of_two().clamp(8, 64)
                    },
                )
            }
            16 => self.emit(ty, format!("freeze {a}")),
            _ => self.integer_intrinsic(&a, &b),
        }
    }

    pub(crate) fn binary(&mut self, opcode: &str, a: &Value, b: &Value) -> Value {
        let flag = self.flag(match opcode {
            "add" | "sub" | "mul" | "shl" => &["nsw", "nuw", "nuw nsw"],
            "lshr" | "ashr" | "udiv" | "sdiv" => &["exact"],
            "or" => &["disjoint"],
            _ => &[],
        });
        self.emit(a.ty, format!("{opcode}{flag} {a}, {}", b.name))
    }

    /// `value` with only the bits of `mask`.
    pub(crate) fn masked(&mut self, value: &Value, mask: i64) -> Value {
        self.binary("and", value, &value.ty.constant(mask))
    }

    fn shift(&mut self, value: &Value, amount: &Value) -> Value {
        let mask = (1 << value.ty.width().ilog2()) - 1;
        let amount = if self.dares() { amount.clone() } else { self.masked(amount, mask) };
        let opcode = self.pick(&["shl", "lshr", "ashr"]);
        self.binary(opcode, value, &amount)
    }

    /// The divisor is neither 0 nor -1.
    fn divide(&mut self, dividend: &Value, divisor: &Value) -> Value {
        let ty = divisor.ty;
        if ty.width() == 1 {
            return self.binary("xor", dividend, divisor);
        }
        let divisor = self.emit(ty, format!("freeze {divisor}"));
        let odd = self.emit(ty, format!("or {divisor}, {}", ty.constant(1).name));
        let (divisor, opcode) =
            (self.masked(&odd, -3), self.pick(&["udiv", "sdiv", "urem", "srem"]));
        self.binary(opcode, dividend, &divisor)
    }

    pub(crate) fn compare(&mut self, ty: Type) -> Value {
        let (a, b, flag) = (self.value(ty), self.value(ty), self.flag(&["samesign"]));
        let predicate =
            self.pick(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
        self.emit(ty.with_width(1), format!("icmp{flag} {predicate} {a}, {}", b.name))
    }

    /// An `i1` to branch on, which is seldom poison.
    pub(crate) fn condition(&mut self) -> Value {
        let ty = self.int_type();
        let condition = self.compare(ty);
        if self.recipe.flags > 0 && self.chance(50) {
            self.emit(BOOL, format!("freeze {condition}"))
        } else {
            condition
        }
    }

    pub(crate) fn resize(&mut self, value: &Value, width: u32) -> Value {
        let opcode = match width.cmp(&value.ty.width()) {
            Ordering::Equal => return value.clone(),
            Ordering::Less => format!("trunc{}", self.flag(&["nuw", "nsw"])),
            Ordering::Greater if self.chance(50) => "sext".to_owned(),
            Ordering::Greater => format!("zext{}", self.flag(&["nneg"])),
        };
        self.cast(&opcode, value, value.ty.with_width(width))
    }

    fn integer_intrinsic(&mut self, a: &Value, b: &Value) -> Value {
        const NAMES: [&str; 17] = [
            "smin",
            "smax",
            "umin",
            "umax",
            "sadd.sat",
            "uadd.sat",
            "ssub.sat",
            "usub.sat",
            "fshl",
            "fshr",
            "ctpop",
            "bitreverse",
            "bswap",
            "ctlz",
            "cttz",
            "abs",
            "overflow",
        ];
        let (ty, name) = (a.ty, self.pick(&NAMES));
        let (third, is_strict) = (self.value(ty), BOOL.constant(self.dares().into()));
        let arguments: &[&Value] = match name {
            // LLVM cannot compile every wider one.
            "fshl" | "fshr" if ty.width() > 128 => return a.clone(),
            "overflow" => return self.overflow(a, b),
            "bswap" if !ty.width().is_multiple_of(16) => return a.clone(),
            "ctpop" | "bitreverse" | "bswap" => &[a],
            "ctlz" | "cttz" | "abs" => &[a, &is_strict],
            "fshl" | "fshr" => &[a, b, &third],
            _ => &[a, b],
        };
        self.intrinsic(&format!("{name}.{}", ty.suffix()), ty, arguments)
    }

    fn overflow(&mut self, a: &Value, b: &Value) -> Value {
        let (ty, operation) = (a.ty, self.pick(&["sadd", "uadd", "ssub", "usub", "smul", "umul"]));
        let pair = format!("{{ {ty}, {} }}", ty.with_width(1));
        let (callee, result) =
            (format!("@llvm.{operation}.with.overflow.{}", ty.suffix()), self.label("%pair"));
        self.declarations.insert(format!("declare {pair} {callee}({ty}, {ty})"));
        self.line(format!("{result} = call {pair} {callee}({a}, {b})"));
        self.emit(ty.with_width(1), format!("extractvalue {pair} {result}, 1"));
        self.emit(ty, format!("extractvalue {pair} {result}, 0"))
    }

    pub(crate) fn float_type(&mut self) -> Type {
        Type::Float(self.pick(&["float", "double"]))
    }

    pub(crate) fn floats(&mut self) {
        let ty = self.float_type();
        let (a, b, flag) =
            (self.value(ty), self.value(ty), self.flag(&["nnan", "ninf", "nsz", "fast"]));
        let unary = self.pick(&["fabs", "sqrt", "floor", "ceil", "trunc", "round", "rint"]);
        let binary = self.pick(&["fadd", "fsub", "fmul", "fdiv", "frem"]);
        let predicate = self.pick(&["oeq", "olt", "oge", "one", "ugt", "ule", "une", "uno"]);
        match self.random.u32(..10) {
            0 => self.emit(BOOL, format!("fcmp{flag} {predicate} {a}, {}", b.name)),
            1 => self.emit(ty, format!("fneg{flag} {a}")),
            2 if ty.width() == 32 => self.cast("fpext", &a, Type::Float("double")),
            2 => self.cast("fptrunc", &a, Type::Float("float")),
            3 => {
                let (result, name) =
                    (Type::Int(self.pick(&[8, 32, 64])), self.pick(&["fptosi", "fptoui"]));
                self.intrinsic(
                    &format!("{name}.sat.{}.{}", result.suffix(), ty.suffix()),
                    result,
                    &[&a],
                )
            }
            4 => self.intrinsic(&format!("{unary}.{}", ty.suffix()), ty, &[&a]),
            5 => self.intrinsic(&format!("fma.{}", ty.suffix()), ty, &[&a, &b, &a]),
            _ => self.emit(ty, format!("{binary}{flag} {a}, {}", b.name)),
        };
    }
}
