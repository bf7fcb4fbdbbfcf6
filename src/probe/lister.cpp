// protocol::lister_library. It is preloaded into a native run of a Unity, cmocka or Check program,
// and replaces the function that would run the cases with one that writes down their names.

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <span>

#include "probe/arch/jump.h"
#include "probe/frameworks/c_harnesses.h"
#include "protocol/protocol.h"

#define GRINDGATE_EXPORT extern "C" __attribute__((visibility("default")))

namespace grindgate::probe {
namespace {

using protocol::Scope;

const char* list_path = nullptr;
Scope listed_scope = Scope::nothing;

void list_case(Scope scope, const char* name, bool returns = true) {
  if (scope != listed_scope) return;
  protocol::FixedText<1024> line;
  line << (returns ? protocol::case_returns : protocol::case_dies);
  CaseName shortened;
  for (name = (shortened << name).c_str(); *name != '\0'; ++name)
    line << (*name == '\n' ? ' ' : *name);
  line << '\n';
  const int fd = open(list_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (write(fd, line.c_str(), line.size()) != static_cast<ssize_t>(line.size())) abort();
  close(fd);
}

void list_unity(void (*)(), const char* name, int) { list_case(Scope::unity, name); }

int list_cmocka(const char*, const CmockaTest* tests, std::size_t count, void*, void*) {
  for (const CmockaTest& test : std::span(tests, count)) {
    if (test.is_case()) list_case(Scope::cmocka, test.name);
  }
  return 0;
}

void list_check(const CheckGroup* group, const CheckTest* test, int signal, int exit_value,
                int start, int end) {
  for (int index = start; group != nullptr && test != nullptr && index < end; ++index) {
    list_case(Scope::check, check_case_name(*group, *test, index, start, end).c_str(),
              signal == 0 && exit_value == 0);
  }
}

// A function of the program itself cannot be interposed, so its code is overwritten.
int replace_in_program(dl_phdr_info* program, std::size_t, void* offset) {
  arch::Jump jump;
  jump.target = listed_scope == Scope::unity    ? reinterpret_cast<std::uintptr_t>(list_unity)
                : listed_scope == Scope::cmocka ? reinterpret_cast<std::uintptr_t>(list_cmocka)
                                                : reinterpret_cast<std::uintptr_t>(list_check);
  const std::uintptr_t address = program->dlpi_addr + *static_cast<unsigned long*>(offset);
  char* const code = reinterpret_cast<char*>(address);  // NOLINT(performance-no-int-to-ptr)
  char* const page = code - address % getpagesize();
  const std::size_t bytes = code + sizeof jump - page;
  if (mprotect(page, bytes, PROT_READ | PROT_WRITE) != 0) abort();
  memcpy(code, &jump, sizeof jump);
  if (mprotect(page, bytes, PROT_READ | PROT_EXEC) != 0) abort();
  arch::publish_code(code);
  return 1;
}

// The library is linked with -z initfirst, so getenv does not work yet.
__attribute__((constructor)) void start(int, char**, char** environment) {
  for (; *environment != nullptr; ++environment) {
    const char* value = protocol::after_prefix(*environment, protocol::lister_variable);
    if (value == nullptr || *value != '=') continue;
    listed_scope = static_cast<Scope>(value[1]);
    unsigned long offset = protocol::leading_number(value + 2);
    list_path = strchr(value, '/');
    // The address means nothing in a program that this one starts.
    **environment = '_';
    if (offset != 0) dl_iterate_phdr(replace_in_program, &offset);
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
GRINDGATE_EXPORT void UnityDefaultTestRun(void (*function)(), const char* name, int line) {
  list_unity(function, name, line);
}

GRINDGATE_EXPORT int _cmocka_run_group_tests(const char* group, const CmockaTest* tests,
                                             std::size_t count, void* set_up, void* tear_down) {
  return list_cmocka(group, tests, count, set_up, tear_down);
}

GRINDGATE_EXPORT void _tcase_add_test(const CheckGroup* group, const CheckTest* test, int signal,
                                      int exit_value, int start, int end) {
  list_check(group, test, signal, exit_value, start, end);
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

}  // namespace grindgate::probe
