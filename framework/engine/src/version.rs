//! The module as each stage of a pipeline leaves it.

use std::num::NonZeroU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use phiral_ir::{Body, Finding};
use phiral_sdk::{Attr, Field, Name, Symbol, Traits};
use rustc_hash::FxHashMap;

use crate::entity::{Entity, Place};
use crate::printed::Printed;
use crate::record::Record;
use crate::schedule::{Schedule, Stage};

/// A job that a document is asked to do.
#[salsa::input]
pub(crate) struct Plan {
    #[returns(ref)]
    pub(crate) schedule: Arc<Schedule>,
}

/// The module after the first `stages` stages of a plan.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Version {
    pub(crate) plan: Plan,
    pub(crate) stages: usize,
}

impl Version {
    pub(crate) fn after(self, stages: usize) -> Self {
        Self { stages, ..self }
    }

    pub(crate) fn previous(self) -> Self {
        self.after(self.stages - 1)
    }

    /// The stage that leaves this version; none for the module as it was read.
    pub(crate) fn stage<D: salsa::Database + ?Sized>(self, db: &D) -> Option<&Stage> {
        let index = self.stages.checked_sub(1)?;
        self.plan.schedule(db).stages.get(index)
    }

    /// The latest version up to this one that a module pass left, else the module as it was read.
    /// No unit or symbol comes or goes between the two.
    pub(crate) fn base<D: salsa::Database + ?Sized>(self, db: &D) -> Self {
        let is_base = |it: &Self| matches!(it.stage(db), Some(Stage::Module(_)));
        (1..=self.stages)
            .rev()
            .map(|stages| self.after(stages))
            .find(is_base)
            .unwrap_or(self.after(0))
    }
}

/// Top-level ops that go through the stages together, in a body of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Unit {
    Read(Entity),
    /// What passes have declared in one symbol table, by the end of so many stages.
    Declared {
        stages: usize,
        place: Place,
    },
    /// Cut from what a module pass left. It is known by the entity that its first op came from,
    /// so that an edit elsewhere leaves it the same unit.
    Cut {
        stages: usize,
        place: Place,
        entity: Option<Entity>,
        ordinal: u32,
        is_container: bool,
    },
}

impl Unit {
    /// The entity from whose start its spans count.
    pub(crate) fn entity(self) -> Option<Entity> {
        match self {
            Self::Read(entity) => Some(entity),
            Self::Declared { .. } => None,
            Self::Cut { entity, .. } => entity,
        }
    }

    pub(crate) fn place<D: salsa::Database + ?Sized>(self, db: &D) -> Place {
        match self {
            Self::Read(entity) => entity.place(db),
            Self::Declared { place, .. } | Self::Cut { place, .. } => place,
        }
    }

    /// The `Piece::kind` that a printer gets with it.
    pub(crate) fn kind<D: salsa::Database + ?Sized>(self, db: &D) -> u32 {
        if let Self::Read(entity) = self { entity.source(db).kind } else { 0 }
    }
}

/// One step of a walk through the module, in the order of the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Item {
    Ops {
        unit: Unit,
        place: Place,
        contents: Contents,
    },
    /// A container, whose own unit holds it empty. The items up to its end are `inside`.
    Begin {
        unit: Unit,
        inside: Place,
    },
    End {
        unit: Unit,
        inside: Place,
    },
}

impl Item {
    /// Its unit, which for a container comes once.
    pub(crate) fn unit(&self) -> Option<Unit> {
        match *self {
            Self::Ops { unit, .. } | Self::Begin { unit, .. } => Some(unit),
            Self::End { .. } => None,
        }
    }
}

/// The weightiest sort of top-level op that a unit has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) enum Contents {
    /// Only what frames a file, or nothing.
    #[default]
    Framing,
    Definitions,
    Functions,
}

impl Contents {
    pub(crate) fn of(ops: impl Iterator<Item = Traits>) -> Self {
        let sort = |traits: Traits| match traits {
            _ if traits.contains(Traits::FUNCTION) => Self::Functions,
            _ if traits.contains(Traits::FRAMING) => Self::Framing,
            _ => Self::Definitions,
        };
        ops.map(sort).max().unwrap_or_default()
    }
}

/// What one stage has made of one unit.
#[derive(Default)]
pub(crate) struct Outcome {
    /// None if the stage passes on the body that it was given.
    pub(crate) body: Option<Held>,
    pub(crate) record: Option<Arc<Record>>,
    /// What its ops may name although the module lacks it so far, fresh symbols aside.
    pub(crate) declarations: Arc<[Attr]>,
    /// Whether this stage or an earlier one found an error in the unit.
    pub(crate) has_failed: bool,
}

impl Outcome {
    /// The same, as if its IR had been released.
    pub(crate) fn without_ir(&self) -> Self {
        let (record, declarations) = (self.record.clone(), Arc::clone(&self.declarations));
        Self { body: self.body.as_ref().map(|_| Held::default()), record, declarations, ..*self }
    }
}

/// What the last stage and the printer have made of a unit before a pass on symbols had run.
pub(crate) struct Ahead {
    pub(crate) outcome: Outcome,
    pub(crate) language: Name,
    pub(crate) printed: Arc<Printed>,
}

/// What a module pass has made of the module.
#[derive(Default)]
pub(crate) struct Module {
    pub(crate) items: Arc<[Item]>,
    /// Whether all is as the pass found it, in a document that is built once. It then lists no symbols.
    pub(crate) is_idle: bool,
    /// For each unit that is new, changed, or uses a symbol that has changed.
    pub(crate) revisions: FxHashMap<Unit, Arc<Revision>>,
    /// Every symbol by its name from the root, with its summary and its owner.
    pub(crate) symbols: FxHashMap<Symbol, (Attr, Unit)>,
    /// Stands for those.
    pub(crate) stamp: Option<NonZeroU64>,
    /// The fresh ones among them, in order.
    pub(crate) fresh: Vec<Symbol>,
    /// Without its findings.
    pub(crate) record: Record,
    pub(crate) findings: Vec<(Option<Entity>, Finding)>,
}

#[derive(PartialEq)]
pub(crate) enum Revision {
    Body(Arc<Body>),
    /// By position, new attributes for some top-level ops, or none to erase them.
    Patch(Vec<(usize, Option<Vec<Field>>)>),
}

/// A query's IR. A document that is built only once lets go of it as soon as it is used, so few
/// functions are in memory at a time; whoever comes later computes the same IR again.
#[derive(Default)]
pub(crate) struct Held(Mutex<Option<Arc<Body>>>);

impl Held {
    pub(crate) fn new(body: impl Into<Arc<Body>>) -> Self {
        Self(Mutex::new(Some(body.into())))
    }

    fn lock(&self) -> MutexGuard<'_, Option<Arc<Body>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn get_or(&self, compute_again: impl FnOnce() -> Arc<Body>) -> Arc<Body> {
        let held = self.lock().clone();
        held.unwrap_or_else(|| {
            let body = compute_again();
            Arc::clone(self.lock().insert(body))
        })
    }

    /// Gives back the room that its tables have to spare, which a copy lacks.
    pub(crate) fn compact(&self) {
        self.lock().iter_mut().for_each(|body| *body = Arc::new(Body::clone(body)));
    }

    pub(crate) fn release(&self) {
        self.lock().take();
    }
}
