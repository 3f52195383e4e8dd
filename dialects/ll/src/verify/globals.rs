//! What stands at the top of a module, functions aside.

use phiral_sdk::{Attr, NESTING_LIMIT, Name, Symbol};
use rustc_hash::FxHashSet;

use super::target_types::Role;
use super::types::Size;
use super::{Check, Site, Verifier, choice, is_one_of, quoted};
use crate::prelude::*;
use crate::{Attribute, AttributeSet, DataLayout, intrinsics, symbols};

const SELECTION_KINDS: &str = "any exactmatch largest nodeduplicate samesize";

/// Whether `symbol` is one of the arrays by which a module speaks to the linker.
pub(super) fn is_table(symbol: Symbol) -> bool {
    let name = symbol.text().strip_prefix(b"llvm.").unwrap_or_default();
    matches!(name, b"used" | b"compiler.used" | b"global_ctors" | b"global_dtors")
}

fn is_intrinsic(ir: &phiral_sdk::Ir, symbol: Symbol) -> bool {
    intrinsics::is_reserved(symbol)
        && ir.symbol(symbol).and_then(symbols::opcode) == Some(Opcode::Func)
}

fn defined_symbol(site: &Site<'_>, space: Name) -> Check<Symbol> {
    let symbol = site.attr(&keys::SYM_NAME).and_then(Symbol::defined_by);
    let Some(symbol) = symbol.filter(|symbol| symbol.space() == space) else {
        fail!("the name of an `ll.{}` starts with `{space}`", site.opcode)
    };
    ensure!(!symbol.text().contains(&0), "a name cannot hold a NUL character");
    Ok(symbol)
}

fn constant_value(site: &Site<'_>) -> Check<Constant> {
    match site.attr(&keys::VALUE).and_then(Constant::from_attr) {
        Some(constant) => Ok(constant),
        None => fail!("the `value` of an `ll.{}` must be a constant", site.opcode),
    }
}

/// Whether the linker takes the global value that `summary` describes from elsewhere.
fn is_defined_elsewhere(summary: Attr) -> bool {
    let is_bodiless = match symbols::opcode(summary) {
        Some(Opcode::Func) => summary.field(&keys::DECLARATION).is_some(),
        _ => summary.field(&keys::VALUE).is_none(),
    };
    is_bodiless
        || summary.field(&keys::LINKAGE).and_then(Attr::as_str) == Some("available_externally")
}

impl Verifier<'_> {
    pub(super) fn check_definition(&mut self, site: &Site<'_>) -> Check {
        let value = site.attr(&keys::VALUE);
        match site.opcode {
            Opcode::Metadata | Opcode::NamedMetadata => {
                let symbol = defined_symbol(site, symbols::metadata_space())?;
                self.check_metadata_definition(site, symbol)
            }
            Opcode::Global => self.check_variable(site),
            Opcode::Alias | Opcode::IFunc => self.check_alias(site),
            Opcode::Type => {
                let symbol = defined_symbol(site, symbols::type_space())?;
                let Some(body) = value else { return Ok(()) };
                self.check_type(types::expect(body))?;
                let is_endless = self.size(types::named(symbol)) == Size::Endless;
                ensure!(!is_endless, "`{symbol}` has no end: a struct in it holds itself");
                Ok(())
            }
            Opcode::Comdat => {
                defined_symbol(site, symbols::comdat_space())?;
                let is_known = is_one_of(site.word(&keys::VALUE), SELECTION_KINDS);
                ensure!(is_known, "a comdat must be {}", choice(SELECTION_KINDS));
                Ok(())
            }
            Opcode::Attributes => {
                defined_symbol(site, symbols::group_space())?;
                AttributeSet::of(site.attr(&keys::FUNCTION_ATTRS))
                    .items()
                    .try_for_each(check_group_item)
            }
            Opcode::Summary => Ok(()),
            opcode => {
                let Some(text) = value.and_then(Attr::as_bytes) else {
                    fail!("the `value` of an `ll.{opcode}` must be a string")
                };
                if opcode == Opcode::DataLayout
                    && let Err(cause) = DataLayout::parse(&String::from_utf8_lossy(text))
                {
                    fail!("the data layout is invalid: {cause}");
                }
                Ok(())
            }
        }
    }

    /// The rules that functions, globals, aliases and ifuncs share.
    pub(super) fn check_global_value(
        &self,
        site: &Site<'_>,
        is_declaration: bool,
    ) -> Check<Symbol> {
        let symbol = defined_symbol(site, symbols::global_space())?;
        let (linkage, storage) = (site.word(&keys::LINKAGE), site.word(&keys::DLL_STORAGE));
        if is_declaration {
            let fits = matches!(linkage, "" | "external" | "extern_weak");
            ensure!(fits, "`{symbol}` is only declared, so it cannot be `{linkage}`");
        } else {
            ensure!(
                linkage != "extern_weak",
                "`{symbol}` is defined, so it cannot be `extern_weak`"
            );
        }
        let is_imported = is_declaration || linkage == "available_externally";
        let has_comdat = site.has(&keys::COMDAT);
        ensure!(
            !is_imported || !has_comdat,
            "`{symbol}` is defined elsewhere, so it has no comdat"
        );
        if matches!(linkage, "private" | "internal") {
            let visibility = site.word(&keys::VISIBILITY);
            ensure!(matches!(visibility, "" | "default"), "`{linkage}` cannot be `{visibility}`");
            ensure!(storage.is_empty(), "`{linkage}` cannot be `{storage}`");
        }
        let visibility = site.word(&keys::VISIBILITY);
        let is_seen = matches!(
            (storage, visibility),
            ("", _) | (_, "" | "default") | ("dllexport", "protected")
        );
        ensure!(is_seen, "`{storage}` cannot be `{visibility}`");
        if let Some(comdat) = site.attr(&keys::COMDAT).and_then(Attr::as_symbol) {
            self.check_comdat_key(comdat)?;
        }
        if storage == "dllimport" {
            ensure!(!site.has(&keys::DSO_LOCAL), "`dllimport` cannot be `dso_local`");
            ensure!(is_imported, "`{symbol}` is defined here, so it cannot be `dllimport`");
        }
        Ok(symbol)
    }

    /// COFF needs the global that a comdat is named after in its table of symbols.
    fn check_comdat_key(&self, comdat: Symbol) -> Check {
        let triple = symbols::value(self.ir, symbols::triple()).and_then(Attr::as_str);
        let is_coff = |it: &str| {
            ["win32", "windows", "mingw", "cygwin", "uefi"].iter().any(|os| it.contains(os))
                && !it.ends_with("elf")
                && !it.ends_with("macho")
        };
        if triple.is_some_and(is_coff) {
            let key = self.ir.symbol(Symbol::named(symbols::global_space(), comdat.text()));
            let linkage = key.and_then(|key| key.field(&keys::LINKAGE)?.as_str());
            ensure!(
                linkage != Some("private"),
                "the global that names `{comdat}` cannot be `private`"
            );
        }
        Ok(())
    }

    fn check_variable(&mut self, site: &Site<'_>) -> Check {
        use TypeKind::*;
        let symbol = self.check_global_value(site, !site.has(&keys::VALUE))?;
        let (ty, linkage) = (site.type_attr(&keys::ELEMENT_TYPE), site.word(&keys::LINKAGE));
        let fits = !matches!(ty.kind(), Void | Function(_) | Label | Metadata | Token | X86Amx);
        ensure!(fits && self.size(ty) != Size::Scalable, "a global cannot hold {}", quoted(ty));
        self.check_role(ty, Role::Global)?;
        let is_array = matches!(ty.kind(), Array { .. });
        ensure!(is_array || linkage != "appending", "only an array can be `appending`");
        self.check_global_attachments(site)?;
        if !site.has(&keys::VALUE) {
            return Ok(());
        }
        let value = constant_value(site)?;
        let (held, given) = (quoted(ty), quoted(value.ty));
        ensure!(value.ty == ty, "`{symbol}` holds {held}, but its initializer is {given}");
        self.check_constant(value)?;
        if let Some(target) = value.as_global().filter(|&target| is_intrinsic(self.ir, target)) {
            fail!("the intrinsic `{target}` has no address: it can only be called");
        }
        if linkage == "common" {
            let is_plain =
                value.is_zero() && !site.has(&keys::CONSTANT) && !site.has(&keys::COMDAT);
            ensure!(is_plain, "a `common` global must be zero, not constant, and in no comdat");
        }
        if is_table(symbol) {
            ensure!(linkage == "appending", "`{symbol}` must be `appending`");
            self.check_table(symbol, value)?;
        }
        Ok(())
    }

    fn check_table(&self, symbol: Symbol, table: Constant) -> Check {
        let TypeKind::Array { element, .. } = table.ty.kind() else { return Ok(()) };
        if !symbol.text().ends_with(b"used") {
            let fields = [0, 1, 2, 3].map(|index| element.member(self.ir, index));
            let fits = matches!(fields, [Some(priority), Some(function), Some(data), None]
                if priority == types::i32() && function.address_space() == Some(DataLayout::of(self.ir).program_space()) && data.is_pointer());
            ensure!(fits, "`{symbol}` must hold `{{ i32, ptr, ptr }}`, not {}", quoted(element));
            return Ok(());
        }
        let ConstantKind::Aggregate(members) = table.kind() else {
            fail!("`{symbol}` must list the addresses of globals")
        };
        let is_global = |member: Constant| {
            member.ty.is_pointer()
                && without_casts(member).as_global().is_some_and(|it| it.number().is_none())
        };
        ensure!(members.iter().all(is_global), "`{symbol}` must list the addresses of globals");
        Ok(())
    }

    fn check_alias(&mut self, site: &Site<'_>) -> Check {
        let (symbol, opcode) = (self.check_global_value(site, false)?, site.opcode);
        let linkage = site.word(&keys::LINKAGE);
        ensure!(!matches!(linkage, "common" | "appending"), "an {opcode} cannot be `{linkage}`");
        let target = constant_value(site)?;
        ensure!(target.ty.is_pointer(), "an {opcode} needs a pointer, not {}", quoted(target.ty));
        self.check_constant(target)?;
        self.check_global_attachments(site)?;
        if linkage == "available_externally" {
            let summary = target.as_global().and_then(|global| self.ir.symbol(global));
            let fits = opcode == Opcode::Alias
                && summary.and_then(|it| it.field(&keys::LINKAGE)) == site.attr(&keys::LINKAGE);
            ensure!(fits, "only an alias of such a global can be `available_externally`");
            return Ok(());
        }
        self.check_alias_targets(site, symbol, target)
    }

    /// Follows `target` through expressions and aliases to the definitions that it rests on.
    /// Each alias of a long chain follows only its start, which keeps the time linear.
    fn check_alias_targets(&self, site: &Site<'_>, alias: Symbol, target: Constant) -> Check {
        let (mut pending, mut seen) = (vec![target], FxHashSet::default());
        while let Some(constant) = pending.pop().filter(|_| seen.len() < NESTING_LIMIT) {
            match constant.kind() {
                _ if !seen.insert(constant) => {}
                ConstantKind::Expression(expression) => pending.extend(expression.operands.iter()),
                ConstantKind::Global(symbol) => {
                    ensure!(symbol != alias, "`{alias}` leads back to itself");
                    let Some(summary) = self.ir.symbol(symbol) else { continue };
                    ensure!(
                        !is_defined_elsewhere(summary),
                        "`{symbol}` must be defined in this module"
                    );
                    let opcode = symbols::opcode(summary);
                    if opcode == Some(Opcode::Alias) {
                        let linkage = summary.field(&keys::LINKAGE).and_then(Attr::as_str);
                        let may_change = site.opcode == Opcode::Alias
                            && matches!(linkage, Some("weak" | "linkonce"));
                        ensure!(!may_change, "the linker may replace the alias `{symbol}`");
                        pending.extend(symbols::initializer(self.ir, symbol));
                    } else if site.opcode == Opcode::IFunc {
                        let ty = summary.field(&keys::FUNCTION_TYPE).and_then(Attr::as_type);
                        let fits = ty
                            .and_then(TypeExt::signature)
                            .is_some_and(|it| it.result.is_pointer());
                        ensure!(fits, "a resolver must be a function that returns a pointer");
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

pub(super) fn without_casts(mut constant: Constant) -> Constant {
    while let ConstantKind::Expression(expression) = constant.kind()
        && let Some(operand) = expression.operands.get(0)
    {
        constant = operand;
    }
    constant
}

fn check_group_item(attribute: Attribute) -> Check {
    match attribute {
        Attribute::Keyword(keyword, _) => super::attributes::check_applies_to_functions(keyword),
        Attribute::String(..) => Ok(()),
        _ => fail!("an attribute group cannot hold {attribute:?}"),
    }
}
