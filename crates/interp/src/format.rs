//! `printf`'s conversions.

use chrec_ir::Int;

use crate::stop::{Result, undefined, unsupported};
use crate::{Scalar, float};

/// The widest field and the most digits that one conversion may ask for.
const MAX_FIELD: usize = u16::MAX as usize - 8;

/// Everything between a `%` and its conversion's letter.
#[derive(Default)]
struct Field<'a> {
    flags: &'a [u8],
    left_aligned: bool,
    width: usize,
    precision: Option<usize>,
    /// The width in bits of an integer argument.
    size: u32,
}

/// What may fill a field that is aligned to the right.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Padding {
    Spaces,
    ZerosIfAsked,
}

/// Formats `arguments`. `string` reads up to a number of bytes of a C string.
pub(crate) fn format(
    mut template: &[u8],
    arguments: &[Scalar],
    string: impl Fn(Scalar, usize) -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let mut arguments = arguments.iter().copied();
    let mut next = || arguments.next().map_or_else(|| undefined("`printf` lacks an argument"), Ok);
    let mut out = Vec::new();
    loop {
        out.extend(take(&mut template, |byte| byte != b'%'));
        if template.split_off_first().is_none() {
            return Ok(out);
        }
        let field = Field::read(&mut template, &mut next)?;
        match template.split_off_first().copied().unwrap_or(0) {
            b'%' => out.push(b'%'),
            b'c' => field.pad(&mut out, "", &[next()?.bits.unsigned() as u8], Padding::Spaces),
            b's' => {
                let text = string(next()?, field.precision.unwrap_or(usize::MAX))?;
                field.pad(&mut out, "", &text, Padding::Spaces);
            }
            b'p' => {
                let digits = format!("{:x}", next()?.bits.unsigned());
                field.pad(&mut out, "0x", digits.as_bytes(), Padding::Spaces);
            }
            letter if b"diuxXo".contains(&letter) => field.integer(&mut out, letter, next()?.bits),
            letter if b"fFeEgG".contains(&letter) => {
                field.float(&mut out, letter, float::number(next()?))
            }
            letter => return unsupported(format!("`printf`'s `%{}`", letter.escape_ascii())),
        }
    }
}

/// Takes the bytes that pass `test` off the front of `text`.
fn take<'a>(text: &mut &'a [u8], test: impl Fn(u8) -> bool) -> &'a [u8] {
    let length = text.iter().take_while(|&&byte| test(byte)).count();
    text.split_off(..length).unwrap_or_default()
}

impl<'a> Field<'a> {
    fn read(text: &mut &'a [u8], next: &mut impl FnMut() -> Result<Scalar>) -> Result<Field<'a>> {
        let mut number = |text: &mut &[u8]| -> Result<i128> {
            if !take(text, |byte| byte == b'*').is_empty() {
                return Ok(next()?.bits.signed());
            }
            let digits = take(text, |byte| byte.is_ascii_digit()).iter();
            Ok(digits
                .fold(0, |number, digit| (number * 10 + i128::from(digit - b'0')).min(1 << 32)))
        };
        let flags = take(text, |byte| b"-+ #0".contains(&byte));
        let width = number(text)?;
        let precision = if take(text, |byte| byte == b'.').is_empty() { -1 } else { number(text)? };
        if width.unsigned_abs().max(precision.max(0) as u128) > MAX_FIELD as u128 {
            return unsupported("a `printf` field this wide");
        }
        let size = match take(text, |byte| b"hljzt".contains(&byte)) {
            b"hh" => 8,
            b"h" => 16,
            b"" => 32,
            _ => 64,
        };
        let left_aligned = width < 0 || flags.contains(&b'-');
        let (width, precision) = (width.unsigned_abs() as usize, usize::try_from(precision).ok());
        Ok(Field { flags, left_aligned, width, precision, size })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, negative: bool) -> &'static str {
        if negative {
            "-"
        } else if self.has(b'+') {
            "+"
        } else if self.has(b' ') {
            " "
        } else {
            ""
        }
    }

    fn pad(&self, out: &mut Vec<u8>, prefix: &str, text: &[u8], padding: Padding) {
        let room = self.width.saturating_sub(prefix.len() + text.len());
        let (spaces, zeros) = (vec![b' '; room], vec![b'0'; room]);
        let prefix = prefix.as_bytes();
        out.extend(if self.left_aligned {
            [prefix, text, &spaces].concat()
        } else if padding == Padding::ZerosIfAsked && self.has(b'0') {
            [prefix, &zeros, text].concat()
        } else {
            [&spaces, prefix, text].concat()
        });
    }

    fn integer(&self, out: &mut Vec<u8>, letter: u8, value: Int) {
        let value = value.resize(self.size.min(value.width()), false);
        let (number, least) = (value.unsigned(), self.precision.unwrap_or(1));
        let marked = |mark| if self.has(b'#') && number != 0 { mark } else { "" };
        let (prefix, digits) = match letter {
            b'u' => ("", format!("{number:0least$}")),
            b'x' => (marked("0x"), format!("{number:0least$x}")),
            b'X' => (marked("0X"), format!("{number:0least$X}")),
            b'o' => (marked("0"), format!("{number:0least$o}")),
            _ => (
                self.sign(value.is_negative()),
                format!("{:0least$}", value.signed().unsigned_abs()),
            ),
        };
        let digits = if (number, least) == (0, 0) { "" } else { &digits };
        let padding =
            if self.precision.is_none() { Padding::ZerosIfAsked } else { Padding::Spaces };
        self.pad(out, prefix, digits.as_bytes(), padding);
    }

    fn float(&self, out: &mut Vec<u8>, letter: u8, value: f64) {
        let (size, precision) = (value.abs(), self.precision.unwrap_or(6));
        let scientific = |digits: usize| {
            let text = format!("{size:.digits$e}");
            let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
            (mantissa.to_owned(), exponent.parse::<isize>().unwrap_or(0))
        };
        let trimmed = |text: String| {
            if text.contains('.') && !self.has(b'#') {
                text.trim_end_matches('0').trim_end_matches('.').to_owned()
            } else {
                text
            }
        };
        let mut text = match letter.to_ascii_lowercase() {
            _ if value.is_nan() => "nan".to_owned(),
            _ if value.is_infinite() => "inf".to_owned(),
            b'f' => format!("{size:.precision$}"),
            b'e' => {
                let (mantissa, exponent) = scientific(precision);
                format!("{mantissa}e{exponent:+03}")
            }
            _ => {
                let fraction = precision.max(1) - 1;
                let (mantissa, exponent) = scientific(fraction);
                match fraction.checked_add_signed(-exponent).filter(|_| exponent >= -4) {
                    Some(digits) => trimmed(format!("{size:.digits$}")),
                    None => format!("{}e{exponent:+03}", trimmed(mantissa)),
                }
            }
        };
        if letter.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        let padding = if value.is_finite() { Padding::ZerosIfAsked } else { Padding::Spaces };
        self.pad(out, self.sign(value.is_sign_negative()), text.as_bytes(), padding);
    }
}
