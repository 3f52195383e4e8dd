//! A plugin that panics while it registers, under the guard that the sdk's entry point uses.
#![allow(unsafe_code)]

use phiral_abi::{HostTable, Registrar, connect, guard};

#[unsafe(no_mangle)]
unsafe extern "C" fn phiral_plugin(host: &'static HostTable, registrar: *mut Registrar) -> usize {
    connect(host);
    // SAFETY: the registrar came with the table.
    unsafe { guard::registering(registrar, || panic!("not ready")) };
    size_of::<HostTable>()
}
