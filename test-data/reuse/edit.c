// A function with eight loop nests. With -DEDITED the third gets one more statement, which
// renumbers every value and every piece of debug information after it. `make` compiles both.
struct Image {
  int width, height;
  unsigned char *pixels;
};

void report(long total);

void process(const struct Image *image, int *restrict counts, int *restrict row, int n) {
  int width = image->width, height = image->height;
  const unsigned char *pixels = image->pixels;
  for (int i = 0; i < 256; i++) counts[i] = 0;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) counts[pixels[y * width + x]]++;
  for (int i = 0; i < n; i++) {
    row[i] = row[i] * 3 + 1;
#ifdef EDITED
    row[i] ^= row[i] >> 4;
#endif
  }
  for (int i = 1; i < 256; i++) counts[i] += counts[i - 1];
  for (int i = n - 1; i > 0; i--) row[i] -= row[i - 1];
  for (int i = 0; i < n; i += 2) row[i] = counts[row[i] & 255];
  for (int y = 0; y < height; y++) {
    long total = 0;
    for (int x = 0; x < width; x++) total += pixels[y * width + x];
    report(total);
  }
  for (int i = 0; i < n && row[i] != 0; i++) row[i] = -row[i];
}

long sum(const int *row, int n) {
  long total = 0;
  for (int i = 0; i < n; i++) total += row[i];
  return total;
}
