//! The options that all commands share, and how options are spelled.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use phiral_engine::Registry;
use phiral_project::Project;

use crate::failure::Outcome;

#[derive(Args, Clone)]
#[command(next_help_heading = "Plugins")]
pub(crate) struct Plugins {
    /// Load the passes and analyses of a shared library; may be repeated
    #[arg(long, value_name = "LIB", global = true)]
    load_pass_plugin: Vec<PathBuf>,

    /// Load the dialects of a shared library; may be repeated
    #[arg(long, value_name = "LIB", global = true)]
    load_dialect_plugin: Vec<PathBuf>,

    /// Load a dialect from its `.pest` file; may be repeated
    #[arg(long, value_name = "FILE", global = true)]
    load_dialect: Vec<PathBuf>,

    /// Load the file NAME.rules as the pass NAME; may be repeated
    #[arg(long, value_name = "FILE", global = true)]
    load_rules: Vec<PathBuf>,
}

impl Plugins {
    pub(crate) fn libraries(&self) -> impl Iterator<Item = &PathBuf> {
        self.load_dialect_plugin.iter().chain(&self.load_pass_plugin)
    }

    /// All that is bundled or in a library.
    pub(crate) fn native(&self) -> Outcome<Registry> {
        let mut registry = Registry::bundled()?;
        crate::toolchain::offer_passes(&mut registry);
        self.libraries().try_for_each(|library| registry.load(library))?;
        Ok(registry)
    }

    /// That, the files that the flags name, and those of `project`.
    pub(crate) fn registry_with(&self, project: Project) -> Outcome<Registry> {
        let (mut registry, mut files) = (self.native()?, self.files());
        files.extend(project);
        files.load(&mut registry)?;
        Ok(registry)
    }

    pub(crate) fn registry(&self) -> Outcome<Registry> {
        self.registry_with(Project::default())
    }

    /// The flags that have another process load all this, and what `project` names.
    pub(crate) fn words(&self, project: &Project) -> Vec<OsString> {
        let libraries = self.libraries().map(|path| ("--load-pass-plugin", path));
        let dialects = self.load_dialect.iter().chain(&project.dialects);
        let all = libraries.chain(dialects.map(|path| ("--load-dialect", path)));
        let all =
            all.chain(self.load_rules.iter().chain(&project.rules).map(|it| ("--load-rules", it)));
        all.flat_map(|(flag, path)| [flag.into(), path.into()]).collect()
    }

    /// The files that the flags name, and that run no native code.
    pub(crate) fn files(&self) -> Project {
        Project {
            manifest: None,
            dialects: self.load_dialect.clone(),
            rules: self.load_rules.clone(),
        }
    }
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number from 0.001 to 1000000")
}

/// Gives long options their second dash, which LLVM's users leave out.
pub(crate) fn with_two_dashes(
    command: &clap::Command,
    words: impl Iterator<Item = OsString>,
) -> Vec<OsString> {
    let options =
        || command.get_subcommands().chain([command]).flat_map(clap::Command::get_arguments);
    let is_long = |name: &str| {
        matches!(name, "help" | "version")
            || options().any(|option| option.get_long() == Some(name))
    };
    // `-j4` and `-oout.ll` carry their value. Any other word is a long option, known or not: to
    // take `-opaque-pointers` for `-o paque-pointers` would write a file that nobody asked for.
    let starts_short = |name: &str| {
        let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let takes_the_rest = |option: &clap::Arg| {
            option.get_action().takes_values()
                && option.get_short().is_some_and(|short| name.starts_with(short))
        };
        !(is_word && (name.contains('-') || name.starts_with('o'))) && options().any(takes_the_rest)
    };
    let may_get_a_dash = |name: &str| {
        options().any(|it| it.is_allow_hyphen_values_set() && it.get_long() == Some(name))
    };
    let (mut is_past_options, mut value_follows) = (false, false);
    let spell = |word: OsString| {
        is_past_options |= word == "--";
        let text = word.to_string_lossy();
        let name = text.strip_prefix('-').and_then(|rest| rest.split('=').next()).unwrap_or("");
        let is_value =
            std::mem::replace(&mut value_follows, may_get_a_dash(text.trim_start_matches('-')));
        if is_past_options
            || is_value
            || name.starts_with('-')
            || name.len() < 2
            || !is_long(name) && starts_short(name)
        {
            return word;
        }
        let mut longer = OsString::from("-");
        longer.push(&word);
        longer
    };
    words.map(spell).collect()
}
