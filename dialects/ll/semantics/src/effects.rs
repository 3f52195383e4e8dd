//! What function attributes promise about memory.

use phiral_ll::{Attribute, AttributeSet};
use phiral_sdk::semantics::{Conduct, Effects};
use phiral_sdk::{Attr, Ir};

const READ: u8 = 1;
const WRITE: u8 = 2;
const BOTH: u8 = READ | WRITE;

/// How a function may access each kind of memory.
#[derive(Clone, Copy)]
pub(crate) struct Accesses {
    arguments: u8,
    /// Memory that the module cannot name.
    hidden: u8,
    other: u8,
    /// What it may not do, apart from accessing memory.
    banned: Conduct,
    calls_back: bool,
}

fn access(word: Attr) -> u8 {
    match word.as_str() {
        Some("none") => 0,
        Some("read") => READ,
        Some("write") => WRITE,
        _ => BOTH,
    }
}

/// The argument, hidden and other accesses that `memory(params)` allows.
fn memory(params: &[Attr]) -> [u8; 3] {
    let other =
        params.iter().find(|param| param.items().is_empty()).map_or(0, |&word| access(word));
    let (mut arguments, mut hidden) = (other, 0);
    let mut names_inaccessible = false;
    for param in params {
        if let &[place, word] = param.items() {
            names_inaccessible |= place.as_str() == Some("inaccessiblemem");
            if place.as_str() == Some("argmem") {
                arguments = access(word)
            } else {
                hidden |= access(word)
            }
        }
    }
    [arguments, if names_inaccessible { hidden } else { hidden | other }, other]
}

impl Accesses {
    /// What all of `sets` allow together.
    pub(crate) fn of(ir: &Ir, sets: &[AttributeSet]) -> Self {
        let mut all = Self {
            arguments: BOTH,
            hidden: BOTH,
            other: BOTH,
            banned: Conduct::empty(),
            calls_back: true,
        };
        for attribute in sets.iter().flat_map(|set| set.iter(ir)) {
            let Attribute::Keyword(keyword, params) = attribute else { continue };
            all.banned |= match keyword.as_str() {
                "noreturn" => Conduct::RETURNS,
                "nounwind" => Conduct::UNWINDS,
                "willreturn" => Conduct::DIVERGES,
                "nofree" => Conduct::FREES,
                "speculatable" => Conduct::FAILS,
                _ => Conduct::empty(),
            };
            all.calls_back &= keyword.as_str() != "nocallback";
            let [arguments, hidden, other] = match keyword.as_str() {
                "memory" => memory(params),
                "readnone" => [0; 3],
                "readonly" => [READ; 3],
                "writeonly" => [WRITE; 3],
                "argmemonly" => [BOTH, 0, 0],
                "inaccessiblememonly" => [0, BOTH, 0],
                "inaccessiblemem_or_argmemonly" => [BOTH, BOTH, 0],
                _ => continue,
            };
            (all.arguments, all.hidden, all.other) =
                (all.arguments & arguments, all.hidden & hidden, all.other & other);
        }
        all
    }

    pub(crate) fn effects(self) -> Effects {
        let any = self.arguments | self.hidden | self.other;
        Effects {
            // A function that may only write may still read back what it wrote.
            reads: any != 0,
            reads_globals: self.other & READ != 0 && self.calls_back,
            writes: any & WRITE != 0,
            returns: !self.banned.contains(Conduct::RETURNS),
        }
    }

    pub(crate) fn conduct(self) -> Conduct {
        let mut conduct = Conduct::all() - self.banned;
        for (access, reads, writes) in [
            (self.arguments, Conduct::READS_ARGUMENTS, Conduct::WRITES_ARGUMENTS),
            (self.hidden, Conduct::READS_HIDDEN, Conduct::WRITES_HIDDEN),
            (self.other, Conduct::READS_OTHER, Conduct::WRITES_OTHER),
        ] {
            conduct.set(reads, access & READ != 0);
            conduct.set(writes, access & WRITE != 0);
        }
        if conduct.intersects(Conduct::WRITES) { conduct } else { conduct - Conduct::FREES }
    }

    /// Whether the function may read, and write, through a pointer that has these attributes.
    pub(crate) fn through(self, ir: &Ir, sets: &[AttributeSet]) -> (bool, bool) {
        let has = |keyword: &str| sets.iter().any(|set| set.has(ir, keyword));
        let is_unread = ["readnone", "writeonly", "initializes", "sret"].into_iter().any(has);
        let is_unwritten = ["readnone", "readonly", "byval"].into_iter().any(has);
        (self.arguments & READ != 0 && !is_unread, self.arguments & WRITE != 0 && !is_unwritten)
    }
}
