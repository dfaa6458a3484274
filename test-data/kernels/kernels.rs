//! Loops over slices, with their bounds checks. driver.c says what the arguments hold.
#![no_std]

/// Defines an entry for the driver, and the loop in a function that cannot see the slices' lengths.
macro_rules! kernel {
    ($name:ident, |$a:tt: $in:ty, $b:tt, $out:tt: $result:ty, $n:tt, $side:tt| $body:block) => {
        #[export_name = concat!("kernel_", stringify!($name))]
        pub extern "C" fn $name(
            a: &[$in; 16384],
            b: &[$in; 16384],
            out: &mut [$result; 16384],
            n: u32,
            side: u32,
        ) -> u64 {
            #[inline(never)]
            fn run($a: &[$in], $b: &[$in], $out: &mut [$result], $n: usize, $side: usize) -> u64 {
                $body
            }
            run(a, b, out, n as usize, side as usize)
        }
    };
}

kernel!(rust_indexed_sum, |a: u32, _, _: u32, n, _| {
    let mut sum = 0;
    for i in 0..n {
        sum += u64::from(a[i]);
    }
    sum
});

kernel!(rust_indexed_add, |a: u32, b, out: u32, n, _| {
    for i in 0..n {
        out[i] = a[i].wrapping_add(b[i]);
    }
    0
});

kernel!(rust_zipped_product, |a: u16, b, _: u16, n, _| {
    a[..n].iter().zip(b).map(|(&x, &y)| u64::from(x) * u64::from(y)).sum()
});

kernel!(rust_stencil, |a: u16, _, out: u32, n, _| {
    for i in 1..n - 1 {
        out[i] = u32::from(a[i - 1]) + 2 * u32::from(a[i]) + u32::from(a[i + 1]);
    }
    0
});

kernel!(rust_matrix_vector, |a: u32, b, out: u32, _, side| {
    for row in 0..side {
        let mut sum = 0_u32;
        for column in 0..side {
            sum = sum.wrapping_add(a[row * side + column].wrapping_mul(b[column]));
        }
        out[row] = sum;
    }
    0
});

kernel!(rust_histogram, |a: u8, _, out: u32, n, _| {
    for &byte in &a[..n] {
        out[usize::from(byte)] += 1;
    }
    0
});

kernel!(rust_strided_bytes, |a: u8, _, _: u8, n, _| {
    let mut sum = 0;
    for i in (0..3 * n).step_by(3) {
        sum += u64::from(a[i]);
    }
    sum
});

kernel!(rust_reversed_copy, |a: u32, _, out: u32, n, _| {
    for (to, from) in (0..n).rev().enumerate() {
        out[to] = a[from];
    }
    0
});

kernel!(rust_first_match, |a: u32, b, _: u32, n, _| {
    let mut i = 0;
    while i < n && a[i] != b[i] {
        i += 1;
    }
    i as u64
});
