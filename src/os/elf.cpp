#include "os/elf.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fmt/ranges.h>
#include <gelf.h>

#include <algorithm>
#include <span>

#include "util/error.h"

namespace grindgate {
namespace {

// In hexadecimal; empty if the file has none.
std::string build_id_of(Elf* elf) {
  const void* bytes = nullptr;
  const auto size =
      static_cast<std::size_t>(std::max<ssize_t>(dwelf_elf_gnu_build_id(elf, &bytes), 0));
  return fmt::format("{:02x}",
                     fmt::join(std::span(static_cast<const unsigned char*>(bytes), size), ""));
}

// Null if there is no such section. Otherwise `header` becomes the section's header.
Elf_Scn* section_named(Elf* elf, std::string_view name, GElf_Shdr& header) {
  std::size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  for (Elf_Scn* part = nullptr; gelf_getshdr(part = elf_nextscn(elf, part), &header) != nullptr;) {
    const char* found = elf_strptr(elf, names, header.sh_name);
    if (found != nullptr && found == name) return part;
  }
  return nullptr;
}

}  // namespace

std::unique_ptr<ElfFile> ElfFile::open(const std::string& path) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  std::unique_ptr<ElfFile> file(new ElfFile);
  file->path_ = path;
  file->file_ = Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file->file_.get() < 0) throw refusal("cannot read {}: {}", path, last_error());
  file->elf_ = elf_begin(file->file_.get(), ELF_C_READ_MMAP, nullptr);
  return elf_kind(file->elf_) == ELF_K_ELF ? std::move(file) : nullptr;
}

std::unique_ptr<ElfFile> ElfFile::open_if_present(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) ? open(path) : nullptr;
}

ElfFile::~ElfFile() { elf_end(elf_); }

std::string_view ElfFile::architecture() const {
  GElf_Ehdr header;
  if (gelf_getehdr(elf_, &header) == nullptr || gelf_getclass(elf_) != ELFCLASS64) return "";
  return header.e_machine == EM_X86_64 ? "x86-64" : header.e_machine == EM_AARCH64 ? "aarch64" : "";
}

std::string_view ElfFile::interpreter() const {
  std::size_t size = 0;
  const char* bytes = elf_rawfile(elf_, &size);
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(elf_, i, &segment) != nullptr; ++i) {
    if (segment.p_type == PT_INTERP && segment.p_offset < size)
      return std::string_view(bytes, size).substr(segment.p_offset, segment.p_filesz - 1);
  }
  return {};
}

std::string_view ElfFile::section(std::string_view name) const {
  GElf_Shdr header;
  const Elf_Data* data = elf_rawdata(section_named(elf_, name, header), nullptr);
  if (data == nullptr || data->d_buf == nullptr) return {};
  return {static_cast<const char*>(data->d_buf), data->d_size};
}

std::uint64_t ElfFile::section_size(std::string_view name) const {
  GElf_Shdr header;
  return section_named(elf_, name, header) != nullptr ? header.sh_size : 0;
}

std::string_view ElfFile::bytes_at(std::uint64_t address, std::size_t count) const {
  std::size_t size = 0;
  const char* file = elf_rawfile(elf_, &size);
  GElf_Phdr segment;
  for (int i = 0; file != nullptr && gelf_getphdr(elf_, i, &segment) != nullptr; ++i) {
    const std::uint64_t offset = address - segment.p_vaddr;
    if (segment.p_type != PT_LOAD || offset >= segment.p_filesz || segment.p_offset > size)
      continue;
    if (offset < size && segment.p_offset + offset + count <= size)
      return {file + segment.p_offset + offset, count};
  }
  return {};
}

std::vector<std::uint64_t> ElfFile::system_call_addresses() const {
  using namespace std::string_view_literals;
  // These are "svc 0" and "syscall".
  const std::string_view instruction = architecture() == "aarch64" ? "\1\0\0\xd4"sv : "\x0f\5"sv;
  std::vector<std::uint64_t> addresses;
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(elf_, i, &segment) != nullptr; ++i) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
    const std::string_view code = bytes_at(segment.p_vaddr, segment.p_filesz);
    for (auto at = code.find(instruction); at != std::string_view::npos;
         at = code.find(instruction, at + 1))
      addresses.push_back(segment.p_vaddr + at);
  }
  return addresses;
}

bool ElfFile::has_zstd_sections() const {
  constexpr GElf_Word zstd = 2;  // ELFCOMPRESS_ZSTD, which older headers lack
  for (Elf_Scn* part = nullptr; (part = elf_nextscn(elf_, part)) != nullptr;) {
    if (GElf_Chdr header; gelf_getchdr(part, &header) != nullptr && header.ch_type == zstd)
      return true;
  }
  return false;
}

std::unique_ptr<ElfFile> ElfFile::separate_debug_file() const {
  namespace fs = std::filesystem;
  if (!section(".debug_info").empty() || !section(".zdebug_info").empty()) return nullptr;
  const fs::path system_folder = "/usr/lib/debug";
  const std::string id = build_id_of(elf_);
  std::vector<fs::path> candidates;
  if (!id.empty())
    candidates.push_back(system_folder / ".build-id" / id.substr(0, 2) / (id.substr(2) + ".debug"));
  std::error_code ignored;
  GElf_Word checksum = 0;
  if (const char* name = dwelf_elf_gnu_debuglink(elf_, &checksum)) {
    const fs::path folder = fs::canonical(path_, ignored).parent_path();
    candidates.insert(candidates.end(), {folder / name, folder / ".debug" / name,
                                         system_folder / folder.relative_path() / name});
  }
  for (const fs::path& candidate : candidates) {
    if (fs::equivalent(candidate, path_, ignored)) continue;
    // A file with another build id is left over from an earlier build.
    if (auto file = open_if_present(candidate); file && build_id_of(file->elf_) == id) return file;
  }
  return nullptr;
}

std::vector<Symbol> ElfFile::symbols() const {
  std::vector<Symbol> found;
  GElf_Shdr header;
  for (Elf_Scn* part = nullptr; gelf_getshdr(part = elf_nextscn(elf_, part), &header) != nullptr;) {
    if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) continue;
    Elf_Data* data = elf_getdata(part, nullptr);
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      const char* name = elf_strptr(elf_, header.sh_link, symbol.st_name);
      const bool defined = symbol.st_shndx != SHN_UNDEF;
      if (name != nullptr && (!defined || GELF_ST_TYPE(symbol.st_info) == STT_FUNC))
        found.push_back({name, symbol.st_value, defined});
    }
  }
  return found;
}

}  // namespace grindgate
