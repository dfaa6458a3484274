// The containers, algorithms and regular expressions of the C++ library, with their exceptions.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <map>
#include <numeric>
#include <queue>
#include <random>
#include <regex>
#include <string>
#include <unordered_map>
#include <vector>

int main() {
  std::mt19937 random(1);
  std::vector<unsigned> numbers(20000);
  std::generate(numbers.begin(), numbers.end(), [&] { return random() % 5000; });

  std::string text;
  for (unsigned number : numbers) text += "key" + std::to_string(number % 97) + "=" + std::to_string(number) + " ";
  std::regex pair("(\\w+)=(\\d+)");
  std::unordered_map<std::string, std::deque<int>> groups;
  for (std::sregex_iterator match(text.begin(), text.end(), pair), end; match != end; ++match)
    groups[(*match)[1]].push_front(std::stoi((*match)[2]));

  std::map<std::string, long> medians;
  for (auto &[key, values] : groups) {
    std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
    medians[key] = values[values.size() / 2];
  }
  std::priority_queue<std::pair<long, std::string>> largest;
  for (auto &[key, median] : medians) largest.emplace(median, key);
  std::printf("%s %ld\n", largest.top().second.c_str(), largest.top().first);

  std::stable_sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  std::rotate(numbers.begin(), numbers.begin() + 7, numbers.end());
  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  std::printf("%zu %u\n", numbers.size(), numbers.back());
}
