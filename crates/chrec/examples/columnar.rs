//! A query engine's inner loop: `SELECT count(*), sum(…) WHERE …` over columns with nulls.
//!
//! Each query is compiled with the builder, and checked and timed against the same query written by
//! hand in Rust. For times that mean something, run it with `--release`.

use std::error::Error;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::hint::black_box;
use std::time::{Duration, Instant};

use chrec::jit::{
    AttributeFlags, BinaryOp, Builder, Built, CastOp, Function, Intrinsic, Jit, Operand, Predicate,
    Prototype, Type, Variable,
};

const INT: Type = Type::Int(32);
const LONG: Type = Type::Int(64);
/// How many rows are filtered before the host is called for those that are kept.
const BATCH: usize = 1024;

struct Column {
    values: Vec<i32>,
    /// False where the row is null.
    is_valid: Vec<bool>,
}

/// A column as compiled code sees it.
#[repr(C)]
struct ColumnView {
    values: *const i32,
    is_valid: *const bool,
}

/// As in SQL, an operation on a null gives a null.
enum Expr {
    Column(usize),
    Number(i32),
    Arithmetic(BinaryOp, Box<[Expr; 2]>),
    /// The first value, or the second where that is null.
    Coalesce(Box<[Expr; 2]>),
    /// The host's function `tax`.
    Tax(Box<Expr>),
}

struct Query {
    /// A row is kept if all of these comparisons hold, and so none has a null in it.
    filter: Vec<(Expr, Predicate, Expr)>,
    sum: Expr,
}

/// It takes the columns and the number of rows, and gives the count and the sum.
type Arguments = (&'static [ColumnView], usize);
type Totals = (i64, i64);

impl Expr {
    fn calls_host(&self) -> bool {
        match self {
            Expr::Column(_) | Expr::Number(_) => false,
            Expr::Arithmetic(_, pair) | Expr::Coalesce(pair) => pair.iter().any(Expr::calls_host),
            Expr::Tax(_) => true,
        }
    }
}

/// A value that may be null.
struct Nullable {
    value: Operand,
    is_valid: Operand,
}

/// The row that the loop is at.
struct Row<'a> {
    /// The two pointers of each column.
    columns: &'a [[Operand; 2]],
    index: Operand,
}

fn tax_prototype() -> Prototype {
    Prototype::of::<(i32,), i32>("tax")
}

fn build_query(name: &str, query: &Query, column_count: usize) -> Result<Built, Box<dyn Error>> {
    let prototype = Prototype::of::<Arguments, Totals>(name)
        .with_parameter(0, AttributeFlags::NOALIAS | AttributeFlags::READONLY);
    let (mut builder, parameters) = Builder::define(&prototype);
    let (views, row_count) = (&parameters[0], &parameters[2]);

    let view_type = Type::structure([Type::POINTER, Type::POINTER]);
    let mut columns = Vec::new();
    for column in 0..column_count {
        let view = builder.element(view_type.clone(), views, column);
        columns.push([0, 1].map(|field| {
            let address = builder.field(view_type.clone(), &view, field);
            builder.load(Type::POINTER, address)
        }));
    }

    let (count, sum) = (builder.variable(0_i64), builder.variable(0_i64));
    let add_row = |builder: &mut Builder, row: &Row<'_>, is_kept: Operand| {
        let term = build_expr(builder, row, &query.sum);
        let counts = builder.binary(BinaryOp::And, &is_kept, term.is_valid);
        let term = builder.select(counts, term.value, 0);
        add_to(builder, &count, CastOp::ZExt, is_kept);
        add_to(builder, &sum, CastOp::SExt, term);
    };
    if query.sum.calls_host() {
        // The host must see only the rows that are kept.
        for_each_kept_row(&mut builder, &columns, row_count, query, |builder, row| {
            add_row(builder, row, true.into());
        });
    } else {
        // This loop has no branches, and is vectorised.
        builder.for_range(0, row_count, |builder, index| {
            let row = Row { columns: &columns, index };
            let is_kept = build_filter(builder, &row, &query.filter);
            add_row(builder, &row, is_kept);
        });
    }
    let totals = [builder.get(&count), builder.get(&sum)];
    let totals = builder.structure(&totals);
    builder.return_value(totals);
    Ok(builder.try_finish()?)
}

/// A branch on the filter would often be mispredicted. So the numbers of the kept rows are first
/// gathered in an array, a batch at a time.
fn for_each_kept_row(
    builder: &mut Builder,
    columns: &[[Operand; 2]],
    row_count: &Operand,
    query: &Query,
    body: impl FnOnce(&mut Builder, &Row<'_>),
) {
    let kept = builder.stack_slot(LONG.array(BATCH as u64));
    let padded = builder.binary(BinaryOp::Add, row_count, BATCH - 1);
    let batches = builder.binary(BinaryOp::UDiv, padded, BATCH);
    builder.for_range(0, batches, |builder, batch| {
        let start = builder.binary(BinaryOp::Mul, batch, BATCH);
        let end = builder.binary(BinaryOp::Add, &start, BATCH);
        let end = builder.intrinsic(Intrinsic::UMin, &[end, row_count.clone()], LONG);
        let length = builder.variable(0_i64);
        builder.for_range(start, end, |builder, index| {
            let position = builder.get(&length);
            let place = builder.element(LONG, &kept, position);
            builder.store(&index, place);
            let is_kept = build_filter(builder, &Row { columns, index }, &query.filter);
            add_to(builder, &length, CastOp::ZExt, is_kept);
        });
        let length = builder.get(&length);
        builder.for_range(0, length, |builder, position| {
            let place = builder.element(LONG, &kept, position);
            let index = builder.load(LONG, place);
            body(builder, &Row { columns, index });
        });
    });
}

fn add_to(builder: &mut Builder, total: &Variable, extension: CastOp, term: Operand) {
    let (old, term) = (builder.get(total), builder.cast(extension, term, LONG));
    let new = builder.binary(BinaryOp::Add, old, term);
    builder.set(total, new);
}

fn build_filter(
    builder: &mut Builder,
    row: &Row<'_>,
    filter: &[(Expr, Predicate, Expr)],
) -> Operand {
    let mut is_kept = Operand::from(true);
    for (left, predicate, right) in filter {
        let (left, right) = (build_expr(builder, row, left), build_expr(builder, row, right));
        let holds = builder.compare(*predicate, left.value, right.value);
        for condition in [holds, left.is_valid, right.is_valid] {
            is_kept = builder.binary(BinaryOp::And, is_kept, condition);
        }
    }
    is_kept
}

fn build_expr(builder: &mut Builder, row: &Row<'_>, expr: &Expr) -> Nullable {
    match expr {
        Expr::Column(column) => {
            let [values, flags] = &row.columns[*column];
            let value = builder.element(INT, values, &row.index);
            let flag = builder.element(Type::Int(8), flags, &row.index);
            let (value, flag) = (builder.load(INT, value), builder.load(Type::Int(8), flag));
            Nullable { value, is_valid: builder.compare(Predicate::Ne, flag, 0) }
        }
        Expr::Number(number) => Nullable { value: (*number).into(), is_valid: true.into() },
        Expr::Arithmetic(op, pair) => {
            let [left, right] = pair.each_ref().map(|own| build_expr(builder, row, own));
            Nullable {
                value: builder.binary(*op, left.value, right.value),
                is_valid: builder.binary(BinaryOp::And, left.is_valid, right.is_valid),
            }
        }
        Expr::Coalesce(pair) => {
            let [first, second] = pair.each_ref().map(|own| build_expr(builder, row, own));
            Nullable {
                value: builder.select(&first.is_valid, first.value, second.value),
                is_valid: builder.binary(BinaryOp::Or, first.is_valid, second.is_valid),
            }
        }
        Expr::Tax(amount) => {
            let (amount, result) = (build_expr(builder, row, amount), builder.variable(0));
            builder.if_then(&amount.is_valid, |builder| {
                let tax = builder.call_to(&tax_prototype(), &[amount.value]);
                builder.set(&result, tax);
            });
            Nullable { value: builder.get(&result), is_valid: amount.is_valid }
        }
    }
}

fn execute(query: &Function<Arguments, Totals>, table: &Table) -> Result<Totals, chrec::jit::Trap> {
    let views = table.each_ref().map(|column| ColumnView {
        values: column.values.as_ptr(),
        is_valid: column.is_valid.as_ptr(),
    });
    query.call((&views, table[0].values.len()))
}

/// The price, the quantity and the discount of each order.
type Table = [Column; 3];

fn orders(rows: usize) -> Table {
    let mut seeds = 0_u64..;
    let mut random = |limit: u64| {
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        (hasher.hash_one(seeds.next()) % limit) as i32
    };
    [1000, 50, 20].map(|limit| Column {
        values: (0..rows).map(|_| random(limit)).collect(),
        is_valid: (0..rows).map(|_| random(10) != 0).collect(),
    })
}

/// `SELECT count(*), sum(total(price * quantity - coalesce(discount, 0)))
/// WHERE quantity > 10 AND price < 500`
fn revenue(total: fn(Expr) -> Expr) -> Query {
    let [price, quantity, discount] = [0, 1, 2];
    let gross = Expr::Arithmetic(BinaryOp::Mul, Box::new([price, quantity].map(Expr::Column)));
    let discount = Expr::Coalesce(Box::new([Expr::Column(discount), Expr::Number(0)]));
    Query {
        filter: vec![
            (Expr::Column(quantity), Predicate::Sgt, Expr::Number(10)),
            (Expr::Column(price), Predicate::Slt, Expr::Number(500)),
        ],
        sum: total(Expr::Arithmetic(BinaryOp::Sub, Box::new([gross, discount]))),
    }
}

/// The same by hand, with no branches or bounds checks of its own in the loop.
fn revenue_in_rust(table: &Table) -> Totals {
    let [prices, quantities, discounts] =
        table.each_ref().map(|column| column.values.iter().zip(&column.is_valid));
    let (mut count, mut sum) = (0, 0);
    for (((&price, &has_price), (&quantity, &has_quantity)), (&discount, &has_discount)) in
        prices.zip(quantities).zip(discounts)
    {
        let is_kept = has_quantity & (quantity > 10) & has_price & (price < 500);
        let net = price * quantity - if has_discount { discount } else { 0 };
        count += i64::from(is_kept);
        sum += i64::from(if is_kept { net } else { 0 });
    }
    (count, sum)
}

/// The same with `tax` for `total`, in batches. It calls that through a pointer.
fn taxes_in_rust([prices, quantities, discounts]: &Table) -> Totals {
    let (tax, row_count) = (black_box(tax as fn(i32) -> i32), prices.values.len());
    let (mut count, mut sum, mut kept) = (0, 0, [0; BATCH]);
    for start in (0..row_count).step_by(BATCH) {
        let (rows, mut length) = (start..row_count.min(start + BATCH), 0);
        let [batch_prices, batch_quantities] = [prices, quantities]
            .map(|column| column.values[rows.clone()].iter().zip(&column.is_valid[rows.clone()]));
        for (row, ((&price, &has_price), (&quantity, &has_quantity))) in
            rows.zip(batch_prices.zip(batch_quantities))
        {
            kept[length] = row;
            length += usize::from(has_quantity & (quantity > 10) & has_price & (price < 500));
        }
        count += length as i64;
        for &row in &kept[..length] {
            let discount = discounts.values[row] * i32::from(discounts.is_valid[row]);
            sum += i64::from(tax(prices.values[row] * quantities.values[row] - discount));
        }
    }
    (count, sum)
}

fn tax(amount: i32) -> i32 {
    amount / 5
}

fn best_time<T>(mut work: impl FnMut() -> T) -> Duration {
    let mut once = || {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    (0..20).map(|_| once()).min().unwrap_or_default()
}

fn main() -> Result<(), Box<dyn Error>> {
    let table = orders(500_003);
    let mut jit = Jit::new("");
    jit.define_built([tax_prototype().declaration()?])?;
    jit.register("tax", tax)?;

    let mut compare = |name: &str, query: Query, by_hand: fn(&Table) -> Totals| {
        jit.define_built([build_query(name, &query, table.len())?])?;
        let compiled = jit.function::<Arguments, Totals>(name)?;
        let totals = execute(&compiled, &table)?;
        assert_eq!(totals, by_hand(&table));
        let ours = best_time(|| execute(&compiled, &table));
        let rust = best_time(|| by_hand(black_box(&table)));
        println!("{name}: {totals:?} in {ours:.1?}; Rust takes {rust:.1?}");
        Ok::<(), Box<dyn Error>>(())
    };
    compare("revenue", revenue(|net| net), revenue_in_rust)?;
    compare("taxes", revenue(|net| Expr::Tax(Box::new(net))), taxes_in_rust)
}

#[test]
fn runs() {
    main().unwrap();
}
