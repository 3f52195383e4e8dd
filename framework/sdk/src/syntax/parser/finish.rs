//! Infers the types that the text leaves out, and hands regions and all else to the host.

use std::fmt::Display;

use smallvec::SmallVec;

use super::{AsmParser, Given, NO_PART, Wanted};
use crate::builtin::BuiltinAttr;
use crate::declaration::{Bindings, Count, Part, PartSet, Role, Sort, split};
use crate::syntax::{ReadRequest, RegionStyle};
use crate::{Attr, Field, Name, Span};

type Terms = SmallVec<[Attr; 8]>;

impl<'a> AsmParser<'a> {
    fn parts(&self) -> &'static [Part] {
        self.linked.definition.parts
    }

    #[inline]
    pub(super) fn names_of(&self, part: usize) -> impl Iterator<Item = Span> + Clone {
        self.given.iter().filter_map(move |&(own, given)| match given {
            Given::Name(span) if own == part => Some(span),
            _ => None,
        })
    }

    #[inline]
    fn terms_of(&self, part: usize) -> impl Iterator<Item = Attr> + Clone {
        self.given.iter().filter_map(move |&(own, given)| match given {
            Given::Term(term) if own == part => Some(term),
            _ => None,
        })
    }

    /// The parts for which the text has a type or an attribute.
    fn stated(&self) -> PartSet {
        self.given.iter().fold(0, |stated, &(part, given)| match given {
            Given::Term(_) if part != NO_PART => stated | 1 << part,
            _ => stated,
        })
    }

    /// All that follows from the text so far.
    pub(super) fn bindings(&self) -> Bindings<'a> {
        let (mut bindings, stated) = (Bindings::new(self.linked), self.stated());
        let mut absent_lists = SmallVec::<[usize; 4]>::new();
        for (index, part) in self.parts().iter().enumerate() {
            if stated & 1 << index == 0 {
                let has_place = self.linked.typed & 1 << index != 0 || part.is_attribute();
                if part.count.is_many() && has_place {
                    absent_lists.push(index);
                }
            } else if part.count.is_many() && matches!(part.role, Role::Property | Role::Variable) {
                bindings.set(index, Attr::list(&self.terms_of(index).collect::<Terms>()));
            } else if matches!(part.role, Role::AllOperands | Role::AllResults) {
                let all: Terms = self.terms_of(index).collect();
                for (index, types) in self.divide(part.role, &all) {
                    bindings.set_types(index, types.iter().copied());
                }
            } else {
                bindings.set_types(index, self.terms_of(index));
            }
        }
        for index in absent_lists {
            match self.parts()[index].role {
                role @ (Role::AllOperands | Role::AllResults) => {
                    let each = self.divide(role, &[]).into_iter();
                    each.for_each(|(index, _)| bindings.set_types(index, [].into_iter()));
                }
                _ => bindings.set(index, Attr::list(&[])),
            }
        }
        bindings.set_defaults();
        bindings
    }

    /// Shares out the types of all operands, or of all results.
    fn divide<'t>(&self, all: Role, types: &'t [Attr]) -> SmallVec<[(usize, &'t [Attr]); 4]> {
        let role = if all == Role::AllOperands { Role::Operand } else { Role::Result };
        let named = |_, index| (role == Role::Operand).then(|| self.names_of(index).count());
        let ranges = split(self.linked.definition, role, types.len(), named);
        ranges.map(|(index, range)| (index, &types[range])).collect()
    }

    #[cold]
    fn refuse<T>(&mut self, message: impl Display) -> Option<T> {
        let start = crate::syntax::tokens::blank(self.text, self.start).min(self.end);
        let line = self.text[start..self.end].split(|&byte| byte == b'\n').next().unwrap_or(&[]);
        self.error((start..start + line.trim_ascii_end().len()).into(), message)
    }

    /// The types of a part that has `count` values, or as many as it has types. Empty if unknown.
    #[inline]
    fn types_of(
        &mut self,
        bindings: &Bindings<'_>,
        index: usize,
        count: Option<usize>,
    ) -> Option<Terms> {
        let part = &self.parts()[index];
        let mut types: Terms = self.terms_of(index).collect();
        let has_place = self.linked.typed & 1 << index != 0;
        let mut is_known = !types.is_empty();
        if !is_known && (count.is_some() || !has_place || part.count == Count::One) {
            let whole = bindings.get(index).filter(|_| part.count != Count::Optional);
            match (part.count, whole.or_else(|| bindings.infer(index))) {
                (count, Some(list))
                    if count == Count::List || count.is_many() && whole.is_some() =>
                {
                    (types, is_known) = (list.items().into(), true)
                }
                (Count::One, Some(ty)) => types.push(ty),
                (_, Some(ty)) => types.resize(count.unwrap_or(0), ty),
                (_, None) => {}
            }
        }
        match count {
            Some(count) if is_known && count != types.len() => {
                self.miscounted(part.name, count, types.len())
            }
            _ => Some(types),
        }
    }

    fn miscounted<T>(&mut self, part: &str, values: usize, types: usize) -> Option<T> {
        let (name, plural) = (self.linked.definition.name, if values == 1 { "" } else { "s" });
        self.refuse(format_args!(
            "`{part}` of `{name}` has {values} value{plural}, but its types are {types}"
        ))
    }

    fn uninferred<T>(&mut self, part: &Part) -> Option<T> {
        let name = self.linked.definition.name;
        self.refuse(format_args!(
            "the type of `{}` of `{name}` does not follow from these types",
            part.name
        ))
    }

    pub(super) fn read_region(&mut self, index: usize) -> Option<()> {
        let Role::Region(shape) = self.parts()[index].role else {
            panic!("`{}` is no region", self.parts()[index].name)
        };
        if !self.peek("{") {
            return self.want(Wanted::Token("{"));
        }
        self.send_arguments(index)?;
        let implicit =
            if shape.is_implicit { Name::new(shape.terminator) } else { Name::from_raw(0) };
        let style = if shape.is_single { RegionStyle::OneBlock } else { RegionStyle::AnyBlocks };
        let end = self.request(ReadRequest::RegionAt(self.at as u32, style, implicit))?;
        self.take_to((end.raw() as usize).min(self.text.len()));
        self.place_region(index)
    }

    /// Moves the region that the host has just added to where its part has it.
    fn place_region(&mut self, index: usize) -> Option<()> {
        let position = self.regions.partition_point(|&earlier| earlier <= index);
        if position < self.regions.len() {
            self.request(ReadRequest::MoveRegion(position as u32))?;
        }
        self.regions.insert(position, index);
        Some(())
    }

    fn send_arguments(&mut self, region: usize) -> Option<()> {
        let declared = self.linked.definition.parts_of(Role::Argument(region as u8));
        let mut bindings = None;
        for index in declared.map(|(index, _)| index).chain([NO_PART]) {
            let count = self.names_of(index).count();
            if count == 0 {
                continue;
            }
            let types = match index {
                NO_PART => self.terms_of(index).collect(),
                _ => self.types_of(
                    bindings.get_or_insert_with(|| self.bindings()),
                    index,
                    Some(count),
                )?,
            };
            let mut types = types.into_iter();
            for position in 0..self.given.len() {
                let request = match self.given[position] {
                    (part, _) if part != index => continue,
                    (_, Given::Name(name)) => match types.next().and_then(Attr::as_type) {
                        Some(ty) => ReadRequest::NamedArgument(name, ty),
                        None => return self.uninferred(&self.parts()[index]),
                    },
                    (_, Given::Location(location)) => ReadRequest::ArgumentLocation(location),
                    _ => continue,
                };
                self.request(request)?;
            }
        }
        self.given.retain(|&mut (part, given)| part != NO_PART || matches!(given, Given::Extra(_)));
        Some(())
    }

    pub(super) fn finish(&mut self) -> Option<()> {
        let bindings = self.bindings();
        self.send_properties(&bindings)?;
        if self.linked.definition.sort != Sort::Op {
            return Some(());
        }
        self.send_operands(&bindings)?;
        self.send_results(&bindings)?;
        for (index, part) in self.parts().iter().enumerate() {
            match part.role {
                Role::Successor(_) => {
                    for name in self.names_of(index).collect::<SmallVec<[Span; 4]>>() {
                        self.request(ReadRequest::Successor(name))?;
                    }
                }
                Role::Region(_) if !part.count.is_many() && !self.regions.contains(&index) => {
                    self.request(ReadRequest::EmptyRegion)?;
                    self.place_region(index)?;
                }
                Role::Variable if !part.count.is_many() => self.check_repeats(index)?,
                _ => {}
            }
        }
        let segments = [Role::Operand, Role::Result].map(|role| self.linked.segments(role));
        for position in 0..self.given.len() {
            if let (_, Given::Extra(field)) = self.given[position]
                && !segments.contains(&Some(field.name))
            {
                self.request(ReadRequest::Field(field))?;
            }
        }
        Some(())
    }

    /// The text may give one thing several times, if it gives the same.
    fn check_repeats(&mut self, index: usize) -> Option<()> {
        let differing = {
            let mut all = self.terms_of(index);
            all.next().and_then(|first| Some([first, all.find(|&other| other != first)?]))
        };
        let Some(differing) = differing else { return Some(()) };
        let [first, other] = differing.map(|term| self.ir.describe_attribute(term));
        let (part, name) = (self.parts()[index].name, self.linked.definition.name);
        self.refuse(format_args!("`{part}` of `{name}` is given as both `{first}` and `{other}`"))
    }

    fn send_properties(&mut self, bindings: &Bindings<'_>) -> Option<()> {
        let is_op = self.linked.definition.sort == Sort::Op;
        for (index, part) in self.linked.definition.parts_of(Role::Property) {
            let name = self.linked.names[index];
            let value = bindings.get(index).or((!is_op).then(Attr::unit));
            if part.count.is_many() {
                for &item in value?.items() {
                    self.request(ReadRequest::Field(Field::new(name, item)))?;
                }
            } else if let Some(value) = value {
                self.check_repeats(index)?;
                self.request(ReadRequest::Field(Field::new(name, value)))?;
            }
        }
        Some(())
    }

    /// The types of all operands or results, if the syntax gives them together.
    fn together(&self, all: Role) -> Option<Terms> {
        let (index, _) = self.linked.definition.parts_of(all).next()?;
        Some(self.terms_of(index).collect())
    }

    fn send_segments(&mut self, role: Role, sizes: &[i64]) -> Option<()> {
        if let Some(name) = self.linked.segments(role) {
            self.request(ReadRequest::Field(Field::new(name, Attr::int_array(32, sizes))))?;
        }
        Some(())
    }

    fn send_operands(&mut self, bindings: &Bindings<'_>) -> Option<()> {
        let (together, mut sent) = (self.together(Role::AllOperands), 0);
        let mut sizes = SmallVec::<[i64; 8]>::new();
        for (index, _) in self.linked.definition.parts_of(Role::Operand) {
            let names: SmallVec<[Span; 4]> = self.names_of(index).collect();
            let types = match &together {
                Some(all) => all.iter().copied().skip(sent).take(names.len()).collect(),
                None => self.types_of(bindings, index, Some(names.len()))?,
            };
            for (position, &name) in names.iter().enumerate() {
                self.request(match types.get(position).and_then(|ty| ty.as_type()) {
                    Some(ty) => ReadRequest::TypedOperand(name, ty),
                    None => ReadRequest::Operand(name),
                })?;
            }
            sent += names.len();
            sizes.push(names.len() as i64);
        }
        match together {
            Some(all) if all.len() != sent => self.miscounted("operands", sent, all.len()),
            _ => self.send_segments(Role::Operand, &sizes),
        }
    }

    fn send_results(&mut self, bindings: &Bindings<'_>) -> Option<()> {
        let mut sizes = SmallVec::<[i64; 8]>::new();
        let mut all = self.together(Role::AllResults);
        if all.is_none() {
            let all = all.insert(Terms::new());
            for (index, part) in self.linked.definition.parts_of(Role::Result) {
                let types = self.types_of(bindings, index, None)?;
                if types.is_empty() && part.count == Count::One {
                    return self.uninferred(part);
                }
                sizes.push(types.len() as i64);
                all.extend(types);
            }
        }
        for ty in all? {
            let Some(ty) = ty.as_type() else { return self.refuse("a result needs a type") };
            self.request(ReadRequest::Result(ty))?;
        }
        self.send_segments(Role::Result, &sizes)
    }
}
