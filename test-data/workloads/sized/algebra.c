// Linear algebra and statistics, as textbooks write them.
#include <math.h>
#include "sized.h"

KERNEL gemm(int n, int m, double c[][n], double a[][n], double b[][n]) {
  FOR(i, 0, m) {
    FOR(j, 0, n) c[i][j] = 0;
    FOR(k, 0, n) FOR(j, 0, n) c[i][j] += 1.5 * a[i][k] * b[k][j];
  }
}
KERNEL float_product(int n, int m, int stride, float *c, const float *a, const float *b) {
  FOR(i, 0, m) FOR(j, 0, n) {
    float sum = 0;
    FOR(k, 0, n) sum += a[i * stride + k] * b[k * stride + j];
    c[i * stride + j] = sum;
  }
}
KERNEL syrk(int n, int m, double c[][n], double a[][n]) {
  FOR(i, n - m, n) FOR(j, 0, i + 1) { c[i][j] = 0; FOR(k, 0, n) c[i][j] += a[i][k] * a[j][k]; }
}
KERNEL bicg(int n, double *s, double *q, double a[][n], const double *p, const double *r) {
  FOR(j, 0, n) s[j] = 0;
  FOR(i, 0, n) { q[i] = 0; FOR(j, 0, n) { s[j] += r[i] * a[i][j]; q[i] += a[i][j] * p[j]; } }
}
KERNEL atax(int n, double *y, const double *a, const double *x) {
  FOR(j, 0, n) y[j] = 0;
  FOR(i, 0, n) {
    double t = 0;
    FOR(j, 0, n) t += a[i * n + j] * x[j];
    FOR(j, 0, n) y[j] += a[i * n + j] * t;
  }
}
KERNEL lower_apply(int n, double *y, const double *l, const double *x) {
  FOR(i, 0, n) { double sum = 0; FOR(j, 0, i + 1) sum += l[i * n + j] * x[j]; y[i] = sum; }
}
KERNEL forward_solve(int n, double *x, double l[][n], const double *b) {
  FOR(i, 0, n) { x[i] = b[i]; FOR(j, 0, i) x[i] -= l[i][j] * x[j]; x[i] /= l[i][i]; }
}
KERNEL cholesky(int n, int m, double *l, const double *a) {
  FOR(i, n - m, n) {
    FOR(j, 0, i) {
      double sum = a[i * n + j];
      FOR(k, 0, j) sum -= l[i * n + k] * l[j * n + k];
      l[i * n + j] = sum / l[j * n + j];
    }
    double sum = a[i * n + i];
    FOR(k, 0, i) sum -= l[i * n + k] * l[i * n + k];
    l[i * n + i] = sqrt(sum);
  }
}
KERNEL doolittle(int n, int m, double a[][n]) {
  FOR(i, n - m, n) {
    FOR(j, 0, i) { FOR(k, 0, j) a[i][j] -= a[i][k] * a[k][j]; a[i][j] /= a[j][j]; }
    FOR(j, i, n) FOR(k, 0, i) a[i][j] -= a[i][k] * a[k][j];
  }
}
KERNEL transpose(int n, double *t, const double *a) {
  FOR(i, 0, n) FOR(j, 0, n) t[j * n + i] = a[i * n + j];
}
KERNEL covariance(int n, int m, double cov[][n], double data[][n]) {
  FOR(i, 0, m) FOR(j, i, n) {
    cov[i][j] = 0;
    FOR(k, 0, n) cov[i][j] += data[k][i] * data[k][j];
    cov[i][j] /= n - 1;
  }
}
KERNEL deviations(int n, double *deviation, const double *data) {
  FOR(j, 0, n) {
    double mean = 0, squares = 0;
    FOR(i, 0, n) mean += data[i * n + j];
    mean /= n;
    FOR(i, 0, n) squares += (data[i * n + j] - mean) * (data[i * n + j] - mean);
    deviation[j] = sqrt(squares / n);
  }
}
KERNEL column_minima(int n, float *least, const float *data) {
  FOR(j, 0, n) {
    float x = data[j];
    FOR(i, 1, n) if (data[i * n + j] < x) x = data[i * n + j];
    least[j] = x;
  }
}
KERNEL nearest(int n, int m, int *which, const float *points, const float *centres) {
  FOR(i, 0, m) {
    float best = INFINITY;
    int choice = 0;
    FOR(c, 0, n) {
      float distance = 0;
      FOR(k, 0, n) { float d = points[i * n + k] - centres[c * n + k]; distance += d * d; }
      if (distance < best) best = distance, choice = c;
    }
    which[i] = choice;
  }
}
KERNEL scale_columns(int n, double *c, const double *a, const double *scale) {
  FOR(j, 0, n) FOR(i, 0, n) c[i * n + j] = a[i * n + j] * scale[j];
}

int main(int argc, char **argv) {
  set_up(argc, argv);
  RUN(gemm, n, m, out, (void *)A, (void *)B);
  RUN(float_product, n, m, n, out, F, G);
  RUN(syrk, n, m, out, (void *)A);
  RUN(bicg, n, out, spare, (void *)A, B, B + 5);
  RUN(atax, n, out, A, B);
  RUN(lower_apply, n, out, A, B);
  RUN(forward_solve, n, out, (void *)A, B);
  RUN_AFTER(memcpy(out, A, 8L * n * n), cholesky, n, m, out, A);
  RUN_AFTER(memcpy(out, A, 8L * n * n), doolittle, n, m, out);
  RUN(transpose, n, out, A);
  RUN(covariance, n, m, out, (void *)A);
  RUN(deviations, n, out, A);
  RUN(column_minima, n, out, F);
  RUN(nearest, n, m, out, F, G);
  RUN(scale_columns, n, out, A, B);
}
