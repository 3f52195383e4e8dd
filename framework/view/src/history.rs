//! Follows each function through the steps of a pipeline.

use rustc_hash::FxHashMap;

use crate::Stage;

/// One function, from the step at which it first exists.
#[derive(Debug)]
pub(crate) struct History {
    /// The stages that differ from the one before.
    pub(crate) stages: Vec<Stage>,
    /// Each step's title, and its stage if it changed the function.
    pub(crate) steps: Vec<(String, Option<usize>)>,
}

impl History {
    fn push(&mut self, title: &str, stage: Stage) {
        let changed = self.stages.last().is_none_or(|last| last.text != stage.text);
        self.steps.push((title.to_owned(), changed.then_some(self.stages.len())));
        self.stages.extend(changed.then_some(stage));
    }

    pub(crate) fn name(&self) -> &str {
        self.stages[0].name()
    }
}

/// Every function that some step has had, in the order that they appeared.
#[derive(Debug, Default)]
pub struct Histories {
    pub(crate) functions: Vec<History>,
    /// Nested modules may each have a function of one name.
    by_name: FxHashMap<String, Vec<usize>>,
}

impl Histories {
    /// Adds the functions as the step called `title` left them. Those that it lacks were erased.
    pub fn record(&mut self, title: &str, stages: Vec<Stage>) {
        let mut next: Vec<Option<Stage>> = self.functions.iter().map(|_| None).collect();
        let mut seen: FxHashMap<String, usize> = FxHashMap::default();
        for stage in stages {
            let namesakes = self.by_name.entry(stage.name().to_owned()).or_default();
            let earlier = seen.entry(stage.name().to_owned()).or_default();
            if *earlier == namesakes.len() {
                namesakes.push(next.len());
                next.push(None);
                self.functions.push(History { stages: Vec::new(), steps: Vec::new() });
            }
            next[namesakes[*earlier]] = Some(stage);
            *earlier += 1;
        }
        for (history, stage) in self.functions.iter_mut().zip(next) {
            let stage = stage.unwrap_or_else(|| Stage::erased(history.name()));
            history.push(title, stage);
        }
    }

    /// Whether no step had a function.
    pub fn is_empty(&self) -> bool {
        self.functions.is_empty()
    }
}
