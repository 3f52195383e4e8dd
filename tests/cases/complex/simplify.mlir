// run: opt -passes=canonicalize
// Only a flag lets the rounding of a difference be forgotten.
func.func @parts(%z: complex<f32>, %w: complex<f32>) -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>) {
  %x = complex.re %z : complex<f32>
  %y = complex.im %z : complex<f32>
  %r0 = complex.create %x, %y : complex<f32>
  %minus = complex.neg %z : complex<f32>
  %r1 = complex.neg %minus : complex<f32>
  %difference = complex.sub %z, %w : complex<f32>
  %r2 = complex.add %difference, %w : complex<f32>
  %r3 = complex.add %difference, %w fastmath<fast> : complex<f32>
  return %r0, %r1, %r2, %r3 : complex<f32>, complex<f32>, complex<f32>, complex<f32>
}
