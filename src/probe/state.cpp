// The probe's start-up, and the events that it sends to the runner.

#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

#include "probe/probe.h"

namespace grindgate::probe {

constinit State state;

namespace {

// Returns the value of a variable in an environment, or null.
const char* variable(char* const* environment, const char* name) {
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    const char* rest = after_prefix(*environment, name);
    if (rest != nullptr && *rest == '=') return rest + 1;
  }
  return nullptr;
}

}  // namespace

ShortText path_of(const char* file) {
  ShortText path;
  path << state.mode.directory << '/' << file;
  return path;
}

// The FIFO is opened for each event, so that the program never sees its descriptor or closes it.
void send_event(Event event, const char* text) {
  protocol::FixedText<4096> line;
  line.number(raw_syscall(SYS_getpid)) << ' ';
  line.number(state.image) << ' ' << static_cast<char>(event);
  for (; *text != '\0' && line.size() < 4090; ++text) line << (*text == '\n' ? ' ' : *text);
  line << '\n';
  auto path = path_of(protocol::events_file);
  const long fd =
      raw_syscall(SYS_openat, AT_FDCWD, reinterpret_cast<long>(path.c_str()), O_WRONLY | O_CLOEXEC);
  while (raw_syscall(SYS_write, fd, reinterpret_cast<long>(line.c_str()),
                     static_cast<long>(line.size())) == -EINTR) {
  }
  raw_syscall(SYS_close, fd);
}

namespace {

int send_object_event(dl_phdr_info* object, std::size_t, void* program) {
  LongText text;
  text.number(object->dlpi_addr) << ' ';
  text << (*object->dlpi_name == '\0' ? static_cast<char*>(program) : object->dlpi_name);
  send_event(Event::object, text.c_str());
  return 0;
}

void redirect_input() {
  const long fd = raw_syscall(SYS_openat, AT_FDCWD,
                              reinterpret_cast<long>(path_of(protocol::input_link).c_str()));
  if (fd < 0) return;
  raw_syscall(SYS_dup3, fd, STDIN_FILENO);
  raw_syscall(SYS_close, fd);
}

// The probe is linked with -z initfirst, so this runs before any other initialiser, even libc's.
// It also runs in Valgrind's launcher, where it must do nothing.
__attribute__((constructor)) void start(int, char** arguments, char** environment) {
  const char* mode_text = variable(environment, protocol::mode_variable);
  const char* image = variable(environment, protocol::image_variable);
  if (RUNNING_ON_VALGRIND == 0 || mode_text == nullptr || image == nullptr) return;
  const auto mode = protocol::mode_from_text(mode_text);
  if (!mode) return;
  state.active = true;
  state.mode = *mode;
  state.image = protocol::leading_number(image);
  state.pid = getpid();
  state.stack_top = reinterpret_cast<char*>(arguments);

  // Valgrind 3.27 gives a wrong /proc/self/exe for a relative link, such as sh.
  std::array<char, PATH_MAX> program{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (realpath(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), program.data()) == nullptr)
    program[0] = '\0';
  send_event(Event::image, program.data());
  dl_iterate_phdr(send_object_event, program.data());
  if (under_callgrind()) arch::prepare_code_for_callgrind();
  if (state.mode.asks_before_main) {
    const bool has_inputs = state.mode.scope == Scope::whole && !state.mode.skips_tests;
    has_inputs ? serve_inputs(arguments, environment) : serve_setup(arguments[0]);
  }
  if (state.image == 0) redirect_input();
  if (state.mode.scope == Scope::whole) open_region();
}

}  // namespace
}  // namespace grindgate::probe
