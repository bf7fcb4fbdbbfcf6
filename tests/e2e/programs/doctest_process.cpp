#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <vector>

TEST_CASE("allocates") { CHECK(std::vector<char>(500000).size() == 500000); }
