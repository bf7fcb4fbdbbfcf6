#include "store/baseline_file.h"

#include "os/files.h"
#include "store/json.h"

namespace grindgate {
namespace fs = std::filesystem;

Acceptance update_baseline(const fs::path& path, const std::function<Acceptance(Results)>& update) {
  // The baseline is read under the lock, or two accepts at once would each lose the other's tests.
  const fs::path file = fs::weakly_canonical(fs::absolute(path));
  fs::create_directories(file.parent_path());
  const Descriptor lock = lock_folder(file.parent_path(), true);
  remove_temporary_files(file.parent_path());
  const bool exists = fs::exists(file);
  const std::string before = exists ? read_file(path) : "";
  Results baseline = exists ? results_from_json(before, path.string()) : Results{};

  Acceptance done = update(std::move(baseline));
  if (const std::string after = baseline_to_json(done.baseline); after != before)
    write_atomically(path, after);
  return done;
}

}  // namespace grindgate
