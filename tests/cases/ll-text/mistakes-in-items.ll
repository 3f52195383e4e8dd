; run: opt
@a = global i32 1.5
@b = global float 0.1
@c = global x86_fp80 1.0
@d = global [2 x i8] c"abc"
@e = global [2 x i8] [i8 1, i16 2]
@f = global { i8 } <{ i8 1 }>
@g = global <2 x i8> <i8 1>
@h = global i64 zext (i32 1 to i64)
@i = global i1 icmp eq (ptr @a, ptr null)
@j = global i32 ptrtoint (ptr @a to i64)
@k = global ptr* null
@l = global i9000000 0
@m = global <0 x i8> zeroinitializer
@n = global i32
@o = external global i32 0
@p = global i32 0, align 3
@q = internal hidden global i32 0
@r = global ptr addrspace(16777216) null
@99999999999 = global i8 0
declare void @s(void)
declare void @t(i8 range(i8 0, 256))
declare void @u(ptr nounwind)
attributes #0 = { memory(argmem: read, write) }
!0 = !DILocation(line: 1)
!1 = !DILocation(scope: !0, colour: 2)
!2 = !DILocation(scope: !0, column: 65536)
!3 = !DIBasicType(name: "a", name: "b")
!4 = !DIBasicType(flags: DIFlagShiny)
!5 = !DIAssignID()
!6 = !{i32 %x}
!7 = !{!"never closed}
