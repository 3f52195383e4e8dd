//! `phiral list`.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use phiral_engine::{Listing, PluginKind};
use phiral_project::{MANIFEST, Project};

use crate::arguments::Plugins;
use crate::failure::{Failure, Outcome};
use crate::output;

#[derive(Args)]
pub(crate) struct List {
    /// Print this dialect's reference page, in Markdown
    #[arg(long, value_name = "NAME")]
    dialect: Option<String>,
}

impl List {
    pub(crate) fn run(&self, plugins: &Plugins) -> Outcome {
        let mut registry = plugins.registry()?;
        Project::around(MANIFEST.as_ref(), &|_| None)?.load(&mut registry)?;
        match &self.dialect {
            None => output::write(None, |out| write_listing(out, &registry.list()))?,
            Some(dialect) => {
                let unknown = || {
                    Failure::Usage(format!(
                        "no dialect `{dialect}` is loaded; `phiral list` shows them"
                    ))
                };
                let page = registry.reference(dialect).ok_or_else(unknown)?;
                output::write(None, |out| out.write_all(page.as_bytes()))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn write_listing(out: &mut dyn Write, listings: &[Listing<'_>]) -> io::Result<()> {
    let width = listings.iter().map(|listing| listing.name.len()).max().unwrap_or(0);
    let sections = [
        (PluginKind::Format, "Formats"),
        (PluginKind::Dialect, "Dialects"),
        (PluginKind::Pass, "Passes"),
        (PluginKind::Analysis, "Analyses"),
    ];
    for (kind, title) in sections {
        writeln!(out, "{title}:")?;
        for Listing { name, summary, origin, options, .. } in
            listings.iter().filter(|it| it.kind == kind)
        {
            let options = if options.is_empty() {
                String::new()
            } else {
                format!(" <{}>", options.join(";"))
            };
            writeln!(
                out,
                "{}",
                format!("  {name:width$}  [{origin}]  {summary}{options}").trim_end()
            )?;
        }
    }
    Ok(())
}
