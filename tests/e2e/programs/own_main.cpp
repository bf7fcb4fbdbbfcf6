// A main that sets up and tears down around doctest. The first argument names its trouble.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#include <unistd.h>

#include <fstream>
#include <string>
#include <thread>

TEST_CASE("first") { CHECK(access("shared", F_OK) == 0); }
TEST_CASE("second") { CHECK(access("shared", F_OK) == 0); }

int main(int count, char** arguments) {
  const std::string trouble = arguments[1];
  std::ofstream("shared").put('x');
  if (trouble == "thread") std::thread(pause).detach();
  const int code = doctest::Context(count, arguments).run();
  unlink("shared");
  return trouble == "tear-down" ? 1 : code;
}
