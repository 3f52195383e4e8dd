//! `printf`'s formats.

use phiral_ll::{DataLayout, symbols};
use phiral_sdk::Ir;
use phiral_sdk::semantics::{Step, Stop, Word};

use super::read_string;
use crate::compute::Values;

/// The greatest width or precision.
const MOST_COLUMNS: usize = 1 << 15;

/// One `%...`.
#[derive(Default)]
struct Conversion {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    /// The width of an integer argument.
    bits: u32,
    letter: u8,
}

struct Formatter<'a, 'b> {
    step: &'a mut Step<'b>,
    rest: &'a [u8],
    arguments: Values<'a>,
    next: usize,
}

/// `first` is the position of the first argument that `format` converts.
pub(super) fn format(
    step: &mut Step<'_>,
    format: &[u8],
    arguments: Values<'_>,
    first: usize,
) -> Result<Vec<u8>, Stop> {
    let (mut formatter, mut text) =
        (Formatter { step, rest: format, arguments, next: first }, Vec::new());
    while let Some(&byte) = formatter.rest.split_off_first() {
        if byte == b'%' {
            let conversion = formatter.conversion()?;
            let converted = formatter.convert(&conversion)?;
            formatter.step.charge(converted.len() as u64)?;
            text.extend(converted);
        } else {
            text.push(byte);
        }
    }
    Ok(text)
}

/// Whether `long` has 32 bits whatever a pointer has, as on Windows.
fn has_narrow_long(ir: &Ir) -> bool {
    let triple = symbols::value(ir, symbols::triple()).and_then(|triple| triple.as_str());
    triple.is_some_and(|it| (it.contains("windows") || it.contains("mingw")) && !it.contains("cyg"))
}

impl<'a> Formatter<'a, '_> {
    fn take(&mut self, letters: &[u8]) -> &'a [u8] {
        let count = self.rest.iter().take_while(|byte| letters.contains(byte)).count();
        self.rest.split_off(..count).unwrap_or_default()
    }

    fn argument(&mut self) -> Result<Word, Stop> {
        if self.next == self.arguments.ends.len() {
            return Err(Stop::undefined("a format asks for more arguments than it has"));
        }
        self.next += 1;
        let &[word] = &self.arguments[self.next - 1] else {
            return Err(Stop::unsupported("formatting a wide argument"));
        };
        self.step.decide(word, "a formatted argument")?;
        Ok(word)
    }

    /// A width or a precision, which `*` takes from the arguments.
    fn count(&mut self) -> Result<i64, Stop> {
        let count = match self.take(b"*") {
            [] => self.take(b"0123456789").iter().fold(0, |count: i64, digit| {
                count.saturating_mul(10).saturating_add((digit - b'0').into())
            }),
            _ => (self.argument()?.bits as i32).into(),
        };
        if count.unsigned_abs() > MOST_COLUMNS as u64 {
            return Err(Stop::unsupported(format!(
                "a width or precision beyond the limit of {MOST_COLUMNS}"
            )));
        }
        Ok(count)
    }

    fn conversion(&mut self) -> Result<Conversion, Stop> {
        let (mut flags, width) = (self.take(b"-+ #0").to_vec(), self.count()?);
        if width < 0 {
            flags.push(b'-');
        }
        let precision =
            if self.take(b".").is_empty() { None } else { usize::try_from(self.count()?).ok() };
        let modifier = self.take(b"hljztLq");
        let letter = self.rest.split_off_first().copied().unwrap_or(b' ');
        let ir = self.step.ir();
        let pointer_bits = DataLayout::of(ir).pointer_bits(0).min(64);
        let bits = match (modifier, letter) {
            (b"", _) | (b"l", b'f' | b'F' | b'e' | b'E' | b'g' | b'G') => Some(32),
            // Before any other letter, a modifier means wide characters or a `long double`.
            _ if !b"diuoxX".contains(&letter) => None,
            (b"hh", _) => Some(8),
            (b"h", _) => Some(16),
            (b"l", _) if has_narrow_long(ir) => Some(32),
            (b"l" | b"z" | b"t", _) => Some(pointer_bits),
            (b"ll" | b"j", _) => Some(64),
            _ => None,
        };
        let Some(bits) = bits else {
            let (modifier, letter) = (modifier.escape_ascii(), letter.escape_ascii());
            return Err(Stop::unsupported(format!("the format `%{modifier}{letter}`")));
        };
        Ok(Conversion { flags, width: width.unsigned_abs() as usize, precision, bits, letter })
    }

    fn convert(&mut self, conversion: &Conversion) -> Result<Vec<u8>, Stop> {
        Ok(match conversion.letter {
            b'%' => vec![b'%'],
            b'c' => conversion.padded("", &[self.argument()?.bits as u8], false),
            b's' => {
                let (pointer, most) =
                    (self.argument()?, conversion.precision.map_or(u64::MAX, |most| most as u64));
                conversion.padded("", &read_string(self.step, pointer, most)?, false)
            }
            b'p' => {
                let pointer = self.argument()?;
                if pointer.object.is_local() {
                    self.step.chose();
                }
                let text = if pointer.bits == 0 {
                    "(nil)".to_owned()
                } else {
                    format!("{:#x}", pointer.bits)
                };
                conversion.padded("", text.as_bytes(), false)
            }
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => conversion.integer(self.argument()?.bits),
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => {
                conversion.float(f64::from_bits(self.argument()?.bits))
            }
            letter => {
                return Err(Stop::unsupported(format!("the format `%{}`", letter.escape_ascii())));
            }
        })
    }
}

impl Conversion {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        let signs = [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")];
        signs.into_iter().find_map(|(applies, sign)| applies.then_some(sign)).unwrap_or_default()
    }

    fn padded(&self, prefix: &str, body: &[u8], takes_zeros: bool) -> Vec<u8> {
        let (prefix, missing) =
            (prefix.as_bytes(), self.width.saturating_sub(prefix.len() + body.len()));
        let mut text = if self.has(b'-') {
            [prefix, body, &vec![b' '; missing]].concat()
        } else if self.has(b'0') && takes_zeros {
            [prefix, &vec![b'0'; missing], body].concat()
        } else {
            [&vec![b' '; missing], prefix, body].concat()
        };
        if self.letter.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        text
    }

    fn integer(&self, bits: u64) -> Vec<u8> {
        let unused = 64 - self.bits;
        let (signed, unsigned) = ((bits << unused) as i64 >> unused, bits << unused >> unused);
        let (prefix, digits) = match self.letter {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            b'u' => ("", unsigned.to_string()),
            b'o' => ("", format!("{unsigned:o}")),
            _ => (if self.has(b'#') && unsigned != 0 { "0x" } else { "" }, format!("{unsigned:x}")),
        };
        let digits = digits.trim_start_matches('0');
        let leading_zero = if self.letter == b'o' && self.has(b'#') { digits.len() + 1 } else { 0 };
        let least = self.precision.unwrap_or(1).max(leading_zero);
        self.padded(prefix, format!("{digits:0>least$}").as_bytes(), self.precision.is_none())
    }

    fn float(&self, value: f64) -> Vec<u8> {
        let (sign, value) = (self.sign(value.is_sign_negative()), value.abs());
        if !value.is_finite() {
            return self.padded(sign, if value.is_nan() { b"nan" } else { b"inf" }, false);
        }
        let (style, precision) = (self.letter.to_ascii_lowercase(), self.precision.unwrap_or(6));
        let decimals = if style == b'g' { precision.max(1) - 1 } else { precision };
        let scientific = format!("{value:.decimals$e}");
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
        let exponent: i64 = exponent.parse().unwrap_or(0);
        let (mut digits, suffix) = match style {
            b'f' => (format!("{value:.decimals$}"), String::new()),
            b'g' if (-4..=decimals as i64).contains(&exponent) => {
                (format!("{value:.*}", (decimals as i64 - exponent) as usize), String::new())
            }
            _ => (mantissa.to_owned(), format!("e{exponent:+03}")),
        };
        if self.has(b'#') && !digits.contains('.') {
            digits.push('.');
        } else if style == b'g' && !self.has(b'#') && digits.contains('.') {
            digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
        }
        self.padded(sign, (digits + &suffix).as_bytes(), true)
    }
}
