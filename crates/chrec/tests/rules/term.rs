//! The notation of the table, as in `(add.nsw x (zext:i4 b))`, and its way to and from IR.

use std::fmt::{self, Write};

use chrec::ir::{BinaryOp, Body, Flags, Op, Type, ValueId};

const FLAGS: [&str; 7] = ["inbounds", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign"];
/// Operations that can take one another's place, and the flags that each may have.
#[rustfmt::skip]
const FAMILIES: &[&[&str]] = &[
    &["add.nuw.nsw", "sub.nuw.nsw", "mul.nuw.nsw", "shl.nuw.nsw", "udiv.exact", "sdiv.exact", "lshr.exact",
      "ashr.exact", "urem", "srem", "and", "or.disjoint", "xor", "smin", "smax", "umin", "umax",
      "uadd_sat", "usub_sat", "sadd_sat", "ssub_sat"],
    COMPARISONS,
    &["zext.nneg", "sext"],
    &["trunc.nuw.nsw"],
    &["fshl", "fshr"],
    &["scmp", "ucmp"],
    &["uadd_with_overflow", "usub_with_overflow", "umul_with_overflow",
      "sadd_with_overflow", "ssub_with_overflow", "smul_with_overflow"],
    &["gep1.inbounds.nuw", "gep4.inbounds.nuw"],
];
#[rustfmt::skip]
const COMPARISONS: &[&str] = &[
    "eq.samesign", "ne.samesign", "ult.samesign", "ule.samesign", "ugt.samesign", "uge.samesign",
    "slt.samesign", "sle.samesign", "sgt.samesign", "sge.samesign",
];

/// A variable, a constant, or an operation with its operands.
#[derive(Clone, PartialEq)]
pub struct Term {
    pub name: String,
    /// The type, where it is written.
    ty: Option<String>,
    flags: Vec<String>,
    operands: Vec<Term>,
}

impl Term {
    pub fn parse(text: &str) -> Term {
        Term::read(&mut text.replace('(', "( ").replace(')', " )").split(' '))
            .expect("there is a term")
    }

    /// `None` at a closing bracket.
    fn read(words: &mut dyn Iterator<Item = &str>) -> Option<Term> {
        match words.next()? {
            ")" => None,
            "(" => {
                let head = Term::word(words.next()?);
                Some(Term { operands: std::iter::from_fn(|| Term::read(words)).collect(), ..head })
            }
            word => Some(Term::word(word)),
        }
    }

    fn word(word: &str) -> Term {
        let mut parts = word.split('.').map(str::to_owned);
        let head = parts.next().unwrap();
        let (name, ty) =
            head.split_once(':').map_or((&*head, None), |(name, ty)| (name, Some(ty.to_owned())));
        Term { name: name.to_owned(), ty, flags: parts.collect(), operands: Vec::new() }
    }

    fn constant(&self) -> Option<i128> {
        self.name.parse().ok()
    }

    fn is_variable(&self) -> bool {
        self.operands.is_empty() && self.constant().is_none()
    }

    fn is_comparison(&self) -> bool {
        COMPARISONS.iter().any(|entry| Term::word(entry).name == self.name)
    }

    fn parts(&self) -> Vec<&Term> {
        std::iter::once(self).chain(self.operands.iter().flat_map(Term::parts)).collect()
    }

    /// Each once, in the order of the function's parameters.
    pub fn variables(&self) -> Vec<&Term> {
        let mut variables: Vec<&Term> =
            self.parts().into_iter().filter(|part| part.is_variable()).collect();
        variables.sort_by_key(|variable| &variable.name);
        variables.dedup();
        variables
    }

    pub fn uses(&self, variable: &Term) -> usize {
        self.parts().iter().filter(|part| part.name == variable.name).count()
    }

    /// `None` for a constant.
    fn own_type(&self) -> Option<String> {
        Some(match &*self.name {
            _ if self.ty.is_some() => return self.ty.clone(),
            _ if self.constant().is_some() => return None,
            "b" | "c" | "overflow" => "i1".to_owned(),
            _ if self.is_comparison() => "i1".to_owned(),
            "p" | "gep1" | "gep4" => "ptr".to_owned(),
            _ => self.operand_type(usize::from(self.name == "select")),
        })
    }

    fn operand_type(&self, position: usize) -> String {
        let peers = match (&*self.name, position) {
            ("gep1" | "gep4", 1) => return "i64".to_owned(),
            ("abs", 1) | ("select", 0) => return "i1".to_owned(),
            ("select", _) => &self.operands[1..],
            _ => &self.operands[..],
        };
        peers.iter().find_map(Term::own_type).unwrap_or("i4".to_owned())
    }

    /// All terms that differ from this in one place.
    pub fn near_misses(&self) -> Vec<Term> {
        self.variants("", &self.variables())
    }

    /// `ty` is the type that the term has to have.
    fn variants(&self, ty: &str, variables: &[&Term]) -> Vec<Term> {
        if let Some(number) = self.constant() {
            let others = match ty[1..].parse::<u32>().unwrap() {
                width @ ..=6 => (-1 << (width - 1)..1 << (width - 1)).collect(),
                _ => vec![
                    0,
                    1,
                    -1,
                    number - 1,
                    number + 1,
                    number - 8,
                    number + 8,
                    number << 8,
                    number >> 8,
                ],
            };
            return others.into_iter().map(|other| Term::word(&other.to_string())).collect();
        }
        if self.is_variable() {
            let peers = variables
                .iter()
                .filter(|&&other| other != self && other.own_type() == self.own_type());
            return peers.map(|&other| other.clone()).collect();
        }
        let mut variants = self.other_heads();
        if let [left, right] = &self.operands[..]
            && self.operand_type(0) == self.operand_type(1)
        {
            variants.push(Term { operands: vec![right.clone(), left.clone()], ..self.clone() });
        }
        for (position, operand) in self.operands.iter().enumerate() {
            for variant in operand.variants(&self.operand_type(position), variables) {
                let mut whole = self.clone();
                whole.operands[position] = variant;
                variants.push(whole);
            }
        }
        variants
    }

    /// The same operands, under another operation of the family or with one flag more or less.
    fn other_heads(&self) -> Vec<Term> {
        let is_own =
            |family: &&&[&str]| family.iter().any(|entry| Term::word(entry).name == self.name);
        let mut terms = Vec::new();
        for &entry in FAMILIES.iter().find(is_own).copied().unwrap_or_default() {
            let Term { name, flags: allowed, .. } = Term::word(entry);
            let toggled =
                if name == self.name { allowed.iter().map(Some).collect() } else { vec![None] };
            for toggled in toggled {
                let is_set = |&flag: &&String| self.flags.contains(flag) != (Some(flag) == toggled);
                terms.push(Term {
                    name: name.clone(),
                    flags: allowed.iter().filter(is_set).cloned().collect(),
                    ..self.clone()
                });
            }
        }
        terms
    }

    /// A function that returns this, of its variables.
    pub fn to_function(&self, name: &str) -> String {
        let parameters: Vec<String> = self
            .variables()
            .iter()
            .map(|own| format!("{} %{}", own.own_type().unwrap(), own.name))
            .collect();
        let mut instructions = Vec::new();
        let (result, ty) = (self.emit(&mut instructions), self.own_type().unwrap());
        let mut text = format!("define {ty} @{name}({}) {{\n", parameters.join(", "));
        for (number, instruction) in instructions.iter().enumerate() {
            writeln!(text, "  %v{number} = {instruction}").unwrap();
        }
        text + &format!("  ret {ty} {result}\n}}\n")
    }

    /// Adds the instructions that are not there yet, and gives the operand that stands for this.
    fn emit(&self, instructions: &mut Vec<String>) -> String {
        if self.operands.is_empty() {
            return if self.is_variable() { format!("%{}", self.name) } else { self.name.clone() };
        }
        let values: Vec<String> =
            self.operands.iter().map(|operand| operand.emit(instructions)).collect();
        let typed: Vec<String> = values
            .iter()
            .enumerate()
            .map(|(at, value)| format!("{} {value}", self.operand_type(at)))
            .collect();
        let (name, flags, all) = (&*self.name, self.flags.join(" "), typed.join(", "));
        let ty = self.own_type().unwrap();
        let instruction = match name {
            "select" => format!("select {all}"),
            "gep1" => format!("getelementptr {flags} i8, {all}"),
            "gep4" => format!("getelementptr {flags} i32, {all}"),
            "result" | "overflow" => {
                format!(
                    "extractvalue {{ {}, i1 }} {}, {}",
                    self.operand_type(0),
                    values[0],
                    u8::from(name == "overflow")
                )
            }
            "scmp" | "ucmp" => format!("call {ty} @llvm.{name}.{ty}.{ty}({all})"),
            _ if self.ty.is_some() => format!("{name} {flags} {all} to {ty}"),
            _ if self.is_comparison() => format!("icmp {flags} {name} {}, {}", typed[0], values[1]),
            _ if BinaryOp::from_keyword(name).is_some() => {
                format!("{name} {flags} {}, {}", typed[0], values[1])
            }
            _ => {
                let result =
                    if name.ends_with("overflow") { format!("{{ {ty}, i1 }}") } else { ty.clone() };
                format!("call {result} @llvm.{}.{ty}({all})", name.replace('_', "."))
            }
        };
        if !instructions.contains(&instruction) {
            instructions.push(instruction.clone());
        }
        format!("%v{}", instructions.iter().position(|own| *own == instruction).unwrap())
    }

    /// What a function of one block returns.
    pub fn of_result(body: &Body, variables: &[&Term]) -> Term {
        Term::of_value(body, body.operand(body.terminator(body.entry()), 0), variables)
    }

    fn of_value(body: &Body, value: ValueId, variables: &[&Term]) -> Term {
        let data = body.get(value);
        let name = match (data.op, data.ty) {
            (Op::Parameter, _) => {
                variables[body.parameters().position(|own| own == value).unwrap()].name.clone()
            }
            (Op::Int, _) => data.as_int().unwrap().signed().to_string(),
            (Op::Binary(op), _) => op.keyword().to_owned(),
            (Op::Compare(predicate), _) => predicate.keyword().to_owned(),
            (Op::Cast(op), Type::Int(width)) => format!("{}:i{width}", op.keyword()),
            (Op::Intrinsic(intrinsic), _) => intrinsic.keyword().replace('.', "_"),
            (Op::Gep, _) => format!("gep{}", data.element().size().unwrap()),
            (op, _) => format!("{op:?}").to_lowercase(),
        };
        let is_set = |flag: &&str| data.flags.contains(Flags::from_keyword(flag).unwrap());
        Term {
            flags: FLAGS.into_iter().filter(is_set).map(str::to_owned).collect(),
            operands: data
                .operands
                .iter()
                .map(|&operand| Term::of_value(body, operand, variables))
                .collect(),
            ..Term::word(&name)
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.name.clone();
        text.extend(self.ty.iter().map(|ty| format!(":{ty}")));
        text.extend(self.flags.iter().map(|flag| format!(".{flag}")));
        text.extend(self.operands.iter().map(|operand| format!(" {operand}")));
        if self.operands.is_empty() { write!(out, "{text}") } else { write!(out, "({text})") }
    }
}
