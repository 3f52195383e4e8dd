//! The jobs whose object cannot be made from units.

use crate::compile::Compile;

/// Architectures whose ELF objects a relocatable link joins without loss, by how their names start.
const ARCHITECTURES: [&str; 11] = [
    "x86_64", "i386", "i486", "i586", "i686", "aarch64", "arm", "thumb", "riscv", "powerpc",
    "s390x",
];
const NOT_ELF: [&str; 9] =
    ["apple", "darwin", "macho", "windows", "cygwin", "uefi", "coff", "aix", "zos"];

const SECOND_FILE: &str = "writes a second file";
const WHOLE_MODULE: &str = "works on the module as a whole";

/// How a flag of `clang -cc1` starts, and what it does that units cannot.
const FLAGS: [(&str, &str); 25] = [
    ("-split-dwarf-", SECOND_FILE),
    ("-coverage-notes-file", SECOND_FILE),
    ("-coverage-data-file", SECOND_FILE),
    ("-stack-usage-file", SECOND_FILE),
    ("-opt-record-file", SECOND_FILE),
    ("-stats-file", SECOND_FILE),
    ("-ffat-lto-objects", WHOLE_MODULE),
    ("-fembed-bitcode", WHOLE_MODULE),
    ("-fpass-plugin", WHOLE_MODULE),
    ("-fprofile-instrument", WHOLE_MODULE),
    ("-fprofile-sample-use", WHOLE_MODULE),
    ("-fpseudo-probe", WHOLE_MODULE),
    ("-fmemory-profile", WHOLE_MODULE),
    ("-fsanitize-coverage", WHOLE_MODULE),
    ("-fexperimental-sanitize-metadata", WHOLE_MODULE),
    ("-fxray-instrument", WHOLE_MODULE),
    ("-fopenmp-targets", WHOLE_MODULE),
    ("-fcuda-", WHOLE_MODULE),
    ("-ftime-report", WHOLE_MODULE),
    ("-Rpass", WHOLE_MODULE),
    ("-fbasic-block-sections", "names sections after symbols"),
    ("-fsplit-machine-functions", "names sections after symbols"),
    ("-femulated-tls", "names symbols after symbols"),
    ("-fno-unique-section-names", "needs sections of one name kept apart"),
    ("-working-directory", "changes what paths mean"),
];

/// Sanitizers that a pass adds, by how their names start. The front end has added the others.
const SANITIZERS: [&str; 13] = [
    "address",
    "kernel-",
    "hwaddress",
    "memory",
    "memtag",
    "thread",
    "dataflow",
    "type",
    "numerical",
    "realtime",
    "cfi",
    "kcfi",
    "fuzzer",
];

/// Why the job must be compiled whole, if it must.
pub(super) fn in_job(compile: &Compile<'_>) -> Option<String> {
    if compile.action != "-emit-obj" {
        return Some("clang is to write IR or assembly, and no object".to_owned());
    }
    let flags = compile.back_flags();
    let flags: Vec<_> = flags.iter().map(|it| it.to_string_lossy()).collect();
    let triple = flags.windows(2).rfind(|pair| pair[0] == "-triple").map_or("", |pair| &pair[1]);
    if !ARCHITECTURES.iter().any(|it| triple.starts_with(it))
        || NOT_ELF.iter().any(|it| triple.contains(it))
    {
        return Some(format!("objects for {triple} cannot be joined"));
    }
    flags.iter().find_map(|flag| {
        let mut sanitizers = flag.strip_prefix("-fsanitize=").unwrap_or_default().split(',');
        let by_pass = sanitizers.find(|name| SANITIZERS.iter().any(|it| name.starts_with(it)));
        let listed = FLAGS.iter().find(|(start, _)| flag.starts_with(start));
        let sanitizer = by_pass.map(|name| format!("`-fsanitize={name}` {WHOLE_MODULE}"));
        sanitizer.or(listed.map(|(_, effect)| format!("`{flag}` {effect}")))
    })
}
