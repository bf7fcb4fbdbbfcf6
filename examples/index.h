#pragma once

#include <array>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace text {

// The runs of letters and digits.
std::vector<std::string_view> words_of(std::string_view text);

// Finds the documents that hold some words.
class Index {
 public:
  // Gives the document's number.
  int add(std::string_view document);
  // The documents that hold all the query's words, in order.
  std::vector<int> search(std::string_view query) const;

 private:
  std::unordered_map<std::string, std::vector<int>> postings_;
  int count_ = 0;
};

// How alike each pair of documents is.
class Similarity {
 public:
  explicit Similarity(std::size_t documents);
  void set(std::size_t a, std::size_t b, float value);
  // For each document, the sum of its likeness to all others.
  std::vector<float> centrality() const;

 private:
  std::size_t place(std::size_t row, std::size_t column) const;

  std::size_t size_;
  std::array<std::size_t, 2> steps_;  // between neighbours along each axis of the storage
  std::vector<float> cells_;
};

}  // namespace text
