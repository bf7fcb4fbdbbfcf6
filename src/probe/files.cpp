// Reports the files that the program writes or looks for outside its temporary directory. A file
// that one run leaves can send the next run down another path.

#include <fcntl.h>
#include <sys/syscall.h>

#include <cerrno>

#include "probe/probe.h"

namespace grindgate::probe {
namespace {

using Word = unsigned long;

// The hashes of recent reports, so that a loop over one file makes one report.
std::array<Word, 4096> reported;

// Appends the absolute path of a directory that is given as for openat.
void append_directory(LongText& text, int directory) {
  std::array<char, 4096> path;
  long size = 0;
  if (directory == AT_FDCWD) {
    size = raw_syscall(SYS_getcwd, reinterpret_cast<long>(path.data()), path.size()) - 1;
  } else {
    size = path_of_descriptor(directory, path);
  }
  for (long i = 0; i < size; ++i) text << path[i];
  text << '/';
}

void report_file(Event event, int directory, const char* name) {
  if (name == nullptr || *name == '\0') return;
  LongText path;
  if (*name != '/') append_directory(path, directory);
  path << name;
  if (after_prefix(path.c_str(), state.mode.directory) != nullptr) return;
  Word hash = static_cast<Word>(event) * 2 + (state.in_region ? 1 : 0);
  for (const char* at = path.c_str(); *at != '\0'; ++at) hash = (hash ^ *at) * 0x100000001b3;
  Word& slot = reported[(hash >> 20) % reported.size()];
  if (slot != hash) send_event(event, path.c_str());
  slot = hash;
}

// Reading errno calls libc, so lookups are left out under callgrind, which would count that call.
void note_lookup(bool succeeded, Word directory, Word name) {
  if (!state.in_region || under_callgrind() || (!succeeded && errno != ENOENT)) return;
  run_natively([&] {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    report_file(Event::lookup, static_cast<int>(directory), reinterpret_cast<const char*>(name));
  });
}

void note_write(bool succeeded, Word directory, Word name) {
  if (!state.active || !succeeded) return;
  run_natively([&] {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    report_file(Event::write, static_cast<int>(directory), reinterpret_cast<const char*>(name));
  });
}

void note_open(bool succeeded, Word directory, Word name, Word flags) {
  if ((flags & O_TMPFILE) == O_TMPFILE) return;
  if ((flags & O_ACCMODE) != O_WRONLY && (flags & O_TRUNC) == 0)
    note_lookup(succeeded, directory, name);
  if ((flags & O_ACCMODE) != O_RDONLY || (flags & O_CREAT) != 0)
    note_write(succeeded, directory, name);
}

constexpr auto here = static_cast<Word>(AT_FDCWD);

}  // namespace

// Wraps a function of libc that returns an int, and gives `note` its success and the arguments
// named, of a to e. The wrapper also covers the function's aliases, such as open64.
#define GRINDGATE_WRAP_FILE_CALL(name, note, ...)                                                \
  GRINDGATE_EXPORT int I_WRAP_SONAME_FNNAME_ZU(libcZdsoZa, name)(Word a, Word b, Word c, Word d, \
                                                                 Word e) {                       \
    OrigFn original;                                                                             \
    VALGRIND_GET_ORIG_FN(original);                                                              \
    int result = 0;                                                                              \
    CALL_FN_W_5W(result, original, a, b, c, d, e);                                               \
    note(result >= 0, __VA_ARGS__);                                                              \
    return result;                                                                               \
  }
GRINDGATE_WRAP_FILE_CALL(open, note_open, here, a, b)
GRINDGATE_WRAP_FILE_CALL(openat, note_open, a, b, c)
GRINDGATE_WRAP_FILE_CALL(creat, note_write, here, a)
GRINDGATE_WRAP_FILE_CALL(truncate, note_write, here, a)
GRINDGATE_WRAP_FILE_CALL(mkdir, note_write, here, a)
GRINDGATE_WRAP_FILE_CALL(mkdirat, note_write, a, b)
GRINDGATE_WRAP_FILE_CALL(rename, note_write, here, b)
GRINDGATE_WRAP_FILE_CALL(renameat, note_write, c, d)
GRINDGATE_WRAP_FILE_CALL(renameat2, note_write, c, d)
GRINDGATE_WRAP_FILE_CALL(link, note_write, here, b)
GRINDGATE_WRAP_FILE_CALL(linkat, note_write, c, d)
GRINDGATE_WRAP_FILE_CALL(symlink, note_write, here, b)
GRINDGATE_WRAP_FILE_CALL(symlinkat, note_write, b, c)
GRINDGATE_WRAP_FILE_CALL(access, note_lookup, here, a)
GRINDGATE_WRAP_FILE_CALL(faccessat, note_lookup, a, b)
GRINDGATE_WRAP_FILE_CALL(stat, note_lookup, here, a)
GRINDGATE_WRAP_FILE_CALL(lstat, note_lookup, here, a)
GRINDGATE_WRAP_FILE_CALL(fstatat, note_lookup, a, b)
GRINDGATE_WRAP_FILE_CALL(statx, note_lookup, a, b)

}  // namespace grindgate::probe
