//! The text of `--stats` and `--time-passes`.

use std::cmp::Reverse;

use phiral_engine::{Build, QueryCounts};

pub(super) fn statistics(build: &Build) -> String {
    let line = |((pass, statistic), count): (&(String, String), &u64)| {
        format!("{count:>9} {pass} - {statistic}\n")
    };
    "Statistics\n".to_owned() + &build.statistics.iter().map(line).collect::<String>()
}

pub(super) fn queries(counts: QueryCounts, entities: usize, prints: bool) -> String {
    let per_entity = [
        ("parse", counts.parsed),
        ("verify", counts.verified),
        ("transform", counts.transformed),
        ("print", counts.printed),
    ];
    let on_demand = [
        ("module passes", counts.module_passes),
        ("dominators", counts.dominators),
        ("post-dominators", counts.post_dominators),
        ("loops", counts.loops),
        ("plugin analyses", counts.analyses),
    ];
    let per_entity = per_entity.into_iter().filter(|&(query, _)| prints || query != "print");
    let per_entity: Vec<_> = per_entity
        .map(|(query, run)| format!("{run:>9} {:>9} {query}\n", entities.saturating_sub(run)))
        .collect();
    let on_demand = on_demand.map(|(query, run)| format!("{run:>9} {:>9} {query}\n", "-"));
    format!("Queries\n{:>9} {:>9}\n{}{}", "run", "reused", per_entity.concat(), on_demand.concat())
}

pub(super) fn times(build: &Build) -> String {
    let mut times: Vec<_> = build.times.iter().collect();
    times.sort_by_key(|&(_, &time)| Reverse(time));
    let lines: String = times
        .iter()
        .map(|(pass, time)| format!("{:>9.4} s {pass}\n", time.as_secs_f64()))
        .collect();
    format!("Time in passes, summed over all threads\n{lines}")
}
