//! A tool that embeds the engine: it builds a module, edits it, and builds it again.

// ANCHOR: all
use phiral_engine::{Document, Error, Job, Options, Pipeline, Registry};
// A pass registers itself if its crate is named, and a dialect or format when it is told to.
use phiral_dce as _;
phiral_sdk::register!(phiral_ll::DIALECT, phiral_ll::FORMAT);

const TEXT: &str = "\
define i32 @double(i32 %x) {
  %unused = sub i32 %x, 1
  %twice = mul i32 %x, 2
  ret i32 %twice
}

define void @idle() {
  ret void
}
";

fn main() -> Result<(), Error> {
    let registry = Registry::bundled()?;
    let mut document = Document::new(&registry, "ll", TEXT.into(), &Options::default())?;
    let mut job = Job::default();
    job.pipeline = Pipeline::parse("dce", &registry)?;
    document.set_job(job)?;
    report(&document);

    let factor = TEXT.find(", 2").unwrap_or_default() + 2;
    document.edit(factor..factor + 1, b"%y")?;
    report(&document);
    document.edit(factor..factor + 2, b"3")?;
    report(&document);
    Ok(())
}

fn report(document: &Document) {
    let build = document.build();
    let parsed = document.take_query_counts().parsed;
    println!("-- parsed {parsed} of {} entities", document.entity_count());
    print!("{}", document.render("example.ll", &build.diagnostics));
    print!("{}", String::from_utf8_lossy(&build.output()));
}
// ANCHOR_END: all
