//! The slots through which a plugin registers, and the call to its entry point.

use std::mem::MaybeUninit;
use std::num::NonZero;

use phiral_sdk::abi::{
    self, AnalysisRecord, AttachmentRecord, DialectRecord, FormatRecord, HostTable,
    InterfaceRecord, OpRecord, PassKind, PassRecord, Slice,
};
use phiral_sdk::{Name, Role};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::HOST_TABLE;
use super::hooks::{AnalysisHooks, Attached, DialectHooks, FormatHooks, PassHooks, Shared};
use crate::by_name::ByName;
use crate::{
    AnalysisEntry, Catalog, DialectEntry, FormatEntry, OpEntry, PassEntry, interner, retained,
};

/// The function that a plugin library exports as `phiral_plugin`.
pub type EntryPoint = unsafe extern "C" fn(*const HostTable, *mut abi::Registrar) -> usize;

/// A guess at what a library or a dialect file leaves behind once it is no longer used.
const BYTES_PER_PLUGIN: usize = 1 << 20;

struct Registrar {
    catalog: Catalog,
    /// It lives for good, as the library does.
    origin: &'static str,
    offered: usize,
    errors: Vec<String>,
}

impl Catalog {
    /// Adds what this executable has bundled.
    pub fn add_bundled(&mut self) -> Result<(), String> {
        // SAFETY: this is the sdk's own entry point.
        unsafe { self.add_from(abi::phiral_plugin, "bundled") }.map(drop)
    }

    /// Adds the dialect of a file that has been read, or on an error nothing.
    pub fn add_loaded(
        &mut self,
        dialect: &'static phiral_sdk::Dialect,
        origin: &str,
    ) -> Result<(), String> {
        // SAFETY: `register` connects the sdk to the host that the registrar comes from.
        self.register(origin, |registrar| unsafe { dialect.register(registrar) }).map(drop)
    }

    /// Adds the pass of a rule file, and what that attaches to a dialect.
    pub fn add_rules(
        &mut self,
        rules: &'static phiral_sdk::LoadedRules,
        origin: &str,
    ) -> Result<(), String> {
        // SAFETY: `register` connects the sdk to the host that the registrar comes from.
        self.register(origin, |registrar| unsafe { rules.register(registrar) }).map(drop)
    }

    /// Adds all that `entry` registers, or nothing, and returns how much that is.
    ///
    /// # Safety
    /// `entry` must keep the contract of `phiral_plugin`, and stay loaded for good.
    pub unsafe fn add_from(&mut self, entry: EntryPoint, origin: &str) -> Result<usize, String> {
        let mut needed = 0;
        // SAFETY: the caller vouches for `entry`, and the table lives for good.
        let offer = |registrar| needed = unsafe { entry(&HOST_TABLE, registrar) };
        let offered = self.register(origin, offer)?;
        if needed > HOST_TABLE.size {
            let size = HOST_TABLE.size;
            return Err(format!(
                "it was built for a newer phiral: it needs a host table of {needed} bytes, and this one has {size}"
            ));
        }
        Ok(offered)
    }

    fn register(
        &mut self,
        origin: &str,
        offer: impl FnOnce(*mut abi::Registrar),
    ) -> Result<usize, String> {
        interner::start();
        retained::add(BYTES_PER_PLUGIN);
        abi::connect(&HOST_TABLE);
        let mut registrar = Registrar {
            catalog: self.draft(),
            origin: origin.to_owned().leak(),
            offered: 0,
            errors: Vec::new(),
        };
        offer(std::ptr::from_mut(&mut registrar).cast());
        match registrar.errors.into_iter().min() {
            Some(error) => Err(error),
            None => {
                *self = registrar.catalog;
                Ok(registrar.offered)
            }
        }
    }
}

impl Registrar {
    /// Whether a `kind` called `name` may be added; `taken` is the origin of one that has the name.
    fn admits(&mut self, kind: &str, name: &str, taken: Option<String>) -> bool {
        self.offered += 1;
        let is_word = |c: char| {
            c.is_ascii_alphanumeric() || c == '-' || c == '_' || c == '.' && kind != "dialect"
        };
        let error = match taken {
            _ if name.is_empty() || !name.chars().all(is_word) => {
                format!("`{name}` cannot name a {kind}: use letters, digits, `-` and `_`")
            }
            Some(first) => {
                format!("the {kind} `{name}` is registered twice ({first} and {})", self.origin)
            }
            None => return true,
        };
        self.errors.push(error);
        false
    }

    fn attach(&mut self, subject: Name, offer: &InterfaceRecord<'_>) {
        let (interface, origin) = (Name::new(offer.name.get()), self.origin);
        let attached = Attached { table: Shared(offer.table), origin };
        if let Some(first) = self.catalog.attach(subject, interface, attached) {
            self.errors.push(format!(
                "the interface `{interface}` is attached to `{subject}` twice ({} and {origin})",
                first.origin
            ));
        }
    }
}

fn text(bytes: Slice<'_, u8>) -> String {
    // Only to check text is much quicker than to mend it.
    str::from_utf8(bytes.get())
        .map_or_else(|_| String::from_utf8_lossy(bytes.get()).into(), From::from)
}

fn optional_text(bytes: Slice<'_, u8>) -> Option<String> {
    Some(text(bytes)).filter(|text| !text.is_empty())
}

fn names(texts: Slice<'_, Slice<'_, u8>>) -> Vec<Name> {
    texts.get().iter().map(|text| Name::new(text.get())).collect()
}

/// The record of `size` bytes at `start`, which may be older or newer than ours: the fields that
/// it lacks read as zero, and those that we lack are skipped.
///
/// # Safety
/// `start` points to that many bytes of a `T`, and zero is valid for each field of a `T`.
unsafe fn read_record<T>(start: *const T, size: usize) -> T {
    let mut record = MaybeUninit::<T>::zeroed();
    // SAFETY: the caller vouches for the bytes, and no more are copied than a `T` has.
    unsafe {
        record.as_mut_ptr().cast::<u8>().copy_from(start.cast(), size.min(size_of::<T>()));
        record.assume_init()
    }
}

/// Defines slots that take a registrar and a record that starts with its size.
macro_rules! registration_slots {
    ($(fn $name:ident($registrar:ident, $record:ident: $type:ident) $body:block)*) => {$(
        pub(super) unsafe extern "C" fn $name(raw: *mut abi::Registrar, start: *const $type<'_>) {
            // SAFETY: a plugin passes back only the registrar that its entry point was given, and
            // a record of slices, numbers and optional hooks that is as long as it says.
            let ($registrar, $record) = unsafe {
                (&mut *raw.cast::<Registrar>(), &read_record(start, start.cast::<usize>().read()))
            };
            if $record.size == 0 {
                let message = concat!("the `size` of its `", stringify!($type), "` is not set");
                return $registrar.errors.push(message.to_owned());
            }
            $body
        }
    )*};
}

pub(super) unsafe extern "C" fn fail_registration(raw: *mut abi::Registrar, cause: Slice<'_, u8>) {
    // SAFETY: a plugin passes back only the registrar that its entry point was given.
    let registrar = unsafe { &mut *raw.cast::<Registrar>() };
    registrar.errors = vec![format!("its registration {}", text(cause))];
}

registration_slots! {
    fn register_pass(registrar, record: PassRecord) {
        let name = text(record.name);
        let other_names: Vec<String> = record.other_names.get().iter().copied().map(text).collect();
        let mut is_free = |name: &String| {
            let taken = registrar.catalog.pass(name).map(|first| first.origin.clone());
            registrar.admits("pass", name, taken.or_else(|| (name == "verify").then(|| "bundled".to_owned())))
        };
        if is_free(&name) && other_names.iter().all(is_free) {
            let entry = PassEntry {
                name: name.clone(),
                summary: text(record.summary),
                origin: registrar.origin.to_owned(),
                dialect: optional_text(record.dialect),
                options: record.options.get().iter().copied().map(text).collect(),
                other_names,
                kind: if record.on_module { PassKind::MODULE } else { record.kind },
                is_required: record.is_required,
                surveyed_format: record.survey.map(|_| text(record.surveyed_format)),
                hooks: PassHooks { data: Shared(record.data), run: record.run, survey: record.survey },
            };
            registrar.catalog.passes.insert(name, entry);
        }
    }

    fn register_analysis(registrar, record: AnalysisRecord) {
        let name = text(record.name);
        let taken = registrar.catalog.analyses.get(&name).map(|first| first.origin.clone());
        if registrar.admits("analysis", &name, taken) {
            let entry = AnalysisEntry {
                name: Name::new(&name),
                summary: text(record.summary),
                origin: registrar.origin.to_owned(),
                dialect: optional_text(record.dialect),
                hooks: AnalysisHooks { data: Shared(record.data), run: record.run, describe: record.describe },
            };
            registrar.catalog.analyses.insert(name, entry);
        }
    }

    fn register_format(registrar, record: FormatRecord) {
        let name = text(record.name);
        let taken = registrar.catalog.formats.get(&name).map(|first| first.origin.clone());
        if registrar.admits("format", &name, taken) {
            let &FormatRecord { data, detect, split, parse, print, separator, part, .. } = record;
            let hooks = FormatHooks { data: Shared(data), detect, split, parse, print, separator, part };
            let family = optional_text(record.style_of).unwrap_or_else(|| name.clone());
            let entry = FormatEntry { name: name.clone(), family, origin: registrar.origin.to_owned(), hooks };
            registrar.catalog.formats.insert(name, entry);
        }
    }

    fn register_dialect(registrar, record: DialectRecord) {
        let dialect = dialect_entry(record, registrar.origin);
        let taken = registrar.catalog.dialect(dialect.name.as_bytes()).map(|first| first.origin.clone());
        let mut seen = FxHashSet::with_capacity_and_hasher(dialect.ops.len(), FxBuildHasher);
        for OpEntry { name, .. } in dialect.ops {
            let rest = name.as_bytes().strip_prefix(dialect.name.as_bytes());
            if !rest.is_some_and(|rest| rest.starts_with(b".")) {
                registrar.errors.push(format!("the op `{name}` must start with `{}.`", dialect.name));
            } else if !seen.insert(name) {
                registrar.errors.push(format!("the op `{name}` is declared twice"));
            }
        }
        if registrar.admits("dialect", &dialect.name, taken) {
            record.interfaces.get().iter().for_each(|offer| registrar.attach(dialect.prefix, offer));
            registrar.catalog.add_dialect(dialect);
        }
    }

    fn register_attachment(registrar, record: AttachmentRecord) {
        registrar.offered += 1;
        registrar.attach(Name::new(record.subject.get()), &record.interface);
    }
}

fn dialect_entry(record: &DialectRecord<'_>, origin: &str) -> DialectEntry {
    let &DialectRecord {
        data,
        verify,
        traits,
        fold,
        undefined,
        drop_debug_use,
        describe_type,
        reference,
        ..
    } = record;
    let (data, mut roles) = (Shared(data), ByName::default());
    for (listed, role) in
        [(record.hint_attributes, Role::Hint), (record.location_attributes, Role::Location)]
    {
        names(listed).into_iter().for_each(|name| *roles.slot(name) = Some(role));
    }
    DialectEntry {
        name: text(record.name),
        prefix: Name::new(record.name.get()),
        summary: text(record.summary),
        origin: origin.to_owned(),
        ops: op_entries(record).leak(),
        open: record.open,
        phi: optional_text(record.phi).map(Name::new),
        roles,
        hooks: DialectHooks {
            data,
            verify,
            traits,
            fold,
            undefined,
            drop_debug_use,
            describe_type,
            reference,
        },
    }
}

fn op_entries(dialect: &DialectRecord<'_>) -> Vec<OpEntry> {
    let size = NonZero::new(dialect.op_size).map_or(OpRecord::UNSTATED_SIZE, NonZero::get);
    let (first, count) = dialect.ops.raw_parts();
    // SAFETY: the dialect lists `count` records of this size, which hold slices and numbers.
    let read = |index: usize| unsafe { read_record(first.byte_add(index * size), size) };
    (0..count).map(|index| op_entry(&read(index))).collect()
}

fn op_entry(record: &OpRecord<'_>) -> OpEntry {
    let &OpRecord { traits, operands, results, regions, blocks, .. } = record;
    let (name, summary) = (Name::new(record.name.get()), text(record.summary));
    let attributes = names(record.required_attributes);
    OpEntry { name, summary, traits, operands, results, regions, blocks, attributes }
}
