//! `!llvm.module.flags`.

use phiral_sdk::{Attr, name};
use rustc_hash::FxHashMap;

use super::{Check, Verifier, shown};
use crate::aliasing::is_node;
use crate::prelude::*;

// The behaviours of a module flag that restrict its value.
const REQUIRE: u64 = 3;
const APPEND: u64 = 5;
const APPEND_UNIQUE: u64 = 6;
const MAX: u64 = 7;
const MIN: u64 = 8;

fn is_integer(term: Attr) -> bool {
    Constant::from_attr(term).is_some_and(|constant| constant.as_big_int().is_some())
}

impl Verifier<'_> {
    pub(super) fn check_module_flags(&self, flags: &[Attr]) -> Check {
        let (mut values, mut required) = (FxHashMap::default(), Vec::new());
        for &flag in flags {
            let &[behaviour, name, value] = self.tuple(flag) else {
                fail!("the module flag {} must hold a behaviour, a name and a value", shown(flag))
            };
            let Some(behaviour @ 1..=8) = crate::aliasing::number(behaviour) else {
                fail!(
                    "the behaviour of the module flag {} must be an integer from 1 to 8",
                    shown(flag)
                )
            };
            let Some(text) = name.as_bytes() else {
                fail!("the name of the module flag {} must be a string", shown(flag))
            };
            if let Some(wanted) = self.wanted_in_flag(behaviour, text, value) {
                fail!("the value of the module flag {} must be {wanted}", shown(name));
            }
            if behaviour == REQUIRE {
                required.push(self.tuple(value));
            } else {
                ensure!(
                    values.insert(name, value).is_none(),
                    "the module flag {} is set twice",
                    shown(name)
                );
            }
        }
        for pair in required {
            let (name, wanted) = (pair[0], pair[1]);
            let is_met = |&value: &Attr| value == wanted || is_node(value) && is_node(wanted);
            ensure!(
                values.get(&name).is_some_and(is_met),
                "the module flag {} must be {}",
                shown(name),
                shown(wanted)
            );
        }
        let [platform, version] =
            [name!("aarch64-elf-pauthabi-platform"), name!("aarch64-elf-pauthabi-version")];
        let is_paired =
            values.contains_key(&platform.as_attr()) == values.contains_key(&version.as_attr());
        ensure!(is_paired, "the module flags \"{platform}\" and \"{version}\" go together");
        Ok(())
    }

    /// What the flag's value should be, if it is not that.
    fn wanted_in_flag(&self, behaviour: u64, name: &[u8], value: Attr) -> Option<&'static str> {
        let (fits, wanted) = match (behaviour, name) {
            (REQUIRE, _) => (
                matches!(self.tuple(value), [name, _] if name.as_bytes().is_some()),
                "a pair of a name and a value",
            ),
            (_, b"CG Profile") => (
                is_node(value) && self.tuple(value).iter().all(|&edge| self.is_counted_call(edge)),
                "a list of a caller, a callee and a count each",
            ),
            (APPEND | APPEND_UNIQUE, _) if name != b"Linker Options" => (is_node(value), "a node"),
            (MIN, _) => (
                Constant::from_attr(value)
                    .and_then(Constant::as_i64)
                    .is_some_and(|least| least >= 0),
                "an integer that is not negative",
            ),
            (MAX, _) | (_, b"wchar_size" | b"SemanticInterposition") => {
                (is_integer(value), "an integer")
            }
            (_, b"Linker Options") => {
                let list = phiral_sdk::Symbol::named(
                    crate::symbols::metadata_space(),
                    "llvm.linker.options",
                );
                (self.ir.symbol(list).is_some(), "given in `!llvm.linker.options`")
            }
            _ => return None,
        };
        (!fits).then_some(wanted)
    }

    fn is_counted_call(&self, edge: Attr) -> bool {
        let is_function = |end: Attr| {
            end == Attr::unit() || Constant::from_attr(end).is_some_and(|it| it.ty.is_pointer())
        };
        matches!(*self.tuple(edge), [from, to, count]
            if is_function(from) && is_function(to) && is_integer(count))
    }
}
