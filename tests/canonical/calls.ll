; ModuleID = '<stdin>'
source_filename = "calls"

declare i32 @printf(ptr noalias readonly captures(none), ...)

; Function Attrs: nounwind willreturn memory(none)
declare fastcc noundef range(i8 -1, 2) i8 @sign(i32 signext) #0

declare cc11 void @numbered(ptr sret({ i64, i64 }) align 8 initializes((0, 4), (8, 16)), ptr byval([4 x i8]))

declare riscv_vls_cc(256) nofpclass(nan ninf) float @classes(ptr captures(address_is_null, ret: address, provenance) dereferenceable_or_null(8) "key"="value")

; Function Attrs: allockind("alloc,uninitialized") allocsize(0) memory(read, argmem: readwrite, inaccessiblemem: none) alignstack(16) uwtable(sync) vscale_range(1,16)
declare ptr @allocate(i64, i64 allocalign) #1

declare i32 @personality(...)

declare void @effect()

define void @forward(ptr %callee, ...) {
  musttail call void (ptr, ...) %callee(ptr %callee, ...)
  ret void
}

define void @calls(ptr addrspace(1) %far, float %x) {
  %1 = tail call i32 (ptr, ...) @printf(ptr nonnull dereferenceable(1) null, i32 1, double 2.000000e+00)
  %2 = notail call fastcc noundef i8 @sign(i32 signext %1) #4
  %3 = call nnan float @llvm.sqrt.f32(float %x)
  call addrspace(1) void %far() [ "deopt"(i32 1, float %x), "empty"() ]
  %4 = call i32 asm sideeffect alignstack inteldialect unwind "mov $0, $1\0A\09{ ; }", "=r,r"(i32 %1)
  %5 = call i64 @llvm.read_register.i64(metadata !0)
  callbr void asm "", "!i,!i"()
          to label %next [label %jumped, label %last]

next:                                             ; preds = %0
  ret void

jumped:                                           ; preds = %0
  ret void

last:                                             ; preds = %0
  ret void
}

define void @itanium() personality ptr @personality {
  invoke void @effect()
          to label %done unwind label %pad

done:                                             ; preds = %0
  ret void

pad:                                              ; preds = %0
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [1 x ptr] [ptr @effect]
  resume { ptr, i32 } %caught
}

define void @funclets() personality ptr @personality {
  invoke void @effect()
          to label %done unwind label %dispatch

dispatch:                                         ; preds = %0
  %switch = catchswitch within none [label %handler] unwind label %tidy

handler:                                          ; preds = %dispatch
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done

tidy:                                             ; preds = %dispatch
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller

done:                                             ; preds = %handler, %0
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(read)
declare i64 @llvm.read_register.i64(metadata) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.sqrt.f32(float) #3

attributes #0 = { nounwind willreturn memory(none) }
attributes #1 = { allockind("alloc,uninitialized") allocsize(0) memory(read, argmem: readwrite, inaccessiblemem: none) alignstack=16 uwtable(sync) vscale_range(1,16) "a key"="\22{" "bare" }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(read) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nounwind }

!0 = !{!"sp"}
