; ModuleID = '<stdin>'
source_filename = "instructions"

%pair = type { i32, [2 x float] }

define i32 @arithmetic(i32 %a, i32 %b, <2 x i64> %v, float %f) {
entry:
  %0 = add nuw nsw i32 %a, %b
  %1 = sub nsw i32 %0, -1
  %2 = mul nuw i32 %1, 2147483647
  %3 = udiv exact i32 %2, 3
  %4 = sdiv i32 %3, %a
  %5 = urem i32 %4, %b
  %6 = srem i32 %5, %b
  %7 = shl nsw <2 x i64> %v, splat (i64 3)
  %8 = lshr exact i32 %6, 1
  %9 = ashr i32 %8, 1
  %both = and i32 %9, %a
  %"either one" = or disjoint i32 %both, 8
  %"1st\0A" = xor i32 %"either one", -1
  %10 = fadd fast float %f, 1.500000e+00
  %11 = fsub nnan ninf float %10, %f
  %12 = fmul reassoc nsz arcp float %11, %f
  %13 = fdiv contract afn float %12, %f
  %14 = frem float %13, %f
  %15 = fneg nsz float %14
  %16 = icmp samesign ult i32 %a, %b
  %17 = fcmp nnan une float %15, 0.000000e+00
  %18 = icmp eq <2 x i64> %7, zeroinitializer
  %19 = select nsz i1 %16, float %f, float %15
  %20 = freeze i32 %"1st\0A"
  ret i32 %20
}

define void @casts(i64 %n, double %d, ptr %p) {
  %a = trunc nuw nsw i64 %n to i8
  %b = zext nneg i8 %a to i33
  %c = sext i33 %b to i128
  %e = fptrunc nnan double %d to half
  %f = fpext half %e to fp128
  %g = fptoui double %d to i32
  %h = fptosi double %d to i32
  %i = uitofp nneg i32 %g to bfloat
  %j = sitofp i32 %h to x86_fp80
  %k = ptrtoint ptr %p to i16
  %l = ptrtoaddr ptr %p to i64
  %m = inttoptr i16 %k to ptr addrspace(3)
  %o = bitcast i64 %n to <2 x float>
  %q = addrspacecast ptr %p to ptr addrspace(1)
  ret void
}

define void @memory(ptr %p, i64 %n, <2 x i64> %lanes) {
  %one = alloca %pair, align 8
  %many = alloca i8, i64 %n, align 16, addrspace(5)
  %error = alloca swifterror ptr, align 8
  %frame = alloca inalloca <{ i32 }>, align 4
  %a = load volatile i32, ptr %p, align 4, !nontemporal !0
  %b = load atomic i32, ptr %p syncscope("agent") acquire, align 4
  store atomic volatile i32 %a, ptr %p seq_cst, align 4
  store %pair { i32 1, [2 x float] [float 1.000000e+00, float 5.000000e-01] }, ptr %one, align 4294967296
  fence syncscope("singlethread") acq_rel
  %c = cmpxchg weak volatile ptr %p, i32 %a, i32 %b release monotonic, align 4
  %d = atomicrmw volatile usub_sat ptr %p, i32 1 monotonic, align 4
  %e = atomicrmw fmaximum ptr %p, float 2.000000e+00 syncscope("wave") seq_cst, align 4
  %f = getelementptr inbounds nuw %pair, ptr %one, i64 0, i32 1, i64 %n
  %g = getelementptr nusw i32, ptr %p, <2 x i64> %lanes
  %h = getelementptr i8, ptr %p
  %i = va_arg ptr %p, double
  ret void
}

define %pair @members(%pair %x, <4 x i8> %v, <vscale x 2 x i8> %s) {
  %a = extractvalue %pair %x, 1, 0
  %b = insertvalue %pair poison, float %a, 1, 1
  %c = extractelement <4 x i8> %v, i64 3
  %d = insertelement <vscale x 2 x i8> %s, i8 %c, i32 0
  %e = shufflevector <4 x i8> %v, <4 x i8> poison, <2 x i32> <i32 3, i32 3>
  %f = shufflevector <4 x i8> %v, <4 x i8> %v, <3 x i32> <i32 7, i32 poison, i32 0>
  %g = shufflevector <vscale x 2 x i8> %d, <vscale x 2 x i8> poison, <vscale x 4 x i32> zeroinitializer
  ret %pair %b
}

define i8 @control(i8 %0, i1 %1) {
  switch i8 %0, label %"a default" [
    i8 0, label %3
    i8 -1, label %3
  ]

3:                                                ; preds = %2, %2
  br i1 %1, label %"a default", label %a.label.that.is.long.enough.to.reach.the.comment.column

"a default":                                      ; preds = %3, %2
  %4 = phi i8 [ 1, %2 ], [ %0, %3 ]
  indirectbr ptr blockaddress(@control, %5), [label %5]

5:                                                ; preds = %"a default"
  ret i8 %4

a.label.that.is.long.enough.to.reach.the.comment.column: ; preds = %a.label.that.is.long.enough.to.reach.the.comment.column, %3
  switch i8 %0, label %a.label.that.is.long.enough.to.reach.the.comment.column [
  ]

never:                                            ; No predecessors!
  unreachable
}

!0 = !{i32 1}
