//! Puts a probe in the place of each variable, and has the format read the result.

use phiral_views::{Definition, Ir, Name, Type};

use super::{Piece, Read, is_in_name};
use crate::Mistake;
use crate::language::Language;
use crate::rule::{TypePattern, TypeRange, TypeRule, TypeVariable};

/// Numbers and widths that are seldom written, and that fit a byte.
const NUMBER_PROBES: std::ops::Range<i64> = 67..100;
const WIDTH_PROBES: std::ops::Range<u32> = 101..127;

/// Of one statement.
pub(super) struct Reader<'a> {
    pub(super) ir: &'a Ir,
    pub(super) language: &'a Language,
    text: &'a str,
    pub(super) is_lowering: bool,
    pub(super) types: Vec<(TypeVariable, Type)>,
}

/// A `$c` or a `$(..)` among the ops. Its probe is a value named by its position, or else a number.
pub(super) struct Hole<'t> {
    pub(super) place: Piece<'t>,
    pub(super) number: Option<i64>,
}

/// A text for the format, and for each stretch of it, where it starts and what it stands for.
#[derive(Default)]
struct Draft<'t> {
    text: String,
    sources: Vec<(usize, Piece<'t>)>,
}

impl<'t> Draft<'t> {
    fn push(&mut self, text: &str, source: Piece<'t>) {
        self.sources.push((self.text.len(), source));
        self.text.push_str(text);
    }

    /// The place in the file of an offset in the text.
    fn place(&self, offset: usize) -> Piece<'t> {
        let index = self.sources.partition_point(|&(start, _)| start <= offset).saturating_sub(1);
        let (start, source) = self.sources[index];
        let inside = offset.saturating_sub(start);
        match self.text[start..].starts_with(source.text) && source.text.is_char_boundary(inside) {
            true => source.split_at(inside).1.word().0,
            false => source,
        }
    }
}

pub(super) fn is_type_variable(word: &str) -> bool {
    word.strip_prefix('$').is_some_and(|name| name.starts_with(|it: char| it.is_ascii_uppercase()))
}

/// The `$name` or `$(..)` with which `text` starts, and the rest.
pub(super) fn hole(text: Piece<'_>) -> Read<(Piece<'_>, Piece<'_>)> {
    let (mut depth, name) = (0, text.split_at(1).1.take(is_in_name).0.text.len());
    let closes = |&(_, letter): &(usize, char)| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ')' && depth == 0
    };
    match text.text.char_indices().find(closes) {
        _ if name > 0 => Ok(text.split_at(1 + name)),
        Some((end, _)) if text.text.starts_with("$(") => Ok(text.split_at(end + 1)),
        _ => text.split_at(1).0.fail("expected a name after `$`, or an expression in parentheses"),
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        ir: &'a Ir,
        language: &'a Language,
        text: &'a str,
        is_lowering: bool,
    ) -> Self {
        Self { ir, language, text, is_lowering, types: Vec::new() }
    }

    /// Whether the statement has `word`, other than as a part of a longer one.
    fn mentions(&self, word: &str) -> usize {
        let is_whole = |&(at, _): &(usize, &str)| {
            !self.text[..at].ends_with(is_in_name)
                && !self.text[at + word.len()..].starts_with(is_in_name)
        };
        self.text.match_indices(word).filter(is_whole).count()
    }

    /// Gives the variable `name` the first of `probes` that nothing else in the statement is.
    fn declare(&mut self, name: Piece<'_>, range: TypeRange, probes: Vec<Type>) -> Read<Type> {
        let listed = |ty: Type| match &range {
            TypeRange::Listed { .. } => self
                .text
                .lines()
                .next()
                .map_or(0, |first| first.matches(self.ir.describe_type(ty)).count()),
            // `where $T: float` may itself spell one.
            _ => 0,
        };
        let is_free = |&ty: &Type| {
            self.types.iter().all(|(_, taken)| *taken != ty)
                && self.mentions(self.ir.describe_type(ty)) <= listed(ty)
        };
        let Some(probe) = probes.into_iter().find(is_free) else {
            return name.fail(format!(
                "`{}` needs a type to stand for that the rule does not use otherwise",
                name.text
            ));
        };
        self.types.push((TypeVariable { name: Name::new(name.text), range }, probe));
        Ok(probe)
    }

    /// Reads `$T: float, $U: !fx.q<8, 4> | !fx.q<16, 8>`.
    pub(super) fn ranges(&mut self, mut rest: Piece<'_>) -> Read<()> {
        while !rest.text.is_empty() {
            let Some((name, tail)) =
                rest.around(":").filter(|(name, _)| is_type_variable(name.text))
            else {
                return rest.fail("expected a type variable and what it may be, as in `$T: float`");
            };
            let (range, next) = tail.take(|it| it != '$');
            let mut range = Piece { text: range.text.trim_end().trim_end_matches(','), ..range };
            match range.text {
                "integer" => self.integer(name),
                "float" => {
                    let widest_first = self.language.floats.iter().copied().take(3).rev().collect();
                    self.declare(name, TypeRange::Float, widest_first)
                }
                _ => {
                    let mut samples = Vec::new();
                    while let Some((first, others)) = range.around("|") {
                        samples.push(self.ty(first)?);
                        range = others;
                    }
                    let is_open = range.text == ".." && !samples.is_empty();
                    if !is_open {
                        samples.push(self.ty(range)?);
                    }
                    self.declare(
                        name,
                        TypeRange::Listed { types: samples.clone(), is_open },
                        samples,
                    )
                }
            }?;
            rest = next;
        }
        Ok(())
    }

    fn integer(&mut self, name: Piece<'_>) -> Read<Type> {
        self.declare(name, TypeRange::Integer, WIDTH_PROBES.map(Type::int).collect())
    }

    /// The probe of a type variable. One that is new stands for an integer type.
    fn probe(&mut self, name: Piece<'_>, may_be_new: bool) -> Read<Type> {
        match self.types.iter().find(|(known, _)| known.name.as_str() == name.text) {
            Some(&(_, probe)) => Ok(probe),
            None if may_be_new => self.integer(name),
            None => name.fail(format!("`{}` is not in the ops that the rule matches", name.text)),
        }
    }

    fn ty(&self, text: Piece<'_>) -> Read<Type> {
        let ((start, end), (before, after)) =
            (&self.language.frame.around_ops, &self.language.frame.around_type);
        let whole = format!("{start}{before}{}{after}\n{end}", text.text);
        let fragment = self
            .ir
            .read_fragment(self.language.frame.language, &whole)
            .or_else(|(_, message)| text.fail(message))?;
        let result =
            fragment.module_ops().into_iter().find_map(|op| fragment.results(op).first().copied());
        result.map_or_else(|| text.fail("expected a type"), |result| Ok(fragment.type_of(result)))
    }

    /// Reads `FROM to TO where ..`.
    pub(super) fn type_rule(mut self, line: Piece<'_>) -> Read<TypeRule> {
        if !self.is_lowering {
            return line.fail("only a file that starts with `lower DIALECT` converts types");
        }
        let (line, ranges) =
            line.around(" where ").map_or((line, None), |(line, it)| (line, Some(it)));
        ranges.map_or(Ok(()), |ranges| self.ranges(ranges))?;
        let Some((from, to)) = line.around(" to ") else {
            return line.fail("expected `type FROM to TO`");
        };
        let from = match self.types.iter().position(|(known, _)| known.name.as_str() == from.text) {
            Some(variable) => TypePattern::Variable(variable),
            None => TypePattern::Exact(self.ty(from)?),
        };
        Ok(TypeRule {
            from,
            to: self.ty(to)?,
            types: self.types.into_iter().map(|it| it.0).collect(),
        })
    }

    fn draft<'t>(
        &mut self,
        lines: &[Piece<'t>],
        holes: &mut Vec<Hole<'t>>,
        is_before: bool,
    ) -> Read<Draft<'t>> {
        let (mut draft, mut count) =
            (Draft { text: self.language.frame.around_ops.0.clone(), sources: Vec::new() }, 0);
        for &line in lines {
            let mut rest = line;
            loop {
                let (plain, marked) = rest.take(|it| it != '$' && it != '%');
                draft.push(plain.text, plain);
                if marked.text.is_empty() {
                    break;
                } else if let Some(name) = marked.text.strip_prefix('%') {
                    // A format may want its numbers in order.
                    let (sigil, tail) = marked.split_at(1);
                    draft.push(
                        if name.starts_with(|it: char| it.is_ascii_digit()) { "%." } else { "%" },
                        sigil,
                    );
                    rest = tail;
                    continue;
                }
                let place;
                (place, rest) = hole(marked)?;
                if is_type_variable(place.text) {
                    let probe = self.probe(place, is_before)?;
                    draft.push(self.ir.describe_type(probe), place);
                    continue;
                }
                holes.extend((holes.len() == count).then_some(Hole { place, number: None }));
                draft.push(
                    &holes[count].number.map_or_else(|| format!("%${count}"), |it| it.to_string()),
                    place,
                );
                count += 1;
            }
            draft.text.push('\n');
        }
        draft.text += &self.language.frame.around_ops.1;
        Ok(draft)
    }

    /// Reads ops. Each hole is first taken for an operand, and for a number where that fails.
    pub(super) fn parse<'t>(
        &mut self,
        lines: &[Piece<'t>],
        is_before: bool,
    ) -> Read<(Definition<'a>, Vec<Hole<'t>>)> {
        let (mut holes, mut first_mistake) = (Vec::new(), None::<Mistake>);
        loop {
            let draft = self.draft(lines, &mut holes, is_before)?;
            let (offset, message) =
                match self.ir.read_fragment(self.language.frame.language, &draft.text) {
                    Ok(fragment) => return Ok((fragment, holes)),
                    Err(error) => error,
                };
            let place = draft.place(offset);
            let mistake = Mistake { range: place.range(), message: self.explain(message, lines) };
            // The text that was understood furthest has the real mistake.
            let mistake = first_mistake
                .take()
                .filter(|it| it.range.start >= mistake.range.start)
                .unwrap_or(mistake);
            let taken: Vec<i64> = holes.iter().filter_map(|hole| hole.number).collect();
            let free = NUMBER_PROBES
                .into_iter()
                .find(|it| !taken.contains(it) && self.mentions(&it.to_string()) == 0);
            match holes
                .iter_mut()
                .find(|hole| hole.number.is_none() && hole.place.start >= place.start)
            {
                Some(hole) if free.is_some() => hole.number = free,
                _ => return Err(mistake),
            }
            first_mistake = Some(mistake);
        }
    }

    /// `message` with variables for their probes.
    fn explain(&self, message: String, lines: &[Piece<'_>]) -> String {
        let spelled = |text: String, (variable, probe): &(TypeVariable, Type)| {
            text.replace(
                &format!("`{}`", self.ir.describe_type(*probe)),
                &format!("`{}`", variable.name),
            )
        };
        let op_name = |line: &Piece<'_>| {
            line.around("=").map_or(*line, |it| it.1).word().0.text.contains('.')
        };
        let advice = match self.language.index.is_some() && !lines.iter().any(op_name) {
            true => {
                "; for ops without a dialect's prefix, start the file with a line such as `dialect ll`"
            }
            false => "",
        };
        self.types.iter().fold(message, spelled) + advice
    }
}
