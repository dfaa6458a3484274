//! Nests over slices with checked indexing. See `sized.h` for the sizes and for what is printed.

use std::hint::black_box;
use std::time::Instant;

#[inline(never)]
fn product(n: usize, m: usize, c: &mut [f64], a: &[f64], b: &[f64]) {
    for i in 0..m {
        for j in 0..n {
            let mut sum = 0.0;
            for k in 0..n {
                sum += a[i * n + k] * b[k * n + j];
            }
            c[i * n + j] = sum;
        }
    }
}

#[inline(never)]
fn rank_updates(n: usize, m: usize, c: &mut [f64], a: &[f64], b: &[f64]) {
    c[..m * n].fill(0.0);
    for i in 0..m {
        for k in 0..n {
            for j in 0..n {
                c[i * n + j] += a[i * n + k] * b[k * n + j];
            }
        }
    }
}

#[inline(never)]
fn distances(n: usize, m: usize, table: &mut [f64], points: &[f64], _: &[f64]) {
    for i in 0..m {
        for j in i + 1..n {
            let mut sum = 0.0;
            for k in 0..n {
                let difference = points[i * n + k] - points[j * n + k];
                sum += difference * difference;
            }
            table[i * n + j] = sum.sqrt();
        }
    }
}

#[inline(never)]
fn row_sums(n: usize, _: usize, y: &mut [f64], a: &[f64], x: &[f64]) {
    for i in 0..n {
        let row = &a[i * n..(i + 1) * n];
        y[i] = row.iter().zip(x).map(|(a, x)| a * x).sum();
    }
}

#[inline(never)]
fn back_solve(n: usize, _: usize, x: &mut [f64], u: &[f64], b: &[f64]) {
    for i in (0..n).rev() {
        let mut sum = b[i];
        for j in i + 1..n {
            sum -= u[i * n + j] * x[j];
        }
        x[i] = sum / u[i * n + i];
    }
}

#[inline(never)]
fn column_means(n: usize, _: usize, mean: &mut [f64], data: &[f64], _: &[f64]) {
    for j in 0..n {
        mean[j] = 0.0;
        for i in 0..n {
            mean[j] += data[i * n + j];
        }
        mean[j] /= n as f64;
    }
}

#[inline(never)]
fn heat(n: usize, _: usize, next: &mut [f64], now: &[f64], _: &[f64]) {
    for y in 1..n - 1 {
        for x in 1..n - 1 {
            let at = y * n + x;
            next[at] = now[at] + 0.1 * (now[at - 1] + now[at + 1] + now[at - n] + now[at + n] - 4.0 * now[at]);
        }
    }
}

#[inline(never)]
fn blur(n: usize, _: usize, to: &mut [f64], from: &[f64], weights: &[f64]) {
    let side = black_box(if n > 4 { 5 } else { 3 });
    for y in 0..n - side + 1 {
        for x in 0..n - side + 1 {
            let mut sum = 0.0;
            for v in 0..side {
                for u in 0..side {
                    sum += from[(y + v) * n + x + u] * weights[v * side + u];
                }
            }
            to[y * n + x] = sum;
        }
    }
}

#[inline(never)]
fn cheapest_paths(n: usize, _: usize, cost: &mut [f64], toll: &[f64], _: &[f64]) {
    for x in 0..n {
        for y in 1..n {
            let above = cost[(y - 1) * n + x] + toll[y * n + x];
            cost[y * n + x] = if above < 100.0 { above } else { 100.0 };
        }
    }
}

type Kernel = fn(usize, usize, &mut [f64], &[f64], &[f64]);

fn main() {
    let n: usize = std::env::args().nth(1).map_or(250, |size| size.parse().unwrap());
    let m = if n > 500 { 16 } else { n };
    let mut a: Vec<f64> = (0..n * n).map(|i| 1.0 + (i % 29) as f64 / 7.0).collect();
    let b: Vec<f64> = (0..n * n).map(|i| 1.0 + (i % 13) as f64 / 3.0).collect();
    (0..n).for_each(|i| a[i * n + i] += 5.0 * n as f64);
    let kernels: [(&str, Kernel); 9] = [
        ("product", product),
        ("rank_updates", rank_updates),
        ("distances", distances),
        ("row_sums", row_sums),
        ("back_solve", back_solve),
        ("column_means", column_means),
        ("heat", heat),
        ("blur", blur),
        ("cheapest_paths", cheapest_paths),
    ];
    for (name, kernel) in kernels {
        let mut out = vec![0.0; n * n];
        let (begun, mut best, mut rounds) = (Instant::now(), u128::MAX, 0);
        while rounds < 2 || begun.elapsed().as_millis() < 15 {
            let start = Instant::now();
            for _ in 0..1 + 20_000 / (n * n) {
                black_box(kernel)(n, m, &mut out, &a, &b);
            }
            best = best.min(start.elapsed().as_nanos());
            rounds += 1;
        }
        let mix = |sum: u64, x: &f64| (sum ^ sum >> 29).wrapping_mul(31).wrapping_add(x.to_bits());
        println!("{name} {} {best}", out.iter().fold(0, mix) >> 1);
    }
}
