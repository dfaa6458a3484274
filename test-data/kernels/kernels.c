// Loops as C programmers write them. driver.c says what the arguments hold.
#include <stdint.h>

#define KERNEL(name, In, Out) \
  uint64_t kernel_##name(const In *a, const In *b, Out *out, int n, int side)

KERNEL(c_sum, uint32_t, uint32_t) {
  uint64_t sum = 0;
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

KERNEL(c_dot_product, int16_t, int16_t) {
  int64_t sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

KERNEL(c_extremes, int32_t, int32_t) {
  int low = a[0], high = a[0];
  for (int i = 1; i < n; i++) {
    if (a[i] < low) low = a[i];
    if (a[i] > high) high = a[i];
  }
  return high - low;
}

KERNEL(c_scale_and_add, float, float) {
  float scale = b[0];
  for (int i = 0; i < n; i++) out[i] = scale * a[i] + b[i];
  return 0;
}

KERNEL(c_stencil_line, uint16_t, uint16_t) {
  for (int i = 1; i < n - 1; i++) out[i] = (a[i - 1] + 2 * a[i] + a[i + 1]) / 4;
  return 0;
}

KERNEL(c_stencil_plane, float, float) {
  for (int y = 1; y < side - 1; y++)
    for (int x = 1; x < side - 1; x++)
      out[y * side + x] = 0.25f * (a[(y - 1) * side + x] + a[(y + 1) * side + x] +
                                   a[y * side + x - 1] + a[y * side + x + 1]);
  return 0;
}

// The sum is kept in memory, and only the types say that it is not one of the factors.
KERNEL(c_matrix_product, int16_t, int64_t) {
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++) {
      out[i * side + j] = 0;
      for (int k = 0; k < side; k++) out[i * side + j] += a[i * side + k] * b[k * side + j];
    }
  return 0;
}

KERNEL(c_transpose, uint32_t, uint32_t) {
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++) out[x * side + y] = a[y * side + x];
  return 0;
}

KERNEL(c_pixels_to_grey, uint8_t, uint8_t) {
  for (int i = 0; i < n; i++) out[i] = (77 * a[3 * i] + 150 * a[3 * i + 1] + 29 * a[3 * i + 2]) >> 8;
  return 0;
}

KERNEL(c_histogram, uint8_t, uint32_t) {
  for (int i = 0; i < n; i++) out[a[4 * i]]++;
  return 0;
}

KERNEL(c_short_filter, int16_t, int32_t) {
  for (int i = 0; i + 5 <= n; i++) {
    int64_t sum = 0;
    for (int tap = 0; tap < 5; tap++) sum += a[i + tap] * b[tap];
    out[i] = sum >> 4;
  }
  return 0;
}

// The inner loop runs once, twice or three times.
KERNEL(c_short_runs, uint8_t, uint8_t) {
  uint64_t sum = 0;
  for (int i = 0, length = 1; i + 3 < n; i++, length = length == 3 ? 1 : length + 1)
    for (int j = 0; j < length; j++) sum += a[i + j] ^ b[j];
  return sum;
}

KERNEL(c_search, uint32_t, uint32_t) {
  for (int i = 0; i < n; i++)
    if (a[i] == (uint32_t)side) return i;
  return -1;
}

KERNEL(c_checksum_bits, uint8_t, uint8_t) {
  uint32_t crc = ~0u;
  for (int i = 0; i < n; i++) {
    crc ^= a[i];
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (0xEDB88320u & -(crc & 1));
  }
  return crc;
}

struct Span {
  const uint32_t *start;
  long length;
};

// The span is read anew in each iteration, and copied whole.
__attribute__((noinline)) void running_sum(const struct Span *span, uint32_t *out) {
  struct Span first = *span;
  uint32_t sum = first.start[0];
  for (long i = 1; i < span->length; i++) out[i] = sum += span->start[i];
}

KERNEL(c_running_sum, uint32_t, uint32_t) {
  running_sum(&(struct Span){a, n}, out);
  return 0;
}
