#include "util/units.h"

#include "errors.h"

namespace grindgate {
namespace {

TEST(Quantity, MeansWhatItSays) {
  using D = Dimension;
  const std::vector<std::pair<std::string, Quantity>> cases = {
      {"2 MiB", {2'097'152, D::bytes}},
      {"2MiB", {2'097'152, D::bytes}},
      {"2\u00a0mib", {2'097'152, D::bytes}},
      {"2 mb", {2e6, D::bytes}},
      {"1.5G", {1.5e9, D::count}},
      {"1.1k", {1100, D::count}},
      {"2_097_152", {2'097'152, D::plain}},
      {"2,097,152", {2'097'152, D::plain}},
      {"2 097 152", {2'097'152, D::plain}},
      {"2'097'152", {2'097'152, D::plain}},
      {"2e6", {2e6, D::plain}},
      {"2E+06", {2e6, D::plain}},
      {"010", {10, D::plain}},
      {"5000.0", {5000, D::plain}},
      {"+5 %", {5, D::percent}},
      {".5%", {0.5, D::percent}},
      {"0.5pp", {0.5, D::points}},
      {"10 min", {600, D::seconds}},
  };
  for (const auto& [text, expected] : cases) {
    const Quantity quantity = parse_quantity(text);
    EXPECT_EQ(quantity.value, expected.value) << text;
    EXPECT_EQ(quantity.dimension, expected.dimension) << text;
  }
}

TEST(Quantity, IsRefusedWithTheCauseWhereItIsNotPlain) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1,5 MiB", "ambiguous"},
      {"1,500", "ambiguous"},
      {"1.500", "ambiguous"},
      {"1,00,000", "ambiguous"},
      {"1.000.000", "two decimal points"},
      {"-1", "negative"},
      {"\u22121%", "negative"},
      {"NaN", "not a number"},
      {".nan", "not a number"},
      {".inf", "not a number"},
      {"", "not a number"},
      {"+-1", "not a number"},
      {"0x10", "unknown unit"},
      {"2 MiBs", "unknown unit"},
      {"2 3", "unknown unit"},
      {"1e999", "out of range"},
      {"9e9 TiB", "out of range"},
  };
  for (const auto& one : cases) {
    EXPECT_THAT(error_of([&] { parse_quantity(one.first); }), testing::HasSubstr(one.second))
        << one.first;
  }
}

}  // namespace
}  // namespace grindgate
