#include <gtest/gtest.h>

#include "index.h"

namespace {

// Document n holds "word k" for each k up to 40 that divides n.
text::Index index_of(int documents) {
  text::Index index;
  for (int number = 0; number < documents; ++number) {
    std::string document;
    for (int k = 1; k <= 40; ++k) {
      if (number % k == 0) document += "word" + std::to_string(k) + ' ';
    }
    index.add(document);
  }
  return index;
}

TEST(Words, AreSplitAtPunctuation) {
  EXPECT_EQ(text::words_of("one, two-3"), (std::vector<std::string_view>{"one", "two", "3"}));
}

TEST(Index, FindsNothingForAnUnknownWord) {
  EXPECT_TRUE(index_of(3).search("word1 other").empty());
}

TEST(Index, SearchesThousandsOfDocuments) {
  EXPECT_EQ(index_of(3000).search("word39 word40"), (std::vector<int>{0, 1560}));
}

// The same work at five sizes, from which grindgate tells how its cost grows.
using Indexing = testing::TestWithParam<int>;

TEST_P(Indexing, AddsDocuments) {
  text::Index index;
  for (int number = 0; number < GetParam(); ++number) EXPECT_EQ(index.add("same words"), number);
}

INSTANTIATE_TEST_SUITE_P(Sizes, Indexing, testing::Values(16, 32, 64, 128, 256));

TEST(Similarity, FindsTheCentralDocument) {
  text::Similarity similarity(1000);
  similarity.set(7, 8, 0.5F);
  similarity.set(7, 9, 0.25F);
  EXPECT_EQ(similarity.centrality()[7], 0.75F);
}

}  // namespace
