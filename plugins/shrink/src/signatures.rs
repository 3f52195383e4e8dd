//! Changing the parameters and results of functions, and their calls with them.

use std::ops::Range;

use phiral_sdk::interfaces::{Call, Callable, Exit, Inline};
use phiral_sdk::{Block, CallGraph, InsertPoint, Ir, Op, OpSpec, Traits, Type, Value};

use crate::stand_in::{bypass, stand_in};
use crate::{Choice, rules};

/// A function whose signature may change.
#[derive(Clone, Copy)]
struct Function {
    op: Op,
    entry: Option<Block>,
    params: &'static [Type],
    results: &'static [Type],
}

fn functions(ir: &Ir, graph: &CallGraph) -> Vec<Function> {
    let function = |&op: &Op| {
        let callable = ir.op_interface::<dyn Callable>(op)?;
        let (params, results) = callable.signature(ir, op)?.as_function()?;
        let entry = callable.body(ir, op).and_then(|body| ir.entry_block(body));
        let fits = entry.is_none_or(|entry| ir.arguments(entry).len() == params.len());
        (fits && !rules(ir, op).has_fixed_signature(ir, op)).then_some(Function {
            op,
            entry,
            params,
            results,
        })
    };
    graph.functions().iter().filter_map(function).collect()
}

/// The calls that pass `function` what it takes, each with the positions of those operands.
fn calls_of(ir: &Ir, graph: &CallGraph, function: Function) -> Vec<(Op, Range<usize>)> {
    let fitting = |&call: &Op| {
        let range = ir.op_interface::<dyn Call>(call)?.arguments(ir, call)?;
        let passed = ir.operands(call).get(range.clone())?.iter().map(|&it| ir.type_of(it));
        passed.eq(function.params.iter().copied()).then_some((call, range))
    };
    graph.calls(function.op).iter().filter_map(fitting).collect()
}

fn set_signature(ir: &mut Ir, op: Op, signature: Type, kept: &[usize]) {
    if !rules(ir, op).set_signature(ir, op, signature, kept.to_vec()) {
        if ir.op_interface::<dyn Callable>(op).is_some() {
            ir.set_attr(op, "function_type", signature);
        }
        ir.remove_attr(op, "arg_attrs");
        ir.remove_attr(op, "res_attrs");
    }
}

/// Has a function that nothing names take what an op in it has computed.
pub(crate) fn take_as_parameters(ir: &mut Ir, choice: &Choice) {
    let (graph, mut parts) = (CallGraph::new(ir), Vec::new());
    let is_source = |&op: &Op| {
        !ir.has(op, Traits::TERMINATOR) && ir.results(op).iter().any(|&result| ir.is_used(result))
    };
    for function in functions(ir, &graph).into_iter().filter(|it| graph.users(it.op).is_empty()) {
        parts.extend(ir.walk(function.op).into_iter().filter(is_source).map(|op| (function, op)));
    }
    for run in choice.among(ir, parts).chunk_by(|one, next| one.0.op == next.0.op) {
        let (function, Some(entry)) = (run[0].0, run[0].0.entry) else { continue };
        let mut params = function.params.to_vec();
        for &(_, op) in run.iter().rev() {
            for result in ir.results(op).to_vec() {
                if ir.is_used(result) {
                    params.push(ir.type_of(result));
                    let parameter = ir.add_argument(entry, ir.type_of(result));
                    ir.name_after(parameter, result, "");
                    ir.replace_uses(result, parameter);
                }
            }
            ir.erase(op);
        }
        let kept: Vec<usize> = (0..function.params.len()).collect();
        set_signature(ir, function.op, Type::function(&params, function.results), &kept);
    }
}

pub(crate) fn drop_parameters(ir: &mut Ir, choice: &Choice) {
    let graph = CallGraph::new(ir);
    let each = |function: Function| (0..function.params.len()).map(move |at| (function, at));
    let chosen = choice.among(ir, functions(ir, &graph).into_iter().flat_map(each));
    for run in chosen.chunk_by(|one, next| one.0.op == next.0.op) {
        let function = run[0].0;
        let mut kept: Vec<usize> = (0..function.params.len()).collect();
        for &(_, at) in run.iter().rev() {
            if function.entry.is_none_or(|entry| remove_argument(ir, entry, at).is_some()) {
                kept.remove(at);
            }
        }
        let params: Vec<Type> = kept.iter().map(|&at| function.params[at]).collect();
        let signature = Type::function(&params, function.results);
        for (call, range) in calls_of(ir, &graph, function) {
            let mut operands = ir.operands(call).to_vec();
            let passed: Vec<Value> = kept.iter().map(|&at| operands[range.start + at]).collect();
            operands.splice(range, passed);
            ir.set_operands(call, &operands);
            set_signature(ir, call, signature, &kept);
        }
        set_signature(ir, function.op, signature, &kept);
    }
}

fn remove_argument(ir: &mut Ir, entry: Block, position: usize) -> Option<()> {
    let argument = ir.arguments(entry)[position];
    if ir.uses(argument).next().is_some() {
        let (first, ty) = (ir.first_op(entry)?, ir.type_of(argument));
        let other = stand_in(ir, first, ty).filter(|&other| other != argument)?;
        ir.replace_uses(argument, other);
    }
    ir.remove_argument(entry, position);
    Some(())
}

pub(crate) fn drop_results(ir: &mut Ir, choice: &Choice) {
    let graph = CallGraph::new(ir);
    let parts = functions(ir, &graph).into_iter().filter(|it| !it.results.is_empty());
    for function in choice.among(ir, parts) {
        let calls = calls_of(ir, &graph, function);
        if !calls.iter().all(|&(call, _)| bypass(ir, call)) {
            continue;
        }
        let signature = Type::function(function.params, &[]);
        let kept: Vec<usize> = (0..function.params.len()).collect();
        for (call, _) in calls {
            let (operands, attrs) = (ir.operands(call).to_vec(), ir.attrs(call).to_vec());
            let blocks = ir.block_refs(call).to_vec();
            let spec = OpSpec::new(ir.op_name(call)).operands(&operands).attrs(&attrs);
            let new = ir.create_op(InsertPoint::Before(call), spec.blocks(&blocks));
            ir.erase(call);
            set_signature(ir, new, signature, &kept);
        }
        let returns = |&op: &Op| {
            ir.op_interface::<dyn Inline>(op).is_some_and(|it| it.exit(ir, op) == Exit::Returns)
        };
        let blocks = std::iter::successors(function.entry, |&block| ir.next_block(block));
        let ends =
            blocks.filter(|&it| ir.successors(it).is_empty()).filter_map(|it| ir.last_op(it));
        for exit in ends.filter(returns).collect::<Vec<_>>() {
            ir.set_operands(exit, &[]);
        }
        set_signature(ir, function.op, signature, &kept);
    }
}
