//! Building and checking SSA form on seeded random control flow.

use std::fmt::Write;

use fastrand::Rng;

use crate::support::phiral;

const BLOCKS: usize = 9;

/// For each block, those it leads to. Each leads to the next, so all are reached.
fn random_flow(random: &mut Rng) -> Vec<[usize; 2]> {
    (1..=BLOCKS).map(|next| [next, random.usize(..=BLOCKS)]).collect()
}

/// The blocks `b0` and on, each with what `body` gives it.
fn blocks(flow: &[[usize; 2]], mut body: impl FnMut(usize) -> String) -> String {
    let mut text = String::new();
    for (at, [next, other]) in flow.iter().enumerate() {
        writeln!(text, "b{at}:\n{}  br i1 %c, label %b{next}, label %b{other}", body(at)).unwrap();
    }
    text + &format!("b{BLOCKS}:\n{}  ret void\n}}\n", body(BLOCKS))
}

/// A region of up to 128 blocks has an algorithm of its own.
#[test]
fn phis_do_not_depend_on_the_size_of_the_function() {
    let promoted = |size: usize| {
        let (mut random, mut text) = (Rng::with_seed(21), "declare void @use(i8)\n".to_owned());
        for number in 0..60 {
            writeln!(text, "define void @f{number}(i1 %c) {{\n  %slot = alloca i8").unwrap();
            for pad in BLOCKS + 3..size {
                writeln!(text, "  br label %pad{pad}\npad{pad}:").unwrap();
            }
            text += "  br label %start\nstart:\n  br label %b0\n";
            text += &blocks(&random_flow(&mut random), |at| {
                let load = format!("  %v{at} = load i8, ptr %slot\n  call void @use(i8 %v{at})\n");
                let store = format!("  store i8 {}, ptr %slot\n", random.u8(..3));
                [String::new(), load.clone(), store.clone(), load + &store][random.usize(..4)]
                    .clone()
            });
        }
        let output = phiral(&["opt", "-passes=mem2reg"], text).ok();
        let tails = output.split("\nb0:").skip(1).map(|tail| tail.split_once('}').unwrap().0);
        tails.map(str::to_owned).collect::<Vec<_>>()
    };
    let small = promoted(BLOCKS + 3);
    assert!(small.iter().filter(|text| text.contains(" phi ")).count() > 40, "{small:#?}");
    for size in [128, 129, 200] {
        assert_eq!(promoted(size), small, "{size} blocks");
    }
}

#[test]
fn a_use_is_refused_just_if_a_path_reaches_it_without_the_definition() {
    let (mut random, mut refused) = (Rng::with_seed(22), 0);
    for _ in 0..80 {
        let flow = random_flow(&mut random);
        let (definer, user, is_use_first) =
            (random.usize(..4), random.usize(..=BLOCKS), random.bool());
        let (mut pending, mut is_reached) = (vec![0], [false; BLOCKS + 1]);
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_reached[at], true) && at != definer {
                pending.extend(flow.get(at).into_iter().flatten());
            }
        }
        let is_wrong = if user == definer { is_use_first } else { is_reached[user] };
        let body = blocks(&flow, |at| {
            let definition = if at == definer { "  %x = xor i1 %c, true\n" } else { "" };
            let usage = if at == user { "  %y = and i1 %c, %x\n" } else { "" };
            if is_use_first { [usage, definition] } else { [definition, usage] }.concat()
        });
        let text = format!("define void @f(i1 %c) {{\n  br label %b0\n{body}");
        let ran = phiral(&["opt"], &text);
        if is_wrong {
            assert!(ran.failed(1).contains("%y = and"), "{text}");
            refused += 1;
        } else {
            ran.ok();
        }
    }
    assert!((15..65).contains(&refused), "{refused}");
}
