#include "exec/kept_profiles.h"

#include <algorithm>
#include <fstream>

#include "backend/backend.h"
#include "os/files.h"
#include "os/gzip.h"
#include "store/json.h"
#include "util/error.h"

namespace grindgate {

std::string kept_name(Tool tool, std::size_t number) {
  return fmt::format("{}.out.{}", name_in(tool_names, tool), number);
}

void KeptProfiles::keep(std::size_t test, Tool tool, const std::filesystem::path& source,
                        const std::vector<std::string>& names, Detail part) {
  const std::filesystem::path folder = folder_of(test);
  create_directories(folder);
  std::vector<std::string> copies;
  for (const std::string& name : names) {
    // Callgrind's files take most of the disk. Massif's are small, and ms_print reads only text.
    const bool is_compressed = tool == Tool::callgrind;
    copies.push_back(kept_name(tool, copies.size() + 1) + (is_compressed ? ".gz" : ""));
    const auto copy = [&](std::ostream& out) {
      std::ifstream in(source / name);
      backend_for(tool).copy_for_viewers(in, out);
      if (!in.is_open() || in.bad() || !out.flush())
        throw refusal("cannot copy {} to {}: {}", name, folder.string(), last_error());
    };
    if (is_compressed) {
      write_gzip(folder / copies.back(), copy);
    } else {
      std::ofstream out(folder / copies.back());
      copy(out);
    }
  }

  // The other tools' parts wait on disk, so that memory does not grow with the number of tests.
  const std::filesystem::path file = folder / "detail.json.gz";
  const std::lock_guard lock(mutex_);
  Detail detail = exists(file) ? detail_from_json(read_gzip(file), file) : Detail{};
  replace_parts(detail, std::move(part));
  const auto tool_of = [](const std::string& name) {
    return named_in<Tool>(tool_names, name.substr(0, name.find('.')));
  };
  std::erase_if(detail.files, [&](const std::string& name) { return tool_of(name) == tool; });
  detail.files.insert(detail.files.end(), copies.begin(), copies.end());
  std::ranges::stable_sort(detail.files, {}, tool_of);
  write_gzip(file, [&](std::ostream& out) { out << detail_to_json(detail); });
}

}  // namespace grindgate
