//! Reads `phiral.toml`.

use std::path::Path;

use phiral_engine::Diagnostic;
use toml::de::DeTable;

use crate::Project;

/// The project that the manifest at `path` describes. Its paths count from its own folder.
pub(crate) fn parse(path: &Path, text: &str) -> Result<Project, Diagnostic> {
    let table = DeTable::parse(text)
        .map_err(|error| Diagnostic::error(error.span().unwrap_or(0..0), error.message()))?;
    let mut project = Project { manifest: Some(path.to_owned()), ..Project::default() };
    for (key, value) in table.get_ref() {
        let paths = match &**key.get_ref() {
            "dialects" => &mut project.dialects,
            "rules" => &mut project.rules,
            other => {
                let message =
                    format!("there is no key `{other}`; there are `dialects` and `rules`");
                return Err(Diagnostic::error(key.span(), message));
            }
        };
        let misfit =
            |span| Diagnostic::error(span, "expected a list of paths, such as `[\"my.pest\"]`");
        for item in value.get_ref().as_array().ok_or_else(|| misfit(value.span()))?.iter() {
            let name = item.get_ref().as_str().ok_or_else(|| misfit(item.span()))?;
            paths.push(path.parent().unwrap_or(path).join(name));
        }
    }
    Ok(project)
}
