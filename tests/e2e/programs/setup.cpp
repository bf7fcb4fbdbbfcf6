// Set-up in each place that a framework offers. The variable named like a place multiplies its cost
// of 1,000,000 instructions and 100,000 bytes. With -DMORE, there are 100 more tests.
#include <cstdlib>

#include "spin.h"

#define PLACE(name)                                             \
  __attribute__((noinline)) int name() {                        \
    const long times = getenv(#name) ? atol(getenv(#name)) : 1; \
    spin(times * 1'000'000);                                    \
    free(keep(malloc(times * 100'000)));                        \
    return 0;                                                   \
  }
PLACE(initialiser)
PLACE(in_main)
PLACE(global_up)
PLACE(global_down)
PLACE(suite_up)
PLACE(suite_down)
PLACE(body)

static const int initialised = initialiser();

#if defined(CATCH2)
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#define CASE(name) TEST_CASE(#name)
struct Global : Catch::TestEventListenerBase {
  using TestEventListenerBase::TestEventListenerBase;
  void testRunStarting(const Catch::TestRunInfo&) override { global_up(); }
  void testRunEnded(const Catch::TestRunStats&) override { global_down(); }
};
CATCH_REGISTER_LISTENER(Global)
int main(int count, char** arguments) { return in_main() + Catch::Session().run(count, arguments); }

#elif defined(DOCTEST)
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#define CASE(name) TEST_CASE(#name)
int main(int count, char** arguments) {
  in_main();
  return doctest::Context(count, arguments).run();
}

#elif defined(BOOST)
#define BOOST_TEST_DYN_LINK
#define BOOST_TEST_MODULE setup
#include <boost/test/unit_test.hpp>
#define CASE(name) BOOST_AUTO_TEST_CASE(name)
struct Global {
  Global() { global_up(); }
  ~Global() { global_down(); }
};
BOOST_TEST_GLOBAL_FIXTURE(Global);
struct Shared {
  Shared() { suite_up(); }
  ~Shared() { suite_down(); }
};
BOOST_AUTO_TEST_SUITE(Suite, *boost::unit_test::fixture<Shared>())
CASE(inner) { body(); }
BOOST_AUTO_TEST_SUITE_END()

#else
#include <gtest/gtest.h>
#define CASE(name) TEST(Plain, name)
struct Global : testing::Environment {
  void SetUp() override { ASSERT_EQ(global_up(), 0); }
  void TearDown() override { global_down(); }
};
struct Suite : testing::Test {
  static void SetUpTestSuite() { suite_up(); }
  static void TearDownTestSuite() { ASSERT_GE(suite_down(), getenv("FAIL") ? 1 : 0); }
};
TEST_F(Suite, inner) { body(); }
int main(int count, char** arguments) {
  in_main();
  testing::InitGoogleTest(&count, arguments);
  testing::AddGlobalTestEnvironment(new Global);
  return RUN_ALL_TESTS();
}
#endif

CASE(first) { body(); }

#ifdef MORE
// clang-format off
#define FIVE(name) CASE(name##0) {} CASE(name##1) {} CASE(name##2) {} CASE(name##3) {} CASE(name##4) {}
#define MANY(name) FIVE(name##a) FIVE(name##b) FIVE(name##c) FIVE(name##d) FIVE(name##e)
MANY(w)
MANY(x)
MANY(y)
MANY(z)
// clang-format on
#endif
