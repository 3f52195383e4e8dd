//! How far each bit of a term is settled when operands are loose.

use phiral_arithmetic::{Float, FloatClass, Int, Node, Primitive};

use crate::{Quality, Word};

/// The value of a term in this execution, and what others could make of it.
#[derive(Clone)]
pub(super) struct Known {
    pub(super) bits: Int,
    /// At least the bits that another execution could change.
    pub(super) loose: Int,
    /// At most those loose bits that are undef: each may be anything, whatever the others are.
    pub(super) free: Int,
    /// The inputs that the free bits come from. Two values with one source may be tied.
    sources: u64,
    /// Whether it is an input that varies with an undef, though none of its bits is free.
    varies: bool,
}

impl Known {
    pub(super) fn exact(bits: Int) -> Self {
        let none = Int::zero(bits.width());
        Self { bits, loose: none.clone(), free: none, sources: 0, varies: false }
    }

    pub(super) fn choice(width: u32, filler: u64) -> Self {
        let bits = Int::from_digits(width, (0..width.div_ceil(64)).map(|_| filler));
        Self { loose: Int::ones(width), ..Self::exact(bits) }
    }

    /// The part of the input at `index` that the unknown `node` stands for.
    pub(super) fn of_input(
        node: &Node,
        index: usize,
        words: &[Word],
        varies: &dyn Fn(Word) -> bool,
    ) -> Self {
        let digits =
            |digit: fn(&Word) -> u64| Int::from_digits(node.width, words.iter().map(digit));
        let any = |quality| words.iter().any(|word| word.quality == quality);
        match node.parameter % 3 {
            0 => Self {
                bits: digits(|word| word.bits),
                loose: digits(|word| word.loose),
                free: digits(|word| if word.has_undef() { word.loose } else { 0 }),
                sources: 1 << (index % 64),
                varies: words.iter().any(|&word| varies(word)),
            },
            1 => Self {
                loose: any(Quality::MaybePoison).into(),
                ..Self::exact(any(Quality::Poison).into())
            },
            _ => Self::exact(Int::new(32, words[0].object.raw())),
        }
    }

    pub(super) fn is_exact(&self) -> bool {
        self.loose.is_zero()
    }

    /// The bits that are set in every execution, and those that are set in any.
    fn extremes(&self) -> (Int, Int) {
        (&self.bits & &!&self.loose, &self.bits | &self.loose)
    }

    /// An argument of `node` that is not among `values` yet, and that it cannot do without.
    pub(super) fn next_needed(node: &Node, values: &[Option<Self>]) -> Option<usize> {
        let arguments = node.arguments();
        let needed = match (node.primitive, &values[*arguments.first()? as usize]) {
            (_, None) | (Primitive::Approximate, _) => &arguments[..1],
            (Primitive::Select, Some(it)) if it.is_exact() => {
                &arguments[1 + usize::from(it.bits.is_zero())..][..1]
            }
            (Primitive::WithNan, Some(it)) if !is_nan(node, &it.bits) => &arguments[..1],
            _ => arguments,
        };
        needed.iter().map(|&at| at as usize).find(|&at| values[at].is_none())
    }

    /// The value of `node`, whose needed arguments are among `values`.
    pub(super) fn computed(node: &Node, values: &[Option<Self>]) -> Self {
        let known = |index: usize| values[*node.arguments().get(index)? as usize].as_ref();
        let first = known(0).expect("the first argument is always needed");
        // The first stands in for one that is not needed.
        let arguments = [0, 1, 2].map(|index| known(index).unwrap_or(first));
        let (bits, count) = (arguments.map(|it| &it.bits), node.arguments().len());
        let mut result =
            Self::exact(node.evaluate(&bits[..count]).unwrap_or_else(|| Int::zero(node.width)));
        let arguments = &arguments[..count];
        match (node.primitive, arguments) {
            (Primitive::Approximate, _) => result.loose = Int::ones(node.width),
            _ if arguments.iter().all(|it| it.is_exact()) => {}
            (Primitive::Varies, [a]) => {
                result.bits = (a.varies || !a.free.is_zero()).into();
                result.loose = !&result.bits;
            }
            (Primitive::Select, [condition, a, b]) if condition.is_exact() => {
                return Self::clone(if condition.bits.is_zero() { b } else { a });
            }
            (Primitive::Select, [_, a, b]) => {
                result.loose = &(&a.loose | &b.loose) | &(&a.bits ^ &b.bits);
            }
            (Primitive::WithNan, [a, b]) if a.is_exact() => {
                result.loose = if is_nan(node, &a.bits) { b } else { a }.loose.clone();
            }
            _ if let Some(format) = node.format() => {
                // Which quiet NaN an operand is makes no difference.
                let quiet = Int::from(Float::nan(format));
                let is_float =
                    !matches!(node.primitive, Primitive::FromSigned | Primitive::FromUnsigned);
                let is_settled = |(index, it): (usize, &&Self)| {
                    let is_float = is_float && (index == 0 || node.primitive != Primitive::FScale);
                    it.is_exact() || is_float && &it.extremes().0 & &quiet == quiet
                };
                if node.primitive == Primitive::WithNan
                    || !arguments.iter().enumerate().all(is_settled)
                {
                    result.loose = Int::ones(node.width);
                }
            }
            _ => {
                let (a, b) = (arguments[0], arguments[arguments.len() - 1]);
                let (loose, free) = masks(node, a, b);
                let are_tied = arguments.len() > 1 && a.sources & b.sources != 0;
                if let Some(free) = free.filter(|free| !are_tied && !free.is_zero()) {
                    (result.free, result.sources) = (free, a.sources | b.sources);
                }
                result.loose = loose;
            }
        }
        result
    }
}

fn is_nan(node: &Node, bits: &Int) -> bool {
    let float =
        node.format().zip(bits.to_u128()).map(|(format, bits)| Float::from_bits(format, bits));
    float.is_some_and(|float| float.is(FloatClass::NAN))
}

/// The loose and the free bits of an integer primitive on `a`, or on `a` and `b`.
fn masks(node: &Node, a: &Known, b: &Known) -> (Int, Option<Int>) {
    use Primitive::*;
    let all = Int::ones(node.width);
    // For a primitive that only moves bits.
    let moved = |first: &Int, second: &Int| node.evaluate(&[first, second]).unwrap_or(all.clone());
    let ((a_least, a_most), (b_least, b_most)) = (a.extremes(), b.extremes());
    match node.primitive {
        Not => (a.loose.clone(), Some(a.free.clone())),
        Frozen => (a.loose.clone(), None),
        Extract | ZExt | ReverseBits | Concat => {
            (moved(&a.loose, &b.loose), Some(moved(&a.free, &b.free)))
        }
        Shl | LShr | AShr | SExt if b.is_exact() || node.primitive == SExt => {
            let copies = matches!(node.primitive, AShr | SExt) && a.loose.is_negative();
            (moved(&a.loose, &b.bits), (!copies).then(|| moved(&a.free, &b.bits)))
        }
        And => (
            &(&a.loose & &b_most) | &(&b.loose & &a_most),
            Some(&(&a.free & &(&b_least | &b.free)) | &(&b.free & &a_least)),
        ),
        Or => (
            &(&a.loose & &!&b_least) | &(&b.loose & &!&a_least),
            Some(&(&a.free & &(&!&b_most | &b.free)) | &(&b.free & &!&a_most)),
        ),
        Xor => (&a.loose | &b.loose, Some(&a.free | &b.free)),
        Mul if a_most.is_zero() || b_most.is_zero() => (Int::zero(node.width), None),
        Add | Sub | Mul => {
            let is_free = node.primitive != Mul && (a.free.is_ones() || b.free.is_ones());
            (&all << (&a.loose | &b.loose).trailing_zeros(), is_free.then_some(all))
        }
        Equal => {
            let surely_differ = &(&a.bits ^ &b.bits) & &!&(&a.loose | &b.loose);
            (surely_differ.is_zero().into(), None)
        }
        ULess => {
            let is_less = |a: &Int, b: &Int| a.compare(b, false).is_lt();
            ((is_less(&a_least, &b_most) != is_less(&a_most, &b_least)).into(), None)
        }
        _ => (all, None),
    }
}
