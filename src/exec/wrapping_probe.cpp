#include "exec/wrapping_probe.h"

#include <elf.h>

#include <cstring>
#include <optional>

#include "util/error.h"

namespace grindgate {
namespace {

template <typename Record>
Record record_at(const std::string& bytes, std::size_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Record))
    throw refusal("the probe is damaged; install grindgate again");
  Record record;
  std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

// A section of an ELF file in memory.
class ProbeSection {
 public:
  ProbeSection(std::string& file, std::size_t index)
      : file_(file),
        offset_(record_at<Elf64_Ehdr>(file, 0).e_shoff + index * sizeof(Elf64_Shdr)),
        header_(record_at<Elf64_Shdr>(file, offset_)) {}

  const Elf64_Shdr& header() const { return header_; }
  std::string content() const { return file_.substr(header_.sh_offset, header_.sh_size); }

  // The new content goes to the end of the file. Valgrind finds it through the section's header,
  // and the dynamic loader, which reads no such header, still uses the old one.
  void replace(const std::string& bytes) {
    file_.resize((file_.size() + 7) / 8 * 8);
    header_.sh_offset = file_.size();
    header_.sh_size = bytes.size();
    file_ += bytes;
    std::memcpy(file_.data() + offset_, &header_, sizeof header_);
  }

 private:
  std::string& file_;
  std::size_t offset_;
  Elf64_Shdr header_;
};

}  // namespace

std::string with_case_wrappers(std::string probe, const std::vector<Case>& cases) {
  std::size_t index = 0;
  while (ProbeSection(probe, index).header().sh_type != SHT_DYNSYM) ++index;
  ProbeSection symbol_section(probe, index);
  ProbeSection name_section(probe, symbol_section.header().sh_link);
  std::string symbols = symbol_section.content();
  std::string names = name_section.content();

  std::optional<Elf64_Sym> wrapper;
  for (std::size_t at = 0; at < symbols.size(); at += sizeof(Elf64_Sym)) {
    const auto symbol = record_at<Elf64_Sym>(symbols, at);
    if (std::strcmp(&names.at(symbol.st_name), protocol::case_wrapper) == 0) wrapper = symbol;
  }
  if (!wrapper) throw refusal("\"cases\" works only on x86-64; measure the program as one test");
  for (const Case& test : cases) {
    for (const std::string& function : test.symbols) {
      wrapper->st_name = static_cast<Elf64_Word>(names.size());
      symbols.append(reinterpret_cast<const char*>(&*wrapper), sizeof *wrapper);
      // NONE stands for an object without a soname, which a program is.
      names += "_vgw00000ZU_NONE_" + function + '\0';
    }
  }
  symbol_section.replace(symbols);
  name_section.replace(names);
  return probe;
}

}  // namespace grindgate
