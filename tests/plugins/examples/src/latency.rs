//! An interface of a plugin's own, attached to the ops and types of other dialects.

use phiral_sdk::{Attachment, Dialect, Ir, Methods, Op, Pass, Type, define_interface, register};

define_interface! {
    /// An op that takes time.
    trait Latency = "timing.latency" {
        /// How many cycles it takes.
        fn cycles(&self, ir: &Ir, op: Op) -> u32 { 1 }

        /// Whether the next one can start before it ends.
        fn is_pipelined(&self, ir: &Ir, op: Op) -> bool { true }
    }
}

struct Division;

impl Latency for Division {
    fn cycles(&self, ir: &Ir, op: Op) -> u32 {
        ir.type_of(ir.result(op)).int_width().unwrap_or(64)
    }

    fn is_pipelined(&self, _: &Ir, _: Op) -> bool {
        false
    }
}

register!(Attachment::new("ll.udiv", &Methods::<dyn Latency>::of(&Division)));

define_interface! {
    /// The same interface, as it was before it gained a method.
    trait FirstLatency = "timing.latency" {
        /// How many cycles it takes.
        fn cycles(&self, ir: &Ir, op: Op) -> u32 { 1 }
    }
}

define_interface! {
    /// A type that lives in registers.
    trait Registers = "timing.registers" {
        /// How many it takes.
        fn count(&self, ir: &Ir, ty: Type) -> u32 { 1 }
    }
}

struct Plain;

impl FirstLatency for Plain {
    fn cycles(&self, _: &Ir, _: Op) -> u32 {
        2
    }
}

impl Registers for Plain {
    fn count(&self, _: &Ir, ty: Type) -> u32 {
        ty.int_width().map_or(1, |width| width.div_ceil(32))
    }
}

const PLAIN: &Methods<dyn FirstLatency> = &Methods::of(&Plain);

/// A dialect may bring any number of attachments.
const TIMING: Dialect = Dialect::new("timing", "What ops cost", &[]).interfaces(&[
    Attachment::new("builtin.int", &Methods::<dyn Registers>::of(&Plain)),
    Attachment::new("ll", PLAIN),
    Attachment::new("toy.add", PLAIN),
    Attachment::new("toy.sub", PLAIN),
    Attachment::new("toy.mul", PLAIN),
    Attachment::new("toy.less", PLAIN),
    Attachment::new("toy.if", PLAIN),
    Attachment::new("toy.for", PLAIN),
    Attachment::new("toy.call", PLAIN),
]);

fn run(ir: &mut Ir, function: Op) {
    for op in ir.walk(function) {
        if let Some(latency) = ir.op_interface::<dyn Latency>(op) {
            let manner = if latency.is_pipelined(ir, op) { "pipelined" } else { "blocking" };
            ir.count(&format!("{manner} cycles"), latency.cycles(ir, op) as usize);
        }
        for ty in ir.results(op).iter().map(|&result| ir.type_of(result)) {
            let registers = ir.type_interface::<dyn Registers>(ty);
            ir.count("registers", registers.map_or(0, |it| it.count(ir, ty)) as usize);
        }
    }
}

register!(TIMING, Pass::on_functions("cycles", "Adds up what ops cost", run));
