//! The kernels, in a language that both builders are given. Every value is an `i64`.

use chrec::jit::{BinaryOp, Predicate, Prototype};

use Expr::{Length, Number, Var};
use Statement::{For, If, Set, Store, While};

/// It takes an array and its length, and gives what [`RESULT`] holds at its end.
pub struct Kernel(pub Vec<Statement>);

/// The variables, which all start as zero.
pub const VARIABLES: usize = 4;
pub const RESULT: usize = 0;
const I: usize = 1;
const J: usize = 2;
const X: usize = 3;

#[derive(Clone)]
pub enum Expr {
    Number(i64),
    Length,
    Var(usize),
    /// The array's element at this index.
    Load(Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
}

pub struct Condition(pub Expr, pub Predicate, pub Expr);

pub enum Statement {
    Set(usize, Expr),
    /// The index and the value.
    Store(Expr, Expr),
    If(Condition, Vec<Statement>, Vec<Statement>),
    While(Condition, Vec<Statement>),
    /// The variable counts from zero up to the bound.
    For(usize, Expr, Vec<Statement>),
}

impl Kernel {
    pub fn prototype(name: &str) -> Prototype {
        Prototype::of::<(&mut [i64],), i64>(name)
    }
}

/// Makes a kernel with this odd constant in it.
type Maker = fn(i64) -> Kernel;

pub const KERNELS: [(&str, Maker); 8] = [
    ("sum", sum),
    ("scale", scale),
    ("filter", filter),
    ("hash", hash),
    ("stencil", stencil),
    ("matrix", matrix),
    ("collatz", collatz),
    ("search", search),
];

fn sum(constant: i64) -> Kernel {
    Kernel(vec![For(I, Length, vec![add_to_result(at(Var(I)) * Number(constant))])])
}

fn scale(constant: i64) -> Kernel {
    Kernel(vec![For(I, Length, vec![Store(Var(I), at(Var(I)) * Number(constant) + Var(I))])])
}

fn filter(constant: i64) -> Kernel {
    let is_large = Condition(at(Var(I)), Predicate::Sgt, Number(constant));
    Kernel(vec![For(I, Length, vec![If(is_large, vec![add_to_result(at(Var(I)))], vec![])])])
}

fn hash(constant: i64) -> Kernel {
    let mix = Set(X, (Var(RESULT) ^ at(Var(I))) * Number(constant));
    Kernel(vec![For(I, Length, vec![mix, Set(RESULT, Var(X) ^ (Var(X) >> Number(29)))])])
}

fn stencil(constant: i64) -> Kernel {
    let near = |offset| at(Var(I) + Number(offset));
    let smooth = Store(Var(I), (near(0) + near(1) * Number(constant) + near(2)) >> Number(10));
    Kernel(vec![For(I, Length + Number(-2), vec![smooth])])
}

/// The product of a matrix of 32 columns and its own first row.
fn matrix(constant: i64) -> Kernel {
    let term = at(Var(I) * Number(32) + Var(J)) * at(Var(J));
    let row = vec![Set(X, Number(constant)), For(J, Number(32), vec![Set(X, Var(X) + term)])];
    let row = row.into_iter().chain([Set(RESULT, Var(RESULT) ^ Var(X))]).collect();
    Kernel(vec![For(I, Length >> Number(5), row)])
}

fn collatz(constant: i64) -> Kernel {
    let is_odd = Condition(Var(X) & Number(1), Predicate::Ne, Number(0));
    let (rise, fall) = (Set(X, Var(X) * Number(3) + Number(1)), Set(X, Var(X) >> Number(1)));
    let step = vec![If(is_odd, vec![rise], vec![fall]), add_to_result(Number(1))];
    let steps = While(Condition(Var(X), Predicate::Ne, Number(1)), step);
    Kernel(vec![For(I, Length, vec![Set(X, at(Var(I)) + Number(constant)), steps])])
}

/// Looks for each index by bisection, as if the array were sorted.
fn search(constant: i64) -> Kernel {
    let is_below = Condition(at(Var(J) + Var(X)), Predicate::Slt, Var(I) + Number(constant));
    let step =
        vec![If(is_below, vec![Set(J, Var(J) + Var(X))], vec![]), Set(X, Var(X) >> Number(1))];
    let steps = While(Condition(Var(X), Predicate::Sgt, Number(0)), step);
    let start = [Set(J, Number(0)), Set(X, Length >> Number(1))];
    Kernel(vec![For(I, Length, start.into_iter().chain([steps, add_to_result(Var(J))]).collect())])
}

fn at(index: Expr) -> Expr {
    Expr::Load(Box::new(index))
}

fn add_to_result(term: Expr) -> Statement {
    Set(RESULT, Var(RESULT) + term)
}

macro_rules! operators {
    ($($operator:ident $method:ident $op:ident,)*) => {$(
        impl std::ops::$operator for Expr {
            type Output = Expr;

            fn $method(self, right: Expr) -> Expr {
                Expr::Binary(BinaryOp::$op, Box::new([self, right]))
            }
        }
    )*};
}

operators!(Add add Add, Mul mul Mul, BitAnd bitand And, BitXor bitxor Xor, Shr shr LShr,);
