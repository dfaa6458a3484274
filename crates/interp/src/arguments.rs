//! Arguments for a function that has no caller.

use std::fmt;
use std::hash::BuildHasher;

use chrec_ir::{AttributeFlags, Body, Int, Type};
use rustc_hash::FxBuildHasher;

use crate::float;

/// The size of the buffer behind an [`Argument::Buffer`].
pub const BUFFER_SIZE: u64 = 4096;

/// What is passed for one parameter.
///
/// ```
/// use chrec::interpret::Argument::{Bits, Poison};
///
/// let session = chrec::Session::new("define i8 @f(i8 %x) { ret i8 %x }");
/// let program = session.program()?;
/// assert_eq!(program.observe("@f", &[Bits(259)], 100).result?.to_string(), "3");
/// assert_eq!(program.observe("@f", &[Poison], 100).result?.to_string(), "poison");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    /// These bits, truncated, in each of the parameter's scalars.
    Bits(i128),
    /// Poison.
    Poison,
    /// A pointer into a buffer of small numbers. Arguments with one `number` share their buffer.
    Buffer {
        /// Which buffer.
        number: usize,
        /// How far into it.
        offset: u64,
    },
}

impl fmt::Display for Argument {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Argument::Bits(bits) => bits.fmt(out),
            Argument::Poison => out.write_str("poison"),
            Argument::Buffer { number, offset } => write!(out, "buffer{number}+{offset}"),
        }
    }
}

/// What a buffer holds at first. Read as 32-bit integers, that is numbers from 0 to 15.
///
/// ```
/// let bytes = chrec::interpret::buffer_contents(0);
/// assert_eq!(bytes.len() as u64, chrec::interpret::BUFFER_SIZE);
/// assert!(bytes.iter().all(|&byte| byte < 16));
/// ```
pub fn buffer_contents(number: usize) -> Vec<u8> {
    let word = |index: usize| (mix((number, index)) as u32 % 16).to_le_bytes();
    (0..BUFFER_SIZE as usize / 4).flat_map(word).collect()
}

/// An endless sequence of argument lists for `body`, the same for the same seed: small numbers,
/// the limits of each type, neighbours of one another and of the body's constants, and poison.
///
/// ```
/// use chrec::interpret::{Argument, edge_case_arguments};
///
/// let session = chrec::Session::new("define void @f(i8 %x) { ret void }");
/// let (_, f) = session.program()?.functions().next().unwrap();
/// assert!(edge_case_arguments(f.body, 0).take(500).any(|list| list == [Argument::Bits(-128)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn edge_case_arguments(body: &Body, seed: u64) -> impl Iterator<Item = Vec<Argument>> {
    let constants: Vec<i128> =
        body.values().filter_map(|(value, _)| Some(body.as_int(value)?.signed())).collect();
    (0_u64..).map(move |round| {
        let mut count = 0_u64;
        let mut below = |end: usize| {
            count += 1;
            (mix((seed, round, count)) % end as u64) as usize
        };
        // Loops end soon on small numbers, so some rounds have nothing else.
        let only_small = round % 2 == 0;
        // Loops also end soon on numbers that lie together, and there a counter can wrap.
        let shared_centre = (round % 4 == 3).then(|| below(3));
        let mut shared_buffer = None;
        let mut arguments: Vec<Argument> = Vec::new();
        for (position, parameter) in body.parameters().enumerate() {
            let data = body.get(parameter);
            let may_be_poison = round > 0 && !data.has(AttributeFlags::NOUNDEF);
            arguments.push(match data.ty.scalar() {
                _ if may_be_poison && below(24) == 0 => Argument::Poison,
                Type::Pointer(_) => {
                    let may_share = !data.has(AttributeFlags::NOALIAS) && round % 3 == 2;
                    let number =
                        if may_share { *shared_buffer.get_or_insert(position) } else { position };
                    let step = 8_u64.max(1 << data.known_align().unwrap_or(0));
                    Argument::Buffer {
                        number,
                        offset: (1024 + below(8) as u64 * step) % BUFFER_SIZE,
                    }
                }
                Type::Float(kind) => {
                    const NUMBERS: [f64; 9] =
                        [0.0, 1.0, 2.5, 7.0, -3.0, -0.0, 1e30, f64::INFINITY, f64::NAN];
                    let number = NUMBERS[below(if only_small { 4 } else { NUMBERS.len() })];
                    Argument::Bits(float::bits(kind.bits(), number) as i128)
                }
                Type::Int(width @ ..=Int::MAX_WIDTH) if !only_small => {
                    let shared =
                        shared_centre.filter(|_| below(4) > 0).map(|centre| [1, 7, 7][centre]);
                    let centre = match (shared.unwrap_or_else(|| below(8)), arguments.last()) {
                        (0, _) => Int::least(width, true).signed(),
                        (1, _) => Int::greatest(width, true).signed(),
                        (2 | 3, Some(&Argument::Bits(previous))) => previous,
                        (4, _) if !constants.is_empty() => constants[below(constants.len())],
                        (5, _) => below(300) as i128,
                        _ => 0,
                    };
                    let distance = [0, 0, 1, -1, 2, -2, 5, -6, 13, -11][below(10)];
                    Argument::Bits(Int::from_signed(width, centre.wrapping_add(distance)).signed())
                }
                _ if round < 12 => Argument::Bits(round as i128 / 2),
                _ => Argument::Bits(below(20) as i128),
            });
        }
        arguments
    })
}

/// Well-spread bits that depend only on `key`.
pub(crate) fn mix(key: impl std::hash::Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(key);
    (hash ^ hash >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 16
}
