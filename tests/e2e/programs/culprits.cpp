// Each test calls one function that CHANGED makes costlier. CHANGED also moves every line.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "culprits.h"
#include "spin.h"

#if CHANGED
#line 500
#endif
#define APART __attribute__((noinline))

namespace shop {

APART std::size_t total_length(const std::vector<std::string>& names) {
  const std::conditional_t<CHANGED, std::vector<std::string>, decltype(names)> own = names;
  std::size_t total = 0;
  for (const auto& name : own) total += name.size();
  return total;
}

APART std::vector<std::string> labels(int count) {
  std::vector<std::string> all;
  if (!CHANGED) all.reserve(count);
  while (static_cast<int>(all.size()) < count) all.emplace_back(40, 'x');
  return all;
}

APART int count_known(const std::vector<int>& sorted) {
  int known = 0;
  for (const int key : sorted) {
    known += CHANGED ? std::find(sorted.begin(), sorted.end(), key) != sorted.end()
                     : std::binary_search(sorted.begin(), sorted.end(), key);
  }
  return known;
}

APART long sum_cells(const std::vector<int>& cells, int size) {
  long sum = 0;
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) sum += cells[CHANGED ? j * size + i : i * size + j];
  }
  return sum;
}

APART void make_node() {
  for (int i = 0; i < (CHANGED ? 4 : 1); ++i) free(keep(malloc(2000)));
}
APART void make_branch() {
  make_node();
  make_node();
  spin(2);
}
APART void make_tree() {
  for (int i = 0; i < 500; ++i) make_branch();
}

APART void background_job() {
  for (int i = 0; i < (CHANGED ? 300'000 : 200'000); ++i) asm volatile("");
}

template <typename Key>
APART std::size_t distinct(const std::vector<Key>& keys) {
  std::set<Key> seen;
  for (int pass = 0; pass <= CHANGED; ++pass)
    std::for_each(keys.begin(), keys.end(), [&](Key key) { seen.insert(key); });
  return seen.size();
}

APART void release(void* block) {
  if (!CHANGED) free(block);
}
APART void* acquire() { return keep(malloc(30'000)); }

}  // namespace shop

std::vector<int> sequence(int count) {
  std::vector<int> keys(count);
  std::iota(keys.begin(), keys.end(), 0);
  return keys;
}

TEST(Planted, Copy) {
  EXPECT_EQ(shop::total_length(std::vector<std::string>(2000, std::string(40, 'x'))), 80'000U);
}
TEST(Planted, Reserve) { EXPECT_EQ(shop::labels(2100).size(), 2100U); }
TEST(Planted, Quadratic) { EXPECT_EQ(shop::count_known(sequence(2000)), 2000); }
TEST(Planted, Columns) {
  EXPECT_EQ(shop::sum_cells(std::vector<int>(1 << 20, 1), 1 << 10), 1 << 20);
}
TEST(Planted, Deep) { shop::make_tree(); }
TEST(Planted, Inlined) {
  unsigned hash = 0;
  for (const int key : sequence(20'000)) hash = shop::mix(hash, key);
  EXPECT_NE(hash, 0U);
}
TEST(Planted, Thread) { std::thread(shop::background_job).join(); }
TEST(Planted, Template) { EXPECT_EQ(shop::distinct(sequence(2000)), 2000U); }
TEST(Planted, Leak) { shop::release(shop::acquire()); }
TEST(Untouched, Moved) { EXPECT_EQ(sequence(50'000).size(), 50'000U); }
