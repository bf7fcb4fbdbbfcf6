#pragma once

// What each of x86-64 Linux's system calls does with the world outside its process.

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace grindgate {

struct Access {
  enum class Kind : char {
    look = 'l',     // It asks whether the path exists, or for its type, size or target.
    read = 'r',     // It opens the path for reading, or runs it.
    list = 'd',     // It reads the names in a directory.
    write = 'w',    // It changes, replaces or removes the path.
    mkdir = 'n',    // It makes a directory there, which fails harmlessly if the path exists.
    connect = 'c',  // It connects to the socket there, which fails harmlessly if there is none.
    other = 'o',    // It does something that cannot be followed, which `path` puts into words.
  };
  Kind kind = Kind::other;
  std::string path;  // absolute, with its links and dots as the process gave them
};

// The calls that touch only their own process, its relatives, and descriptors that are open
// already. Any call that is neither here nor known to accesses_of is an Access::Kind::other.
std::span<const int> harmless_system_calls();

// What a call is about to do. The calling thread must be stopped in it, since this reads the
// thread's memory, working directory and descriptors.
std::vector<Access> accesses_of(pid_t thread, int call, const std::array<std::uint64_t, 6>& values);

}  // namespace grindgate
