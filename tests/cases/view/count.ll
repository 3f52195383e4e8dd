; run: view -passes=mem2reg,cse,dce --format=dot
define i32 @count(ptr %cells, i32 %n, i32 %wanted) {
entry:
  %hits = alloca i32
  %i = alloca i32
  store i32 0, ptr %hits
  store i32 0, ptr %i
  br label %test

test:
  %at = load i32, ptr %i
  %more = icmp slt i32 %at, %n
  br i1 %more, label %body, label %done

body:
  %slot = getelementptr i32, ptr %cells, i32 %at
  %cell = load i32, ptr %slot
  %same = icmp eq i32 %cell, %wanted
  br i1 %same, label %hit, label %step

hit:
  %old = load i32, ptr %hits
  %new = add i32 %old, 1
  store i32 %new, ptr %hits
  br label %step

step:
  %unused = mul i32 %at, %at
  %next = add i32 %at, 1
  store i32 %next, ptr %i
  br label %test

done:
  %result = load i32, ptr %hits
  ret i32 %result
}
