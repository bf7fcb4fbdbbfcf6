// The same cases under each framework, which a macro picks.
#include <cstdlib>

#include "spin.h"

static const bool started = (free(keep(malloc(9'000'000))), spin(5'000'000), true);

static void work(int size) {
  spin(size * 1'000'000L);
  free(keep(malloc(size * 100'000UL)));
}

#if defined(CATCH2) || defined(CATCH3)
#ifdef CATCH2
#include <catch2/catch.hpp>
#else
#include <catch2/catch_test_macros.hpp>
TEST_CASE("skips") { SKIP(); }
#endif
TEST_CASE("one, [two] très") { work(1); }
TEST_CASE("one") {
  SECTION("a") { work(1); }
  SECTION("b") { work(1); }
}
TEST_CASE("fails") { REQUIRE(!started); }
TEST_CASE("exits") { exit(0); }

#elif defined(DOCTEST)
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
TEST_CASE("one, [two] très") { work(1); }
TEST_CASE("one") {
  SUBCASE("a") { work(1); }
  SUBCASE("b") { work(1); }
}
TEST_CASE("fails") { REQUIRE(!started); }
TEST_CASE("exits") { exit(0); }
TEST_CASE("skips" * doctest::skip()) {}

#elif defined(BOOST)
#define BOOST_TEST_MODULE contract
#define BOOST_TEST_DYN_LINK
#include <boost/test/unit_test.hpp>
namespace unit = boost::unit_test;
static const bool added =
    (unit::framework::master_test_suite().add(unit::make_test_case(
         boost::function<void()>([] { work(1); }), "one, [two] très", __FILE__, __LINE__)),
     true);
struct Fixture {
  Fixture() { work(1); }
};
BOOST_FIXTURE_TEST_CASE(one, Fixture) { work(1); }
BOOST_AUTO_TEST_CASE(fails) { BOOST_REQUIRE(!started); }
BOOST_AUTO_TEST_CASE(exits) { exit(0); }
BOOST_AUTO_TEST_CASE(skips, *unit::precondition([](auto) { return !added; })) {}

#else
#include <gtest/gtest.h>
struct Named : testing::Test {
  void TestBody() override { work(1); }
};
static const auto* const added =
    testing::RegisterTest("c", "one, [two] très", nullptr, nullptr, __FILE__, __LINE__,
                          []() -> testing::Test* { return new Named; });
TEST(c, one) {
  work(1);
  work(1);
}
TEST(c, fails) { ASSERT_FALSE(started); }
TEST(c, exits) { exit(0); }
TEST(c, skips) { GTEST_SKIP(); }
#endif
