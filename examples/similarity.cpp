#include "index.h"

namespace text {

// Storing by columns runs the very same instructions, on other addresses.
#ifdef REGRESS_CACHE
constexpr int row_axis = 1;
#else
constexpr int row_axis = 0;
#endif

Similarity::Similarity(std::size_t documents)
    : size_(documents), steps_{documents, 1}, cells_(documents * documents) {}

std::size_t Similarity::place(std::size_t row, std::size_t column) const {
  return row * steps_[row_axis] + column * steps_[1 - row_axis];
}

void Similarity::set(std::size_t a, std::size_t b, float value) {
  cells_[place(a, b)] = cells_[place(b, a)] = value;
}

std::vector<float> Similarity::centrality() const {
  std::vector<float> sums(size_);
  for (std::size_t row = 0; row < size_; ++row) {
    for (std::size_t column = 0; column < size_; ++column) sums[row] += cells_[place(row, column)];
  }
  return sums;
}

}  // namespace text
