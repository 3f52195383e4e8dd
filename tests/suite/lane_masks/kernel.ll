; Each lane walks its own Collatz sequence, and stores whether it reached 1 before passing a limit.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @collatz(ptr addrspace(1) %out, i32 %limit) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = add i32 %lane, 2
  br label %step

step:
  %n = phi i32 [ %start, %entry ], [ %next, %join ]
  %odd = trunc i32 %n to i1
  br i1 %odd, label %grow, label %shrink

grow:
  %tripled = mul i32 %n, 3
  %grown = add i32 %tripled, 1
  store volatile i32 %grown, ptr addrspace(1) %out
  %too.high = icmp ugt i32 %grown, %limit
  br label %join

shrink:
  %half = lshr i32 %n, 1
  %reached = icmp eq i32 %half, 1
  br label %join

join:
  %next = phi i32 [ %grown, %grow ], [ %half, %shrink ]
  %done = phi i1 [ %too.high, %grow ], [ %reached, %shrink ]
  br i1 %done, label %exit, label %step

exit:
  %answer = select i1 %odd, i32 0, i32 %start
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %answer, ptr addrspace(1) %place
  ret void
}
