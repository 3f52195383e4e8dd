//! Programs that compute with bytes of which some bits are fixed.

use fastrand::Rng;

const OPCODES: &[&str] = &[
    "add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem",
];

/// A module whose `@f0` applies each binary operation to such bytes, in a loop that varies the rest.
pub fn masks(seed: u64) -> String {
    let (mut random, mut body) = (Rng::with_seed(seed), String::new());
    for (index, opcode) in OPCODES.iter().chain(OPCODES).enumerate() {
        for side in ["x", "y"] {
            let (mut free, mut ones) = (random.i8(..) & random.i8(..), random.i8(..));
            match (side, *opcode) {
                ("y", "shl" | "lshr" | "ashr") => (free, ones) = (free & 7, ones & 7),
                // Neither zero nor minus one.
                ("y", "udiv" | "sdiv" | "urem" | "srem") => {
                    (free, ones) = (free & !0x50, ones & !0x40 | 0x10);
                }
                _ => {}
            }
            body += &format!("  %{side}{index}.free = and i8 %{side}, {free}\n");
            body += &format!("  %{side}{index} = or i8 %{side}{index}.free, {}\n", ones & !free);
        }
        body += &format!("  %r{index} = {opcode} i8 %x{index}, %y{index}\n");
        body += &format!("  %wide{index} = sext i8 %r{index} to i13\n");
    }
    format!(
        "declare i32 @printf(ptr, ...)

define void @f0(i8 %first, i8 %second) {{
entry:
  br label %loop
loop:
  %round = phi i8 [ 0, %entry ], [ %next, %loop ]
  %x = phi i8 [ %first, %entry ], [ %y, %loop ]
  %y = phi i8 [ %second, %entry ], [ %z, %loop ]
{body}  %scaled = mul i8 %y, 77
  %z = add i8 %scaled, %x
  %next = add i8 %round, 1
  %again = icmp ult i8 %next, 8
  br i1 %again, label %loop, label %exit
exit:
  ret void
}}

define i32 @main() {{
  call void @f0(i8 {}, i8 {})
  ret i32 0
}}
",
        random.i8(..),
        random.i8(..) | 1
    )
}
