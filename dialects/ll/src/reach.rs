//! The memory that function attributes let a call read and write.

use phiral_sdk::memory::ModRef;
use phiral_sdk::{Attr, Ir, Name, Value};

use crate::{Attribute, AttributeSet, CallOp};

/// What may happen to each kind of memory. The default allows everything.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// Through the pointers among the arguments.
    pub(crate) arguments: ModRef,
    /// To what the module cannot name.
    pub(crate) hidden: ModRef,
    pub(crate) other: ModRef,
}

impl Default for Reach {
    fn default() -> Self {
        Self::all(ModRef::BOTH)
    }
}

impl Reach {
    pub(crate) fn all(mod_ref: ModRef) -> Self {
        Self { arguments: mod_ref, hidden: mod_ref, other: mod_ref }
    }

    /// What one list says. The older keywords together override `memory`, of which the last counts.
    pub(crate) fn listed(list: AttributeSet) -> Option<Self> {
        let (mut older, mut newer) = (None, None);
        let (none, both) = (Self::all(ModRef::NONE), ModRef::BOTH);
        for attribute in list.items() {
            let Attribute::Keyword(keyword, params) = attribute else { continue };
            let reach = match keyword.as_bytes() {
                b"memory" => {
                    newer = Some(Self::stated(params));
                    continue;
                }
                b"readnone" => none,
                b"readonly" => Self::all(ModRef::READ),
                b"writeonly" => Self::all(ModRef::WRITE),
                b"argmemonly" => Self { arguments: both, ..none },
                b"inaccessiblememonly" => Self { hidden: both, ..none },
                b"inaccessiblemem_or_argmemonly" => Self { arguments: both, hidden: both, ..none },
                _ => continue,
            };
            older = Some(reach.within(older.unwrap_or_default()));
        }
        older.or(newer)
    }

    /// What `memory(params)` allows.
    fn stated(params: &[Attr]) -> Self {
        let mod_ref = |word: &Attr| match word.as_bytes() {
            Some(b"none") => ModRef::NONE,
            Some(b"read") => ModRef::READ,
            Some(b"write") => ModRef::WRITE,
            _ => ModRef::BOTH,
        };
        let (mut reach, mut target) = (Self::all(ModRef::NONE), ModRef::NONE);
        for param in params {
            let [place, allowed] = param.items() else {
                (reach, target) = (Self::all(mod_ref(param)), mod_ref(param));
                continue;
            };
            match place.as_bytes().unwrap_or_default() {
                b"argmem" => reach.arguments = mod_ref(allowed),
                b"inaccessiblemem" => reach.hidden = mod_ref(allowed),
                place if place.starts_with(b"target_mem") => target |= mod_ref(allowed),
                _ => reach.other |= mod_ref(allowed),
            }
        }
        Self { hidden: reach.hidden | target, ..reach }
    }

    /// What both allow.
    pub(crate) fn within(self, other: Self) -> Self {
        Self {
            arguments: self.arguments & other.arguments,
            hidden: self.hidden & other.hidden,
            other: self.other & other.other,
        }
    }

    /// With what the operand bundles of `call` may do, whatever its callee promises.
    pub(crate) fn with_bundles(self, ir: &Ir, call: CallOp) -> Self {
        let mod_ref = |(tag, _): (Name, &[Value])| match tag.as_bytes() {
            b"ptrauth" | b"kcfi" | b"convergencectrl" => ModRef::NONE,
            b"deopt" | b"funclet" => ModRef::READ,
            _ => ModRef::BOTH,
        };
        let more = call.bundles(ir).map(mod_ref).fold(ModRef::NONE, |all, next| all | next);
        Self {
            arguments: self.arguments | more,
            hidden: self.hidden | more,
            other: self.other | more,
        }
    }

    pub(crate) fn anywhere(self) -> ModRef {
        self.arguments | self.hidden | self.other
    }
}
