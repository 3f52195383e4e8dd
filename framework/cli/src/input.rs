//! From a file's name to a document.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use clap::Args;
use phiral_engine::{Diagnostic, Document, Options, Registry};

use crate::failure::{Failure, Outcome};

/// The file that a command reads.
#[derive(Args, Clone)]
pub(crate) struct Input {
    /// The file to read, or `-` for standard input
    #[arg(value_name = "FILE", default_value = "-")]
    pub(crate) path: PathBuf,

    /// The file's language: ll, mir or mlir [default: by its extension, else by its content]
    #[arg(short = 'x', value_name = "LANGUAGE", help_heading = "Input")]
    language: Option<String>,

    #[command(flatten)]
    pub(crate) reading: Reading,
}

/// How any text is read.
#[derive(Args, Clone)]
pub(crate) struct Reading {
    /// Keep unknown ops, types and attributes as they are
    #[arg(long, help_heading = "Input")]
    allow_unregistered_dialect: bool,

    /// The target triple [default: the file's]
    #[arg(long, value_name = "TRIPLE", help_heading = "Input")]
    mtriple: Option<String>,

    /// The target CPU [default: each function's]
    #[arg(long, value_name = "CPU", help_heading = "Input")]
    mcpu: Option<String>,

    /// Target features to add or remove, such as `+avx2,-sse4a`
    #[arg(long, value_name = "FEATURES", allow_hyphen_values = true, help_heading = "Input")]
    mattr: Vec<String>,

    /// How many threads to use; the output never depends on it [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", help_heading = "Input")]
    jobs: Option<usize>,
}

impl Reading {
    pub(crate) fn options(&self) -> Options {
        let settings = [
            (
                "allow-unregistered-dialect",
                self.allow_unregistered_dialect.then(|| "true".to_owned()),
            ),
            ("mtriple", self.mtriple.clone()),
            ("mcpu", self.mcpu.clone()),
            ("mattr", (!self.mattr.is_empty()).then(|| self.mattr.join(","))),
        ];
        let mut options = Options::default();
        options.threads = self.jobs.unwrap_or(0);
        options.settings = settings
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value?)))
            .collect();
        options
    }
}

impl Input {
    pub(crate) fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    /// What messages call the file.
    pub(crate) fn name(&self) -> String {
        if self.is_stdin() { "<stdin>".to_owned() } else { self.path.display().to_string() }
    }

    pub(crate) fn read(&self) -> Outcome<Vec<u8>> {
        let mut piped = Vec::new();
        let bytes = match self.is_stdin() {
            true => std::io::stdin().lock().read_to_end(&mut piped).map(|_| piped),
            false if self.reading.jobs == Some(1) => std::fs::read(&self.path),
            false => read_in_halves(&self.path),
        };
        let bytes = bytes
            .map_err(|error| Failure::Error(format!("cannot read `{}`: {error}", self.name())))?;
        as_text(bytes)
            .map_err(|cause| Failure::Diagnostics(format!("{}:1:1: error: {cause}\n", self.name())))
    }

    /// A document that may be asked many things.
    pub(crate) fn open(&self, registry: &Registry) -> Outcome<Document> {
        self.document(registry, self.read()?, &self.reading.options())
    }

    pub(crate) fn document(
        &self,
        registry: &Registry,
        text: Vec<u8>,
        options: &Options,
    ) -> Outcome<Document> {
        let language = self.language(registry, &text)?;
        Ok(Document::new(registry, language, text, options)?)
    }

    pub(crate) fn language<'a>(&'a self, registry: &'a Registry, text: &[u8]) -> Outcome<&'a str> {
        match &self.language {
            Some(language) => registry
                .check_language(language)
                .map(|()| language.as_str())
                .map_err(Failure::usage),
            None => registry
                .language_of(&self.path, text)
                .ok_or_else(|| Failure::usage("no file format is loaded")),
        }
    }

    pub(crate) fn failure(&self, document: &Document, diagnostics: &[Diagnostic]) -> Failure {
        Failure::Diagnostics(document.render(&self.name(), diagnostics))
    }
}

/// Reads a large file on two threads. Most of the time goes to the kernel handing out memory.
fn read_in_halves(path: &Path) -> io::Result<Vec<u8>> {
    const LARGE: u64 = 1 << 20;
    let large =
        |found: &std::fs::Metadata| found.is_file() && (LARGE..1 << 32).contains(&found.len());
    let Some(found) = std::fs::metadata(path).ok().filter(large) else {
        return std::fs::read(path);
    };
    let mut bytes = vec![0; found.len() as usize];
    let middle = bytes.len() / 2;
    let (head, tail) = bytes.split_at_mut(middle);
    let read = |start: usize, part: &mut [u8]| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(start as u64))?;
        file.read_exact(part).and_then(|()| file.metadata())
    };
    let is_unchanged = |now: io::Result<std::fs::Metadata>| {
        now.is_ok_and(|now| {
            now.len() == found.len() && now.modified().ok() == found.modified().ok()
        })
    };
    let is_whole = std::thread::scope(|scope| {
        let other = std::thread::Builder::new().spawn_scoped(scope, || read(middle, tail));
        is_unchanged(read(0, head)) && other.is_ok_and(|other| other.join().is_ok_and(is_unchanged))
    });
    if is_whole { Ok(bytes) } else { std::fs::read(path) }
}

/// Turns UTF-16, as Windows shells save it, into UTF-8, and refuses what is not text at all.
fn as_text(bytes: Vec<u8>) -> Result<Vec<u8>, &'static str> {
    type ReadUnit = fn([u8; 2]) -> u16;
    let (unit, rest): (ReadUnit, &[u8]) = match bytes.as_slice() {
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            return Err("this is LLVM bitcode, and phiral reads text: convert it with `llvm-dis`");
        }
        [b'M', b'L', 0xef, b'R', ..] => {
            return Err(
                "this is MLIR bytecode, and phiral reads text: convert it with `mlir-opt --mlir-print-op-generic`",
            );
        }
        [0x7f, b'E', b'L', b'F', ..] => {
            return Err("this is an object file or an executable, not IR");
        }
        [0x1f, 0x8b, ..] => return Err("this is compressed: pipe it through `gzip -dc`"),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err("this is UTF-32: save it as UTF-8");
        }
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        all @ [1..=0x7f, 0, 1..=0x7f, 0, ..] => (u16::from_le_bytes, all),
        all @ [0, 1..=0x7f, 0, 1..=0x7f, ..] => (u16::from_be_bytes, all),
        _ => return Ok(bytes),
    };
    let (pairs, odd_byte) = rest.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    let text = text.ok().filter(|_| odd_byte.is_empty());
    text.map(String::into_bytes).ok_or("this starts as UTF-16, but is damaged: save it as UTF-8")
}
