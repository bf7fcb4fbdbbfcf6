#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

TEST_CASE("one, two") { CHECK(true); }
TEST_SUITE("inner") {
  TEST_CASE("three") { CHECK(true); }
}
