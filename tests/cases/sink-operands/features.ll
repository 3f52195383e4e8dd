; run: opt -passes=sink-operands
target triple = "x86_64-unknown-linux-gnu"

define <2 x i32> @sinks_without_avx2(<2 x i32> %x) "target-cpu"="nehalem" {
entry:
  %amount = shufflevector <2 x i32> %x, <2 x i32> poison, <2 x i32> <i32 poison, i32 1>
  br label %use

use:
  %shifted = ashr <2 x i32> %x, %amount
  ret <2 x i32> %shifted
}

define <2 x i32> @stays_with_the_cpus_avx2(<2 x i32> %x) "target-cpu"="haswell" {
entry:
  %amount = shufflevector <2 x i32> %x, <2 x i32> poison, <2 x i32> zeroinitializer
  br label %use

use:
  %shifted = ashr <2 x i32> %x, %amount
  ret <2 x i32> %shifted
}

define <2 x i16> @sinks_narrow_lanes_with_avx2(<2 x i16> %x) "target-cpu"="haswell" {
entry:
  %amount = shufflevector <2 x i16> %x, <2 x i16> poison, <2 x i32> zeroinitializer
  br label %use

use:
  %shifted = ashr <2 x i16> %x, %amount
  ret <2 x i16> %shifted
}

define <2 x i16> @stays_with_implied_avx512bw(<2 x i16> %x) "target-features"="+avx512vbmi" {
entry:
  %amount = shufflevector <2 x i16> %x, <2 x i16> poison, <2 x i32> zeroinitializer
  br label %use

use:
  %shifted = ashr <2 x i16> %x, %amount
  ret <2 x i16> %shifted
}

define <2 x i32> @sinks_once_avx_is_off(<2 x i32> %x) "target-cpu"="haswell" "target-features"="-avx" {
entry:
  %amount = shufflevector <2 x i32> %x, <2 x i32> poison, <2 x i32> zeroinitializer
  br label %use

use:
  %shifted = ashr <2 x i32> %x, %amount
  ret <2 x i32> %shifted
}

define <2 x i8> @stays_with_xop(<2 x i8> %x) "target-features"="+xop" {
entry:
  %amount = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer
  br label %use

use:
  %shifted = ashr <2 x i8> %x, %amount
  ret <2 x i8> %shifted
}

define <2 x i8> @stays_as_no_splat(<2 x i8> %x) {
entry:
  %amount = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  br label %use

use:
  %shifted = ashr <2 x i8> %x, %amount
  ret <2 x i8> %shifted
}
