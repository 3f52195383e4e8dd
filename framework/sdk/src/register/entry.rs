//! The one function that a plugin library exports.
#![allow(unsafe_code)]

use crate::Plugin;
use crate::abi::{self, Data, HostTable, Registrar};

/// Registers everything that this executable or library has submitted, and returns the size of
/// the table that it needs. If the host's is smaller, it registers nothing.
///
/// # Safety
/// `host` must point to a table that lives for good, and `registrar` must come with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phiral_plugin(host: *const HostTable, registrar: *mut Registrar) -> usize {
    // SAFETY: a table of any age starts with its size.
    if unsafe { host.cast::<usize>().read() } >= size_of::<HostTable>() {
        // SAFETY: the table is at least as long as ours, and lives for good.
        abi::connect(unsafe { &*host });
        // SAFETY: the caller vouches for the registrar.
        unsafe {
            let all =
                || inventory::iter::<Plugin>.into_iter().for_each(|it| it.register(registrar));
            abi::guard::registering(registrar, all);
        }
    }
    size_of::<HostTable>()
}

impl Plugin {
    /// # Safety
    /// `registrar` must come from the host that the sdk is connected to.
    unsafe fn register(&'static self, registrar: *mut Registrar) {
        match self {
            Self::Pass(pass) => pass.register(registrar),
            Self::Analysis(analysis) => analysis.register(registrar),
            // SAFETY: the caller vouches for the registrar.
            Self::Dialect(dialect) => unsafe { dialect.register(registrar) },
            Self::Format(format) => format.register(registrar),
            Self::Attachment(attachment) => attachment.register(registrar),
        }
    }
}

pub(super) fn to_data<T>(plugin: &'static T) -> Data {
    std::ptr::from_ref(plugin).cast()
}

/// Defines a C hook that finds its plugin in `data` and runs `$body` under the panic guard.
macro_rules! trampoline {
    (
        fn $name:ident($plugin:ident: $kind:ty, $ir:ident $(, $argument:ident: $type:ty)*)
        $(-> $result:ty, or $fallback:expr,)? $body:block
    ) => {
        #[allow(unsafe_code)]
        unsafe extern "C" fn $name(
            data: $crate::abi::Data,
            context: *mut $crate::abi::Context,
            $($argument: $type),*
        ) $(-> $result)? {
            // SAFETY: the host hands back the `data` of our own record, with a live context.
            let _outcome = unsafe {
                let $plugin = &*data.cast::<$kind>();
                $crate::abi::guarded(context, |$ir| $body)
            };
            $(_outcome.unwrap_or($fallback))?
        }
    };
}
pub(super) use trampoline;

/// Defines a C hook that has no context to report a panic to, and so yields `$fallback`.
macro_rules! plain_trampoline {
    (fn $name:ident($own:ident: $kind:ty $(, $argument:ident: $type:ty)*) -> $result:ty, or $fallback:expr, $body:block) => {
        #[allow(unsafe_code)]
        unsafe extern "C" fn $name(data: $crate::abi::Data, $($argument: $type),*) -> $result {
            // SAFETY: the host hands back the `data` of our own record, which lives for good.
            let $own: &'static $kind = unsafe { &*data.cast() };
            $crate::abi::guard::catch_aloud(|| $body).unwrap_or($fallback)
        }
    };
}
pub(super) use plain_trampoline;
