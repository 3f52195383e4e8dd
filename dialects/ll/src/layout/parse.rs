//! Reading the data layout string.

use super::{Alignment, DataLayout, PointerLayout};

type Parsed<T> = Result<T, String>;

impl Default for DataLayout {
    fn default() -> Self {
        let entry = |bits, abi, preferred| Alignment { bits, abi, preferred };
        let natural = |bits: u32| entry(bits, u64::from(bits / 8), u64::from(bits / 8));
        Self {
            big_endian: false,
            program_space: 0,
            alloca_space: 0,
            globals_space: 0,
            integers: vec![natural(8), natural(16), natural(32), entry(64, 4, 8)],
            floats: [16, 32, 64, 128].map(natural).into(),
            vectors: [64, 128].map(natural).into(),
            aggregates: entry(0, 1, 8),
            pointers: vec![PointerLayout { space: 0, alignment: natural(64), index_bits: 64 }],
            native_widths: Vec::new(),
            non_integral: Vec::new(),
        }
    }
}

fn number(text: &str, what: &str, bits: u32) -> Parsed<u32> {
    let digits = text.bytes().all(|byte| byte.is_ascii_digit());
    let value = text.parse().ok().filter(|&value: &u32| digits && value < 1 << bits);
    value.ok_or_else(|| format!("{what} must be a number below 2^{bits}"))
}

fn space(text: &str) -> Parsed<u32> {
    number(text, "an address space", 24)
}

fn width(text: &str) -> Parsed<u32> {
    match number(text, "a size", 24)? {
        0 => Err("a size cannot be zero".into()),
        bits => Ok(bits),
    }
}

fn bytes(text: &str) -> Parsed<u64> {
    let bits = number(text, "an alignment", 16)?;
    if bits < 8 || !bits.is_power_of_two() {
        return Err("an alignment must be a power of two, and at least 8 bits".into());
    }
    Ok((bits / 8).into())
}

fn alignment(bits: u32, abi: u64, preferred: Option<&&str>) -> Parsed<Alignment> {
    let preferred = preferred.map_or(Ok(abi), |text| bytes(text))?;
    if preferred < abi {
        return Err("the preferred alignment is less than the ABI's".into());
    }
    Ok(Alignment { bits, abi, preferred })
}

fn set(table: &mut Vec<Alignment>, entry: Alignment) {
    match table.binary_search_by_key(&entry.bits, |entry| entry.bits) {
        Ok(index) => table[index] = entry,
        Err(index) => table.insert(index, entry),
    }
}

impl DataLayout {
    /// The layout that `text` describes, or what is wrong with it.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut layout = Self::default();
        for item in text.split('-').filter(|_| !text.is_empty()) {
            layout.read_item(item).map_err(|cause| format!("in `{item}`, {cause}"))?;
        }
        Ok(layout)
    }

    fn read_item(&mut self, item: &str) -> Parsed<()> {
        let Some((letter, rest)) = item.split_at_checked(1) else {
            return Err("a letter must come first".into());
        };
        let parts: Vec<&str> = rest.split(':').collect();
        match (letter, parts.as_slice()) {
            ("e" | "E", [""]) => self.big_endian = letter == "E",
            ("P", [number]) => self.program_space = space(number)?,
            ("A", [number]) => self.alloca_space = space(number)?,
            ("G", [number]) => self.globals_space = space(number)?,
            ("S", [align]) => drop(bytes(align)?),
            ("F", [align]) if align.starts_with(['i', 'n']) => drop(bytes(&align[1..])?),
            ("m", ["", "e" | "l" | "o" | "m" | "x" | "w" | "a"]) | ("s", _) => {}
            ("n", ["i", spaces @ ..]) if !spaces.is_empty() => {
                for text in spaces {
                    self.add_non_integral(space(text)?)?;
                }
            }
            ("n", widths) => {
                for text in widths {
                    self.native_widths.push(width(text)?);
                }
            }
            ("i" | "f" | "v", [size, abi, rest @ ..]) if rest.len() <= 1 => {
                let entry = alignment(width(size)?, bytes(abi)?, rest.first())?;
                match letter {
                    "i" if entry.bits == 8 && entry.abi != 1 => {
                        return Err("`i8` must be aligned to 8 bits".into());
                    }
                    "i" => set(&mut self.integers, entry),
                    "f" => set(&mut self.floats, entry),
                    _ => set(&mut self.vectors, entry),
                }
            }
            ("a", ["" | "0", abi, rest @ ..]) if rest.len() <= 1 => {
                let abi = if *abi == "0" { 1 } else { bytes(abi)? };
                self.aggregates = alignment(0, abi, rest.first())?;
            }
            ("p", [name, size, abi, rest @ ..]) if rest.len() <= 2 => {
                let alignment = alignment(width(size)?, bytes(abi)?, rest.first())?;
                self.read_pointer(name, alignment, rest.get(1).copied())?;
            }
            _ => return Err(expected_form(letter)),
        }
        Ok(())
    }

    fn add_non_integral(&mut self, space: u32) -> Parsed<()> {
        if space == 0 {
            return Err("address space 0 cannot be non-integral".into());
        }
        self.non_integral.push(space);
        Ok(())
    }

    fn read_pointer(
        &mut self,
        name: &str,
        alignment: Alignment,
        index: Option<&str>,
    ) -> Parsed<()> {
        let digits = name.trim_start_matches(['u', 'e']);
        let is_integral = digits.len() == name.len();
        // A name for the address space may follow its number, in parentheses.
        let digits = digits.split_once('(').map_or(digits, |(digits, _)| digits);
        let space = if digits.is_empty() { 0 } else { space(digits)? };
        let index_bits = index.map_or(Ok(alignment.bits), width)?;
        if index_bits > alignment.bits {
            return Err("the index is wider than the pointer".into());
        }
        if !is_integral {
            self.add_non_integral(space)?;
        }
        let pointer = PointerLayout { space, alignment, index_bits };
        match self.pointers.iter_mut().find(|known| known.space == space) {
            Some(known) => *known = pointer,
            None => self.pointers.push(pointer),
        }
        Ok(())
    }
}

fn expected_form(letter: &str) -> String {
    let form = match letter {
        "e" | "E" => "",
        "P" | "A" | "G" => "<address space>",
        "S" => "<alignment>",
        "F" => "<i or n><alignment>",
        "m" => ":<one of e, l, o, m, x, w, a>",
        "i" | "f" | "v" => "<size>:<abi>[:<preferred>]",
        "a" => ":<abi>[:<preferred>]",
        "p" => "[<address space>]:<size>:<abi>[:<preferred>[:<index>]]",
        _ => return format!("`{letter}` specifies nothing"),
    };
    format!("the form must be `{letter}{form}`")
}
