; passes: inline
; count: 1 @branches in @f
; remark: what follows it must stay in the header of its cycle
; not-run: @f it has tokens
declare void @work()
declare i1 @vote() convergent

define void @branches(i1 %wanted) {
  br i1 %wanted, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @f(i1 %wanted) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  call void @branches(i1 %wanted)
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  %again = call i1 @vote() [ "convergencectrl"(token %heart) ]
  br i1 %again, label %loop, label %done
done:
  ret void
}
