//! Where a new crate finds phiral's own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use toml::de::DeTable;

use crate::failure::{Failure, Outcome};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The crates that a template may depend on, and where they are in a checkout.
const CRATES: [(&str, &str); 4] = [
    ("phiral-sdk", "framework/sdk"),
    ("phiral-grammar", "framework/grammar"),
    ("phiral-ll", "dialects/ll"),
    ("phiral-mlir", "dialects/mlir"),
];

pub(super) enum Source {
    Checkout(PathBuf),
    /// A folder with one for each crate, as cargo unpacks or vendors them.
    Packages(PathBuf),
    Git(String),
}

impl Source {
    pub(super) fn find(given: Option<&str>) -> Outcome<Self> {
        if let Some(url) = given.filter(|given| given.contains("://")) {
            return Ok(Self::Git(url.to_owned()));
        }
        // `cargo install` keeps the source that it has built from.
        let start = Path::new(given.unwrap_or(env!("CARGO_MANIFEST_DIR")))
            .canonicalize()
            .unwrap_or_default();
        let mut roots = start.ancestors().take(3).filter(|root| root.is_absolute());
        roots.find_map(Self::at).ok_or_else(|| {
            Failure::Error(match given {
                Some(path) => format!("`{path}` is not a checkout of phiral"),
                None => "phiral's source is not where it was built; name a checkout or a git URL with --sdk".to_owned(),
            })
        })
    }

    fn at(root: &Path) -> Option<Self> {
        if CRATES.iter().all(|(_, path)| root.join(path).join("Cargo.toml").is_file()) {
            return Some(Self::Checkout(root.to_owned()));
        }
        let has_all = CRATES.iter().all(|(name, _)| package(root, name).is_some());
        has_all.then(|| Self::Packages(root.to_owned()))
    }

    /// `text`, where each dependency on any version of one of phiral's crates is one on this source.
    pub(super) fn linked(&self, mut text: String) -> String {
        let mut named = Vec::new();
        for (name, path) in CRATES {
            let open = format!("{name} = \"*\"");
            named.extend(text.contains(&open).then(|| name.to_owned()));
            text = text.replace(&open, &format!("{name} = {}", self.dependency(path)));
        }
        match self {
            Self::Packages(root) if !named.is_empty() => text + &patches(root, named),
            _ => text,
        }
    }

    fn dependency(&self, path: &str) -> String {
        match self {
            Self::Checkout(root) => at_path(&root.join(path)),
            Self::Packages(_) => format!("\"={VERSION}\""),
            Self::Git(url) => format!("{{ git = {} }}", toml_string(url)),
        }
    }
}

fn package(root: &Path, name: &str) -> Option<PathBuf> {
    let folders = [root.join(format!("{name}-{VERSION}")), root.join(name)];
    folders.into_iter().find(|folder| folder.join("Cargo.toml").is_file())
}

/// Has cargo take `pending`, and those of phiral's crates that they need, from `root`. A packaged
/// crate names the others by version alone, and a registry may have a stranger's under that name.
fn patches(root: &Path, mut pending: Vec<String>) -> String {
    let mut found = BTreeMap::new();
    while let Some(name) = pending.pop() {
        if let Some(folder) = package(root, &name).filter(|_| !found.contains_key(&name)) {
            pending.extend(own_dependencies(&folder));
            found.insert(name, at_path(&folder));
        }
    }
    let lines: String = found.iter().map(|(name, path)| format!("{name} = {path}\n")).collect();
    format!("\n# The crates that this `phiral` was built from.\n[patch.crates-io]\n{lines}")
}

fn own_dependencies(folder: &Path) -> Vec<String> {
    let text = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    let Ok(manifest) = DeTable::parse(&text) else { return Vec::new() };
    let table = |key: &str| manifest.get_ref().get(key)?.get_ref().as_table();
    let tables = ["dependencies", "build-dependencies"].into_iter().filter_map(table);
    let names = tables.flat_map(|table| table.keys()).map(|name| name.get_ref().to_string());
    names.filter(|name| name.starts_with("phiral-")).collect()
}

fn at_path(folder: &Path) -> String {
    format!("{{ path = {} }}", toml_string(&folder.to_string_lossy()))
}

/// JSON's escapes are also TOML's.
pub(super) fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
