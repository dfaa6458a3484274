//! Inline assembly that has no instruction. Front ends use it to hide a value from the optimiser.

use chrec_ir::Assembly;
use chrec_syntax::unescape;

use super::scalars::leaves;
use super::{Parts, Translator};
use crate::compiled::{Supported, refuse};

impl Translator<'_> {
    /// An output that shares its register with an input is that input. Any other may hold anything.
    pub(super) fn assembly(
        &mut self,
        assembly: &Assembly,
        data: chrec_ir::Value<'_>,
    ) -> Supported<Parts> {
        if !is_blank(&String::from_utf8_lossy(&unescape(&assembly.code))) {
            return refuse("inline assembly that is not empty");
        }
        let constraints = assembly.constraints.trim_matches('"').split(',');
        let is_result =
            |constraint: &&str| constraint.starts_with('=') && !constraint.contains('*');
        let with_arguments =
            constraints.clone().filter(|own| !is_result(own) && !own.starts_with(['~', '!']));
        let inputs: Vec<_> = with_arguments.zip(data.arguments()).collect();
        let results: Vec<_> = constraints.enumerate().filter(|(_, own)| is_result(own)).collect();

        let mut parts = Parts::new();
        for (index, &(position, _)) in (0..).zip(&results) {
            let ty = if results.len() == 1 { Some(data.ty) } else { data.ty.member(index) };
            let Some(ty) = ty else { return refuse("constraints that do not fit the result") };
            match inputs.iter().find(|(constraint, _)| constraint.parse() == Ok(position)) {
                Some(&(_, &input)) if self.type_of(input) == ty => parts.extend(self.parts(input)?),
                Some(&(_, &input)) => {
                    let (from, value) =
                        (super::Kind::of(self.type_of(input))?, self.scalar(input)?);
                    let bits = self.widened_bits(from, value, 128);
                    parts.push(self.narrowed_bits(bits, 128, super::Kind::of(ty)?));
                }
                None => {
                    parts.extend(leaves(ty)?.into_iter().map(|leaf| self.bits_as(leaf.kind, 0)))
                }
            }
        }
        if parts.len() != leaves(data.ty)?.len() {
            return refuse("constraints that do not fit the result");
        }
        Ok(parts)
    }
}

/// Whether it holds nothing but white space and comments.
fn is_blank(mut code: &str) -> bool {
    loop {
        code = code.trim_start_matches(|letter: char| letter.is_whitespace() || letter == ';');
        let end = match code.as_bytes() {
            [] => return true,
            [b'#', ..] | [b'/', b'/', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return false,
        };
        code = code.split_once(end).map_or("", |(_, rest)| rest);
    }
}
