//! The solver against brute force, on nests of two loops with one store and one load.

use std::sync::Arc;

use chrec_analysis::{Code, flow};
use chrec_dependence::{Dependence, DependenceKind, Dependences, Distance, dependences};
use chrec_lower::{Module, read_item, resolve};

/// `a[row * n * i + column * j + rows * n + offset]`, of `size` bytes, in an array of `i16`.
#[derive(Clone, Copy, Debug)]
struct Subscript {
    row: i64,
    column: i64,
    rows: i64,
    offset: i64,
    size: i64,
}

/// `for i in 0..4 { for j in 0..n - shorter { x = load; store } }`
#[derive(Clone, Copy, Debug)]
struct Nest {
    load: Subscript,
    store: Subscript,
    shorter: i64,
    /// `None` if it is a parameter.
    n: Option<i64>,
}

const ROWS: i64 = 4;

impl Subscript {
    fn text(self, name: &str, n: &str) -> String {
        let Subscript { row, column, rows, offset, .. } = self;
        format!(
            "%{name}.i = mul nsw i64 %i, {row}
             %{name}.rows = add nsw i64 %{name}.i, {rows}
             %{name}.row = mul nsw i64 %{name}.rows, {n}
             %{name}.j = mul nsw i64 %j, {column}
             %{name}.sum = add nsw i64 %{name}.row, %{name}.j
             %{name}.index = add nsw i64 %{name}.sum, {offset}
             %{name} = getelementptr inbounds i16, ptr %a, i64 %{name}.index"
        )
    }

    fn bytes(self, n: i64, [i, j]: [i64; 2]) -> std::ops::Range<i64> {
        let start = 2 * ((self.row * i + self.rows) * n + self.column * j + self.offset);
        start..start + self.size
    }
}

impl Nest {
    fn solve(self) -> Dependences {
        let n = self.n.map_or("%n".to_owned(), |n| n.to_string());
        let text = format!(
            "define void @f(ptr %a, i32 %narrow) {{
             entry:
               %n = sext i32 %narrow to i64
               %end = sub nsw i64 {n}, {shorter}
               %any = icmp sgt i64 {n}, {shorter}
               br i1 %any, label %start, label %done
             start:
               br label %outer
             outer:
               %i = phi i64 [ 0, %start ], [ %i.next, %latch ]
               br label %inner
             inner:
               %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
               {load}
               {store}
               %x = load i{load_bits}, ptr %from
               store i{store_bits} 0, ptr %to
               %j.next = add nsw i64 %j, 1
               %more = icmp slt i64 %j.next, %end
               br i1 %more, label %inner, label %latch
             latch:
               %i.next = add nsw i64 %i, 1
               %again = icmp slt i64 %i.next, {ROWS}
               br i1 %again, label %outer, label %done
             done:
               ret void
             }}",
            shorter = self.shorter,
            load = self.load.text("from", &n),
            store = self.store.text("to", &n),
            load_bits = 8 * self.load.size,
            store_bits = 8 * self.store.size,
        );
        let db = salsa::DatabaseImpl::new();
        let module = Module::from_text(&db, &text);
        let read = read_item(&db, module, resolve(&db, module, "@f").expect("it defines @f"));
        let code = Code::new(&db, Arc::clone(&read.function.as_ref().expect("it is valid").body));
        let outer = flow(&db, code).loops.ids().next().expect("it has a loop");
        dependences(&db, code, outer).expect("it has two accesses").clone()
    }

    /// The kind and the distances of each overlap that a run has.
    fn overlaps(self, n: i64) -> Vec<(DependenceKind, [i64; 2])> {
        let mut run = Vec::new();
        for i in 0..ROWS {
            for j in 0..n - self.shorter {
                run.push((false, [i, j], self.load.bytes(n, [i, j])));
                run.push((true, [i, j], self.store.bytes(n, [i, j])));
            }
        }
        let mut found = Vec::new();
        for (position, (first_writes, from, one)) in run.iter().enumerate() {
            for (second_writes, to, other) in &run[position + 1..] {
                let kind = match (first_writes, second_writes) {
                    _ if one.end <= other.start || other.end <= one.start => continue,
                    (false, false) => continue,
                    (true, true) => DependenceKind::Output,
                    (true, false) => DependenceKind::Flow,
                    (false, true) => DependenceKind::Anti,
                };
                found.push((kind, [to[0] - from[0], to[1] - from[1]]));
            }
        }
        found
    }
}

fn covers(dependence: &Dependence, (kind, distances): (DependenceKind, [i64; 2])) -> bool {
    let holds = |(bounds, distance): (&Distance, i64)| {
        bounds.least.is_none_or(|least| least <= distance)
            && bounds.greatest.is_none_or(|greatest| distance <= greatest)
    };
    dependence.kind == kind && dependence.distances.iter().zip(distances).all(holds)
}

/// Nests from a fixed sequence of choices.
fn nests(n: Option<i64>) -> impl Iterator<Item = Nest> {
    let mut state = 1_u64;
    let mut pick = move |choices: &[i64]| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        choices[(state >> 33) as usize % choices.len()]
    };
    (0..1500).map(move |_| {
        let [load, store] = [(); 2].map(|()| Subscript {
            row: pick(&[1, 1, 1, 1, 0, -1, 2]),
            column: pick(&[1, 1, 1, 1, 0, -1, 2, 3]),
            rows: pick(&[0, 0, 1, -1, 2]),
            offset: pick(&[0, 0, 1, -1, 2, -3]),
            size: pick(&[2, 2, 2, 1, 4]),
        });
        Nest { load, store, shorter: pick(&[0, 1, 2, 4]), n }
    })
}

#[test]
fn with_constant_sizes_no_overlap_is_missed_and_few_are_made_up() {
    let (mut claimed, mut made_up) = (0, 0);
    for nest in nests(Some(6)) {
        let (solved, overlaps) = (nest.solve(), nest.overlaps(6));
        assert_eq!(solved.unknown, [], "{nest:?}");
        for &overlap in &overlaps {
            assert!(
                solved.known.iter().any(|known| covers(known, overlap)),
                "{overlap:?} in {nest:?}"
            );
        }
        let is_real = |known: &&Dependence| overlaps.iter().any(|&overlap| covers(known, overlap));
        claimed += solved.known.len();
        made_up += solved.known.iter().filter(|known| !is_real(known)).count();
    }
    assert!(made_up * 20 < claimed, "{made_up} of {claimed}");
}

#[test]
fn with_unknown_sizes_no_overlap_is_missed_for_any_size() {
    let mut decided = 0;
    for nest in nests(None) {
        let solved = nest.solve();
        if solved.unknown.is_empty() {
            decided += 1;
        }
        let is_unknown = |kind: DependenceKind| {
            solved
                .unknown
                .iter()
                .any(|pair| (pair.first == pair.second) == (kind == DependenceKind::Output))
        };
        for overlap in (1..9).flat_map(|n| nest.overlaps(n)) {
            let is_known = solved.known.iter().any(|known| covers(known, overlap));
            assert!(is_known || is_unknown(overlap.0), "{overlap:?} in {nest:?}");
        }
    }
    assert!(decided > 300, "{decided}");
}

#[test]
fn a_flat_stencil_has_its_one_distance() {
    let store = Subscript { row: 1, column: 1, rows: 0, offset: 0, size: 2 };
    let solved =
        Nest { load: Subscript { rows: -1, offset: 1, ..store }, store, shorter: 1, n: None }
            .solve();
    let ([only], []) = (&solved.known[..], &solved.unknown[..]) else { panic!("{solved:?}") };
    assert_eq!(only.kind, DependenceKind::Flow);
    assert_eq!([0, 1].map(|level| only.distances[level].exact()), [Some(1), Some(-1)]);
}
