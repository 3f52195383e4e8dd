//! `call`, `invoke` and `callbr`. Nothing unwinds, and inline assembly never jumps.

use std::cell::RefCell;
use std::rc::Rc;

use phiral_ll::prelude::*;
use phiral_ll::{AttributeSet, InlineAsm, symbols};
use phiral_sdk::semantics::{
    Action, Argument, Conduct, Effects, Flow, Object, Scalar, Step, Stop, Storage, Word,
};
use phiral_sdk::{Attr, Ir, Op, Symbol, Traits, Type};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::compute::{Compute, Site, Values, Words};
use crate::effects::Accesses;
use crate::promises::Promises;
use crate::shape::Shape;
use crate::varargs::Area;
use crate::{access, constant, intrinsics, libc};

/// The status of a program that aborts, as a shell gives it.
const ABORTED: i32 = 134;

#[derive(Clone, Copy)]
enum Target {
    Symbol(Symbol),
    Assembly(InlineAsm),
    /// A pointer that validation made up.
    Pointer,
}

enum Callee {
    Defined(Option<Area>),
    Modelled(Compute),
    /// Modelled if the argument at this position is standard output.
    Writer(usize, Compute),
    /// With whether it runs destructors.
    Exit(bool),
    Abort,
    Unknown,
}

struct Parameter {
    ty: Type,
    role: String,
    promises: Promises,
    by_value: Option<Type>,
    read: bool,
    written: bool,
    is_returned: bool,
}

/// How one call goes to one callee.
struct Plan {
    name: String,
    callee: Callee,
    parameters: Vec<Parameter>,
    ends: Vec<usize>,
    result: Promises,
    returns: Vec<Scalar>,
    effects: Effects,
    conduct: Conduct,
    /// Why a pass may know more of an unknown callee than the machine does.
    doubt: Option<&'static str>,
    is_indirect: bool,
    has_alias_tags: bool,
    next: Flow,
    /// The position of the first argument among the op's operands.
    first_argument: usize,
}

pub(crate) fn prepare(ir: &Ir, op: Op) -> Result<Action, Stop> {
    let call: CallOp = ir.view(op).ok_or_else(|| Stop::unsupported("this op"))?;
    let fixed = match ir.constant_of(call.callee(ir)).map(Constant::kind) {
        Some(ConstantKind::InlineAsm(assembly)) => Some(Target::Assembly(assembly)),
        Some(ConstantKind::Global(symbol)) if ir.symbol(symbol).is_none_or(is_function) => {
            Some(Target::Symbol(symbol))
        }
        _ => None,
    };
    if let Some(target) = fixed {
        let plan = Plan::new(ir, call, target)?;
        let may_be_null = matches!(target, Target::Symbol(it) if constant::is_optional(ir, it));
        return Ok(Action::new(move |step| match step.operand(0)[0] {
            Word { bits: 0, .. } if may_be_null => Err(Stop::undefined("calling a null pointer")),
            callee => plan.run(step, callee),
        }));
    }
    let plans = RefCell::new(FxHashMap::<Option<Symbol>, Rc<Plan>>::default());
    Ok(Action::new(move |step| {
        let (pointer, symbol) = resolve(step)?;
        let known = plans.borrow().get(&symbol).cloned();
        let plan = match known {
            Some(plan) => plan,
            None => {
                Rc::new(Plan::new(step.ir(), call, symbol.map_or(Target::Pointer, Target::Symbol))?)
            }
        };
        plans.borrow_mut().insert(symbol, Rc::clone(&plan));
        plan.run(step, pointer)
    }))
}

/// What another dialect's call of the declared function `symbol` does: what one from LLVM IR would,
/// with these types. Its arguments are its operands from `first_argument` on.
pub fn external_call(
    ir: &Ir,
    symbol: Symbol,
    (parameters, result): (Vec<Type>, Type),
    first_argument: usize,
) -> Result<Action, Stop> {
    let (site, accesses) = (Site::new(ir, parameters, result)?, Accesses::of(ir, &[]));
    let mut plan = Plan {
        name: String::new(),
        callee: Callee::Unknown,
        parameters: (0..site.operands.len())
            .map(|it| Parameter::new(&site, it, &[], accesses))
            .collect(),
        ends: site.ends.clone(),
        result: Promises::of_flags(&site),
        returns: Shape::of(ir, result)?.scalars().collect(),
        effects: accesses.effects(),
        conduct: accesses.conduct(),
        doubt: None,
        is_indirect: false,
        has_alias_tags: false,
        next: Flow::Next,
        first_argument,
    };
    plan.declared(&site, None, symbol, &[])?;
    Ok(Action::new(move |step| plan.run(step, Word::POISON)))
}

fn is_function(summary: Attr) -> bool {
    symbols::opcode(summary) == Some(Opcode::Func)
}

/// The callee of an indirect call, and its name unless validation made it up.
fn resolve(step: &mut Step<'_>) -> Result<(Word, Option<Symbol>), Stop> {
    let mut pointer = step.operand(0)[0];
    if step.decide(pointer, "the callee")? == 0 {
        return Err(Stop::undefined("calling a null pointer"));
    }
    let extent = step.extent(pointer);
    pointer.object = extent.map_or(Object::NONE, |extent| extent.object);
    let is_start = extent.is_some_and(|extent| extent.base == pointer.bits);
    match step.symbol_of(pointer.object) {
        Some(symbol) if is_start && step.ir().symbol(symbol).is_some_and(is_function) => {
            Ok((pointer, Some(symbol)))
        }
        None if pointer.object.storage() == Storage::Input => Ok((pointer, None)),
        _ => Err(Stop::undefined("calling a pointer that is no function's")),
    }
}

impl Parameter {
    fn new(site: &Site<'_>, index: usize, sets: &[AttributeSet], accesses: Accesses) -> Self {
        let (ir, ty) = (site.ir, site.operands[index]);
        let find = |keyword: &str| sets.iter().find_map(|set| set.get(ir, keyword));
        let (read, written) =
            if ty.is_pointer() { accesses.through(ir, sets) } else { (false, false) };
        let by_value = find("byval").and_then(|params| params.first()?.as_type());
        let mut promises = Promises::of_attributes(ir, ty, sets);
        if by_value.is_some() {
            promises.align = 0;
        }
        let is_returned = find("returned").is_some() && ty == site.result;
        Self {
            ty,
            role: format!("argument {}", index + 1),
            promises,
            by_value,
            read,
            written,
            is_returned,
        }
    }
}

impl Plan {
    fn new(ir: &Ir, call: CallOp, target: Target) -> Result<Self, Stop> {
        let site = Site::of(ir, call.into())?;
        let summary = if let Target::Symbol(symbol) = target { ir.symbol(symbol) } else { None };
        let definition = summary.filter(|summary| summary.field(&keys::DECLARATION).is_none());
        // A definition checks its own attributes.
        let declaration =
            summary.filter(|_| definition.is_none() && call.callee_summary(ir).is_some());
        let declared = |key| declaration.and_then(|summary| summary.field(key));
        let function_sets =
            [call.function_attrs(ir), AttributeSet::of(declared(&keys::FUNCTION_ATTRS))];
        let accesses = Accesses::of(ir, &function_sets);
        let parameter = |index| {
            let sets = [
                call.param_attrs(ir, index),
                AttributeSet::of_param(declared(&keys::PARAM_ATTRS), index),
            ];
            Parameter::new(&site, index, &sets, accesses)
        };
        let result_sets = [call.result_attrs(ir), AttributeSet::of(declared(&keys::RESULT_ATTRS))];
        let mut plan = Self {
            name: "an indirect callee".to_owned(),
            callee: Callee::Unknown,
            parameters: (0..site.operands.len()).map(parameter).collect(),
            ends: site.ends.clone(),
            result: Promises::of_flags(&site)
                .with_attributes(ir, &result_sets)
                .with_metadata(ir, call.into()),
            returns: Shape::of(ir, site.result)?.scalars().collect(),
            effects: accesses.effects(),
            conduct: Conduct::empty(),
            doubt: None,
            is_indirect: matches!(target, Target::Pointer),
            has_alias_tags: access::has_alias_tags(ir, call.into())
                || result_sets.iter().any(|set| set.has(ir, "noalias")),
            next: if call.opcode(ir) == Opcode::Call { Flow::Next } else { Flow::Jump(0) },
            first_argument: 1,
        };
        plan.effects.reads |= plan.parameters.iter().any(|parameter| parameter.by_value.is_some());
        // The dialect knows the attributes that an intrinsic has without being told.
        plan.effects.writes &= !ir.has(call.into(), Traits::REMOVABLE);
        let is_plain = !matches!(target, Target::Assembly(_)) && call.intrinsic(ir).is_none();
        if is_plain && !ir.has(call.into(), Traits::REMOVABLE) {
            let around =
                ir.parent_op(call.into()).and_then(|it| ir.attr(it, &keys::FUNCTION_ATTRS));
            plan.conduct =
                accesses.conduct() & Accesses::of(ir, &[AttributeSet::of(around)]).conduct();
        }
        match (target, definition) {
            (_, Some(definition)) => plan.callee = defined(&site, call, definition)?,
            (Target::Symbol(symbol), _) => {
                plan.declared(&site, call.intrinsic_base(ir), symbol, &function_sets)?
            }
            (Target::Assembly(assembly), _) => {
                plan.name =
                    format!("the inline assembly \"{}\"", assembly.text.as_bytes().escape_ascii());
                plan.effects.writes |=
                    assembly.side_effect && !ir.has(call.into(), Traits::REMOVABLE);
            }
            (Target::Pointer, _) => {}
        }
        Ok(plan)
    }

    fn declared(
        &mut self,
        site: &Site<'_>,
        intrinsic: Option<&str>,
        symbol: Symbol,
        sets: &[AttributeSet],
    ) -> Result<(), Stop> {
        let (ir, name) = (site.ir, std::str::from_utf8(symbol.text()).unwrap_or_default());
        self.name = symbol.to_string();
        if let Some(base) = intrinsic {
            let aligns: Vec<_> =
                self.parameters.iter().map(|parameter| parameter.promises.align).collect();
            self.doubt = Some("it calls an intrinsic that is not modelled");
            if matches!(base, "trap" | "ubsantrap") {
                self.callee = Callee::Abort;
            } else if let Some(compute) = intrinsics::find(site, base, &aligns)? {
                // The intrinsic checks alignment where it accesses memory.
                self.parameters.iter_mut().for_each(|parameter| parameter.promises.align = 0);
                self.callee = Callee::Modelled(compute);
            }
            return Ok(());
        }
        if libc::is_well_known(name) || sets.iter().any(|set| set.has(ir, "allockind")) {
            self.doubt = Some("it calls a library function that is not modelled");
        }
        self.callee = match (name, libc::find(site, name)?) {
            _ if let (Some(is_orderly), true) = (libc::ending(name), site.matches("*i")) => {
                Callee::Exit(is_orderly)
            }
            ("abort", _) if site.matches("*") => Callee::Abort,
            (_, Some((compute, None))) => Callee::Modelled(compute),
            (_, Some((compute, Some(stream)))) => Callee::Writer(stream, compute),
            _ => Callee::Unknown,
        };
        Ok(())
    }

    fn run(&self, step: &mut Step<'_>, callee: Word) -> Result<Flow, Stop> {
        if let Some(returned) = step.resumed() {
            if let Callee::Defined(Some(_)) = self.callee {
                let height = *step.counter();
                step.cut_stack(height);
            }
            return self.finish(step, Words::from_slice(returned));
        }
        if self.has_alias_tags {
            step.trust_no_aliasing();
        }
        let mut words = Words::from_slice(
            &step.operands(self.first_argument..)[..self.ends.last().copied().unwrap_or(0)],
        );
        let mut start = 0;
        for (parameter, &end) in self.parameters.iter().zip(&self.ends) {
            parameter.promises.apply(step, &mut words[start..end], &parameter.role)?;
            start = end;
        }
        let arguments = Values { words: &words, ends: &self.ends };
        let result = match &self.callee {
            Callee::Defined(area) => return self.enter(step, callee, area.as_ref(), arguments),
            &Callee::Exit(is_orderly) => {
                let status = step.decide(arguments[0][0], "the exit status")? as i32;
                return Ok(if is_orderly { Flow::Exit(status) } else { Flow::Abort(status) });
            }
            Callee::Abort => return Ok(Flow::Abort(ABORTED)),
            Callee::Modelled(compute) => compute(step, arguments)?,
            Callee::Writer(stream, compute)
                if step
                    .symbol_of(arguments[*stream][0].object)
                    .is_some_and(libc::is_standard_output)
                    || self.name == "@fflush" && arguments[0][0] == Word::new(0) =>
            {
                compute(step, arguments)?
            }
            Callee::Writer(..) | Callee::Unknown => self.call_unknown(step, callee, arguments)?,
        };
        self.finish(step, result)
    }

    fn enter(
        &self,
        step: &mut Step<'_>,
        callee: Word,
        area: Option<&Area>,
        arguments: Values<'_>,
    ) -> Result<Flow, Stop> {
        if let Some(area) = area {
            *step.counter() = step.stack_height();
            let pointer = area.fill(step, arguments)?;
            (0..area.first).for_each(|index| step.pass(&arguments[index]));
            step.pass(&[pointer]);
        } else {
            step.pass(arguments.words);
        }
        if self.effects != Effects::ANY {
            step.promise(self.effects);
        }
        Ok(Flow::Call(callee.object))
    }

    fn finish(&self, step: &mut Step<'_>, mut result: Words) -> Result<Flow, Stop> {
        if !self.effects.returns {
            return Err(Stop::undefined("a `noreturn` call returns"));
        }
        self.result.apply(step, &mut result, "the result of the call")?;
        step.produce(&result).map(|_| self.next)
    }

    fn call_unknown(
        &self,
        step: &mut Step<'_>,
        callee: Word,
        values: Values<'_>,
    ) -> Result<Words, Stop> {
        if let Some(reason) = self.doubt {
            step.doubt(reason);
        }
        // The callee sees a copy of what a `byval` argument points to, and not the pointer.
        let mut contents = Vec::new();
        for (index, parameter) in self.parameters.iter().enumerate() {
            let mut words = Words::from_slice(&values[index]);
            if let Some(ty) = parameter.by_value {
                let shape = Shape::of(step.ir(), ty)?;
                words = smallvec![Word::POISON; shape.words];
                shape.load(step, values[index][0], 1, &mut words)?;
            }
            contents.push(words);
        }
        let callee = [callee];
        let mut arguments =
            Vec::from_iter(self.is_indirect.then(|| Argument::new(types::ptr(), &callee)));
        for (parameter, words) in self.parameters.iter().zip(&contents) {
            let mut argument = Argument::new(parameter.by_value.unwrap_or(parameter.ty), words);
            (argument.read, argument.written) =
                (parameter.read && parameter.by_value.is_none(), parameter.written);
            arguments.push(argument);
        }
        step.allow(self.conduct);
        step.call_unknown(&self.name, self.effects, &arguments, &self.returns)?;
        let returned = self.parameters.iter().position(|parameter| parameter.is_returned);
        Ok(Words::from_slice(returned.map_or(step.results(), |index| &values[index])))
    }
}

fn defined(site: &Site<'_>, call: CallOp, summary: Attr) -> Result<Callee, Stop> {
    let ir = site.ir;
    if summary.field(&keys::CC) != ir.attr(call.into(), &keys::CC) {
        return Err(Stop::undefined("the call and its callee have different calling conventions"));
    }
    let mismatch = || Stop::unsupported("a call whose types are not its callee's");
    let signature = summary
        .field(&keys::FUNCTION_TYPE)
        .and_then(|ty| ty.as_type()?.signature())
        .ok_or_else(mismatch)?;
    let fixed = if signature.variadic { signature.params.len() } else { site.operands.len() };
    if signature.result != site.result
        || !signature.params.iter().eq(site.operands.iter().copied().take(fixed))
    {
        return Err(mismatch());
    }
    if ir.attr(call.into(), &keys::FORWARDS_VARARGS).is_some() {
        return Err(Stop::unsupported("forwarded variadic arguments"));
    }
    Ok(Callee::Defined(signature.variadic.then(|| Area::of(site, call, fixed)).transpose()?))
}
