; The JIT has one instruction for a rounded average of bytes, and an `and` for a select of zero. The
; sum must not wrap at 255, and an average that rounds down is another operation.

@format = private constant [9 x i8] c"%08x %x\0A\00"
@left = global <4 x i8> <i8 255, i8 254, i8 0, i8 7>
@right = global <4 x i8> <i8 255, i8 255, i8 1, i8 7>

declare i32 @printf(ptr, ...)

define i32 @main() {
  %a = load volatile <4 x i8>, ptr @left
  %b = load volatile <4 x i8>, ptr @right
  %wide.a = zext <4 x i8> %a to <4 x i16>
  %wide.b = zext <4 x i8> %b to <4 x i16>
  %sum = add <4 x i16> %wide.a, %wide.b
  %raised = add <4 x i16> %sum, splat (i16 1)
  %wide.up = lshr <4 x i16> %raised, splat (i16 1)
  %up = trunc <4 x i16> %wide.up to <4 x i8>
  %wide.down = lshr <4 x i16> %sum, splat (i16 1)
  %down = trunc <4 x i16> %wide.down to <4 x i8>
  %is_exact = icmp eq <4 x i8> %up, %down
  %exact = select <4 x i1> %is_exact, <4 x i8> %down, <4 x i8> zeroinitializer
  %first = bitcast <4 x i8> %up to i32
  %second = bitcast <4 x i8> %exact to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %first, i32 %second)
  ret i32 0
}
