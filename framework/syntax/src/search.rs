//! Finding several sorts of byte that come too often to start `memchr` for each.

use wide::u8x32;

/// How many bytes are searched at a time.
pub(crate) const WINDOW: usize = 32;

/// Where one of `wanted` stands, in the window of `text` from `start` on. None of them is a space.
#[inline(always)]
pub(crate) fn positions<const N: usize>(
    text: &[u8],
    start: usize,
    wanted: &[u8; N],
) -> impl Iterator<Item = usize> {
    let rest = &text[start..];
    let window = u8x32::from_array(rest.first_chunk().copied().unwrap_or_else(|| padded(rest)));
    let matches =
        wanted.iter().fold(u8x32::ZERO, |all, &it| all | window.simd_eq(u8x32::splat(it)));
    let mut found = matches.to_bitmask();
    std::iter::from_fn(move || {
        let next = (found != 0).then(|| start + found.trailing_zeros() as usize)?;
        found &= found - 1;
        Some(next)
    })
}

#[cold]
fn padded(tail: &[u8]) -> [u8; WINDOW] {
    std::array::from_fn(|index| tail.get(index).copied().unwrap_or(b' '))
}
