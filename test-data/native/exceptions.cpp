// Exceptions by type and by base, rethrown, through clean-ups, and across native frames both ways.
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <typeinfo>

struct Noisy {
  int number;
  ~Noisy() { std::printf("~%d ", number); }
};
struct Base { virtual ~Base() {} int code = 1; };
struct Derived : Noisy, Base { Derived() : Noisy{9} { code = 2; } };
struct Other { virtual ~Other() {} };

static void fail(int how) {
  Noisy inner{how};
  if (how == 0) throw 42;
  if (how == 1) throw Derived();
  if (how == 2) throw "text";
  // These are thrown by C++'s library.
  if (how == 3) std::printf("%p", operator new(std::size_t(1) << 62));
  if (how == 4) { Base base; Base *volatile hidden = &base; (void)dynamic_cast<Other &>(*hidden); }
}

// The values have to survive in the registers that the unwinder restores.
static long keep_registers(int how, long a, long b, long c, long d, double e) {
  char buffer[how * 8 + 8];
  buffer[how] = 5;
  try {
    Noisy outer{10};
    fail(how);
  } catch (int number) {
    std::printf("int %d", number);
  } catch (Base &base) {
    std::printf("base %d ", base.code);
  } catch (std::bad_alloc &error) {
    std::printf("%s", error.what());
  } catch (const std::exception &error) {
    std::printf("exception %s", error.what());
  } catch (...) {
    std::printf("other");
  }
  return a + 2 * b + 3 * c + 4 * d + long(e) + buffer[how];
}

static int compare(const void *, const void *) { throw 7L; }

int main(int count, char **) {
  for (int how = 0; how < 6; how++)
    std::printf(" = %ld\n", keep_registers(how, count, count + 1, count + 2, count + 3, 0.5 + how));
  try {
    try { fail(0); } catch (int &number) { number++; throw; }
  } catch (int number) {
    std::printf("again %d\n", number);
  }
  int numbers[3] = {3, 2, 1};
  try {
    Noisy around{11};
    std::qsort(numbers, 3, sizeof(int), compare);
  } catch (long number) {
    std::printf("through qsort %ld\n", number);
  }
  std::exception_ptr kept;
  try { fail(2); } catch (...) { kept = std::current_exception(); }
  try { std::rethrow_exception(kept); } catch (const char *text) { std::printf("kept %s\n", text); }
}
