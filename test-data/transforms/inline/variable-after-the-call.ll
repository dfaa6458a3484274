; passes: inline
; Outside the entry block %late would be a dynamic `alloca`, which some targets do not have.
declare void @work(ptr)

define void @branches(i1 %wanted) {
  br i1 %wanted, label %yes, label %done
yes:
  call void @work(ptr null)
  br label %done
done:
  ret void
}

define void @f(i1 %wanted) {
  call void @branches(i1 %wanted)
  %late = alloca i32
  call void @work(ptr %late)
  ret void
}
