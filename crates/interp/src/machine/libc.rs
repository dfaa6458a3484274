//! The part of C's library that test programs use.

use chrec_ir::{Flags, FloatOp, Int, Intrinsic, Type};

use super::Machine;
use super::access::Overlap;
use super::intrinsics::fits;
use crate::format::format;
use crate::memory::{Byte, ObjectKind, advanced};
use crate::stop::{Result, Stop, undefined};
use crate::{IrValue, Scalar, Value, float};

impl Machine<'_> {
    /// The result of the function of this name; `None` if the library has none.
    pub(super) fn library_call(
        &mut self,
        name: &str,
        call: &IrValue<'_>,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        if matches!(call.ty, Type::Float(_)) {
            return self.mathematics(name, call, arguments);
        }
        let Ok(arguments) = arguments.iter().map(Value::scalar).collect::<Result<Vec<_>>>() else {
            return Ok(None);
        };
        let number = |number: i128| {
            let width = call.ty.int_width().unwrap_or(32).min(Int::MAX_WIDTH);
            Scalar::new(Int::from_signed(width, number))
        };
        let result = match (name, &arguments[..]) {
            ("printf", &[template, ref rest @ ..]) => {
                let text = self.format(template, rest)?;
                number(self.print(&text)?)
            }
            ("sprintf", &[buffer, template, ref rest @ ..]) => {
                let text = self.format(template, rest)?;
                number(self.write_string(buffer, usize::MAX, &text)?)
            }
            ("snprintf", &[buffer, room, template, ref rest @ ..]) => {
                let (room, text) = (self.size(room)?, self.format(template, rest)?);
                number(self.write_string(buffer, room, &text)?)
            }
            ("puts", &[text]) => {
                let text = self.string(text, usize::MAX)?;
                number(self.print(&[&text[..], b"\n"].concat())?)
            }
            ("putchar", &[character]) => {
                let byte = self.require(character, "the output")?.unsigned() as u8;
                self.print(&[byte])?;
                number(byte.into())
            }
            ("fflush", [_]) => {
                self.output.flush().map_err(|error| Stop::Output(error.kind()))?;
                number(0)
            }
            ("abort" | "__assert_fail", _) => return Err(Stop::Aborted),
            ("exit" | "_exit" | "_Exit", &[status]) => {
                let stop = if name == "exit" { Stop::Exited } else { Stop::ExitedAtOnce };
                return Err(stop(self.require(status, "the exit status")?.signed() as i32));
            }
            ("malloc", &[size]) => self.size(size).map(|size| self.allocate(size, Byte::UNDEF))?,
            ("calloc", &[count, size]) => {
                let size = self.size(count)?.saturating_mul(self.size(size)?);
                self.allocate(size, Byte::new(0))
            }
            ("realloc", &[old, size]) => {
                let new = self.size(size).map(|size| self.allocate(size, Byte::UNDEF))?;
                if !self.require(old, "`realloc`")?.is_zero() && !new.bits.is_zero() {
                    let bytes = self.memory.free(self.memory.with_provenance(old))?;
                    let kept = bytes.len().min(self.size(size)?);
                    self.memory.write(new, kept as u64, 1)?.copy_from_slice(&bytes[..kept]);
                }
                new
            }
            ("free", &[pointer]) => {
                if !self.require(pointer, "`free`")?.is_zero() {
                    self.memory.free(self.memory.with_provenance(pointer))?;
                }
                return Ok(Some(Value::Void));
            }
            ("memcpy", &[to, from, length]) => {
                self.copy(to, from, length, Overlap::Forbidden).and(Ok(to))?
            }
            ("memmove", &[to, from, length]) => {
                self.copy(to, from, length, Overlap::Allowed).and(Ok(to))?
            }
            ("memset", &[to, byte, length]) => self.fill(to, byte, length).and(Ok(to))?,
            ("memcmp" | "bcmp", &[left, right, length]) => {
                let mut difference = 0;
                for offset in 0..self.size(length)? {
                    difference = i128::from(self.byte(left, offset)?)
                        - i128::from(self.byte(right, offset)?);
                    if difference != 0 {
                        break;
                    }
                }
                number(difference)
            }
            ("strlen", &[text]) => number(self.string(text, usize::MAX)?.len() as i128),
            ("strcmp" | "strncmp", &[left, right, ref limit @ ..]) => {
                let limit = limit.first().map_or(Ok(usize::MAX), |&limit| self.size(limit))?;
                number(self.string(left, limit)?.cmp(&self.string(right, limit)?) as i128)
            }
            ("strcpy", &[to, from]) => {
                self.write_string(to, usize::MAX, &self.string(from, usize::MAX)?).and(Ok(to))?
            }
            ("atoi" | "atol", &[text]) => number(leading_number(&self.string(text, usize::MAX)?)),
            ("abs" | "labs" | "llabs", &[value]) => {
                number(self.require(value, "`abs`")?.signed().wrapping_abs())
            }

            _ => return Ok(None),
        };
        Ok(Some(result.into()))
    }

    /// The functions of `math.h`. Most have an intrinsic of their name.
    fn mathematics(
        &mut self,
        name: &str,
        call: &IrValue<'_>,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        float::check_format(call.ty)?;
        let intrinsic = match (name.strip_suffix('f').unwrap_or(name), arguments) {
            ("cbrt", &[Value::Scalar(x)]) => {
                let root = float::number(x).cbrt();
                return Ok(Some(float::rounded(x.width(), Flags::empty(), &[x], root).into()));
            }
            ("fmod", &[Value::Scalar(x), Value::Scalar(y)]) => {
                return Ok(Some(float::binary(FloatOp::Rem, Flags::empty(), x, y).into()));
            }
            ("fmin", _) => Some(Intrinsic::MinNum),
            ("fmax", _) => Some(Intrinsic::MaxNum),
            (stem, _) => Intrinsic::from_keyword(stem),
        };
        match intrinsic {
            Some(intrinsic) if intrinsic.is_lanewise() && fits(intrinsic, call) => {
                self.compute_intrinsic(intrinsic, call, arguments).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn size(&mut self, size: Scalar) -> Result<usize> {
        Ok(usize::try_from(self.require(size, "a size")?.unsigned()).unwrap_or(usize::MAX))
    }

    /// Null if there is no room.
    fn allocate(&mut self, size: usize, fill: Byte) -> Scalar {
        let null = Scalar::new(Int::zero(self.memory.pointer_width));
        self.memory.allocate(ObjectKind::Heap, size as u64, 16, fill).unwrap_or(null)
    }

    fn byte(&self, pointer: Scalar, offset: usize) -> Result<u8> {
        let bytes = self.memory.read(advanced(pointer, offset as u64), 1, 1)?;
        match bytes.and_then(|bytes| bytes[0].scalar().defined()) {
            Some(bits) => Ok(bits.unsigned() as u8),
            None => undefined("the C library reads undef or poison"),
        }
    }

    /// The bytes before the first zero, but at most `limit` of them.
    fn string(&self, pointer: Scalar, limit: usize) -> Result<Vec<u8>> {
        (0..limit)
            .map(|offset| self.byte(pointer, offset))
            .take_while(|byte| *byte != Ok(0))
            .collect()
    }

    /// Writes as much of `text` as fits in `room` with a zero, and gives its whole length.
    fn write_string(&mut self, buffer: Scalar, room: usize, text: &[u8]) -> Result<i128> {
        if let Some(limit) = room.checked_sub(1) {
            let bytes: Vec<Byte> =
                text.iter().take(limit).chain(&[0]).copied().map(Byte::new).collect();
            self.memory.write(buffer, bytes.len() as u64, 1)?.copy_from_slice(&bytes);
        }
        Ok(text.len() as i128)
    }

    fn format(&mut self, template: Scalar, arguments: &[Scalar]) -> Result<Vec<u8>> {
        for &argument in arguments {
            self.require(argument, "the output")?;
        }
        format(&self.string(template, usize::MAX)?, arguments, |text, limit| {
            self.string(text, limit)
        })
    }

    fn print(&mut self, text: &[u8]) -> Result<i128> {
        self.output.write_all(text).map_err(|error| Stop::Output(error.kind()))?;
        Ok(text.len() as i128)
    }
}

fn leading_number(text: &[u8]) -> i128 {
    let text = text.trim_ascii_start();
    let sign = usize::from(matches!(text.first(), Some(b'-' | b'+')));
    let end = sign + text[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    String::from_utf8_lossy(&text[..end]).parse().unwrap_or(0)
}
