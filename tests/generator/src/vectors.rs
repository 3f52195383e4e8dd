//! Statements on vectors.

use crate::function::{Function, Type, Value};

impl Function<'_> {
    pub(crate) fn vector_type(&mut self) -> Type {
        let (lanes, width) =
            self.pick(&[(4, 32), (4, 32), (4, 32), (8, 16), (2, 64), (4, 8), (3, 32)]);
        Type::Vector(lanes, width)
    }

    pub(crate) fn new_vector(&mut self, lanes: u32, width: u32) -> Value {
        let ty = Type::Vector(lanes, width);
        if self.chance(40) {
            return self.splat(lanes, width);
        }
        let (vector, element, lane) =
            (self.constant(ty), self.value(Type::Int(width)), self.random.u32(..lanes));
        self.emit(ty, format!("insertelement {vector}, {element}, i32 {lane}"))
    }

    fn splat(&mut self, lanes: u32, width: u32) -> Value {
        let (ty, element) = (Type::Vector(lanes, width), self.value(Type::Int(width)));
        let element = self.masked(&element, i64::from(width) - 1);
        let first = self.emit(ty, format!("insertelement {ty} poison, {element}, i64 0"));
        // Its other lanes are poison, so nothing else may use it.
        self.scope.pop();
        self.emit(
            ty,
            format!("shufflevector {first}, {ty} poison, <{lanes} x i32> zeroinitializer"),
        )
    }

    /// A shuffle to `lanes` lanes of `first`, and perhaps of a second vector.
    fn shuffle(&mut self, first: &Value, lanes: u32) -> Value {
        let Type::Vector(own, width) = first.ty else { return first.clone() };
        let second = self.chance(30).then(|| self.value(first.ty).name);
        let choices = if second.is_some() { 2 * own } else { own };
        let lane = |_| {
            if self.dares() && self.chance(40) {
                "i32 poison".to_owned()
            } else {
                format!("i32 {}", self.random.u32(..choices))
            }
        };
        let mask = (0..lanes).map(lane).collect::<Vec<_>>().join(", ");
        let second = second.unwrap_or_else(|| "poison".to_owned());
        self.emit(
            Type::Vector(lanes, width),
            format!("shufflevector {first}, {} {second}, <{lanes} x i32> <{mask}>", first.ty),
        )
    }

    pub(crate) fn vectors(&mut self) {
        let ty @ Type::Vector(lanes, width) = self.vector_type() else { return };
        let (vector, element) = (self.value(ty), Type::Int(width));
        let new_lanes = self.pick(&[lanes, lanes, lanes, 2, 4, 8]);
        match self.random.u32(..10) {
            0 => self.splat(lanes, width),
            1 | 2 => self.shuffle(&vector, new_lanes),
            3 => {
                let condition = if self.chance(50) { self.compare(ty) } else { self.condition() };
                let (first, second) = (self.constant(ty), self.constant(ty));
                let second = if self.chance(70) { second } else { vector };
                let chosen = self.emit(ty, format!("select {condition}, {first}, {second}"));
                self.scope.pop();
                self.shuffle(&chosen, new_lanes)
            }
            4 => {
                let index = self.value(Type::Int(32));
                let index = if self.dares() { index } else { self.masked(&index, 1) };
                self.emit(element, format!("extractelement {vector}, {index}"))
            }
            5 => {
                let name =
                    self.pick(&["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"]);
                self.intrinsic(
                    &format!("vector.reduce.{name}.{}", ty.suffix()),
                    element,
                    &[&vector],
                )
            }
            6 | 7 => self.shift_by_splat(&vector, lanes, width),
            _ => self.compute(ty),
        };
    }

    /// The splat is an earlier one if there is one, which may be in another block.
    fn shift_by_splat(&mut self, vector: &Value, lanes: u32, width: u32) -> Value {
        let is_splat = |value: &&Value| {
            value.definition.as_ref().is_some_and(|text| text.ends_with("zeroinitializer"))
        };
        let earlier =
            self.scope.iter().filter(|value| value.ty == vector.ty).find(is_splat).cloned();
        let (amount, opcode) = (
            earlier.unwrap_or_else(|| self.splat(lanes, width)),
            self.pick(&["shl", "lshr", "ashr"]),
        );
        self.binary(opcode, vector, &amount)
    }

    /// Makes a splat early, for later blocks to shift by.
    pub(crate) fn early_splat(&mut self) {
        if self.recipe.vectors > 0 && self.chance(50) {
            self.splat(4, 32);
        }
    }

    /// Shuffles a phi of vectors, now and then.
    pub(crate) fn after_phi(&mut self, phi: &Value) {
        if let (Type::Vector(lanes, _), true) = (phi.ty, self.chance(50)) {
            self.shuffle(phi, lanes);
        }
    }
}
