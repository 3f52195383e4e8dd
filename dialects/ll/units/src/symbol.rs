//! One function, variable, alias or ifunc: what its text says of it.

use rustc_hash::FxHashSet;

use crate::tokens::{bare, clauses, words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Function,
    Variable,
    Alias,
    IFunc,
}

const LINKAGES: [&str; 11] = [
    "private",
    "internal",
    "available_externally",
    "linkonce",
    "linkonce_odr",
    "weak",
    "weak_odr",
    "common",
    "appending",
    "extern_weak",
    "external",
];

/// A symbol's place in [`Module::symbols`](crate::module::Module::symbols).
pub(crate) type Id = usize;

#[derive(Clone, Copy)]
pub(crate) struct Use {
    pub(crate) symbol: Id,
    pub(crate) is_call: bool,
    pub(crate) is_block_address: bool,
}

pub(crate) struct Symbol<'a> {
    /// As written, with its `@`.
    pub(crate) name: &'a str,
    pub(crate) kind: Kind,
    pub(crate) is_defined: bool,
    pub(crate) text: &'a str,
    /// Empty for an external definition.
    pub(crate) linkage: &'a str,
    pub(crate) is_dso_local: bool,
    /// Empty for the default.
    pub(crate) visibility: &'a str,
    /// What follows the visibility, up to the end of the line or the function's `{`.
    pub(crate) header: &'a str,
    /// A function's lines after its first.
    pub(crate) body: &'a str,
    /// The bare name of its comdat.
    pub(crate) comdat: Option<&'a str>,
    pub(crate) has_section: bool,
    /// What it refers to, once for each mention.
    pub(crate) uses: Vec<Use>,
}

impl<'a> Symbol<'a> {
    pub(crate) fn read(name: &'a str, text: &'a str) -> Option<Self> {
        let (line, body) = text.split_once('\n').unwrap_or((text, ""));
        let mut header = match line.split_once(' ')? {
            ("define", header) => header.strip_suffix(" {")?,
            ("declare", header) => header,
            _ => line.strip_prefix(name)?.strip_prefix(" = ")?,
        };
        let mut take = |choices: &[&str]| match header.split_once(' ') {
            Some((word, rest)) if choices.contains(&word) => {
                header = rest;
                word
            }
            _ => "",
        };
        let linkage = take(&LINKAGES);
        let is_dso_local = take(&["dso_local", "dso_preemptable"]) == "dso_local";
        let visibility = take(&["hidden", "protected"]);
        let (kind, is_defined, clauses): (_, _, Vec<_>) = match line.starts_with('@') {
            true => (
                words(header).find_map(kind_of_keyword)?,
                !matches!(linkage, "external" | "extern_weak"),
                clauses(header).skip(1).collect(),
            ),
            false => (Kind::Function, line.starts_with("define"), words(header).collect()),
        };
        let comdat = clauses.iter().find_map(|clause| match clause.strip_prefix("comdat")? {
            explicit if explicit.starts_with('(') => Some(bare(explicit[1..].rsplit_once(')')?.0)),
            _ => Some(bare(name)),
        });
        let has_section = clauses.iter().any(|clause| clause.starts_with("section"));
        Some(Self {
            name,
            kind,
            is_defined,
            text,
            linkage,
            is_dso_local,
            visibility,
            header,
            body,
            comdat,
            has_section,
            uses: Vec::new(),
        })
    }

    pub(crate) fn is_local(&self) -> bool {
        matches!(self.linkage, "private" | "internal")
    }

    /// Whether it may be left out when nothing uses it.
    pub(crate) fn is_discardable(&self) -> bool {
        self.is_local()
            || matches!(self.linkage, "linkonce" | "linkonce_odr" | "available_externally")
    }

    /// Whether the linker may choose a definition that does something else.
    pub(crate) fn is_replaceable(&self) -> bool {
        matches!(self.linkage, "linkonce" | "weak" | "common" | "appending")
    }

    pub(crate) fn is_constant(&self) -> bool {
        let decides =
            |word: &&str| matches!(*word, "constant" | "global" | "externally_initialized");
        self.kind == Kind::Variable && words(self.header).find(decides) == Some("constant")
    }

    /// Whether it is a string literal, whose copies the linker merges into one again.
    pub(crate) fn is_mergeable_string(&self) -> bool {
        if !self.is_local() || self.has_section || self.comdat.is_some() {
            return false;
        }
        let definition: Vec<_> = clauses(self.header).take(1).flat_map(words).collect();
        match definition[..] {
            ["unnamed_addr", "constant", "[1 x i8]", "zeroinitializer"] => true,
            ["unnamed_addr", "constant", _, value] => {
                value.strip_suffix("\\00\"").is_some_and(|it| !it.contains("\\00"))
            }
            _ => false,
        }
    }

    /// About how many instructions a function will have once its variables are in registers.
    pub(crate) fn instructions(&self) -> u64 {
        let (mut slots, mut count) = (FxHashSet::default(), 0);
        for line in self.body.lines().filter_map(|line| line.strip_prefix("  ")) {
            let assignment = line.starts_with('%').then(|| line.split_once(" = ")).flatten();
            let (result, instruction) = assignment.unwrap_or(("", line));
            let (opcode, operands) = instruction.split_once(' ').unwrap_or((instruction, ""));
            let is_free = match opcode {
                "alloca" => slots.insert(result),
                "load" | "store" => operands
                    .rsplit_once(", ptr ")
                    .is_some_and(|(_, rest)| slots.contains(rest.split(',').next().unwrap_or(""))),
                "br" => operands.starts_with("label"),
                "call" => operands.starts_with("void @llvm.lifetime."),
                "" | "getelementptr" | "zext" | "sext" | "trunc" | "bitcast" | "ptrtoint"
                | "inttoptr" | "extractvalue" | "phi" | "ret" | "unreachable" => true,
                _ => false,
            };
            count += u64::from(!is_free);
        }
        count
    }
}

fn kind_of_keyword(word: &str) -> Option<Kind> {
    match word {
        "global" | "constant" => Some(Kind::Variable),
        "alias" => Some(Kind::Alias),
        "ifunc" => Some(Kind::IFunc),
        _ => None,
    }
}
