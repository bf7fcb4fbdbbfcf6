// Algorithms of known complexity, each as a series of GoogleTest cases. SIZES lists the sizes.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <list>
#include <map>
#include <queue>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#ifndef SIZES
#define SIZES 16, 32, 64, 128, 256
#endif

namespace {

using Numbers = std::vector<unsigned>;
volatile std::size_t sink;

// Distinct numbers in no order.
Numbers scattered(unsigned n) {
  Numbers numbers(n);
  unsigned state = 1;
  for (unsigned& number : numbers) number = state = state * 1664525 + 1013904223;
  return numbers;
}

// Linear work that dwarfs a quadratic term at small sizes.
void checksum(unsigned n) {
  for (unsigned i = 0; i < n * 2000; ++i) sink = sink + i;
}

struct SameHash {
  std::size_t operator()(unsigned /*key*/) const { return 7; }
};

struct Link {
  Link* next;
  unsigned value;
};

}  // namespace

#define SERIES(suite, name)                        \
  __attribute__((noinline)) void name(unsigned n); \
  TEST_P(suite, name) { ::name(GetParam()); }      \
  void name(unsigned n)

struct Quadratic : testing::TestWithParam<unsigned> {};
struct Hidden : testing::TestWithParam<unsigned> {};
struct Linear : testing::TestWithParam<unsigned> {};
struct Linearithmic : testing::TestWithParam<unsigned> {};

SERIES(Quadratic, remove_duplicates) {
  Numbers unique;
  for (const unsigned number : scattered(n)) {
    if (std::find(unique.begin(), unique.end(), number) == unique.end()) unique.push_back(number);
  }
  sink = unique.size();
}

SERIES(Quadratic, erase_front) {
  std::vector<std::string> queue(n, "job");
  while (!queue.empty()) queue.erase(queue.begin());
}

SERIES(Quadratic, erase_front_numbers) {
  Numbers queue = scattered(n);
  for (; !queue.empty(); queue.erase(queue.begin())) sink = queue.front();
}

SERIES(Quadratic, strlen_in_loop) {
  std::string text(n, 'a');
  char* volatile characters = text.data();
  for (std::size_t i = 0; i < std::strlen(characters); ++i) characters[i] = 'b';
}

SERIES(Quadratic, strlen_of_lines) {
  std::string text(std::size_t{n} * 16, 'a');
  char* volatile characters = text.data();
  for (std::size_t i = 0; i < std::strlen(characters); ++i) characters[i] = 'b';
}

SERIES(Quadratic, concatenate) {
  std::string text;
  // NOLINTNEXTLINE(performance-inefficient-string-concatenation)
  for (unsigned i = 0; i < n; ++i) text = text + "abcdefgh";
  sink = text.size();
}

SERIES(Quadratic, index_list) {
  const std::list<unsigned> items(n, 1);
  for (unsigned i = 0; i < n; ++i) sink = *std::next(items.begin(), i);
}

SERIES(Quadratic, degenerate_hash) {
  std::unordered_set<unsigned, SameHash> seen;
  for (const unsigned number : scattered(n)) seen.insert(number);
  sink = seen.size();
}

SERIES(Quadratic, reserve_one_more) {
  Numbers numbers;
  for (unsigned i = 0; i < n; ++i) {
    numbers.reserve(numbers.size() + 1);
    numbers.push_back(i);
  }
  sink = numbers.back();
}

// NOLINTNEXTLINE(misc-no-recursion)
__attribute__((noinline)) unsigned sum_rest(const Numbers& numbers) {
  return numbers.empty() ? 0 : numbers[0] + sum_rest(Numbers(numbers.begin() + 1, numbers.end()));
}

SERIES(Quadratic, recursive_copy) { sink = sum_rest(scattered(n)); }

__attribute__((noinline)) bool has_duplicate(const Numbers& numbers) {
  for (auto one = numbers.begin(); one != numbers.end(); ++one) {
    if (std::find(numbers.begin(), one, *one) != one) return true;
  }
  return false;
}

SERIES(Hidden, check_duplicates) {
  checksum(n);
  sink = has_duplicate(scattered(n)) ? 1 : 0;
}

__attribute__((noinline)) void append_link(Link* list, Link* link) {
  while (list->next != nullptr) list = list->next;
  list->next = link;
}

SERIES(Hidden, append_to_list) {
  checksum(n);
  std::vector<Link> links(n + 1);
  for (unsigned i = 1; i <= n; ++i) append_link(links.data(), &links[i]);
}

SERIES(Linear, push_back) {
  Numbers numbers;
  // NOLINTNEXTLINE(performance-inefficient-vector-operation)
  for (unsigned i = 0; i < n; ++i) numbers.push_back(i);
  sink = numbers.back();
}

SERIES(Linear, push_strings) {
  std::vector<std::string> lines;
  // NOLINTNEXTLINE(performance-inefficient-vector-operation)
  for (const unsigned number : scattered(n))
    lines.push_back("line number " + std::to_string(number));
  sink = lines.size();
}

SERIES(Linear, append_text) {
  std::string text;
  for (unsigned i = 0; i < n; ++i) text += "abcdefgh";
  sink = text.size();
}

SERIES(Linear, fill_deque) {
  std::deque<unsigned> queue;
  for (unsigned i = 0; i < n; ++i) queue.push_front(i);
  for (; !queue.empty(); queue.pop_back()) sink = queue.back();
}

SERIES(Linear, fill_list) {
  std::list<unsigned> items;
  for (unsigned i = 0; i < n; ++i) items.push_back(i);
  sink = items.size();
}

SERIES(Linear, fill_unordered_map) {
  std::unordered_map<unsigned, unsigned> counts;
  for (const unsigned number : scattered(n)) ++counts[number];
  sink = counts.size();
}

SERIES(Linear, fill_unordered_set) {
  std::unordered_set<std::string> names;
  for (const unsigned number : scattered(n)) names.insert(std::to_string(number));
  sink = names.size();
}

SERIES(Linear, costly_start) {
  checksum(50);
  for (const unsigned number : scattered(n)) sink = number;
}

SERIES(Linear, make_heap) {
  Numbers numbers = scattered(n);
  std::make_heap(numbers.begin(), numbers.end());
  sink = numbers[0];
}

SERIES(Linear, nth_element) {
  Numbers numbers = scattered(n);
  std::nth_element(numbers.begin(), numbers.begin() + n / 2, numbers.end());
  sink = numbers[n / 2];
}

SERIES(Linearithmic, sort) {
  Numbers numbers = scattered(n);
  std::sort(numbers.begin(), numbers.end());
  sink = numbers[0];
}

SERIES(Linearithmic, stable_sort) {
  Numbers numbers = scattered(n);
  std::stable_sort(numbers.begin(), numbers.end());
  sink = numbers[0];
}

SERIES(Linearithmic, sort_list) {
  const Numbers numbers = scattered(n);
  std::list<unsigned> items(numbers.begin(), numbers.end());
  items.sort();
  sink = items.front();
}

SERIES(Linearithmic, fill_map) {
  std::map<unsigned, unsigned> counts;
  for (const unsigned number : scattered(n)) ++counts[number];
  sink = counts.size();
}

SERIES(Linearithmic, fill_set) {
  std::set<std::string> names;
  for (unsigned i = 0; i < n; ++i) names.insert(std::to_string(i));
  sink = names.size();
}

SERIES(Linearithmic, priority_queue) {
  std::priority_queue<unsigned> queue;
  for (const unsigned number : scattered(n)) queue.push(number);
  for (; !queue.empty(); queue.pop()) sink = queue.top();
}

INSTANTIATE_TEST_SUITE_P(Sizes, Quadratic, testing::Values(SIZES));
INSTANTIATE_TEST_SUITE_P(Sizes, Hidden, testing::Values(SIZES));
INSTANTIATE_TEST_SUITE_P(Sizes, Linear, testing::Values(SIZES));
INSTANTIATE_TEST_SUITE_P(Sizes, Linearithmic, testing::Values(SIZES));
