//! What a unit gets of a symbol that it uses: enough for LLVM to inline and fold as it would have.
//!
//! A function's *weight* guesses its size after its own callees are inlined. A wrong guess costs
//! time or size, and never changes the meaning.

use rayon::prelude::*;

use crate::module::Module;
use crate::symbol::{Id, Kind, Symbol};
use crate::ties::Ties;

/// Up to this weight, LLVM inlines a function almost anywhere.
const USUALLY_INLINED: u64 = 50;
/// Up to this one, it does where it has a reason: a hint, a constant argument, or the only call.
const SOMETIMES_INLINED: u64 = 100;
const CALL_WEIGHT: u64 = 4;
/// How many calls deep a weight looks. Unlike a walk of the call graph, a fixed number of rounds
/// does not depend on where it enters a cycle, which an edit far away could change.
const ROUNDS: usize = 12;
const LARGEST_IMPORTED_CONSTANT: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Each unit that uses it has a definition of its own, and none is its home.
    Copied,
    /// One unit defines it, and the others see an `available_externally` definition.
    Imported,
    /// One unit defines it, if the module does, and the others declare it.
    Declared,
}

#[derive(Clone, Copy)]
pub(crate) struct Sharing {
    pub(crate) mode: Mode,
    /// Whether its callers' weights include its own.
    pub(crate) is_absorbed: bool,
    pub(crate) is_never_inlined: bool,
    /// Its instructions and calls, without its callees'.
    pub(crate) size: u64,
}

/// What decides a function's [`Sharing`], but for its weight.
#[derive(Default)]
struct Candidate {
    instructions: u64,
    is_never_inlined: bool,
    is_always_inlined: bool,
    may_be_imported: bool,
    /// The weight up to which it is copied, if it may be.
    copied_up_to: Option<u64>,
}

pub(crate) fn decide(module: &Module<'_>, ties: &Ties) -> Vec<Sharing> {
    let can_interpose = module.has_flag("SemanticInterposition");
    let is_open = |id: Id, symbol: &Symbol<'_>| {
        let is_preemptible =
            !symbol.is_dso_local && !symbol.is_local() && symbol.visibility.is_empty();
        module.is_live[id]
            && symbol.is_defined
            && !ties.is_confined[id]
            && !symbol.is_replaceable()
            && !(can_interpose && is_preemptible && !symbol.linkage.ends_with("_odr"))
    };
    let symbols = || module.symbols.par_iter().enumerate();
    let candidates: Vec<_> =
        symbols().map(|(id, it)| Candidate::new(module, ties, id, is_open(id, it))).collect();
    let calls = |id: Id| {
        let is_real = |&callee: &Id| !module.symbols[callee].name.starts_with("@llvm.");
        let calls = module.symbols[id].uses.iter().filter(|it| it.is_call);
        calls.map(|it| it.symbol).filter(is_real)
    };
    let size = |id: Id| candidates[id].instructions + CALL_WEIGHT * calls(id).count() as u64;
    let mut weights: Vec<u64> =
        (0..candidates.len()).map(|id| candidates[id].instructions).collect();
    for _ in 0..ROUNDS {
        let cost = |callee: Id| match candidates[callee].is_absorbed(weights[callee]) {
            true => weights[callee].min(2 * SOMETIMES_INLINED),
            false => CALL_WEIGHT,
        };
        let weigh = |id: Id| candidates[id].instructions + calls(id).map(cost).sum::<u64>();
        weights = (0..candidates.len()).map(weigh).collect();
    }
    let share = |(id, symbol): (Id, &Symbol<'_>)| Sharing {
        mode: match symbol.kind {
            Kind::Function => candidates[id].mode(weights[id]),
            Kind::Variable if is_open(id, symbol) => mode_of_variable(symbol, ties.needs_home[id]),
            _ => Mode::Declared,
        },
        is_absorbed: candidates[id].is_absorbed(weights[id]),
        is_never_inlined: candidates[id].is_never_inlined,
        size: size(id),
    };
    symbols().map(share).collect()
}

fn mode_of_variable(variable: &Symbol<'_>, needs_home: bool) -> Mode {
    if !needs_home && variable.is_mergeable_string() {
        Mode::Copied
    } else if variable.is_constant() && value_length(variable) <= LARGEST_IMPORTED_CONSTANT {
        Mode::Imported
    } else {
        Mode::Declared
    }
}

/// The length of its text, but for references, whose numbers change with edits elsewhere.
fn value_length(variable: &Symbol<'_>) -> usize {
    let references = crate::tokens::references(variable.header);
    variable.header.len() - references.map(|at| at.len().saturating_sub(2)).sum::<usize>()
}

impl Candidate {
    fn new(module: &Module<'_>, ties: &Ties, id: Id, is_open: bool) -> Self {
        let function = &module.symbols[id];
        if function.kind != Kind::Function || !module.is_live[id] {
            return Self::default();
        }
        let has = |attribute| module.has_attribute(function, attribute);
        let is_never_inlined = has("noinline") || has("presplitcoroutine");
        let is_always_inlined = has("alwaysinline");
        let is_recursive = function.uses.iter().any(|it| it.is_call && it.symbol == id);
        // A debugger looks for a function's `static` variables in the unit that defines it.
        let has_static_variable = function.uses.iter().any(|it| {
            let used = &module.symbols[it.symbol];
            used.kind == Kind::Variable
                && used.linkage == "internal"
                && !used.is_constant()
                && module.sole_user(it.symbol).is_some()
        });
        // The linker keeps one copy of a `linkonce_odr`; copies of a local have several addresses.
        let may_be_copied = !ties.needs_home[id]
            && (is_always_inlined || !has_static_variable)
            && match function.linkage {
                "linkonce_odr" => function.comdat.is_some(),
                _ => function.is_local() && module.is_only_called(id),
            };
        let has_reason = !function.is_local() || has("inlinehint") || module.users[id].len() == 1;
        let limit = if has_reason { SOMETIMES_INLINED } else { USUALLY_INLINED };
        Self {
            instructions: function.instructions(),
            is_never_inlined,
            is_always_inlined,
            may_be_imported: is_open && (is_always_inlined || !is_never_inlined && !is_recursive),
            copied_up_to: may_be_copied.then_some(limit),
        }
    }

    fn mode(&self, weight: u64) -> Mode {
        let weight = if self.is_always_inlined { 0 } else { weight };
        if !self.may_be_imported || weight > SOMETIMES_INLINED {
            Mode::Declared
        } else if self.copied_up_to.is_some_and(|limit| weight <= limit) {
            Mode::Copied
        } else {
            Mode::Imported
        }
    }

    fn is_absorbed(&self, weight: u64) -> bool {
        match self.mode(weight) {
            Mode::Copied => true,
            Mode::Imported => self.is_always_inlined || weight <= USUALLY_INLINED,
            Mode::Declared => false,
        }
    }
}
