#include "os/watcher.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <vector>

#include "util/architecture.h"
#include "util/error.h"

namespace grindgate {
namespace {

// A message on the watcher's socket: an errno value and, if that is 0, the kernel's descriptor.
struct Handover {
  int error = ECHILD;
  iovec data{&error, sizeof error};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &data,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

constexpr std::uint32_t own_audit_arch =
    own_architecture == "aarch64" ? AUDIT_ARCH_AARCH64 : AUDIT_ARCH_X86_64;

std::vector<sock_filter> seccomp_program() {
  const sock_filter notify = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
  std::vector<sock_filter> program = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, own_audit_arch, 1, 0), notify,
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const unsigned call : harmless_system_calls()) {
    program.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    program.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  }
  program.push_back(notify);
  return program;
}

// Returns the descriptor on which the kernel reports the calls, or -1 with errno set.
int install_filter() {
  // Linux 5.19 has this flag, with which fewer calls are interrupted by signals while they wait.
  constexpr unsigned long wait_killable_recv = 1UL << 5;
  // Linux 5.7 has this one. It only serves to refuse the kernels that cannot resume a stopped call.
  constexpr unsigned long flags = SECCOMP_FILTER_FLAG_TSYNC_ESRCH |
                                  SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  std::vector<sock_filter> code = seccomp_program();
  const sock_fprog program{static_cast<unsigned short>(code.size()), code.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return -1;
  long listener =
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | wait_killable_recv, &program);
  if (listener < 0) listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
  return static_cast<int>(listener);
}

Descriptor receive_listener(int socket) {
  Handover message;
  int listener = -1;
  if (recvmsg(socket, &message.header, MSG_CMSG_CLOEXEC) > 0 &&
      message.header.msg_controllen >= CMSG_LEN(sizeof listener))
    std::memcpy(&listener, message.control.data() + CMSG_LEN(0), sizeof listener);
  errno = message.error;
  return Descriptor(listener);
}

std::vector<Access> accesses_in(const seccomp_notif& call) {
  if (call.data.arch != own_audit_arch) return {{Access::Kind::other, "runs 32-bit code"}};
  std::array<std::uint64_t, 6> values{};
  std::ranges::copy(call.data.args, values.begin());
  return accesses_of(static_cast<pid_t>(call.pid), call.data.nr, values);
}

}  // namespace

Watcher::Watcher(Handler handler) : handler_(std::move(handler)) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw refusal("cannot make a socket: {}", last_error());
  ours_ = Descriptor(ends[0]);
  theirs_ = Descriptor(ends[1]);
  // The caller forks next. Under AddressSanitizer, a fork would inherit the allocator's lock from a
  // thread that is still starting, so this waits for a byte from the thread.
  thread_ = std::thread([this] {
    send(ours_.get(), "", 1, MSG_NOSIGNAL);
    serve();
  });
  char ready = 0;
  recv(theirs_.get(), &ready, 1, 0);
}

Watcher::~Watcher() {
  shutdown(theirs_.get(), SHUT_RDWR);
  thread_.join();
}

void Watcher::serve() const {
  const Descriptor listener = receive_listener(ours_.get());
  if (listener.get() < 0) {
    return handler_(0, {Access::Kind::other,
                        fmt::format("cannot be watched on this system, which needs seccomp's user "
                                    "notification from Linux 5.7 ({})",
                                    last_error())});
  }
  for (;;) {
    std::array<pollfd, 2> watched = {{{listener.get(), POLLIN}, {ours_.get(), POLLIN}}};
    if (poll(watched.data(), watched.size(), -1) < 0) continue;
    if ((watched[0].revents & POLLHUP) != 0 || watched[1].revents != 0) return;
    seccomp_notif call{};
    // This and the answer fail if a signal has ended the call meanwhile.
    if (ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) continue;
    for (const Access& access : accesses_in(call)) handler_(static_cast<pid_t>(call.pid), access);
    seccomp_notif_resp answer{.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer);
  }
}

void submit_to_watcher(int socket) {
  const Descriptor listener(install_filter());
  const int number = listener.get();
  Handover message{.error = number < 0 ? errno : 0};
  const cmsghdr rights{CMSG_LEN(sizeof number), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(message.control.data(), &rights, sizeof rights);
  std::memcpy(message.control.data() + CMSG_LEN(0), &number, sizeof number);
  if (number < 0) message.header.msg_controllen = 0;
  sendmsg(socket, &message.header, MSG_NOSIGNAL);
}

}  // namespace grindgate
