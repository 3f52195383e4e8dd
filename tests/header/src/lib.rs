//! Generates `phiral.h` from the sdk, and lists the layout that it declares.

use std::path::{Path, PathBuf};

use regex_lite::{Captures, Regex};

const SOURCES: [&str; 4] =
    ["abi/src/lib.rs", "src/syntax/table.rs", "src/register/entry.rs", "semantics/src/lib.rs"];

/// From cbindgen's spellings to those of the header, in order.
const SPELLINGS: [(&str, &str); 7] = [
    (r"PhiralSlice_Slice_u8", "PhiralTextSlice"),
    (r"PhiralSlice_u8", "PhiralText"),
    (r"Phiral(Slice|SliceMut|Sink)_u32", "PhiralU32$1"),
    (r"Phiral(Slice|SliceMut|Sink)_(\w+)", "Phiral$2$1"),
    (r"PhiralTermKind_", "PhiralTerm_"),
    (r"Phiral(TERM_PAGE\w+|MOST_WORDS)", "PHIRAL_$1"),
    // The constants of structs are Rust's business, and not all of them are C.
    (r"(?m)(?:^//.*\n)*^#define Phiral(?:Word|Cell|Effects|Attr|Object|TermDirectory)_.*\n", ""),
];

/// The root of the repository.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The text of `phiral.h`.
pub fn generate() -> String {
    let config = cbindgen::Config::from_file(root().join("tests/header/cbindgen.toml"));
    let mut builder = cbindgen::Builder::new().with_config(config.expect("the settings are valid"));
    for source in SOURCES {
        builder = builder.with_src(root().join("framework/sdk").join(source));
    }
    let mut text = Vec::new();
    builder.generate().expect("the sdk parses").write(&mut text);
    let respell =
        |text: String, (from, to): (&str, &str)| regex(from).replace_all(&text, to).into();
    let text = SPELLINGS.into_iter().fold(String::from_utf8_lossy(&text).into(), respell);
    let constant = |found: &Captures<'_>| {
        let value = match found[3].strip_prefix("(uint64_t)") {
            Some(bits) => regex(r"(^|\()1\b").replace_all(bits, "${1}UINT64_C(1)").into(),
            None => found[3].to_owned(),
        };
        let owner = found[1].replace("PassKind", "Pass").to_uppercase();
        format!("#define PHIRAL_{owner}_{} {value}", &found[2])
    };
    regex(r"#define Phiral(Traits|Term|Tag|Level|Part|PassKind)_(\w+) (.*)")
        .replace_all(&text, constant)
        .into()
}

/// One line for each constant, alias, field and enum case of `header`, with its position and
/// without the names of parameters.
pub fn layout(header: &str) -> Vec<String> {
    let code = regex(r"(?m)//.*|^#(?:if|else|endif).*").replace_all(header, "");
    let tidy = |text: &str| {
        let text = regex(r"\s+").replace_all(text.trim(), " ").replace("struct Phiral", "Phiral");
        regex(r"(\w) ?(\*?) ?\b[a-z_]+([,)])").replace_all(&text, "$1$2$3").replace(" *", "*")
    };
    let mut lines = Vec::new();
    for found in regex(r"(?m)^#define (PHIRAL_\w+) (.*)").captures_iter(&code) {
        lines.push(format!("{} = {}", &found[1], &found[2]));
    }
    lines.extend(regex(r"(?m)^typedef [^{;]*;").find_iter(&code).map(|alias| tidy(alias.as_str())));
    for found in
        regex(r"(?ms)^(?:typedef struct|enum) Phiral(\w+)([^{;]*)\{(.*?)^\}").captures_iter(&code)
    {
        let separator = if found[2].contains(':') { ',' } else { ';' };
        let flat = regex(r"union \{|struct \{|\}").replace_all(&found[3], "");
        let members = flat.split(separator).map(tidy).filter(|member| !member.is_empty());
        lines.extend(
            members.enumerate().map(|(at, member)| format!("{} {at}: {member}", &found[1])),
        );
    }
    lines
}
