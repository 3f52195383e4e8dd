// run: opt -passes=lower-to-ll<no-debug-lines> --emit=ll
func.func private @fill(memref<*xf32>, i8 {llvm.signext}) -> memref<2xi1> attributes {llvm.emit_c_interface}
memref.global @flags : memref<2xi1> = dense<[true, false]> {alignment = 8}
memref.global @outside : memref<3xvector<4xf32>>
