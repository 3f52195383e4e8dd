; run: opt -passes=fold
declare void @use(...)

define void @floats() {
  %sum = fadd half 1.5, 0.25
  %infinite = fdiv <2 x float> <float 1.0, float -1.0>, zeroinitializer
  %rounded = sitofp i32 16777217 to float
  %whole = fptosi double -7.9 to i8
  %too_large = fptoui double 256.0 to i8
  %narrow = fptrunc double 0.1 to float
  ; A function may flush a subnormal result to zero.
  %subnormal = fmul double 1.0e-300, 1.0e-10
  %wide = mul i200 1267650600228229401496703205376, 3
  call void (...) @use(half %sum, <2 x float> %infinite, float %rounded, i8 %whole, i8 %too_large, float %narrow, double %subnormal, i200 %wide)
  ret void
}
