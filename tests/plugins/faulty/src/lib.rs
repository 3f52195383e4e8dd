//! Passes that go wrong in every way that the host must survive.

use phiral_sdk::{Analysis, Attr, Ir, Op, Pass, Type, Value, register};

fn first_op(ir: &Ir, function: Op) -> Op {
    ir.walk(function)[0]
}

register!(
    Pass::on_functions("object", "Reports an error with notes", |ir, function| {
        ir.error(first_op(ir, function), "this is not wanted");
        ir.attach_note_at(ir.span(function), "in this function");
        ir.attach_note("write something else");
    }),
    Pass::on_functions("panic", "Panics", |_, _| panic!("out of ideas")),
    Pass::on_functions("panic-twice", "Panics again while it unwinds", |_, _| {
        struct Brittle;
        impl Drop for Brittle {
            fn drop(&mut self) {
                panic!("and out of luck");
            }
        }
        let _brittle = Brittle;
        panic!("out of ideas")
    }),
    Pass::on_functions("erase-used", "Erases an op that is still used", |ir, function| {
        ir.erase(first_op(ir, function));
    }),
    Pass::on_functions(
        "retype",
        "Changes a value's type, and none of its users",
        |ir, function| {
            ir.set_type(ir.result(first_op(ir, function)), Type::int(7));
        }
    ),
    Pass::on_functions("retype-result", "Changes the type of an unused result", |ir, function| {
        ir.set_type(ir.result(ir.walk(function)[1]), Type::int(7));
    }),
    Pass::on_functions("misflag", "Gives an op a flag of another", |ir, function| {
        ir.set_attr(first_op(ir, function), "exact", Attr::unit());
    }),
    Pass::on_functions("mistype-use", "Gives an op an operand of another type", |ir, function| {
        let narrow = ir.constant(Type::int(7), Attr::int(1));
        ir.replace_uses(ir.operand(first_op(ir, function), 1), narrow);
    }),
    Pass::on_functions("add-argument", "Gives the last block an argument", |ir, function| {
        let last = ir.blocks(ir.body(function)).last().expect("a body has a block");
        ir.add_argument(last, Type::int(7));
    }),
    Pass::on_functions("retype-argument", "Changes the type of a parameter", |ir, function| {
        let entry = ir.entry_block(ir.body(function)).expect("a body has a block");
        ir.set_type(ir.arguments(entry)[0], Type::int(7));
    }),
    Pass::on_functions("erase-entry", "Erases the first block", |ir, function| {
        ir.erase_block(ir.entry_block(ir.body(function)).expect("a body has a block"));
    }),
    Pass::on_functions("erase-twice", "Edits an erased op", |ir, function| {
        let op = first_op(ir, function);
        ir.erase(op);
        ir.erase(op);
    }),
    Pass::on_functions("erase-function", "Erases its own function", |ir, function| ir
        .erase(function)),
    Pass::on_functions("foreign-handle", "Uses a value of no function", |ir, _| {
        ir.type_of(Value::from_raw(u32::MAX));
    }),
    Pass::on_functions("chatty", "Prints to standard output", |_, _| println!("a stray line")),
    Pass::on_functions("ask-circular", "Asks for an analysis that needs itself", |ir, function| {
        ir.analysis("circular", function);
    }),
    Analysis::new("circular", "Asks for itself", |ir, function| ir.analysis("circular", function)),
);
