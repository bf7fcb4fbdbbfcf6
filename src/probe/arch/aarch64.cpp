// Keeps callgrind's call stack right on aarch64.
//
// Valgrind takes every "b" instruction for a call, even a jump inside one function. Callgrind then
// misses that function's return, and charges the caller's instructions to it. If it is a function
// of the probe, the runner leaves those instructions out. Call counts also go wrong, and a loop
// adds a frame to callgrind's stack on each turn.
//
// So the probe replaces each such jump in memory with "cbz xzr", which always jumps too. It is one
// instruction at the same address, so the program's behaviour and its counts stay the same.

#ifdef __aarch64__

#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include <cstdlib>
#include <string_view>

#include "probe/probe.h"

namespace grindgate::probe::arch {

constinit long page_bytes = 0;

namespace {

__attribute__((constructor(101))) void read_page_size() {
  page_bytes = static_cast<long>(getauxval(AT_PAGESZ));
}

// A "b" that leaves the function is a tail call, which callgrind follows correctly.
void replace_jumps(std::span<std::uint32_t> function) {
  constexpr std::uint32_t b_mask = 0xfc00'0000;
  constexpr std::uint32_t b = 0x1400'0000;
  constexpr std::uint32_t cbz_xzr = 0xb400'001f;
  constexpr long cbz_reach = 1 << 18;
  for (long at = 0; at < std::ssize(function); ++at) {
    if ((function[at] & b_mask) != b) continue;
    const long distance = static_cast<std::int32_t>(function[at] << 6) >> 6;
    if (at + distance >= 0 && at + distance < std::ssize(function) && distance >= -cbz_reach &&
        distance < cbz_reach)
      function[at] = cbz_xzr | (distance & (2 * cbz_reach - 1)) << 5;
  }
}

// The section .eh_frame_hdr, as linkers write it. It tells functions from the constant data that
// shares their segment, also in a stripped file.
struct UnwindIndex {
  std::uint32_t version_and_encodings;
  std::int32_t eh_frame;
  std::uint32_t count;
};
constexpr std::uint32_t usual_encodings = 0x3b'03'1b'01;
// These follow the index. Both members are distances from its start.
struct UnwindIndexEntry {
  std::int32_t function;
  std::int32_t description;
};
// The start of a function's entry in .eh_frame, in the encoding that compilers use by default.
struct FrameDescription {
  std::uint32_t length;
  std::uint32_t common_entry;
  std::int32_t function;  // the distance from this member
  std::uint32_t function_bytes;
};

void replace_jumps_in_segment(char* index_start, std::span<char> segment) {
  const auto* index = reinterpret_cast<const UnwindIndex*>(index_start);
  if (index->version_and_encodings != usual_encodings) return;
  for (const auto& entry :
       std::span(reinterpret_cast<const UnwindIndexEntry*>(index + 1), index->count)) {
    char* function = index_start + entry.function;
    const auto* frame = reinterpret_cast<const FrameDescription*>(index_start + entry.description);
    if (reinterpret_cast<const char*>(&frame->function) + frame->function == function &&
        function >= segment.data() &&
        function + frame->function_bytes <= segment.data() + segment.size())
      replace_jumps({reinterpret_cast<std::uint32_t*>(function), frame->function_bytes / 4});
  }
}

bool protect(std::span<char> segment, int protection) {
  const auto start = reinterpret_cast<long>(segment.data());
  return raw_syscall(SYS_mprotect, start - start % page_bytes,
                     std::ssize(segment) + start % page_bytes, protection) == 0;
}

int replace_jumps_in_object(dl_phdr_info* object, std::size_t, void*) {
  const std::span headers(object->dlpi_phdr, object->dlpi_phnum);
  const auto memory_of = [&](const Elf64_Phdr& header) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return std::span(reinterpret_cast<char*>(object->dlpi_addr + header.p_vaddr), header.p_filesz);
  };
  char* index = nullptr;
  for (const auto& header : headers) {
    if (header.p_type == PT_GNU_EH_FRAME) index = memory_of(header).data();
  }
  for (const auto& header : headers) {
    if (index == nullptr || header.p_type != PT_LOAD || header.p_flags != (PF_R | PF_X)) continue;
    const auto segment = memory_of(header);
    // Valgrind does not see a native mprotect, so it keeps the object's symbols as they are.
    bool is_done = false;
    run_natively([&] {
      if (!protect(segment, PROT_READ | PROT_WRITE | PROT_EXEC)) return;
      replace_jumps_in_segment(index, segment);
      is_done = protect(segment, PROT_READ | PROT_EXEC);
    });
    if (!is_done) {
      constexpr std::string_view message =
          "grindgate: the system does not allow writing to a program's code in memory, which "
          "callgrind needs on aarch64; allow it (SELinux calls it execmod), or use only massif\n";
      raw_syscall(SYS_write, 2, reinterpret_cast<long>(message.data()), message.size());
      abort();
    }
  }
  return 0;
}

}  // namespace

void prepare_code_for_callgrind() { dl_iterate_phdr(replace_jumps_in_object, nullptr); }

// The dynamic loader calls this empty function for debuggers, whenever it has loaded libraries.
GRINDGATE_EXPORT void I_REPLACE_SONAME_FNNAME_ZU(ldZhlinuxZhaarch64ZdsoZd1, _dl_debug_state)() {
  if (state.active && under_callgrind() && _r_debug.r_state == r_debug::RT_CONSISTENT)
    prepare_code_for_callgrind();
}

}  // namespace grindgate::probe::arch

#endif
