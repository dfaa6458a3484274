// More of the C++ library: trees, heaps, variants, closures, shared pointers and regular expressions.
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <queue>
#include <regex>
#include <set>
#include <variant>
#include "measure.h"

static std::vector<int> numbers(10000);
static std::string text;

static long trees() {
  std::map<int, std::set<int>> groups;
  for (int number : numbers) groups[number % 211].insert(number);
  long sum = 0;
  for (auto &[key, members] : groups) sum += key * *members.rbegin() + members.size();
  return sum;
}

static long shortest_paths() {
  using Entry = std::pair<long, int>;
  std::vector<long> distance(numbers.size(), 1L << 40);
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  for (open.emplace(0, 0); !open.empty();) {
    auto [far, node] = open.top();
    open.pop();
    if (far >= distance[node]) continue;
    distance[node] = far;
    for (int edge = 1; edge < 4; edge++) open.emplace(far + numbers[node] % 9 + edge, (node * edge + edge) % numbers.size());
  }
  return distance.back();
}

static long variants() {
  std::deque<std::variant<int, double, std::string>> values;
  for (int number : numbers) number % 5 ? values.emplace_back(number) : number % 2 ? values.emplace_back(number / 4.0) : values.emplace_front("word");
  struct Weight {
    long operator()(int number) { return number; }
    long operator()(double number) { return number * 2; }
    long operator()(const std::string &word) { return word.size(); }
  };
  long sum = 0;
  for (auto &value : values) sum += std::visit(Weight{}, value);
  return sum;
}

static long closures() {
  std::vector<std::function<long(long)>> steps;
  for (int number : numbers) steps.push_back([shared = std::make_shared<int>(number)](long x) { return (x * 3 + *shared) % 1000003; });
  long state = 1;
  for (auto &step : steps) state = step(state);
  return state;
}

static long regexes() {
  std::regex pattern("([a-z]+)(1|2)[0-9]*");
  return std::distance(std::sregex_iterator(text.begin(), text.end(), pattern), std::sregex_iterator());
}

int main() {
  for (unsigned i = 0; i < numbers.size(); i++) numbers[i] = i * 2654435761u >> 17;
  for (int i = 0; i < 1500; i++) text += "key" + std::to_string(numbers[i]) + ", ";
  MEASURE(trees), MEASURE(shortest_paths), MEASURE(variants), MEASURE(closures), MEASURE(regexes);
}
