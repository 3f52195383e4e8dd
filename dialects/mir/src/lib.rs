//! LLVM's machine IR: the `mir` dialect, and the `.mir` files that `llc` reads and writes.
//!
//! A [`Function`] holds blocks of [`Instruction`]s, each an op called `mir.OPCODE`. A block closes
//! with an [`End`], which is no instruction: it holds the block's successors and live-ins.
//!
//! A virtual register is a [`Value`](phiral_sdk::Value). If one instruction defines all of it
//! before every use, it is that op's result. Any other virtual register is a pooled constant, which
//! its definitions and uses all take as an operand. Its type holds its class: see [`class_of`].
//!
//! [`amdgpu`] has what is true of that target alone.

pub mod amdgpu;
mod block;
mod builder;
mod dialect;
mod function;
mod instruction;
mod opcodes;
mod operand;
mod property;
mod register;
mod slots;
mod target;
mod text;

pub use block::{End, first_terminator, instructions};
pub use builder::Builder;
pub use dialect::DIALECT;
pub use function::Function;
pub use instruction::Instruction;
pub use operand::{Flags, Operand, Register, RegisterId};
pub use register::{class_of, clear_kills, low_level_type, register_type, set_class};
pub use target::Target;
pub use text::FORMAT;
