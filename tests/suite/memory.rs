//! No run of a random program contradicts the analyses of memory and of integers.
//!
//! The analyses look at the program as it is. A copy then prints each address or value as it runs.

use std::collections::HashMap;

use phiral_engine::{Document, Options, Registry};
use phiral_generator::{Recipe, masks, module, pointers};
use phiral_sdk::dataflow::IntFacts;
use phiral_sdk::memory::{Alias, AliasAnalysis, LastWrite, MemorySsa, Rounds};
use phiral_sdk::{Ir, Op};

use crate::support::phiral;

const TRACE: &str = r#"
@trace.format = private constant [17 x i8] c"trace %lld %llu\0A\00"

define void @trace(i64 %site, i64 %value) {
  %length = call i32 (ptr, ...) @printf(ptr @trace.format, i64 %site, i64 %value)
  ret void
}
"#;

/// What `look` finds in the function `@f0`.
fn inspect<R: Send>(text: &str, look: impl FnOnce(&Ir, Op) -> R + Send) -> R {
    let registry = Registry::bundled().unwrap();
    let document = Document::new(&registry, "ll", text.into(), &Options::default()).unwrap();
    let is_wanted = |ir: &Ir, op| ir.symbol_of(op).is_some_and(|it| it.text() == b"f0");
    let find = |ir: &Ir| look(ir, ir.ops(ir.top()).find(|&op| is_wanted(ir, op)).unwrap());
    document.inspect(find).unwrap().0
}

fn run(text: &str) -> String {
    phiral(&["run", "-x", "ll"], text).ok()
}

/// Runs `text`, and returns each site that it passes with the value there. For a line of `@f0`,
/// `probe` may give a site and an instruction that makes an `i64`. Site -1 is the entry.
fn trace(text: &str, mut probe: impl FnMut(&str) -> Option<(usize, String)>) -> Vec<(i64, u64)> {
    let (mut copy, mut pending, mut is_inside) = (String::new(), String::new(), false);
    for line in text.lines() {
        if !line.contains(" = phi ") {
            copy += &std::mem::take(&mut pending);
        }
        copy += &format!("{line}\n");
        is_inside = is_inside && line != "}" || line.starts_with("define") && line.contains("@f0(");
        if is_inside && line == "entry:" {
            pending += "call void @trace(i64 -1, i64 0)\n";
        } else if is_inside && let Some((site, value)) = probe(line.trim()) {
            pending += &format!(
                "%probe{site} = {value}\ncall void @trace(i64 {site}, i64 %probe{site})\n"
            );
        }
    }
    let parse = |line: &str| {
        let (site, value) = line.strip_prefix("trace ")?.split_once(' ')?;
        Some((site.parse().unwrap(), value.parse().unwrap()))
    };
    run(&(copy + TRACE)).lines().filter_map(parse).collect()
}

/// What the analyses say of one load or store. Others are named by their position.
struct Claims {
    size: u64,
    is_store: bool,
    in_any_rounds: Vec<Alias>,
    /// For the earlier accesses of its block.
    in_same_round: Vec<Option<Alias>>,
    /// It sees no store that comes after this one, or after the entry.
    last_write: Option<Option<usize>>,
}

fn claims(ir: &Ir, function: Op) -> Vec<Claims> {
    let is_access = |&op: &Op| matches!(ir.op_name(op).as_str(), "ll.load" | "ll.store");
    let accesses: Vec<Op> = ir.walk(function).into_iter().filter(is_access).collect();
    let (alias, entry) = (AliasAnalysis::new(function), ir.entry_block(ir.body(function)).unwrap());
    let ssa = MemorySsa::new(ir, function, &alias);
    let ask = |first, second, rounds| {
        alias.alias(ir, &alias.locations(ir, first)[0], &alias.locations(ir, second)[0], rounds)
    };
    let of = |&op: &Op| Claims {
        size: alias.locations(ir, op)[0].access.size.unwrap(),
        is_store: ir.results(op).is_empty(),
        in_any_rounds: accesses.iter().map(|&it| ask(it, op, Rounds::After(entry))).collect(),
        in_same_round: (accesses.iter())
            .map(|&it| ir.precedes(it, op).then(|| ask(it, op, Rounds::Same)))
            .collect(),
        last_write: match ssa.last_write(ir, op) {
            Some(LastWrite::Entry) => Some(None),
            Some(LastWrite::At(write)) => accesses.iter().position(|&it| it == write).map(Some),
            _ => None,
        },
    };
    accesses.iter().map(of).collect()
}

#[test]
fn no_run_contradicts_an_alias_or_a_last_write() {
    let (mut apart, mut overlapping) = (0, 0);
    for seed in 0..12 {
        let (text, mut sites) = (pointers(seed), 0..);
        let claims = inspect(&text, claims);
        let events = trace(&text, |line| {
            let is_access = line.starts_with("store ") || line.contains(" = load ");
            let pointer = line.rsplit_once(", ptr ").filter(|_| is_access)?.1.split(',').next()?;
            Some((sites.next()?, format!("ptrtoint ptr {pointer} to i64")))
        });
        for call in events.split(|&(site, _)| site == -1) {
            for (time, &(site, start)) in call.iter().enumerate() {
                let (own, mut is_newer) = (&claims[site as usize], vec![true; claims.len()]);
                let mut is_hidden = own.is_store || own.last_write.is_none();
                for &(other, other_start) in call[..time].iter().rev() {
                    let other = other as usize;
                    let place = format_args!("seed {seed}: {other} and {site}");
                    let size = claims[other].size;
                    let overlaps = start < other_start + size && other_start < start + own.size;
                    let is_latest = std::mem::take(&mut is_newer[other]);
                    let same_round = own.in_same_round[other].filter(|_| is_latest);
                    for claim in [own.in_any_rounds[other]].into_iter().chain(same_round) {
                        assert!(claim != Alias::No || !overlaps, "{place} meet\n{text}");
                        assert!(claim != Alias::Must || start == other_start, "{place}\n{text}");
                        apart += usize::from(claim == Alias::No);
                    }
                    is_hidden |= own.last_write == Some(Some(other));
                    assert!(is_hidden || !overlaps || !claims[other].is_store, "{place}\n{text}");
                    overlapping += usize::from(overlaps);
                }
            }
        }
    }
    assert!(apart > 5_000 && overlapping > 500, "{apart} apart, {overlapping} overlapping");
}

#[test]
fn no_run_contradicts_a_known_bit_or_a_range() {
    let widths = &[1, 5, 8, 8, 16, 32, 64];
    let recipe = Recipe { functions: 1, statements: 80, widths, floats: 0, ..Recipe::program() };
    let mut narrowed = 0;
    for seed in 0..16 {
        let text = if seed % 2 == 0 { module(seed, &recipe) } else { masks(seed) };
        let facts = inspect(&text, |ir, function| {
            let solved = IntFacts::of_all(ir, function).into_iter();
            let scalars = solved.filter(|&(value, _)| ir.type_of(value).int_width().is_some());
            let both = |(value, all)| {
                (format!("%{}", ir.label(value)), [Some(all), IntFacts::of(ir, value)])
            };
            scalars.map(both).collect::<Vec<_>>()
        });
        let sites: HashMap<&str, usize> = facts.iter().map(|it| it.0.as_str()).zip(0..).collect();
        let events = trace(&text, |line| {
            let name = line.split_once(" = ")?.0;
            let site = *sites.get(name)?;
            Some(match facts[site].1[0]?.bits.width() {
                64 => (site, format!("or i64 {name}, 0")),
                width => (site, format!("zext i{width} {name} to i64")),
            })
        });
        for (site, value) in events.into_iter().filter(|&(site, _)| site >= 0) {
            let (name, claims) = &facts[site as usize];
            for &IntFacts { bits, range } in claims.iter().flatten() {
                let unused = 64 - bits.width();
                let signed = (value << unused).cast_signed() >> unused;
                let is_within = |number, signed| {
                    (range.bounds(signed).0..=range.bounds(signed).1).contains(&number)
                };
                assert!(
                    value & bits.zeros() == 0
                        && !value & bits.ones() == 0
                        && is_within(i128::from(value), false)
                        && is_within(i128::from(signed), true),
                    "seed {seed}: {name} is {value}, not {bits} in {range:?}\n{text}"
                );
                narrowed += usize::from(bits.zeros() | bits.ones() != 0);
            }
        }
    }
    assert!(narrowed > 500, "{narrowed}");
}

#[test]
fn licm_and_cse_keep_what_random_programs_print() {
    let mut statistics = String::new();
    for seed in 100..110 {
        let text = pointers(seed);
        let optimized = phiral(&["opt", "-x", "ll", "--stats", "-passes=licm,cse,licm"], &text);
        statistics += &optimized.stderr;
        assert_eq!(run(&optimized.ok()), run(&text), "seed {seed}\n{text}");
    }
    for statistic in ["locations promoted", "loads replaced"] {
        assert!(statistics.matches(statistic).count() >= 2, "{statistics}");
    }
}
