; run: opt -passes=symbol-dce --stats
%used = type { i32 }
%unused = type { i64 }

$pair = comdat any
$lonely = comdat any

@kept_for_the_linker = internal global %used zeroinitializer
@llvm.used = appending global [1 x ptr] [ptr @kept_for_the_linker], section "llvm.metadata"
@with_its_comdat = linkonce_odr global i8 0, comdat($pair)
@weak_stays = weak global i8 0
@only_described = internal global %unused zeroinitializer
@owner = internal global i8 0
@tied = global i8 0, !associated !1
@imported_in_vain = external global i8

@public_name = alias void (), ptr @aliased
@alias_in_the_comdat = internal alias i8, ptr @with_its_comdat
@unused_name = internal alias void (), ptr @only_aliased

define internal void @aliased() {
  call void @pair()
  ret void
}

define internal void @only_aliased() #0 {
  ret void, !note !2
}

define linkonce_odr void @pair() comdat {
  ret void
}

define linkonce_odr void @lonely() comdat {
  ret void
}

define available_externally void @copy() {
  ret void
}

attributes #0 = { cold }

!notes = !{!0}

!0 = !{ptr @only_described, ptr @aliased, !"text"}
!1 = !{ptr @owner}
!2 = !{!"goes with its only user"}
