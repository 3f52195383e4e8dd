//! Statements on memory: stack slots that can be promoted, and arrays that cannot.

use crate::function::{Function, I64, Type};

/// The length of each array, whose elements have at most eight bytes.
pub(crate) const ELEMENTS: usize = 128;

impl Function<'_> {
    pub(crate) fn reserve_memory(&mut self) {
        if self.recipe.memory == 0 {
            return;
        }
        self.line(format!("%array = alloca [{ELEMENTS} x i64], align 16"));
        for _ in 0..self.random.usize(1..5) {
            let (ty, slot) = (self.any_type(), self.label("%slot"));
            self.line(format!("{slot} = alloca {ty}"));
            if !self.dares() {
                let value = self.value(ty);
                self.line(format!("store {value}, ptr {slot}"));
            }
            self.slots.push((ty, slot));
        }
        self.declarations.insert("declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)".to_owned());
        self.line(format!(
            "call void @llvm.memset.p0.i64(ptr %array, i8 3, i64 {}, i1 false)",
            ELEMENTS * 8
        ));
    }

    pub(crate) fn memory(&mut self) {
        let (ty, pointer) =
            if self.chance(65) { self.pick(&self.slots.clone()) } else { self.element() };
        if self.chance(50) {
            self.emit(ty, format!("load {ty}, ptr {pointer}"));
        } else {
            let value = self.value(ty);
            self.line(format!("store {value}, ptr {pointer}"));
        }
    }

    /// The type and the address of an element of some array, most often at a loop's counter.
    pub(crate) fn element(&mut self) -> (Type, String) {
        let index = if !self.indices.is_empty() && self.chance(80) {
            let counter = self.pick(&self.indices.clone());
            self.resize(&counter, 64)
        } else {
            let any = self.value(I64);
            let fixed = self.emit(I64, format!("freeze {any}"));
            self.masked(&fixed, 7)
        };
        let (ty, array) = (
            Type::Int(self.pick(&[8, 16, 32, 32, 64])),
            self.pick(&["%array", "%memory", "@table"]),
        );
        let (pointer, flag) = (self.label("%p"), self.pick(&["", " inbounds", " inbounds nuw"]));
        self.line(format!("{pointer} = getelementptr{flag} {ty}, ptr {array}, {index}"));
        (ty, pointer)
    }
}
