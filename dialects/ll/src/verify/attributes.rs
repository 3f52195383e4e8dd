//! Function, result and parameter attributes: where each may stand, and beside which others.

use phiral_sdk::{Attr, Ir, Name, NameMap, Type, memo, name};
use smallvec::SmallVec;

use super::string_attributes::{EXCLUSIVE_KEYS, check_string};
use super::target_types::Role;
use super::{Check, Site, Verifier, is_one_of, quoted, role_key};
use crate::prelude::*;
use crate::{Attribute, AttributeSet, Signature};

/// What the attributes are written on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Function,
    Call,
}

/// What a value must be to carry an attribute.
#[derive(Clone, Copy)]
enum Needs {
    Anything,
    Integers,
    Floats,
    Pointer,
    /// A pointer, and the attribute names a type that has a size.
    Pointee,
}

/// An attribute that parameters may have. All others belong to functions alone.
#[derive(Clone, Copy)]
struct Rule {
    needs: Needs,
    on_results: bool,
    on_functions: bool,
}

const fn parameter(needs: Needs) -> Rule {
    Rule { needs, on_results: false, on_functions: false }
}

const fn value(needs: Needs) -> Rule {
    Rule { on_results: true, ..parameter(needs) }
}

const fn also_function(rule: Rule) -> Rule {
    Rule { on_functions: true, ..rule }
}

static RULES: NameMap<Rule> = NameMap::new(&[
    ("noundef", value(Needs::Anything)),
    ("inreg", value(Needs::Anything)),
    ("noext", value(Needs::Anything)),
    ("signext", value(Needs::Integers)),
    ("zeroext", value(Needs::Integers)),
    ("range", value(Needs::Integers)),
    ("nofpclass", value(Needs::Floats)),
    ("noalias", value(Needs::Pointer)),
    ("nonnull", value(Needs::Pointer)),
    ("dereferenceable", value(Needs::Pointer)),
    ("dereferenceable_or_null", value(Needs::Pointer)),
    ("align", also_function(value(Needs::Pointer))),
    ("alignstack", also_function(value(Needs::Anything))),
    ("nofree", also_function(parameter(Needs::Anything))),
    ("readnone", also_function(parameter(Needs::Pointer))),
    ("readonly", also_function(parameter(Needs::Pointer))),
    ("writeonly", also_function(parameter(Needs::Anything))),
    ("preallocated", also_function(parameter(Needs::Pointee))),
    ("byval", parameter(Needs::Pointee)),
    ("byref", parameter(Needs::Pointee)),
    ("inalloca", parameter(Needs::Pointee)),
    ("sret", parameter(Needs::Pointer)),
    ("elementtype", parameter(Needs::Pointer)),
    ("nest", parameter(Needs::Pointer)),
    ("nocapture", parameter(Needs::Pointer)),
    ("captures", parameter(Needs::Pointer)),
    ("writable", parameter(Needs::Pointer)),
    ("initializes", parameter(Needs::Pointer)),
    ("dead_on_unwind", parameter(Needs::Pointer)),
    ("dead_on_return", parameter(Needs::Pointer)),
    ("allocptr", parameter(Needs::Pointer)),
    ("swifterror", parameter(Needs::Pointer)),
    ("allocalign", parameter(Needs::Integers)),
    ("swiftself", parameter(Needs::Anything)),
    ("swiftasync", parameter(Needs::Anything)),
    ("returned", parameter(Needs::Anything)),
    ("immarg", parameter(Needs::Anything)),
]);

/// A value, or a function, may have only one attribute of each list.
const EXCLUSIVE: &[&[&str]] = &[
    &["byval", "inalloca", "preallocated", "nest", "byref", "sret"],
    &["byval", "inalloca", "preallocated", "nest", "byref", "inreg"],
    &["readnone", "readonly", "writeonly"],
    &["zeroext", "signext", "noext"],
    &["writable", "readonly"],
    &["writable", "readnone"],
    &["inalloca", "readonly"],
    &["sret", "returned"],
];
const EXCLUSIVE_ON_FUNCTIONS: &[&[&str]] = &[
    &["noinline", "alwaysinline"],
    &["optnone", "optsize"],
    &["optnone", "minsize"],
    &["optnone", "optdebug"],
    &["optdebug", "optsize"],
    &["optdebug", "minsize"],
    &["sanitize_realtime", "sanitize_realtime_blocking"],
];

/// At most one parameter has each of these.
const UNIQUE: &[&str] = &["nest", "returned", "sret", "swiftself", "swiftasync", "swifterror"];

memo! {
    /// The lists that fit their role or type in any module. Most functions repeat the same few.
    SOUND: (Attr, Attr) => ()
}

/// Where else a list that has passed its check is sure to pass it.
enum Reach {
    Site,
    Module,
    Everywhere,
}

impl Reach {
    /// Of the attributes of values, only a type can lead to the module.
    fn of_sets(sets: &[Attr]) -> Self {
        let names_type = |attribute: Attribute| {
            let is_open = |param: &Attr| param.as_type().is_some_and(|ty| !ty.is_int());
            matches!(attribute, Attribute::Keyword(_, params) if params.iter().any(is_open))
        };
        let mut attributes = sets.iter().flat_map(|&set| AttributeSet::of(Some(set)).items());
        if attributes.any(names_type) { Self::Module } else { Self::Everywhere }
    }
}

type Keywords = SmallVec<[&'static str; 16]>;

fn is_beside_literal(attribute: Attribute) -> bool {
    !matches!(attribute, Attribute::Keyword(keyword, _) if is_one_of(keyword.as_str(), "immarg range"))
}

fn check_exclusive(keywords: &[&str], lists: &[&[&str]]) -> Check {
    for list in lists.iter().filter(|_| keywords.len() > 1) {
        let mut present = list.iter().filter(|keyword| keywords.contains(keyword));
        if let (Some(first), Some(second)) = (present.next(), present.next()) {
            fail!("`{first}` and `{second}` do not go together");
        }
    }
    Ok(())
}

impl Verifier<'_> {
    /// Checks all attributes of a function or a call, whose parameters or arguments have `types`.
    pub(super) fn check_attribute_lists(
        &mut self,
        site: &Site<'_>,
        owner: Owner,
        signature: Signature,
        types: &[Type],
    ) -> Check {
        let function_type = site.type_attr(&keys::FUNCTION_TYPE).as_attr();
        if let Some(set) = site.attr(&keys::FUNCTION_ATTRS) {
            let role = if owner == Owner::Call { name!("call") } else { name!("function") };
            // A group means the same in any module that spells it alike.
            let spelled = |ir: &Ir| match *set.items() {
                [only] if let Some(group) = only.as_symbol() => {
                    ir.symbol(group).and_then(|group| group.field(&keys::FUNCTION_ATTRS))
                }
                _ => None,
            };
            self.once_by(
                role_key(role, set),
                |ir| role_key(role, spelled(ir).unwrap_or(set)),
                |verifier| verifier.check_function_attrs(site, owner, signature, set),
            )?;
        }
        if let Some(set) = site.attr(&keys::RESULT_ATTRS) {
            self.once((set, signature.result.into()), |verifier| {
                verifier.check_value_attrs(set, signature.result, true)?;
                Ok(Reach::of_sets(&[set]))
            })?;
        }
        let Some(sets) = site.attr(&keys::PARAM_ATTRS) else { return Ok(()) };
        self.once((sets, function_type), |verifier| {
            verifier.check_param_attrs(sets.items(), signature, types)?;
            if let Some(index) = super::operands::swift_error_index(sets) {
                if owner == Owner::Call {
                    verifier.check_swift_error_argument(site.operands[index + 1])?;
                }
                return Ok(Reach::Site);
            }
            let is_bound = |keyword| {
                sets.items()
                    .iter()
                    .any(|&set| AttributeSet::of(Some(set)).has(verifier.ir, keyword))
            };
            if [name!("immarg"), name!("elementtype"), name!("preallocated"), name!("writable")]
                .into_iter()
                .any(is_bound)
            {
                verifier.check_bound_attributes(site, sets.items())?;
                return Ok(Reach::Site);
            }
            let is_fixed = !signature.variadic && signature.params.iter().eq(types.iter().copied());
            Ok(if is_fixed { Reach::of_sets(sets.items()) } else { Reach::Site })
        })
    }

    /// Runs `check`, unless it has passed for `key` with a reach that takes in this place.
    #[inline]
    fn once(&mut self, key: (Attr, Attr), check: impl FnOnce(&mut Self) -> Check<Reach>) -> Check {
        self.once_by(key, |_| key, check)
    }

    /// The same, where the key for other modules is another.
    #[inline]
    fn once_by(
        &mut self,
        key: (Attr, Attr),
        key_everywhere: impl FnOnce(&Ir) -> (Attr, Attr),
        check: impl FnOnce(&mut Self) -> Check<Reach>,
    ) -> Check {
        if self.passed.pairs.contains(&key) {
            return Ok(());
        }
        let key_everywhere = key_everywhere(self.ir);
        if SOUND.get(&key_everywhere).is_none() {
            match check(self)? {
                Reach::Site => return Ok(()),
                Reach::Module => {}
                Reach::Everywhere => SOUND.insert(key_everywhere, ()),
            }
        }
        self.passed.pairs.insert(key);
        Ok(())
    }

    fn check_param_attrs(&mut self, sets: &[Attr], signature: Signature, types: &[Type]) -> Check {
        let mut taken = Keywords::new();
        for (index, &set) in sets.iter().enumerate().filter(|(_, set)| !set.items().is_empty()) {
            let Some(&ty) = types.get(index) else { fail!("there is no parameter {index}") };
            for keyword in self.check_value_attrs(set, ty, false)? {
                if UNIQUE.contains(&keyword) {
                    ensure!(!taken.contains(&keyword), "only one parameter can be `{keyword}`");
                    taken.push(keyword);
                }
                let (holds, rule) = match keyword {
                    "sret" => (index < signature.params.len().min(2), "be the first or the second"),
                    "immarg" if AttributeSet::of(Some(set)).items().any(is_beside_literal) => {
                        (false, "have no other attribute but a `range`")
                    }
                    "inalloca" => (index + 1 == types.len(), "be the last"),
                    "returned" => {
                        let result = signature.result;
                        (
                            ty == result || ty.is_vector() && result.is_vector(),
                            "have the result's type",
                        )
                    }
                    _ => continue,
                };
                ensure!(holds, "the parameter that is `{keyword}` must {rule}");
            }
        }
        Ok(())
    }

    /// The keywords of a parameter or a result of type `ty`, each once.
    fn check_value_attrs(&mut self, set: Attr, ty: Type, is_result: bool) -> Check<Keywords> {
        let mut keywords = Keywords::new();
        for attribute in AttributeSet::of(Some(set)).items() {
            let (keyword, params) = match attribute {
                Attribute::Keyword(keyword, params) => (keyword, params),
                Attribute::String(..) => continue,
                _ => fail!("a parameter or a result cannot have {attribute:?}"),
            };
            let place = if is_result { "a result" } else { "a parameter" };
            let Some(rule) = RULES.get(keyword).filter(|rule| rule.on_results || !is_result) else {
                fail!("`{keyword}` does not apply to {place}")
            };
            let fits = match rule.needs {
                Needs::Anything => !ty.is_void() || keyword != name!("noundef"),
                Needs::Integers => ty.is_int() || keyword == name!("range") && ty.scalar().is_int(),
                Needs::Floats => self.holds_floats(ty),
                Needs::Pointer | Needs::Pointee => {
                    ty.is_pointer() || keyword == name!("align") && ty.scalar().is_pointer()
                }
            };
            ensure!(fits, "`{keyword}` does not apply to {}", quoted(ty));
            self.check_value_params(keyword, rule, params, ty)?;
            if !keywords.contains(&keyword.as_str()) {
                keywords.push(keyword.as_str());
            }
        }
        check_exclusive(&keywords, EXCLUSIVE).map(|()| keywords)
    }

    fn check_value_params(
        &mut self,
        keyword: Name,
        rule: Rule,
        params: &[Attr],
        ty: Type,
    ) -> Check {
        let named = params.first().and_then(|param| param.as_type());
        named.map_or(Ok(()), |named| self.check_type(named))?;
        match (keyword.as_bytes(), params, named) {
            (b"align" | b"alignstack", &[bytes], _) => super::keys::check_align(bytes),
            (b"range", &[_, low, high], Some(named)) => {
                ensure!(
                    named == ty.scalar(),
                    "a range of {} cannot bound {}",
                    quoted(named),
                    quoted(ty)
                );
                ensure!(low != high || low.as_int() == Some(0), "a `range` cannot be full");
                Ok(())
            }
            (_, _, Some(named)) if matches!(rule.needs, Needs::Pointee) => {
                self.expect_sized(named, "pass")?;
                let bytes = crate::DataLayout::of(self.ir).size(self.ir, named);
                ensure!(bytes < Some(1 << 32), "`{keyword}` cannot pass 4 GiB or more");
                if keyword == name!("byval") { self.check_role(named, Role::Local) } else { Ok(()) }
            }
            (b"initializes", ranges, _) => {
                let bounds = ranges.iter().flat_map(|range| range.items()).map(|it| it.as_int());
                let rise = bounds.is_sorted_by(|low, high| low < high);
                ensure!(
                    rise,
                    "the ranges of `initializes` must rise, and neither be empty nor touch"
                );
                Ok(())
            }
            (b"nofpclass", &[mask], _) if mask.as_int() == Some(0) => {
                fail!("`nofpclass` needs a class")
            }
            (b"captures", _, _) => {
                let mut places = params.chunk_by(|_, next| next.items().is_empty());
                let is_none =
                    |word: &Attr| word.items().last().unwrap_or(word).as_bytes() == Some(b"none");
                let fits = places.all(|words| words.len() == 1 || !words.iter().any(is_none));
                let returned = params.iter().filter(|word| !word.items().is_empty()).count();
                ensure!(returned <= 1, "`captures` names `ret` once at most");
                ensure!(fits, "in `captures`, `none` stands alone");
                Ok(())
            }
            (b"byval" | b"byref" | b"inalloca" | b"sret" | b"elementtype" | b"range", _, None) => {
                fail!("`{keyword}` needs a type")
            }
            _ => Ok(()),
        }
    }

    fn check_function_attrs(
        &mut self,
        site: &Site<'_>,
        owner: Owner,
        signature: Signature,
        set: Attr,
    ) -> Check<Reach> {
        let (mut keywords, mut strings, mut is_general) = (Keywords::new(), Keywords::new(), true);
        for attribute in AttributeSet::of(Some(set)).iter(self.ir) {
            match attribute {
                Attribute::Keyword(keyword, params) => {
                    is_general &=
                        self.check_function_keyword(site, owner, signature, keyword, params)?;
                    keywords.push(keyword.as_str());
                }
                Attribute::String(key, value) => {
                    check_string(key.as_str(), value.as_str())?;
                    strings.push(key.as_str());
                }
                _ => fail!("a function cannot have {attribute:?}"),
            }
        }
        let is_inlinable = keywords.contains(&"optnone") && !keywords.contains(&"noinline");
        ensure!(!is_inlinable, "`optnone` needs `noinline`");
        check_exclusive(&keywords, EXCLUSIVE_ON_FUNCTIONS)?;
        check_exclusive(&strings, EXCLUSIVE_KEYS)?;
        let is_unsigned = strings.contains(&"sign-return-address-key")
            && !strings.contains(&"sign-return-address");
        ensure!(!is_unsigned, "\"sign-return-address-key\" needs \"sign-return-address\"");
        let groups = set.items().iter().filter(|item| item.as_symbol().is_some());
        Ok(match groups.count() {
            _ if !is_general => Reach::Site,
            // The key of a lone group is what the group holds.
            1 if set.items().len() == 1 && !keywords.is_empty() => Reach::Everywhere,
            0 => Reach::Everywhere,
            _ => Reach::Module,
        })
    }

    /// True if the answer does not depend on the site.
    fn check_function_keyword(
        &mut self,
        site: &Site<'_>,
        owner: Owner,
        signature: Signature,
        keyword: Name,
        params: &[Attr],
    ) -> Check<bool> {
        check_applies_to_functions(keyword)?;
        let number = |index: usize| params.get(index).and_then(|param| param.as_int());
        match (keyword.as_bytes(), owner) {
            (b"builtin", Owner::Function) => fail!("only a call can be `builtin`"),
            (b"align", Owner::Call) => fail!("`align` does not apply to a call"),
            (b"speculatable", Owner::Call) => {
                let call = self.ir.view::<CallOp>(site.op);
                let callee = call.and_then(|call| call.callee_summary(self.ir));
                let of_callee =
                    AttributeSet::of(callee.and_then(|f| f.field(&keys::FUNCTION_ATTRS)));
                let is_intrinsic = call.is_some_and(|call| call.intrinsic(self.ir).is_some());
                let holds = is_intrinsic || of_callee.has(self.ir, keyword);
                ensure!(holds, "a call can be `speculatable` only if its callee is");
                return Ok(false);
            }
            (b"jumptable", Owner::Function) => {
                let fits = site.word(&keys::UNNAMED_ADDR) == "unnamed_addr";
                ensure!(fits, "`jumptable` needs `unnamed_addr`");
                return Ok(false);
            }
            (b"naked", Owner::Function) => {
                let params =
                    self.ir.view::<FuncOp>(site.op).map_or(&[][..], |it| it.params(self.ir));
                let is_read = params.iter().any(|&param| self.ir.is_used(param));
                ensure!(!is_read, "a `naked` function cannot read its parameters");
                return Ok(false);
            }
            (b"preallocated", _) => {
                let call = self.ir.view::<CallOp>(site.op);
                let fits = owner == Owner::Function
                    || call.is_some_and(|it| it.is_intrinsic(self.ir, "call.preallocated.arg"));
                ensure!(fits, "only a call of `llvm.call.preallocated.arg` can be `preallocated`");
                return Ok(false);
            }
            (b"allocsize", _) => {
                ensure!(number(0) != number(1), "`allocsize` cannot name one parameter twice");
                for index in [number(0), number(1)].into_iter().flatten() {
                    let is_size = signature.params.get(index as usize).is_some_and(TypeExt::is_int);
                    ensure!(
                        is_size,
                        "`allocsize` names parameter {index}, which must be an integer"
                    );
                }
                return Ok(false);
            }
            (b"allockind", _) => {
                let kinds =
                    params.iter().filter_map(|kinds| kinds.as_str()).flat_map(|k| k.split(','));
                let kinds: Keywords = kinds.collect();
                let modifiers: &[&[&str]] =
                    &[&["free", "uninitialized", "zeroed"], &["free", "aligned"]];
                check_exclusive(&kinds, modifiers)?;
                let count =
                    ["alloc", "realloc", "free"].iter().filter(|kind| kinds.contains(kind)).count();
                ensure!(count == 1, "`allockind` needs just one of `alloc`, `realloc` and `free`");
            }
            (b"vscale_range", _) => {
                let is_power = |n: i64| (n as u64).is_power_of_two();
                let (least, most) = (number(0).unwrap_or(0), number(1).unwrap_or(0));
                let fits = is_power(least) && (most == 0 || is_power(most) && least <= most);
                // LLVM reads two zeros as no range at all.
                ensure!(
                    fits || [least, most] == [0; 2],
                    "`vscale_range` needs powers of two, the lower first"
                );
            }
            _ => {}
        }
        Ok(true)
    }
}

pub(super) fn check_applies_to_functions(keyword: Name) -> Check {
    let applies = RULES.get(keyword).is_none_or(|rule| rule.on_functions);
    ensure!(applies, "`{keyword}` does not apply to a function");
    Ok(())
}
