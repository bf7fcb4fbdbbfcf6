#include "os/system_calls.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstddef>
#include <filesystem>

#include "os/files.h"
#include "util/error.h"
#include "util/glob.h"

namespace grindgate {
namespace {

using Kind = Access::Kind;

// clang-format off
constexpr auto harmless_calls = std::to_array<int>({
    // Open descriptors.
    SYS_read, SYS_write, SYS_close, SYS_lseek, SYS_fstat, SYS_pread64, SYS_pwrite64, SYS_readv,
    SYS_writev, SYS_preadv, SYS_pwritev, SYS_preadv2, SYS_pwritev2, SYS_ioctl, SYS_fcntl, SYS_flock,
    SYS_dup, SYS_dup3, SYS_close_range, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_fallocate,
    SYS_fadvise64, SYS_readahead, SYS_fchmod, SYS_fchown, SYS_fchdir, SYS_fstatfs, SYS_sendfile,
    SYS_splice, SYS_tee, SYS_copy_file_range, SYS_getcwd, SYS_umask, SYS_pipe2, SYS_memfd_create,
    SYS_eventfd2, SYS_signalfd4, SYS_socketpair, SYS_listen, SYS_accept, SYS_accept4, SYS_sendto,
    SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername,
    SYS_getsockopt, SYS_setsockopt, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl,
    SYS_epoll_pwait,
    // Memory.
    SYS_mmap, SYS_munmap, SYS_mprotect, SYS_mremap, SYS_brk, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_mlock, SYS_munlock, SYS_mlockall, SYS_munlockall, SYS_membarrier,
    // Signals.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigtimedwait,
    SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_rt_sigsuspend, SYS_sigaltstack, SYS_kill,
    SYS_tkill, SYS_tgkill, SYS_restart_syscall,
    // Processes and threads.
    SYS_clone, SYS_clone3, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_rseq,
    SYS_set_tid_address, SYS_set_robust_list, SYS_get_robust_list, SYS_prctl, SYS_getpid,
    SYS_getppid, SYS_gettid, SYS_getpgid, SYS_setpgid, SYS_getsid, SYS_setsid, SYS_getuid,
    SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups,
    SYS_getrlimit, SYS_setrlimit, SYS_prlimit64, SYS_getpriority, SYS_setpriority, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_sched_setaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_getcpu,
    // Clocks, random numbers and the machine's description, which libc itself asks for.
    SYS_gettimeofday, SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep,
    SYS_times, SYS_getrusage, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create,
    SYS_timerfd_settime, SYS_timerfd_gettime, SYS_getrandom, SYS_uname, SYS_sysinfo,
#ifdef __x86_64__
    // Calls that aarch64 lacks, most of them older forms of those above.
    SYS_dup2, SYS_pipe, SYS_eventfd, SYS_signalfd, SYS_poll, SYS_select, SYS_epoll_create,
    SYS_epoll_wait, SYS_pause, SYS_fork, SYS_vfork, SYS_arch_prctl, SYS_getpgrp, SYS_time,
    SYS_alarm,
#endif
});
// clang-format on

constexpr int no_argument = -1;

// One path of a call. The numbers are the positions of its arguments.
struct PathArgument {
  int call;
  Kind kind;
  int path;
  int directory = no_argument;  // a descriptor at which a relative path starts
  int open_flags = no_argument;
};

constexpr auto path_arguments = std::to_array<PathArgument>({
    {SYS_openat, Kind::read, 1, 0, 2},
    {SYS_execve, Kind::read, 0},
    {SYS_execveat, Kind::read, 1, 0},
    {SYS_getdents64, Kind::list, no_argument, 0},
    {SYS_newfstatat, Kind::look, 1, 0},
    {SYS_statx, Kind::look, 1, 0},
    {SYS_statfs, Kind::look, 0},
    {SYS_faccessat, Kind::look, 1, 0},
    {SYS_faccessat2, Kind::look, 1, 0},
    {SYS_readlinkat, Kind::look, 1, 0},
    {SYS_chdir, Kind::look, 0},
    {SYS_getxattr, Kind::look, 0},
    {SYS_lgetxattr, Kind::look, 0},
    {SYS_mkdirat, Kind::mkdir, 1, 0},
    {SYS_truncate, Kind::write, 0},
    {SYS_mknodat, Kind::write, 1, 0},
    {SYS_unlinkat, Kind::write, 1, 0},
    {SYS_fchmodat, Kind::write, 1, 0},
    {SYS_fchownat, Kind::write, 1, 0},
    {SYS_utimensat, Kind::write, 1, 0},
    {SYS_symlinkat, Kind::write, 2, 1},
    {SYS_renameat, Kind::write, 1, 0},
    {SYS_renameat, Kind::write, 3, 2},
    {SYS_renameat2, Kind::write, 1, 0},
    {SYS_renameat2, Kind::write, 3, 2},
    // The old file can be changed through a hard link.
    {SYS_linkat, Kind::write, 1, 0},
    {SYS_linkat, Kind::write, 3, 2},
#ifdef __x86_64__
    // The older forms, which aarch64 lacks.
    {SYS_open, Kind::read, 0, no_argument, 1},
    {SYS_getdents, Kind::list, no_argument, 0},
    {SYS_stat, Kind::look, 0},
    {SYS_lstat, Kind::look, 0},
    {SYS_access, Kind::look, 0},
    {SYS_readlink, Kind::look, 0},
    {SYS_mkdir, Kind::mkdir, 0},
    {SYS_creat, Kind::write, 0},
    {SYS_mknod, Kind::write, 0},
    {SYS_rmdir, Kind::write, 0},
    {SYS_unlink, Kind::write, 0},
    {SYS_chmod, Kind::write, 0},
    {SYS_chown, Kind::write, 0},
    {SYS_lchown, Kind::write, 0},
    {SYS_utime, Kind::write, 0},
    {SYS_utimes, Kind::write, 0},
    {SYS_symlink, Kind::write, 1},
    {SYS_rename, Kind::write, 0},
    {SYS_rename, Kind::write, 1},
    {SYS_link, Kind::write, 0},
    {SYS_link, Kind::write, 1},
#endif
});

Error cannot_look_inside() {
  return refusal("has a process that grindgate may not inspect ({})", last_error());
}

// The text up to a NUL, or of `limit` bytes. It is empty if the address is bad or the thread has
// been killed, in which cases the call does nothing.
std::string text_at(pid_t thread, std::uint64_t address, std::size_t limit = PATH_MAX) {
  constexpr std::size_t piece = 256;  // divides a page, since the next page may not be mapped
  std::string text;
  while (text.size() < limit) {
    std::array<char, piece> buffer;
    const iovec here{buffer.data(), std::min(piece - address % piece, limit - text.size())};
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const iovec there{reinterpret_cast<void*>(address), here.iov_len};
    if (process_vm_readv(thread, &here, 1, &there, 1, 0) < 0) {
      if (errno == EFAULT || errno == ESRCH) return "";
      throw cannot_look_inside();
    }
    const std::string_view read(buffer.data(), here.iov_len);
    text += read.substr(0, read.find('\0'));
    if (read.find('\0') != std::string_view::npos) break;
    address += read.size();
  }
  return text;
}

// Empty if the descriptor is not that of a file or directory.
std::string absolute_path(pid_t thread, int directory, const std::string& name) {
  if (name.starts_with('/')) return name;
  std::error_code error;
  const std::string start = std::filesystem::read_symlink(
      directory == AT_FDCWD ? fmt::format("/proc/{}/cwd", thread)
                            : fmt::format("/proc/{}/fd/{}", thread, directory),
      error);
  if (error && error != std::errc::no_such_file_or_directory) throw cannot_look_inside();
  if (!start.starts_with('/')) return "";
  return name.empty() ? start : (std::filesystem::path(start) / name).string();
}

bool makes_symbolic_link(int call) {
#ifdef __x86_64__
  if (call == SYS_symlink) return true;
#endif
  return call == SYS_symlinkat;
}

bool opens_for_writing(std::uint64_t flags) {
  return (flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0;
}

// A local stream socket reaches nothing until it is bound or connected. libc makes one to look for
// nscd whenever it is asked about a user.
std::vector<Access> socket_accesses(pid_t thread, int call,
                                    const std::array<std::uint64_t, 6>& values) {
  if (call == SYS_socket) {
    const int type = static_cast<int>(values[1]) & ~(SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (static_cast<int>(values[0]) == AF_UNIX && type == SOCK_STREAM) return {};
    return {{Kind::other, "uses the network"}};
  }
  constexpr std::size_t start = offsetof(sockaddr_un, sun_path);
  const std::size_t size = std::clamp<std::size_t>(values[2], start, sizeof(sockaddr_un)) - start;
  const bool is_local = text_at(thread, values[1], start) == std::string(1, AF_UNIX);
  const std::string name = is_local ? text_at(thread, values[1] + start, size) : "";
  if (name.empty()) return {{Kind::other, "uses the network"}};
  return {{call == SYS_bind ? Kind::write : Kind::connect, absolute_path(thread, AT_FDCWD, name)}};
}

std::vector<Access> path_accesses(pid_t thread, int call,
                                  const std::array<std::uint64_t, 6>& values) {
  if (std::ranges::count(path_arguments, call, &PathArgument::call) == 0)
    return {
        {Kind::other, fmt::format("makes system call {}, which the cache cannot follow", call)}};
  // Valgrind and ls ask for the attributes that are part of a file's permissions.
  if ((call == SYS_getxattr || call == SYS_lgetxattr) &&
      !glob_match_any({"security.*", "system.posix_acl_*"}, text_at(thread, values[1])))
    return {{Kind::other, "reads an extended attribute of a file"}};
  std::vector<Access> accesses;
  for (const PathArgument& row : path_arguments) {
    if (row.call != call) continue;
    const std::string name = row.path == no_argument ? "" : text_at(thread, values[row.path]);
    // Without a name, a call is about its descriptor, whose file was seen when it was opened.
    if (name.empty() && (row.kind == Kind::look || row.directory == no_argument)) continue;
    const int directory =
        row.directory == no_argument ? AT_FDCWD : static_cast<int>(values[row.directory]);
    const bool writes = row.open_flags != no_argument && opens_for_writing(values[row.open_flags]);
    if (std::string path = absolute_path(thread, directory, name); !path.empty())
      accesses.push_back({writes ? Kind::write : row.kind, std::move(path)});
  }
  // Whatever follows the new link depends on where its target leads.
  if (makes_symbolic_link(call) && !accesses.empty()) {
    const auto folder = std::filesystem::path(accesses[0].path).parent_path();
    accesses.push_back({Kind::look, folder / text_at(thread, values[0])});
  }
  return accesses;
}

}  // namespace

std::span<const int> harmless_system_calls() { return harmless_calls; }

std::vector<Access> accesses_of(pid_t thread, int call,
                                const std::array<std::uint64_t, 6>& values) {
  try {
    const bool is_socket = call == SYS_socket || call == SYS_bind || call == SYS_connect;
    return is_socket ? socket_accesses(thread, call, values) : path_accesses(thread, call, values);
  } catch (const Error& error) {
    return {{Kind::other, error.what()}};
  }
}

}  // namespace grindgate
