#include <algorithm>

#include "app/against.h"
#include "store/json.h"

namespace grindgate {
namespace fs = std::filesystem;

void use_stored_base(Project& project, const Options& options, const StoredResults& stored,
                     OutputFolder& out) {
  std::vector<std::string> files;
  for (const Part& part : stored.parts)
    files.push_back(fs::path(part.file).replace_filename(base_name));
  const auto is_base = [](const std::string& file) {
    return fs::is_regular_file(file) && looks_like_results(read_file(file));
  };
  if (options.baseline || std::ranges::none_of(files, is_base)) return;
  Results base = join_stored(load_stored(files, project.out)).results;
  if (!out.keeps_results()) out.write(base_name, results_to_json(base));
  project.baseline = std::move(base);
  project.baseline_is_base = true;
}

}  // namespace grindgate
