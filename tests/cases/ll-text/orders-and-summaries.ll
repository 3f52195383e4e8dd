; run: opt
target datalayout = "A5-G1"

@g = addrspace("G") global i32 0

define i32 @f(i32 %x, i1 %c) {
  %slot = alloca i32, addrspace("A")
  %a = load i32, ptr addrspace(1) @g
  store i32 %x, ptr addrspace(1) @g
  br i1 %c, label %exit, label %exit
exit:
  %b = add i32 %x, %a
  ret i32 %b
  uselistorder i32 %x, { 1, 0 }
  uselistorder label %exit, { 1, 0 }
}

uselistorder ptr addrspace(1) @g, { 1, 0 }
uselistorder_bb @f, %exit, { 1, 0 }

^0 = module: (path: "f.o", hash: (0, 1, 2, 3, 4))
^1 = gv: (guid: 15822663052811949562, summaries: (function: (module: ^0, flags: (linkage: external), insts: 6, params: ((param: 0, offset: [-1, 3])), refs: (readonly ^2))))
^2 = gv: (name: "g")
^3 = flags: 8
