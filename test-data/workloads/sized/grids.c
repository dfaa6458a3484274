// Stencils, image filters and dynamic programming, as textbooks write them.
#include "sized.h"
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

KERNEL jacobi(int n, float b[][n], float a[][n]) {
  FOR(i, 1, n - 1) FOR(j, 1, n - 1) b[i][j] = .2f * (a[i][j] + a[i][j - 1] + a[i][j + 1] + a[i + 1][j] + a[i - 1][j]);
}
KERNEL seidel(int n, double a[][n]) {
  FOR(i, 1, n - 1) FOR(j, 1, n - 1) a[i][j] = (a[i - 1][j] + a[i][j - 1] + a[i][j + 1] + a[i + 1][j]) * .25;
}
KERNEL smooth_rows(int n, float *y, const float *x) {
  FOR(i, 0, n) {
    float last = 0;
    FOR(j, 0, n) y[i * n + j] = last = .75f * last + .25f * x[i * n + j];
  }
}
KERNEL filter(int n, float *y, const float *x, const float *taps) {
  FOR(i, 0, n * 8) { y[i] = 0; FOR(k, 0, n) y[i] += taps[k] * x[i + k]; }
}
KERNEL sharpen(int n, unsigned char *to, const unsigned char *from, const int *weights) {
  FOR(y, 1, n - 1) FOR(x, 1, n - 1) {
    int sum = 0;
    FOR(v, 0, 3) FOR(u, 0, 3) sum += from[(y + v - 1) * n + x + u - 1] * weights[v * 3 + u];
    to[y * n + x] = MIN(MAX(sum >> 6, 0), 255);
  }
}
KERNEL erode(int n, int side, unsigned char *to, const unsigned char *from) {
  FOR(y, 0, n - side + 1) FOR(x, 0, n - side + 1) {
    unsigned char least = 255;
    FOR(v, 0, side) FOR(u, 0, side) least = MIN(least, from[(y + v) * n + x + u]);
    to[y * n + x] = least;
  }
}
KERNEL sum_columns(int n, int *table, const int *image) {
  FOR(x, 0, n) { table[x] = image[x]; FOR(y, 1, n) table[y * n + x] = table[(y - 1) * n + x] + image[y * n + x]; }
}
KERNEL min_plus(int n, int m, int c[][n], int a[][n]) {
  FOR(i, 0, m) FOR(j, 0, n) { c[i][j] = 1 << 30; FOR(k, 0, n) c[i][j] = MIN(c[i][j], a[i][k] + a[k][j]); }
}
KERNEL floyd(int n, int m, int d[][n]) {
  FOR(k, 0, m) FOR(i, 0, n) FOR(j, 0, n) d[i][j] = MIN(d[i][j], d[i][k] + d[k][j]);
}
KERNEL edit_distance(int n, int d[][n], const unsigned char *s, const unsigned char *t) {
  FOR(i, 0, n) d[i][0] = d[0][i] = i;
  FOR(i, 1, n) FOR(j, 1, n) d[i][j] = MIN(MIN(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + (s[i] != t[j]));
}
KERNEL viterbi(int n, int m, float *score, const float *transition, const float *emission) {
  FOR(t, 1, m) FOR(j, 0, n) {
    float best = 0;
    FOR(i, 0, n) best = MAX(best, score[(t - 1) * n + i] + transition[i * n + j]);
    score[t * n + j] = best + emission[t * n + j];
  }
}

int main(int argc, char **argv) {
  set_up(argc, argv);
  RUN(jacobi, n, out, (void *)F);
  RUN_AFTER(memcpy(out, A, 8L * n * n), seidel, n, out);
  RUN(smooth_rows, n, out, F);
  RUN(filter, n, out, F, G);
  RUN(sharpen, n, out, P, J);
  RUN(erode, n, n > 4 ? 5 : 3, out, P);
  RUN(sum_columns, n, out, I);
  RUN(min_plus, n, m, out, (void *)I);
  RUN_AFTER(memcpy(out, I, 4L * n * n), floyd, n, m, out);
  RUN(edit_distance, n, out, Q, Q + 11);
  RUN(viterbi, n, m, out, F, G);
}
