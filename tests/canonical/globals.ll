; ModuleID = '<stdin>'
source_filename = "a \22file\22 \\ with ; { define } \C3\A9"
target datalayout = "e-P1-A5-G2"
target triple = "unknown-unknown-unknown"

module asm "first line"
module asm "define void @f() {"

%0 = type { i1 }
%"a name" = type <{ i8, %0 }>
%hidden = type opaque

$variable = comdat any

$"other group" = comdat nodeduplicate

@0 = private unnamed_addr constant [6 x i8] c"a\22\\\0A\FF\00", align 1
@variable = linkonce_odr dso_local thread_local(initialexec) local_unnamed_addr addrspace(2) externally_initialized global %"a name" <{ i8 1, %0 { i1 true } }>, section "s", partition "p", code_model "large", no_sanitize_address, sanitize_memtag, comdat, align 8, !note !0, !note !1 #0
@"needs quotes$" = weak_odr hidden thread_local global i32 0, comdat($"other group")
@imported = external dllimport global %hidden
@maybe = extern_weak global target("spirv.Image", float, 1, 2)
@zeros = common global [1000000000000 x { [0 x i8], {} }] zeroinitializer
@integers = global { i1, i7, i64, i65, i200 } { i1 false, i7 -64, i64 -9223372036854775808, i65 18446744073709551615, i200 -1606938044258990275541962092341162602522202993782792835301 }
@doubles = global [9 x double] [double -0.000000e+00, double 3.000000e-01, double 0x3FE6666666666666, double 1.000000e+100, double 1.234560e+05, double 0x4132D68700000000, double 4.940660e-324, double 0x7FF0000000000000, double 0x7FF4000000000001]
@floats = global { float, float, float, half, bfloat, x86_fp80, fp128, ppc_fp128 } { float 2.500000e-01, float 0x3FB99999A0000000, float 0x7FF4000000000000, half 0xH3C00, bfloat 0xRC000, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000003C90000000000000 }
@vectors = global { <2 x i8>, <2 x float>, <2 x ptr>, <2 x i8> } { <2 x i8> <i8 1, i8 undef>, <2 x float> splat (float 1.000000e+00), <2 x ptr> <ptr @0, ptr @0>, <2 x i8> poison }
@distance = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr addrspace(1) @function to i64), i64 xor (i64 ptrtoint (ptr @0 to i64), i64 1)) to i32)
@inside = global ptr getelementptr inbounds nuw inrange(-8, 16) ([6 x i8], ptr @0, i64 0, i64 2)
@lane = global i32 extractelement (<2 x i32> bitcast (i64 ptrtoint (ptr @0 to i64) to <2 x i32>), i32 ptrtoint (ptr @0 to i32))
@signed = global ptr ptrauth (ptr @0, i32 2, i64 1234, ptr @signed)
@unchecked = global ptr addrspace(1) no_cfi @function
@resume = global ptr addrspace(1) blockaddress(@function, %1)

@plain = internal alias i8, ptr @0
@cast = protected alias i8, addrspacecast (ptr @0 to ptr addrspace(3)), partition "p"

@chosen = ifunc void (), ptr addrspace(1) @resolver

define weak dllexport void @function() unnamed_addr addrspace(1) section "text" partition "p" comdat($variable) align 64 gc "shadow-stack" prefix { i32 } { i32 1 } prologue [1 x i8] c"}" !note !0 {
  call addrspace(0) void @0()
  call addrspace(1) void @function()
  br label %1

1:                                                ; preds = %0
  ret void
}

define ptr addrspace(1) @resolver() addrspace(1) {
  ret ptr addrspace(1) dso_local_equivalent @function
}

declare !note !1 void @elsewhere() addrspace(0)

attributes #0 = { "bss-section"="b" }

!0 = !{}
!1 = distinct !{!1}
