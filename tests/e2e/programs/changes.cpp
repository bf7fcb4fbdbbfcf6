// Two versions of a library in one file, for test_root_causes.py. A line that ends in "old" or
// "new" is in that version only. "edit:CASE" marks the line to name where the diff is known, and
// "cost:CASE" the one to name where it is not. "guilty:CASE" stands for both.

// clang-format off
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#define OUTLINE __attribute__((noinline))

volatile long sink;
volatile int size = 1000;

OUTLINE long work(int rounds) {
  long sum = 0;
  for (int i = 0; i < rounds; ++i) sum += sink ^ i;
  return sum;
}

OUTLINE std::vector<std::string> words() {
  return std::vector<std::string>(size, std::string(40, 'w'));
}

// More calls through three levels.
OUTLINE long read_cell(int cell) { return work(20) + cell; }
OUTLINE long read_row(int row) { return read_cell(row) + read_cell(row + 1); }
OUTLINE long read_page(int page) { return read_row(page) + read_row(page + 1); }
OUTLINE long read_book() {
  long sum = 0;
  for (int page = 0; page < size; page += 10) {  // old
  for (int page = 0; page < size; page += 2) {  // new edit:Levels
    sum += read_page(page);  // cost:Levels
  }
  return sum;
}
long Levels() { return read_book() + 1; }

// Objects that were built once are built on every call.
struct Pattern {
  OUTLINE explicit Pattern(int length) : states(length, 1) {}
  OUTLINE ~Pattern() { sink = states.back(); }
  std::vector<int> states;
};
OUTLINE long parse_line(int line) {
  static const Pattern pattern(64);  // old
  const Pattern pattern(64);  // new guilty:Rebuilt
  return pattern.states[line % 64];
}
long Rebuilt() {
  long sum = 0;
  for (int line = 0; line < size; ++line) sum += parse_line(line);
  return sum;
}

OUTLINE long total_length(const std::vector<std::string>& all) {
  long total = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string& word = all[i];  // old
    const std::string word = all[i];  // new guilty:Copy
    total += std::strlen(word.c_str());
  }
  return total;
}
long Copy() { return total_length(words()) + 1; }

OUTLINE std::vector<long> squares(int count) {
  std::vector<long> all;
  all.reserve(count);  // old
  for (long i = 0; i < count; ++i) {
    all.push_back(i * i);  // guilty:Reserve
  }
  return all;
}
long Reserve() { return squares(size * 9).back(); }

// The heap grows at one line, while another runs the most instructions.
OUTLINE long checksum(int count) {
  std::vector<char> buffer;
  buffer.reserve(count);  // old
  buffer.reserve(count * 100);  // new guilty:Buffer
  for (int i = 0; i < count; ++i) buffer.push_back(static_cast<char>(sink));
  return buffer.back();
}
long Buffer() { return checksum(size * 4) + 1; }

struct Grid {
  int at(int row, int column) const { return cells[row * side + column]; }
  int side;
  std::vector<int> cells;
};
OUTLINE long sum_grid(const Grid& grid) {
  long sum = 0;
  for (int outer = 0; outer < grid.side; ++outer) {
    for (int inner = 0; inner < grid.side; ++inner) {
      sum += grid.at(outer, inner);  // old
      sum += grid.at(inner, outer);  // new guilty:Traversal
      sink = sum;
    }
  }
  return sum;
}
long Traversal() {
  const int side = size / 1000 * 256;
  return sum_grid({side, std::vector<int>(side * side, 1)}) + 1;
}

OUTLINE long simulate(int steps) {
  for (int i = 0; i < steps * 50; ++i) sink = sink + i;
  for (int i = 0; i < steps * 7; ++i) sink = sink ^ i;  // new guilty:NewLoop
  return sink;
}
long NewLoop() { return simulate(size) + 1; }

template <typename Item>
OUTLINE long count_distinct(std::vector<Item> items) {
  std::stable_sort(items.begin(), items.end(), std::greater<Item>());  // new guilty:Template
  std::sort(items.begin(), items.end());
  return std::unique(items.begin(), items.end()) - items.begin();
}
long Template() {
  return count_distinct(std::vector<int>(size, 1)) + count_distinct(std::vector<double>(size, 1));
}

OUTLINE long rank_items(std::vector<int> items) {
  std::sort(items.begin(), items.end(), [](int a, int b) {
    sink = work(10);  // new guilty:Lambda
    return a > b;
  });
  return items[0];
}
long Lambda() {
  std::vector<int> items(size);
  std::iota(items.begin(), items.end(), 0);
  return rank_items(items) + work(100);
}

OUTLINE long walk(int depth) {
  if (depth == 0) return work(10);
  long sum = walk(depth - 1);
  sink = sum;
  sum += walk(depth - 1);  // new guilty:Recursion
  sink = sum;
  return sum;
}
long Recursion() { return walk(size / 100) + 1; }

struct Shape {
  virtual ~Shape() = default;
  virtual long area() const = 0;
};
struct Circle : Shape {
  OUTLINE long area() const override {
    long area = work(10);
    area += work(30);  // new guilty:Virtual
    return area;
  }
};
struct Square : Shape {
  OUTLINE long area() const override { return work(50) + 1; }
};
long Virtual() {
  const Circle circle;
  const Square square;
  const Shape* volatile shapes[] = {&circle, &square};
  long sum = 0;
  for (int i = 0; i < size; ++i) sum += shapes[i % 2]->area();
  return sum;
}

OUTLINE void load(int count) {  // old
OUTLINE void load_all(int count) {  // new
  for (int i = 0; i < count * 100; ++i) sink = sink + i;
}
OUTLINE void verify(int count) {
  for (int i = 0; i < count * 5; ++i) sink = sink - i;  // old
  for (int i = 0; i < count * 20; ++i) sink = sink - i;  // new guilty:Rename
}
long Rename() {
  load(size);  // old
  load_all(size);  // new
  verify(size);
  return sink;
}

// Part of a function moves to a new one, while another function gets slower.
OUTLINE void second_half(int count) {  // new
  for (int i = 0; i < count * 60; ++i) sink = sink | i;  // new
}  // new
OUTLINE void both_halves(int count) {
  for (int i = 0; i < count * 40; ++i) sink = sink & i;
  for (int i = 0; i < count * 60; ++i) sink = sink | i;  // old
  second_half(count);  // new
  sink = 0;
}
OUTLINE void tidy(int count) {
  for (int i = 0; i < count * 2; ++i) sink = sink * 3;  // old
  for (int i = 0; i < count * 25; ++i) sink = sink * 3;  // new guilty:Split
}
long Split() {
  both_halves(size);
  tidy(size);
  return sink;
}

OUTLINE long price_of(int item) { return work(100) + item; }
OUTLINE long cached_price(std::map<int, long>& cache, int item) {
  if (const auto known = cache.find(item); known != cache.end()) return known->second;  // old
  const long price = price_of(item);  // guilty:LostCache
  return cache[item] = price;
}
long LostCache() {
  std::map<int, long> cache;
  long sum = 0;
  for (int i = 0; i < size; ++i) sum += cached_price(cache, i % 10);
  return sum;
}

// A loop calls an inlined function more often.
inline long scramble(long value) { return (value * 31 + 7) ^ (value >> 3) ^ (value << 9) ^ sink; }
OUTLINE long digest(int count) {
  long value = 1;
  for (int i = 0; i < count * 4; ++i) {  // old
  for (int i = 0; i < count * 12; ++i) {  // new edit:InlinedCallee
    value = scramble(value);  // cost:InlinedCallee
  }
  return value;
}
long InlinedCallee() { return digest(size) + 1; }

// An inlined function gets slower, and is called as before.
inline long blend(long value) {
  for (int i = 0; i < size / 100; ++i) value += sink;  // new guilty:InlinedCulprit
  return value * 5 + sink;
}
long InlinedCulprit() {
  long value = 1;
  for (int i = 0; i < size; ++i) value = blend(value);
  return value;
}

struct Node {
  std::unique_ptr<Node> next;
  char payload[100];
};
OUTLINE std::unique_ptr<Node> make_node() { return std::make_unique<Node>(); }
OUTLINE long build_list(int count) {
  std::vector<std::unique_ptr<Node>> nodes(count * 3);
  for (int i = 0; i < count; ++i) {
    nodes[i] = make_node();
    nodes[i]->next = make_node();  // new guilty:MoreBlocks
  }
  return nodes[0]->payload[0];
}
long MoreBlocks() { return build_list(size) + 1; }

long encode(int count);
long SharedLibrary() { return encode(size) + 1; }
