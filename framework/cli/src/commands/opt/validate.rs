//! `phiral opt --validate`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use phiral_engine::{Build, Document, Judgement, PassChecker, Printer, Verdict};
use phiral_interp::Counterexample;
use phiral_prover::Prover;
use phiral_sdk::{Attr, AttrKind, Ir, Op, Symbol};

use crate::commands::prove::explain;
use crate::failure::{Failure, Outcome};
use crate::output;

/// Judges a change by interpreting the function before and after it, and then by proving.
pub(super) struct Validator {
    pub(super) prover: Option<Prover>,
}

impl PassChecker for Validator {
    fn check(&self, _: &str, before: &Ir, after: &Ir, function: Op, print: Printer<'_>) -> Verdict {
        let (old, new) = ((before, function), (after, function));
        let differs = |message| Verdict::Differs {
            message,
            reproducer: with_all_it_needs(before, function, print),
        };
        let tested = match phiral_interp::validate(old, new) {
            phiral_interp::Judgement::Agrees => Verdict::Agrees,
            phiral_interp::Judgement::NotJudged(reason) => Verdict::NotJudged(reason),
            phiral_interp::Judgement::Wrong(found) => return differs(message(&found)),
        };
        match self.prover.as_ref().map(|prover| prover.prove(old, new)) {
            Some(phiral_prover::Verdict::Proved) => Verdict::Proved,
            Some(phiral_prover::Verdict::Refuted(found)) => differs(explain(&found, old, new)),
            _ => tested,
        }
    }
}

fn message(Counterexample { input, before, after, .. }: &Counterexample) -> String {
    let input = if input.is_empty() { "none".to_owned() } else { input.join("\n          ") };
    format!("here is a counterexample\n  input:  {input}\n  before: {before}\n  after:  {after}")
}

/// The attributes, types and constants of `root` and of all that is inside it.
fn terms(ir: &Ir, root: Op) -> Vec<Attr> {
    let mut terms = Vec::new();
    for op in ir.walk(root).into_iter().chain([root]) {
        terms.extend(ir.attrs(op).iter().map(|field| field.value));
        for &value in ir.operands(op).iter().chain(ir.results(op)) {
            terms.extend(ir.as_constant(value).into_iter().chain([ir.type_of(value).as_attr()]));
        }
    }
    terms
}

/// The text of `function`, and of every definition that it leads to.
fn with_all_it_needs(ir: &Ir, function: Op, print: Printer<'_>) -> Vec<u8> {
    let own = ir.symbol_of(function);
    let (mut pending, mut seen) = (terms(ir, function), HashSet::new());
    let mut pieces = vec![(own, print(ir, &[function]))];
    while let Some(term) = pending.pop() {
        match term.kind() {
            _ if !seen.insert(term) => {}
            AttrKind::Symbol(symbol) if Some(symbol) != own => {
                let Some(definition) = ir.definition(symbol) else { continue };
                pending.extend(terms(&definition, definition.op()));
                pieces.push((Some(symbol), print(&definition, &[definition.op()])));
            }
            AttrKind::Type(ty) => pending.extend(ty.params()),
            _ => pending
                .extend(term.items().iter().chain(term.fields().iter().map(|field| &field.value))),
        }
    }
    // Types come before their users, and numbered symbols must rise.
    let place = |symbol: Symbol| {
        (
            symbol.space().as_bytes() == b"@",
            symbol.space().as_bytes(),
            symbol.number(),
            symbol.text(),
        )
    };
    pieces.sort_by_key(|&(symbol, _)| symbol.map(place));
    pieces.into_iter().flat_map(|(_, text)| [text.trim_ascii(), b"\n"].concat()).collect()
}

/// The source of the symbols in the space `target.`, which hold for the whole module although
/// nothing refers to them.
fn module_properties(document: &Document) -> Vec<u8> {
    let properties = document.symbols().filter(|it| it.symbol.space().as_bytes() == b"target.");
    properties.flat_map(|it| [document.text()[it.range].trim_ascii(), b"\n"].concat()).collect()
}

/// Writes the reproducer of the first wrong change, if there is one, and says where it is.
pub(super) fn reproduce(document: &Document, build: &Build, path: Option<&Path>) -> String {
    let first = build.judgements.iter().find_map(|judgement| match &judgement.verdict {
        Verdict::Differs { reproducer, .. } => Some((&judgement.invocation, reproducer)),
        _ => None,
    });
    let Some((pass, reproducer)) = first else { return String::new() };
    let text = [&module_properties(document), &reproducer[..]].concat();
    let written = match path {
        Some(path) => {
            output::write(Some(path), |out| out.write_all(&text)).map(|()| path.to_owned())
        }
        None => write_new_file(document.language(), &text),
    };
    match written {
        Ok(path) => format!(
            "note: `--validate -passes={}` fails in the same way on {}\n",
            shell_word(pass),
            path.display()
        ),
        Err(Failure::Error(cause) | Failure::Usage(cause) | Failure::Diagnostics(cause)) => {
            format!("error: {cause}\n")
        }
    }
}

/// `text`, quoted if a shell would make anything else of it.
fn shell_word(text: &str) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "-_.".contains(it);
    if text.chars().all(is_plain) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

fn write_new_file(extension: &str, text: &[u8]) -> Outcome<PathBuf> {
    let write = || {
        let suffix = format!(".{extension}");
        let mut file =
            tempfile::Builder::new().prefix("phiral-reproducer-").suffix(&suffix).tempfile()?;
        file.write_all(text)?;
        std::io::Result::Ok(file.keep()?.1)
    };
    write().map_err(|error| Failure::Error(format!("cannot write a reproducer: {error}")))
}

/// How many changes were judged, and why the others were not. With `lists_all`, it names each.
pub(super) fn summary(build: &Build, lists_all: bool) -> String {
    let mut unjudged = BTreeMap::<&str, Vec<&Judgement>>::new();
    for judgement in &build.judgements {
        if let Verdict::NotJudged(reason) = &judgement.verdict {
            unjudged.entry(reason).or_default().push(judgement);
        }
    }
    let total = build.judgements.len();
    let count = |verdict| build.judgements.iter().filter(|it| it.verdict == verdict).count();
    let (proved, tested) = (count(Verdict::Proved), count(Verdict::Agrees));
    let left = unjudged.values().map(Vec::len).sum::<usize>();
    let changes = if total == 1 { "change to a function" } else { "changes to functions" };
    let mut text = format!(
        "validation: of {total} {changes}, {proved} proved, {tested} tested, {} wrong, {left} not judged\n",
        total - proved - tested - left
    );
    let mut unjudged = Vec::from_iter(unjudged);
    unjudged.sort_by_key(|(_, judgements)| Reverse(judgements.len()));
    for (reason, judgements) in unjudged {
        let name = |it: &&Judgement| format!("@{} after {}", it.function.escape_debug(), it.pass);
        let names: Vec<_> =
            judgements.iter().take(if lists_all { usize::MAX } else { 1 }).map(name).collect();
        let more = if names.len() < judgements.len() { ", ..." } else { "" };
        let reason = reason.replace(char::is_control, "\u{fffd}");
        text += &format!("{:>6} {reason} ({}{more})\n", judgements.len(), names.join(", "));
    }
    text
}
