#include "app/changes.h"

#include <gtest/gtest.h>

#include <fstream>

namespace grindgate {
namespace {

TEST(ChangedFiles, AffectATestByItsFilesOrElseByItsFunctionsNames) {
  const TempFolder root(std::filesystem::temp_directory_path() / "changes-XXXXXX");
  std::ofstream(root.path() / "a.cpp") << "int Parser::next() {}\nTEST(Rows, Long) {}\nint main()";
  std::ofstream(root.path() / "notes.md") << "Writer flush";
  const ChangedFiles changed(root.path(), {"a.cpp", "notes.md", "deleted.cpp"});
  const auto affects = [&](const std::string& name, const Site& site) {
    const Case test{name};
    TestResult entry;
    entry.attribution.sites = {site};
    return changed.may_affect({.test_case = &test}, &entry);
  };
  EXPECT_TRUE(affects("", {.function = "f", .file = "a.cpp"}));
  EXPECT_FALSE(affects("", {.function = "Parser::next", .file = "b.cpp"}));
  EXPECT_TRUE(affects("", {.function = "csv::Parser::next"}));
  EXPECT_TRUE(affects("Rows.Long", {.function = "f"}));
  for (const char* function : {"Lexer::next", "Writer::flush", "main"})
    EXPECT_FALSE(affects("Rows.Short", {.function = function})) << function;
  EXPECT_TRUE(changed.may_affect({}, nullptr));
  EXPECT_FALSE(ChangedFiles().may_affect({}, nullptr));
}

}  // namespace
}  // namespace grindgate
