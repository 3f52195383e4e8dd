//! Objects by their keys, in a folder that only the user can enter.
//!
//! An entry appears by a rename, and starts with a hash of its key and its content. So builds need
//! no lock, and an entry that is damaged, cut short or misplaced is just a miss.
//!
//! Entries fall into shards, each with its share of the size limit, so that making room looks at
//! only a part of the cache.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use blake3::{Hash, Hasher};

use crate::process::cannot;

const SHARDS: u8 = 16;

/// What clang made of a unit.
#[derive(PartialEq, Debug)]
pub(super) struct Compiled {
    pub(super) object: Vec<u8>,
    /// Its warnings, which a warm build shows again.
    pub(super) messages: Vec<u8>,
}

pub(super) struct Cache {
    folder: PathBuf,
    most_bytes: u64,
}

impl Cache {
    pub(super) fn open(most_bytes: u64) -> Result<Self, String> {
        let named = std::env::var_os("PHIRAL_CACHE_DIR").filter(|it| !it.is_empty());
        let root = named.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("phiral")));
        Self::inside(&root.ok_or("there is no cache folder; set PHIRAL_CACHE_DIR")?, most_bytes)
    }

    /// Only a folder of our own making is ever cleaned, whatever else `root` holds.
    fn inside(root: &Path, most_bytes: u64) -> Result<Self, String> {
        let folder = root.join("units");
        make_private(&folder).map_err(|error| cannot("use", &folder, &error))?;
        Ok(Self { folder, most_bytes })
    }

    fn shard(&self, key: &Hash) -> PathBuf {
        self.folder.join(format!("{:x}", key.as_bytes()[0] % SHARDS))
    }

    fn path(&self, key: &Hash) -> PathBuf {
        self.shard(key).join(key.to_hex().as_str())
    }

    pub(super) fn get(&self, key: &Hash) -> Option<Compiled> {
        let (mut file, mut entry) = (File::open(self.path(key)).ok()?, Vec::new());
        file.read_to_end(&mut entry).ok()?;
        let (seal, content) = entry.split_first_chunk()?;
        if blake3::keyed_hash(key.as_bytes(), content) != *seal {
            return None;
        }
        // Eviction goes by this time.
        let _ = file.set_modified(SystemTime::now());
        let (length, rest) = content.split_first_chunk()?;
        let (messages, object) = rest.split_at_checked(u64::from_le_bytes(*length) as usize)?;
        Some(Compiled { object: object.to_vec(), messages: messages.to_vec() })
    }

    pub(super) fn put(&self, key: &Hash, unit: &Compiled) -> io::Result<()> {
        let length = (unit.messages.len() as u64).to_le_bytes();
        let content = [&length, &unit.messages[..], &unit.object].concat();
        let seal = Hasher::new_keyed(key.as_bytes()).update(&content).finalize();
        make_private(&self.shard(key))?;
        let mut draft = tempfile::Builder::new().prefix(DRAFT).tempfile_in(self.shard(key))?;
        draft.write_all(seal.as_bytes())?;
        draft.write_all(&content)?;
        match draft.persist(self.path(key)) {
            // Another build has evicted the draft, or the user has emptied the cache.
            Err(failed) if failed.error.kind() == io::ErrorKind::NotFound => Ok(()),
            persisted => Ok(persisted.map(drop)?),
        }
    }

    /// Brings the shards of `keys` within the limit, by dropping what was used longest ago. Drafts
    /// that a killed build left go the same way.
    pub(super) fn evict<'a>(&self, keys: impl Iterator<Item = &'a Hash>) {
        for shard in keys.map(|key| self.shard(key)).collect::<BTreeSet<_>>() {
            let describe = |entry: fs::DirEntry| {
                let name = entry.file_name().into_string().ok()?;
                let is_ours = name.starts_with(DRAFT) || Hash::from_hex(&name).is_ok();
                let found = entry.metadata().ok().filter(|_| is_ours)?;
                Some((found.modified().ok()?, found.len(), entry.path()))
            };
            let entries = shard.read_dir().into_iter().flatten().flatten();
            let mut entries: Vec<_> = entries.filter_map(describe).collect();
            entries.sort_unstable();
            let mut bytes = 0;
            for (_, length, path) in entries.into_iter().rev() {
                bytes += length;
                if bytes > self.most_bytes / u64::from(SHARDS) {
                    let _ = fs::remove_file(path);
                }
            }
        }
    }
}

const DRAFT: &str = "draft-";

/// Whoever can write to the cache chooses the code of the user's programs.
#[cfg(unix)]
fn make_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};

    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = folder.symlink_metadata()?;
    if !found.is_dir() || found.uid() != rustix::process::geteuid().as_raw() {
        return Err(io::Error::other("it is not a folder of your own"));
    }
    match found.mode() & 0o077 {
        0 => Ok(()),
        _ => fs::set_permissions(folder, fs::Permissions::from_mode(0o700)),
    }
}

#[cfg(not(unix))]
fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn unit(byte: u8) -> Compiled {
        Compiled { object: vec![byte; 900], messages: b"warning".to_vec() }
    }

    /// Keys of one shard.
    fn key(number: u8) -> Hash {
        Hash::from_bytes([number * SHARDS; 32])
    }

    #[test]
    fn any_damage_is_a_miss() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::inside(root.path(), u64::MAX).unwrap();
        cache.put(&key(1), &unit(1)).unwrap();
        assert_eq!(cache.get(&key(1)), Some(unit(1)));
        let entry = fs::read(cache.path(&key(1))).unwrap();
        fs::write(cache.path(&key(2)), &entry).unwrap();
        assert_eq!(cache.get(&key(2)), None);
        for at in (0..entry.len()).step_by(7) {
            let mut flipped = entry.clone();
            flipped[at] ^= 1;
            for damaged in [&flipped[..], &entry[..at]] {
                fs::write(cache.path(&key(1)), damaged).unwrap();
                assert_eq!(cache.get(&key(1)), None);
            }
        }
    }

    #[test]
    fn what_was_used_longest_ago_goes_first() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::inside(root.path(), 2000 * u64::from(SHARDS)).unwrap();
        for number in 1..=3 {
            cache.put(&key(number), &unit(number)).unwrap();
            let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(number.into());
            File::open(cache.path(&key(number))).unwrap().set_modified(long_ago).unwrap();
        }
        let stranger = cache.shard(&key(1)).join("notes");
        fs::write(&stranger, [0; 5000]).unwrap();
        cache.get(&key(1)).unwrap();
        cache.evict([&key(3)].into_iter());
        assert_eq!([1, 2, 3].map(|it| cache.get(&key(it)).is_some()), [true, false, true]);
        assert!(stranger.exists());
    }
}
