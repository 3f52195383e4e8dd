//! Enough of the C library for small programs. Nothing here reaches the host but standard output.

mod format;

use phiral_sdk::Symbol;
use phiral_sdk::semantics::{Cell, Scalar, Step, Stop, Storage, Word};

use crate::compute::{Compute, Site, Values, Words};
use crate::{access, intrinsics};

/// Other functions whose meaning a compiler may know. Each stands for the names that it starts.
const WELL_KNOWN: &str = "__ mem str stp wcs wmem bcopy bzero bcmp ato ffs fls put fput fwrite fprintf printf \
    sprintf snprintf vprintf vfprintf vsprintf vsnprintf fiprintf iprintf siprintf malloc calloc realloc valloc free \
    posix_memalign aligned_alloc abs labs llabs cabs fabs sqrt cbrt hypot sin cos tan asin acos atan exp log ilogb pow \
    erf tgamma lgamma floor ceil trunc round rint lrint llrint lround llround nearbyint fmin fmax fmod fdim fma frexp \
    ldexp modf scalb copysign remainder remquo nan nextafter nexttoward exit \
    isal isascii isblank iscntrl isdigit isgraph isinf islower isnan isprint ispunct isspace isupper isw isxdigit \
    toascii tolower toupper tow";

/// The functions that mean what the intrinsics of their names do, without their suffixes.
const MATHEMATICAL: &str = "fabs copysign fmod fma fmin fmax ldexp floor ceil trunc round roundeven rint nearbyint \
    lround llround lrint llrint sqrt sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 pow";

/// An allocation of more fails.
const LARGEST_ALLOCATION: u64 = 1 << 46;
const HEAP_ALIGNMENT: u64 = 16;

pub(crate) fn is_well_known(name: &str) -> bool {
    let is_mangled_allocator = ["_Zn", "_Zd"].iter().any(|prefix| name.starts_with(prefix));
    is_mangled_allocator || WELL_KNOWN.split(' ').any(|prefix| name.starts_with(prefix))
}

pub(crate) fn is_standard_output(symbol: Symbol) -> bool {
    matches!(symbol.text(), b"stdout" | b"__stdoutp")
}

/// The functions that end the program, and whether each runs its destructors first.
pub(crate) fn ending(name: &str) -> Option<bool> {
    matches!(name, "exit" | "_exit" | "_Exit" | "quick_exit").then(|| name == "exit")
}

/// Whether `symbol` is part of the library as it is modelled.
pub(crate) fn defines(symbol: Symbol) -> bool {
    let name = std::str::from_utf8(symbol.text()).unwrap_or_default();
    let is_mathematical = |name: &str| MATHEMATICAL.split_whitespace().any(|known| known == name);
    is_standard_output(symbol)
        || name == "abort"
        || ending(name).is_some()
        || function(name).is_some()
        || is_mathematical(name)
        || name.strip_suffix(['f', 'l']).is_some_and(is_mathematical)
}

/// One call to a library function.
struct Call<'a, 'b> {
    step: &'a mut Step<'b>,
    arguments: Values<'a>,
    /// The bits that the result has.
    mask: u64,
}

type Function = fn(&mut Call<'_, '_>) -> Result<Word, Stop>;

/// The model of a function, and which argument is its stream if it has one.
pub(crate) fn find(site: &Site<'_>, name: &str) -> Result<Option<(Compute, Option<usize>)>, Stop> {
    if let Some(compute) = mathematical(site, name) {
        return Ok(Some((compute, None)));
    }
    let Some((pattern, stream, function)) = function(name) else { return Ok(None) };
    let is_word = |&ty| site.leaf(ty).is_ok_and(|leaf| leaf.words() == 1);
    let fixed = &site.operands[..site.operands.len().min(pattern.trim_end_matches('.').len() - 1)];
    let returns = is_word(&site.result);
    if !site.matches(pattern) || !fixed.iter().all(is_word) || !returns && !site.matches("v.") {
        return Ok(None);
    }
    let mask = if returns { site.output()?.mask(0) } else { 0 };
    let compute: Compute = Box::new(move |step, arguments| {
        let word = function(&mut Call { step, arguments, mask })?;
        Ok(Words::from_iter(returns.then_some(Word { bits: word.bits & mask, ..word })))
    });
    Ok(Some((compute, stream)))
}

fn mathematical(site: &Site<'_>, name: &str) -> Option<Compute> {
    let suffix = match site.operands.first().and_then(|&ty| phiral_ll::TypeExt::scalar_bits(ty)) {
        Some(32) => "f",
        Some(64) => "",
        _ => "l",
    };
    match name.strip_suffix(suffix).filter(|_| is_well_known(name) && site.matches("*f.")) {
        Some("fmin") => intrinsics::pure(site, "minnum"),
        Some("fmax") => intrinsics::pure(site, "maxnum"),
        Some(name) => intrinsics::pure(site, name),
        None => None,
    }
}

/// The types of a function as [`Site::matches`] spells them, its stream, and its model.
fn function(name: &str) -> Option<(&'static str, Option<usize>, Function)> {
    let (pattern, function): (_, Function) = match name {
        "malloc" | "_Znwm" | "_Znam" => ("pi", |call| {
            call.number(0).and_then(|size| call.allocate(size, HEAP_ALIGNMENT, false))
        }),
        "calloc" => ("pii", |call| {
            let size = call.number(0)?.saturating_mul(call.number(1)?);
            call.allocate(size, HEAP_ALIGNMENT, true)
        }),
        "aligned_alloc" => ("pii", |call| {
            let (align, size) = (call.number(0)?, call.number(1)?);
            call.allocate(
                if align.is_power_of_two() && align < 1 << 32 { size } else { u64::MAX },
                align,
                false,
            )
        }),
        "realloc" => ("ppi", |call| call.reallocate()),
        "free" | "_ZdlPv" | "_ZdaPv" | "_ZdlPvm" | "_ZdaPvm" => {
            ("*p.", |call| call.free().map(|()| Word::new(0)))
        }

        "memcpy" => ("pppi", |call| call.copy(access::copy_apart)),
        "memmove" => ("pppi", |call| call.copy(access::copy)),
        "memset" => ("ppii", |call| {
            let (pointer, length) = (call.word(0), call.number(2)?);
            access::fill(call.step, (pointer, 1), Cell::of(call.arguments[1][0], 0), length)
                .map(|()| pointer)
        }),
        "memcmp" | "bcmp" => {
            ("ippi", |call| call.number(2).and_then(|length| call.compare(length, false)))
        }
        "strcmp" => ("ipp", |call| call.compare(u64::MAX, true)),
        "strncmp" => ("ippi", |call| call.number(2).and_then(|length| call.compare(length, true))),
        "strlen" => ("ip", |call| Ok(Word::new(call.string(0)?.len() as u64))),
        "strcpy" => ("ppp", |call| call.string(1).and_then(|text| call.put_string(0, text))),
        "strcat" => ("ppp", |call| {
            let (end, text) = (call.string(0)?.len(), call.string(1)?);
            call.put_string(end as u64, text)
        }),
        "strchr" => ("ppi", |call| {
            let (text, wanted) = (call.string(0)?, call.number(1)? as u8);
            let found = text.iter().chain(&[0]).position(|&byte| byte == wanted);
            Ok(found.map_or(Word::new(0), |at| call.word(0).offset(at as u64)))
        }),
        "abs" | "labs" | "llabs" => ("ii", |call| {
            let value = call.number(0)?;
            let magnitude = value.min(value.wrapping_neg() & call.mask);
            Ok(if magnitude > call.mask >> 1 { Word::POISON } else { Word::new(magnitude) })
        }),

        "putchar" => ("*i", |call| call.print_character()),
        "putc" | "fputc" => ("*ip", |call| call.print_character()),
        "puts" => {
            ("*p", |call| call.string(0).and_then(|text| call.print(&[&text[..], b"\n"].concat())))
        }
        "fputs" => ("*pp", |call| call.string(0).and_then(|text| call.print(&text))),
        "fwrite" => ("*piip", |call| {
            let (pointer, length) = (call.word(0), call.number(1)?.saturating_mul(call.number(2)?));
            let bytes = (0..length)
                .map(|at| read_byte(call.step, pointer.offset(at)))
                .collect::<Result<Vec<_>, _>>()?;
            call.print(&bytes).map(|_| if length == 0 { Word::new(0) } else { call.word(2) })
        }),
        "fflush" => ("*p", |_| Ok(Word::new(0))),
        "printf" => ("*p.", |call| call.format(0).and_then(|text| call.print(&text))),
        "fprintf" => ("*pp.", |call| call.format(1).and_then(|text| call.print(&text))),
        "sprintf" => ("*pp.", |call| call.format_into(u64::MAX, 1)),
        "snprintf" => ("*pip.", |call| call.number(1).and_then(|room| call.format_into(room, 2))),
        _ => return None,
    };
    let stream = match name {
        "fprintf" | "fflush" => Some(0),
        "putc" | "fputc" | "fputs" | "fwrite" => Some(pattern.len() - 2),
        _ => None,
    };
    Some((pattern, stream, function))
}

/// Prints as `printf` does, with one word for each argument after the format.
pub fn printf(step: &mut Step<'_>, format: &[u8], words: &[Word]) -> Result<(), Stop> {
    let ends = Vec::from_iter(1..=words.len());
    let text = format::format(step, format, Values { words, ends: &ends }, 0)?;
    step.print(&text)
}

fn read_byte(step: &mut Step<'_>, pointer: Word) -> Result<u8, Stop> {
    let mut cell = [Cell::UNDEF];
    step.charge(1)?;
    step.read(pointer, 1, Scalar::integer(8), &mut cell)?;
    if cell[0].object.is_local() {
        step.chose();
    }
    Ok(step.decide(cell[0].word(), "a byte that the C library reads")? as u8)
}

/// The bytes before the first zero, but no more than `most`.
fn read_string(step: &mut Step<'_>, pointer: Word, most: u64) -> Result<Vec<u8>, Stop> {
    let bytes = (0..most).map(|at| read_byte(step, pointer.offset(at)));
    bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
}

pub(crate) fn write_bytes(step: &mut Step<'_>, pointer: Word, bytes: &[u8]) -> Result<(), Stop> {
    step.write(pointer, 1, &bytes.iter().map(|&byte| Cell::new(byte)).collect::<Vec<_>>())
}

impl Call<'_, '_> {
    fn word(&self, index: usize) -> Word {
        self.arguments[index][0]
    }

    fn number(&mut self, index: usize) -> Result<u64, Stop> {
        self.step.decide(self.word(index), "an argument of a library function")
    }

    fn string(&mut self, index: usize) -> Result<Vec<u8>, Stop> {
        read_string(self.step, self.arguments[index][0], u64::MAX)
    }

    /// Writes `text` and a zero at `offset` behind the first argument, and gives that argument.
    fn put_string(&mut self, offset: u64, mut text: Vec<u8>) -> Result<Word, Stop> {
        text.push(0);
        let pointer = self.word(0);
        write_bytes(self.step, pointer.offset(offset), &text).map(|()| pointer)
    }

    fn allocate(&mut self, size: u64, align: u64, zeroed: bool) -> Result<Word, Stop> {
        if size <= LARGEST_ALLOCATION.min(self.mask >> 3) {
            let pointer = self.step.allocate(Storage::Heap, size, align, zeroed)?;
            let is_reachable = pointer.bits + size <= self.mask;
            return if is_reachable {
                Ok(pointer)
            } else {
                Err(Stop::unsupported("a heap that is too large for its pointers"))
            };
        }
        self.step.chose();
        Ok(Word::new(0))
    }

    fn free(&mut self) -> Result<(), Stop> {
        if self.number(0)? == 0 { Ok(()) } else { self.step.free(self.word(0)) }
    }

    fn reallocate(&mut self) -> Result<Word, Stop> {
        let (old, size) = (self.word(0), self.number(1)?);
        let new = self.allocate(size, HEAP_ALIGNMENT, false)?;
        if new.bits != 0 {
            let extent = self.step.extent(old).filter(|extent| extent.alive);
            let kept =
                extent.map_or(0, |extent| (extent.base + extent.size).saturating_sub(old.bits));
            access::copy(self.step, (new, 1), (old, 1), kept.min(size))?;
            self.free()?;
        }
        Ok(new)
    }

    fn copy(
        &mut self,
        copy: fn(&mut Step<'_>, access::Aligned, access::Aligned, u64) -> Result<(), Stop>,
    ) -> Result<Word, Stop> {
        let (to, from, length) = (self.word(0), self.word(1), self.number(2)?);
        copy(self.step, (to, 1), (from, 1), length).map(|()| to)
    }

    fn compare(&mut self, length: u64, ends_at_zero: bool) -> Result<Word, Stop> {
        let (first, second) = (self.word(0), self.word(1));
        for at in 0..length {
            let (a, b) =
                (read_byte(self.step, first.offset(at))?, read_byte(self.step, second.offset(at))?);
            if a != b {
                // C fixes only the sign.
                self.step.chose();
                return Ok(Word::new((i64::from(a) - i64::from(b)) as u64));
            }
            if ends_at_zero && a == 0 {
                break;
            }
        }
        Ok(Word::new(0))
    }

    fn print(&mut self, text: &[u8]) -> Result<Word, Stop> {
        self.step.print(text).map(|()| Word::new(text.len() as u64))
    }

    fn print_character(&mut self) -> Result<Word, Stop> {
        let byte = self.number(0)? as u8;
        self.print(&[byte]).map(|_| Word::new(byte.into()))
    }

    /// What the format at `position` makes of the arguments after it.
    fn format(&mut self, position: usize) -> Result<Vec<u8>, Stop> {
        let format = self.string(position)?;
        format::format(self.step, &format, self.arguments, position + 1)
    }

    fn format_into(&mut self, room: u64, position: usize) -> Result<Word, Stop> {
        let mut text = self.format(position)?;
        let length = Word::new(text.len() as u64);
        if let Some(kept) = room.checked_sub(1) {
            text.truncate(usize::try_from(kept).unwrap_or(usize::MAX));
            self.put_string(0, text)?;
        }
        Ok(length)
    }
}
