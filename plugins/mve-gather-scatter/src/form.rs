//! Chooses how an access addresses memory, and builds the operands for that.

use phiral_ll::prelude::*;
use phiral_sdk::{Block, Ir, Op, Rewriter, Value};

use crate::access::Access;
use crate::address::{Address, Term};
use crate::incrementing::Incrementing;
use crate::lanes;
use crate::leftovers::Leftovers;

/// MVE's addressing modes.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// `[base, offsets, uxtw #shift]`. The offsets are unsigned and as wide as the register's lanes.
    Offsets { base: Value, offsets: Value, shift: u32 },
    /// `[addresses, #immediate]`, for four words.
    Addresses { addresses: Value, immediate: i32 },
    /// `[phi, #immediate]!`, which also yields the addresses that `phi` takes from `latch`.
    WriteBack { phi: Op, latch: Block, immediate: i32 },
}

impl Form {
    pub(crate) fn statistic(self) -> &'static str {
        match self {
            Self::Offsets { .. } => "accesses by base and offsets",
            Self::Addresses { .. } => "accesses by a vector of addresses",
            Self::WriteBack { .. } => "accesses with write-back",
        }
    }
}

/// Whether an instruction can encode `bytes`: a sign, and a count of words in seven bits.
pub(crate) fn is_immediate(bytes: i32) -> bool {
    bytes % 4 == 0 && (-508..=508).contains(&bytes)
}

/// The best form of `access`, or why it has none.
pub(crate) fn choose(
    ir: &mut Ir,
    access: &Access,
    incrementing: &mut Incrementing<'_>,
    leftovers: &mut Leftovers,
) -> Result<Form, &'static str> {
    access.check()?;
    let address = Address::of(ir, access.pointers);
    if let Some(form) = incrementing.form(ir, access, &address, leftovers) {
        return Ok(form);
    }
    let rw = &mut ir.before(access.call);
    let relative = match address.indexed(rw) {
        Some((term, displacement)) => by_index(rw, access, &address, term, displacement),
        None => by_constants(rw, access, &address),
    };
    let absolute = || (access.lanes == 4).then(|| by_pointers(rw, access));
    relative.or_else(absolute).ok_or("its offsets from one base may not fit the register's lanes")
}

/// The offsets are either bytes or elements.
fn shift_for(access: &Access, stride: i32) -> Option<u32> {
    let element = access.element_bits() as i32 / 8;
    (stride == 1 || stride == element).then(|| stride.trailing_zeros())
}

fn by_index(
    rw: &mut Rewriter<'_>,
    access: &Access,
    address: &Address,
    Term { index, stride }: Term,
    displacement: i32,
) -> Option<Form> {
    let shift = shift_for(access, stride)?;
    // `getelementptr` sign-extends an index and MVE zero-extends an offset. At 32 bits both wrap
    // alike; narrower lanes must hold the whole index, and it must not be negative.
    let bits = lanes::significant_bits(rw, index);
    let offsets = match access.lane_bits() {
        32 if lanes::cast_source(rw, index, Opcode::ZExt).is_none() => {
            lanes::resize(rw, index, 32, Opcode::SExt)
        }
        lane if lane == 32 || bits <= lane && bits < lanes::width(rw, index) => {
            lanes::resize(rw, index, lane, Opcode::ZExt)
        }
        _ => return None,
    };
    Some(Form::Offsets { base: address.base.build(rw, displacement), offsets, shift })
}

fn by_constants(rw: &mut Rewriter<'_>, access: &Access, address: &Address) -> Option<Form> {
    if !address.has_scalar_base(rw) || !address.varying.is_empty() {
        return None;
    }
    let bytes = address.constants.iter().cycle().take(access.lanes as usize);
    let (bits, element) = (access.lane_bits(), access.element_bits() as i32 / 8);
    let encode = |(origin, stride): (i32, i32)| {
        let offset = |&bytes: &i32| {
            let distance = i64::from(bytes) - i64::from(origin);
            let offset = distance / i64::from(stride);
            let fits = distance % i64::from(stride) == 0 && (bits == 32 || offset >> bits == 0);
            fits.then(|| Constant::int(types::int(bits), offset))
        };
        Some((origin, stride, bytes.clone().map(offset).collect::<Option<Vec<_>>>()?))
    };
    // Moving the base to the lowest address brings negative and distant offsets into range.
    let lowest = *address.constants.iter().min()?;
    let choices = [(0, element), (0, 1), (lowest, element), (lowest, 1)];
    let (origin, stride, offsets) = choices.into_iter().find_map(encode)?;
    let offsets = Constant::vector(&offsets).value(rw);
    let base = address.base.build(rw, origin);
    Some(Form::Offsets { base, offsets, shift: stride.trailing_zeros() })
}

/// Four pointers fit one register, however they were computed.
fn by_pointers(rw: &mut Rewriter<'_>, access: &Access) -> Form {
    if access.moves_words() {
        let displaced = Some(Address::displaced(rw, access.pointers));
        let encodable = displaced.filter(|&(_, bytes)| is_immediate(bytes));
        let (addresses, immediate) = encodable.unwrap_or((access.pointers, 0));
        return Form::Addresses { addresses, immediate };
    }
    let offsets = rw.ptrtoint(access.pointers, access.register_type());
    Form::Offsets { base: rw.zero(types::ptr()), offsets, shift: 0 }
}
