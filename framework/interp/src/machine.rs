//! The loop that runs ops. Calls and regions live on explicit stacks, so a program's recursion
//! uses none of the host's.

use std::rc::Rc;

use phiral_sdk::Op;
use phiral_sdk::abi::Slice;
use phiral_sdk::semantics::raw::{self, RawStep, SliceMut};
use phiral_sdk::semantics::{Flow, Meaning, Object, Routine, Word};
use rustc_hash::FxHashMap;

use crate::Halt;
use crate::code::{Behaviour, Code, Constant, Edge, Instruction, Kind, Source};
use crate::endless::{Cycle, Moment};
use crate::module;
use crate::state::{Reach, State, filled};

/// How many words an op may handle for the price of one step.
const WORDS_PER_STEP: usize = 8;

struct Frame<'a> {
    code: Rc<Code<'a>>,
    /// Its first register.
    base: usize,
    /// The instruction that is running, or waiting for a callee.
    at: usize,
    counter: u64,
    /// The instructions whose regions are running, each with its counter.
    entered: Vec<(usize, u64)>,
    surplus: Vec<Word>,
    stack_height: usize,
    /// The caller's, from before it made any promise for this call.
    outer_reach: Reach,
}

/// How control leaves a frame.
enum Transfer {
    Call(Object, Reach),
    Return,
}

pub(crate) struct Machine<'a> {
    pub(crate) state: State<'a>,
    functions: FxHashMap<Object, Rc<Code<'a>>>,
    frames: Vec<Frame<'a>>,
    registers: Vec<Word>,
    operands: Vec<Word>,
    /// What a callee returned or a region yielded, if the next instruction is being resumed.
    resumed: Option<Vec<Word>>,
    cycle: Cycle,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(state: State<'a>) -> Self {
        Self {
            state,
            functions: FxHashMap::default(),
            frames: Vec::new(),
            registers: Vec::new(),
            operands: Vec::new(),
            resumed: None,
            cycle: Cycle::default(),
        }
    }

    /// The op at which each frame stood when the last run ended, the outermost first.
    pub(crate) fn call_stack(&self) -> impl DoubleEndedIterator<Item = Op> {
        self.frames.iter().map(|frame| frame.code.instructions[frame.at].op)
    }

    /// The body of a function of the module.
    pub(crate) fn function(&mut self, object: Object) -> Result<Rc<Code<'a>>, Halt> {
        if let Some(code) = self.functions.get(&object) {
            return Ok(Rc::clone(code));
        }
        let symbol = self.state.memory.get(object).and_then(|allocation| allocation.symbol);
        let symbol = symbol.ok_or_else(|| Halt::Undefined("calling what is no function".into()))?;
        let code = self.state.module.find(symbol).and_then(|(ir, op)| Code::new(ir, op));
        let code = Rc::new(code.ok_or_else(|| Halt::Unsupported(format!("a call to {symbol}")))?);
        self.functions.insert(object, Rc::clone(&code));
        Ok(code)
    }

    /// Runs a function to its end, and gives what it returns.
    pub(crate) fn run(
        &mut self,
        code: &Rc<Code<'a>>,
        arguments: &[Word],
    ) -> Result<Vec<Word>, Halt> {
        self.frames.clear();
        self.cycle = Cycle::default();
        (self.resumed, self.state.reach) = (None, Reach::default());
        self.state.passed = arguments.to_vec();
        self.push_frame(Rc::clone(code), Reach::default())?;
        loop {
            let innermost = self.frames.len() - 1;
            self.state.depth = self.frames.len();
            let code = Rc::clone(&self.frames[innermost].code);
            if let Transfer::Call(callee, reach) = self.run_frame(&code, innermost)? {
                let callee = self.function(callee)?;
                self.push_frame(callee, reach)?;
                continue;
            }
            self.state.memory.cut_stack(self.frames[innermost].stack_height);
            self.state.reach = self.frames[innermost].outer_reach;
            let returned = std::mem::take(&mut self.state.passed);
            if innermost == 0 {
                return Ok(returned);
            }
            self.frames.pop();
            self.resumed = Some(returned);
        }
    }

    fn push_frame(&mut self, code: Rc<Code<'a>>, outer_reach: Reach) -> Result<(), Halt> {
        if self.frames.len() >= self.state.limits.depth {
            return Err(Halt::Depth(self.state.limits.depth));
        }
        let base = self.frames.last().map_or(0, |caller| caller.base + caller.code.registers);
        let (end, parameters) = (base + code.registers, code.parameters());
        if self.registers.len() < end {
            self.state.memory.check_limit(end as u64 * 4)?;
            self.registers.resize(end, Word::POISON);
        }
        let Some((arguments, surplus)) = self.state.passed.split_at_checked(parameters.len())
        else {
            return Err(Halt::Undefined("a call has too few arguments".into()));
        };
        self.registers[base..][parameters].copy_from_slice(arguments);
        self.frames.push(Frame {
            code,
            base,
            at: 0,
            counter: 0,
            entered: Vec::new(),
            surplus: surplus.to_vec(),
            stack_height: self.state.memory.stack_height(),
            outer_reach,
        });
        Ok(())
    }

    fn run_frame(&mut self, code: &Code<'a>, index: usize) -> Result<Transfer, Halt> {
        let missing = |what: &str| Halt::Unsupported(format!("{what} that the op does not have"));
        loop {
            let instruction = &code.instructions[self.frames[index].at];
            let reach = self.state.reach;
            let flow = self.step(code, instruction, index)?;
            let frame = &mut self.frames[index];
            match flow {
                Flow::Next => frame.at += 1,
                Flow::Jump(successor) => {
                    let edge = instruction.successors.get(successor as usize);
                    self.follow(code, edge.ok_or_else(|| missing("a successor"))?, index)?;
                }
                Flow::Enter(region) => match instruction.regions.get(region as usize) {
                    Some(Some(edge)) => {
                        frame.entered.push((frame.at, frame.counter));
                        self.follow(code, edge, index)?;
                    }
                    Some(None) => self.resumed = Some(Vec::new()),
                    None => return Err(missing("a region")),
                },
                Flow::Yield if let Some(owner) = frame.entered.pop() => {
                    (frame.at, frame.counter) = owner;
                    self.resumed = Some(std::mem::take(&mut self.state.passed));
                }
                Flow::Yield | Flow::Return => return Ok(Transfer::Return),
                Flow::Call(callee) => return Ok(Transfer::Call(callee, reach)),
                Flow::Exit(status) => return Err(Halt::Exit(status)),
                Flow::Abort(status) => return Err(Halt::Abort(status)),
                _ => return Err(Halt::Unsupported("this kind of control flow".into())),
            }
        }
    }

    #[inline]
    fn step(
        &mut self,
        code: &Code<'a>,
        instruction: &Instruction,
        index: usize,
    ) -> Result<Flow, Halt> {
        self.state.passed.clear();
        match instruction.kind {
            Kind::Op => {}
            Kind::BlockEnd => return Ok(Flow::Yield),
            Kind::Untyped(ty) => {
                return Err(Halt::Unsupported(format!("the type {}", code.ir.describe_type(ty))));
            }
        }
        if let Some(flow) = self.jump_by_table(code, instruction, index)? {
            return Ok(flow);
        }
        let action = match instruction.action.get() {
            Some(action) => action,
            None => prepare(code, instruction)?,
        };
        let base = self.frames[index].base;
        self.gather(code, &instruction.operands, base)?;
        let words = self.operands.len() + instruction.results.len();
        self.state.count_steps(1 + (words / WORDS_PER_STEP) as u64)?;

        let (frame, resumed) = (&mut self.frames[index], self.resumed.take());
        let action = match action {
            Behaviour::Action(action) => action,
            Behaviour::Routine(routine) => {
                let results = &mut self.registers[base..][instruction.results.clone()];
                return match resumed {
                    Some(yielded) => assign(results, &yielded).map(|()| Flow::Next),
                    None => compute(&mut self.state, routine, &self.operands, results),
                };
            }
        };
        if resumed.is_none() {
            frame.counter = 0;
        }
        let step = RawStep {
            operands: Slice::new(&self.operands),
            operand_ends: Slice::new(&instruction.operand_ends),
            results: SliceMut::new(&mut self.registers[base..][instruction.results.clone()]),
            is_resumed: resumed.is_some(),
            resumed: Slice::new(resumed.as_deref().unwrap_or_default()),
            surplus: Slice::new(&frame.surplus),
            counter: &mut frame.counter,
            filler: self.state.filler,
        };
        let flow = action.run(&code.ir, step, raw::Machine::new(&mut self.state));
        flow.ok_or_else(|| self.state.take_halt(&code.ir))
    }

    #[inline]
    fn jump_by_table(
        &mut self,
        code: &Code<'a>,
        instruction: &Instruction,
        index: usize,
    ) -> Result<Option<Flow>, Halt> {
        let Some(table) = &instruction.table else { return Ok(None) };
        let (base, operands) = (self.frames[index].base, &instruction.operands);
        self.gather(code, operands.get(..1).unwrap_or_default(), base)?;
        let Some((successor, passed)) = table.look_up(&self.operands) else { return Ok(None) };
        self.gather(code, operands.get(passed).unwrap_or_default(), base)?;
        self.state.count_steps(1 + (self.operands.len() / WORDS_PER_STEP) as u64)?;
        self.state.passed.extend_from_slice(&self.operands);
        Ok(Some(Flow::Jump(successor)))
    }

    /// Puts the words of `sources` into `self.operands`.
    #[inline]
    fn gather(&mut self, code: &Code<'a>, sources: &[Source], base: usize) -> Result<(), Halt> {
        self.operands.clear();
        for source in sources {
            match source {
                Source::Registers(range) => {
                    self.operands.extend(&self.registers[base + range.start..base + range.end]);
                }
                &Source::Constant(index) => {
                    let (words, filler) =
                        (self.constant(code, &code.constants[index])?, self.state.filler);
                    self.operands.extend(words.iter().map(|&word| filled(word, filler)));
                }
            }
            self.state.memory.check_limit(self.operands.len() as u64 * 4)?;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn constant<'c>(
        &mut self,
        code: &Code<'a>,
        constant: &'c Constant,
    ) -> Result<&'c [Word], Halt> {
        if let Some(words) = constant.words.get() {
            return Ok(words);
        }
        let table = module::semantics(&code.ir, code.instructions[0].op).ok_or(Halt::Broken)?;
        let words =
            self.state.evaluate(&code.ir, table, (constant.ty, constant.value), constant.length)?;
        Ok(constant.words.get_or_init(|| words))
    }

    /// Enters a block. Its phis all read before any of them writes.
    fn follow(&mut self, code: &Code<'a>, edge: &Edge, index: usize) -> Result<(), Halt> {
        let base = self.frames[index].base;
        if let Some(phis) = edge.phis.map(|index| &code.phis[index]) {
            self.gather(code, &phis.sources, base)?;
            self.state.count_steps((self.operands.len() / WORDS_PER_STEP) as u64)?;
            assign(&mut self.registers[base..][phis.registers.clone()], &self.operands)?;
        }
        assign(&mut self.registers[base..][edge.arguments.clone()], &self.state.passed)?;
        self.frames[index].at = edge.target;
        if self.state.steps > self.state.patience {
            self.watch(base + code.registers)
        } else {
            Ok(())
        }
    }

    /// Fails if the run has been in this state before. The first `registers` are in use.
    #[cold]
    fn watch(&mut self, registers: usize) -> Result<(), Halt> {
        let places = self
            .frames
            .iter()
            .flat_map(|it| it.entered.iter().copied().chain([(it.at, it.counter)]));
        let (places, registers) = (places.collect(), self.registers[..registers].to_vec());
        let moment = Moment { changes: self.state.changes, places, registers };
        if self.cycle.closes(moment) { Err(Halt::Endless) } else { Ok(()) }
    }
}

#[inline]
fn assign(registers: &mut [Word], words: &[Word]) -> Result<(), Halt> {
    if registers.len() != words.len() {
        return Err(Halt::Unsupported("values that do not fit the block they go to".into()));
    }
    registers.copy_from_slice(words);
    Ok(())
}

#[inline]
fn compute(
    state: &mut State<'_>,
    routine: &Rc<Routine>,
    operands: &[Word],
    results: &mut [Word],
) -> Result<Flow, Halt> {
    state.count_steps(routine.cost() + state.derivations.take_steps())?;
    let ending = state.derivations.run(routine, operands, state.filler, &mut state.passed);
    let ending = ending.map_err(|cause| Halt::Undefined(cause.into()))?;
    if ending.is_choice {
        state.note_doubt(raw::CHOICE);
    }
    if ending.flow == Flow::Next {
        assign(results, &state.passed)?;
    }
    Ok(ending.flow)
}

/// An op runs by its meaning where that is enough, and else by its dialect's action.
#[cold]
fn prepare<'c>(code: &Code<'_>, instruction: &'c Instruction) -> Result<&'c Behaviour, Halt> {
    let (ir, op) = (&*code.ir, instruction.op);
    let (table, is_entry) = (module::semantics(ir, op), op == code.instructions[0].op);
    let formula = match ir.op_interface::<dyn Meaning>(op) {
        // Only an action can hold a function to its promises.
        _ if is_entry && table.is_some() => None,
        Some(meaning) if is_entry => Some(meaning.of_entry(ir, op)),
        meaning => meaning.map(|meaning| meaning.of_op(ir, op)),
    };
    let words = instruction.operand_ends.last().map_or(0, |&end| end as usize);
    let behaviour = match (formula.map(Routine::new), table) {
        (Some(Ok(routine)), _) if routine.operand_words() == words => {
            Behaviour::Routine(routine.into())
        }
        (_, Some(table)) => {
            let action = table.prepare(ir, op);
            ir.stop_if_interrupted();
            Behaviour::Action(action.ok_or(Halt::Broken)?)
        }
        (Some(Err(what)), _) => return Err(Halt::Unsupported(what.into())),
        _ => return Err(Halt::Unsupported(format!("the `{}` dialect", ir.op_name(op).dialect()))),
    };
    Ok(instruction.action.get_or_init(|| behaviour))
}
