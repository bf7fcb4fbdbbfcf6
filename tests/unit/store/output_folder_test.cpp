#include "store/output_folder.h"

#include "errors.h"

namespace grindgate {
namespace {

namespace fs = std::filesystem;

class Profiles : public testing::Test {
 protected:
  // As a run does: a folder with one file for each test. Returns where they went.
  std::vector<std::string> keep(const std::vector<std::string>& ids) {
    OutputFolder folder(out, {}, Keep::nothing);
    Results results;
    for (const std::string& id : ids) {
      const fs::path work = folder.scratch() / std::to_string(results.tests.size());
      fs::create_directory(work);
      write_atomically(work / "massif.out", id);
      results.tests.push_back({.id = id, .profiles = work});
    }
    folder.keep_profiles(results);
    std::vector<std::string> folders(ids.size());
    std::ranges::transform(results.tests, folders.begin(), &TestResult::profiles);
    return folders;
  }

  std::vector<std::string> all_files() const {
    std::vector<std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(temp.path())) {
      if (entry.is_regular_file()) files.push_back(entry.path().lexically_relative(temp.path()));
    }
    return files;
  }

  TempFolder temp{fs::temp_directory_path() / "grindgate-test-XXXXXX"};
  fs::path out = temp.path() / "out";
};

TEST_F(Profiles, ANameNeverBecomesAPath) {
  const std::vector<std::string> ids = {"..",
                                        ".",
                                        "../../up",
                                        temp.path() / "absolute",
                                        "t::a/b",
                                        "t::a_b",
                                        "t::a\nb",
                                        std::string("t::\0", 4),
                                        "t::" + std::string(5000, 'x')};
  const auto folders = keep(ids);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    EXPECT_EQ(fs::canonical(out / folders[i]).parent_path(), fs::canonical(out / "profiles"));
    EXPECT_EQ(read_file(out / folders[i] / "massif.out"), ids[i]);
  }
  keep({});
  EXPECT_THAT(all_files(),
              testing::UnorderedElementsAre("out/grindgate-files.txt", "out/.gitignore"));
}

TEST_F(Profiles, TheNextRunRemovesItsOwnAndLeavesTheUsers) {
  const std::string kept = keep({"t::a", "t::b"})[0];
  write_atomically(out / kept / "notes.txt", "mine");
  const std::string next = keep({"t::a"})[0];
  EXPECT_THAT(all_files(), testing::UnorderedElementsAre(
                               "out/grindgate-files.txt", "out/.gitignore",
                               "out/" + kept + "/notes.txt", "out/" + next + "/massif.out"));
}

TEST_F(Profiles, NeitherALinkNorTheManifestLeadsOutOfTheFolder) {
  const std::string kept = keep({"t::a"})[0];
  const fs::path manifest = out / "grindgate-files.txt";
  write_atomically(manifest, read_file(manifest) + "../mine\nprofiles/../../mine\n");
  write_atomically(temp.path() / "mine", "mine");
  fs::rename(out / kept, temp.path() / "saved");
  fs::create_directory_symlink(temp.path() / "saved", out / kept);
  keep({});
  EXPECT_THAT(all_files(), testing::IsSupersetOf({"mine", "saved/massif.out"}));

  fs::remove_all(out / "profiles");
  fs::create_directory_symlink(temp.path() / "saved", out / "profiles");
  EXPECT_THAT(error_of([&] { keep({"t::a"}); }), testing::HasSubstr("profiles is in the way"));
}

}  // namespace
}  // namespace grindgate
