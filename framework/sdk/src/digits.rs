//! Numbers as text, for printers. Most of what they write between keywords is the number of a value.

/// Appends `number` in decimal. All digits of a short one are found at once, with no loop.
#[inline(always)]
pub fn push_decimal(out: &mut Vec<u8>, number: u64) {
    if number >= 100_000_000 {
        return push_long_number(out, number);
    }
    let short = number as u32;
    let fours = u64::from(short / 10_000) | u64::from(short % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let pairs = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    let digits = tens | (pairs - 10 * tens) << 8;
    let leading_zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * leading_zeros);
    let end = out.len() + 8 - leading_zeros;
    out.extend_from_slice(&text.to_le_bytes());
    out.truncate(end);
}

#[cold]
#[inline(never)]
fn push_long_number(out: &mut Vec<u8>, number: u64) {
    out.extend_from_slice(number.to_string().as_bytes());
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_print_in_decimal() {
        let powers = (1..20).flat_map(|power| [10_u64.pow(power) - 1, 10_u64.pow(power)]);
        // Each half of eight digits is worked out apart, so these are all its cases.
        for number in (0..10_000).flat_map(|half| [half, half * 10_001]).chain(powers) {
            let mut out = b"%".to_vec();
            super::push_decimal(&mut out, number);
            assert_eq!(out, format!("%{number}").as_bytes());
        }
    }
}
