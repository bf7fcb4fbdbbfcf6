#include "cache/result_cache.h"

#include <gmock/gmock.h>

#include <fstream>

#include "cache/entry.h"
#include "cache/hash.h"

namespace grindgate {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(CacheEntry, RoundTripsAndNoticesEveryCutAndChangedByte) {
  const Entry entry{"key",
                    {{{Access::Kind::read, "/a b\n\xff"}, "1"}, {{Access::Kind::list, "/"}, "2"}},
                    {.id = "t", .outcome = Outcome::measured, .counters = {{Counter::Ir, 7}}},
                    {{"empty", ""}, {"massif.out.1", std::string("1 \0\n", 4)}}};
  const std::string bytes = entry_to_bytes(entry);
  EXPECT_EQ(entry_from_bytes(bytes), entry);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::string changed = bytes;
    changed[i] ^= 1;
    EXPECT_FALSE(entry_from_bytes(changed)) << i;
    EXPECT_FALSE(entry_from_bytes(bytes.substr(0, i))) << i;
  }
}

TEST(CacheEntry, NamesNoFileOutsideItsFolder) {
  EXPECT_FALSE(entry_from_bytes(
      entry_to_bytes({.result = {.id = "t"}, .profiles = {{"../results.json", ""}}})));
}

class CacheFolder : public testing::Test {
 protected:
  CacheFolder() {
    fs::create_directory(profiles);
    std::ofstream(profiles / "massif.out.1") << std::string(1000, 'x');
    std::ofstream(data) << "1";
  }

  Recordings reading_data() const {
    auto recording = std::make_shared<Recording>();
    record_access(*recording, 0, {Access::Kind::read, data}, "/sandbox");
    return {recording};
  }
  std::string store(ResultCache& cache, const std::string& name, std::uint64_t ir,
                    const Recordings& recordings) const {
    return cache.store(hash_of(name),
                       {.id = name,
                        .outcome = Outcome::measured,
                        .counters = {{Counter::Ir, ir}},
                        .profiles = profiles},
                       recordings);
  }
  // These two are each a run of their own.
  std::string store(const std::string& name, std::uint64_t ir) const {
    ResultCache cache(folder, limit);
    std::string obstacle = store(cache, name, ir, reading_data());
    cache.trim();
    return obstacle;
  }
  std::uint64_t find(const std::string& name) const {
    auto found = ResultCache(folder, limit).find(hash_of(name), temp.path() / "restored");
    return found ? found->counters[Counter::Ir] : 0;
  }

  const TempFolder temp{fs::temp_directory_path() / "cache-XXXXXX"};
  const fs::path folder = temp.path() / "cache";
  const fs::path profiles = temp.path() / "profiles";
  const fs::path data = temp.path() / "data";
  const std::uint64_t limit = 3500;  // two entries
};

TEST_F(CacheFolder, KeepsAResultForEachContentOfTheInputs) {
  EXPECT_EQ(store("a", 10), "");
  std::ofstream(data) << "2";
  EXPECT_EQ(find("a"), 0);
  EXPECT_EQ(store("a", 20), "");
  EXPECT_EQ(find("a"), 20);
  std::ofstream(data) << "1";
  EXPECT_EQ(find("a"), 10);
  EXPECT_EQ(read_file(temp.path() / "restored/massif.out.1"), std::string(1000, 'x'));
  fs::permissions(data, fs::perms::owner_exec, fs::perm_options::add);
  EXPECT_EQ(find("a"), 0);
}

TEST_F(CacheFolder, RefusesAFileThatChangedEvenIfItChangedBack) {
  ResultCache cache(folder, limit);
  const Recordings recordings = reading_data();
  for (const char* text : {"2", "1"}) std::ofstream(data) << text;
  EXPECT_THAT(store(cache, "a", 10, recordings), HasSubstr("changed during the run"));
  EXPECT_THAT(store(cache, "a", 10, reading_data()), HasSubstr("changed during the run"));
  EXPECT_EQ(store(cache, "a", 10, {}), "was not watched");
  EXPECT_EQ(find("a"), 0);
}

TEST_F(CacheFolder, RemovesWhatWasUsedLongestAgoAndNothingOfTheUsers) {
  store("a", 10);
  store("b", 20);
  EXPECT_EQ(find("a"), 10);
  for (const char* name : {"notes", ".grindgate-1.tmp", ".grindgate-2.tmp"})
    std::ofstream(folder / name) << std::string(limit, 'x');
  for (const char* name : {"notes", ".grindgate-1.tmp"})
    fs::last_write_time(folder / name, fs::file_time_type::clock::now() - std::chrono::hours(2));
  store("c", 30);
  EXPECT_EQ((std::array{find("a"), find("b"), find("c")}),
            (std::array<std::uint64_t, 3>{10, 0, 30}));
  EXPECT_TRUE(exists(folder / "notes"));
  EXPECT_FALSE(exists(folder / ".grindgate-1.tmp"));
  EXPECT_TRUE(exists(folder / ".grindgate-2.tmp"));
}

TEST_F(CacheFolder, ARunNeverPushesOutItsOwnEntries) {
  ResultCache cache(folder, limit);
  EXPECT_EQ(store(cache, "a", 10, reading_data()) + store(cache, "b", 20, reading_data()), "");
  EXPECT_THAT(store(cache, "c", 30, reading_data()), HasSubstr("cache_size"));
}

}  // namespace
}  // namespace grindgate
