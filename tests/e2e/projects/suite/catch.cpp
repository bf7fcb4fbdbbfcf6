#include <catch2/catch.hpp>

TEST_CASE("one, [two]") { CHECK(true); }
TEST_CASE("three") { CHECK(true); }
