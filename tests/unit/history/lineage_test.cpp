#include "history/lineage.h"

#include <gtest/gtest.h>

namespace grindgate {
namespace {

Conditions built_with(const std::string& compiler, const std::string& libc = "2.36") {
  return {.toolchain = {{"compiler", compiler}, {"libc", libc}}};
}

TEST(Lineages, AMatrixKeepsItsLinesWhenBothAreUpgraded) {
  const std::vector all = {built_with("GCC 12"), built_with("clang 14"),
                           built_with("clang 15", "2.39"), built_with("GCC 13", "2.39")};
  Lineages lineages;
  for (std::size_t i = 0; i < all.size(); ++i) EXPECT_EQ(lineages.add(all[i], i / 2), i);
  lineages.link();
  EXPECT_EQ(lineages.lineage(2), 1U);
  EXPECT_EQ(lineages.lineage(3), 0U);
  EXPECT_EQ(lineages.label(0), "compiler: GCC 13");
  EXPECT_EQ(lineages.nearest(built_with("clang 16", "2.39")), 1U);
  EXPECT_EQ(lineages.nearest(all[0]), 0U);
}

TEST(Lineages, AJobThatIsAddedOrMissesACommitContinuesNoOther) {
  const Conditions gcc = built_with("GCC 12");
  const Conditions clang = built_with("clang 14");
  Lineages lineages;
  lineages.add(gcc, 0);
  const std::size_t added = lineages.add(clang, 1);
  EXPECT_EQ(lineages.add(gcc, 2), 0U);
  lineages.link();
  EXPECT_EQ(lineages.lineage(added), added);
}

}  // namespace
}  // namespace grindgate
