#pragma once

// What the probe needs to know about x86-64. A port to another CPU adds a file like this one.

#include <ucontext.h>

#include <cstddef>
#include <cstdint>

namespace grindgate::probe::arch {

inline constexpr long page_bytes = 4096;

// The symbol version of glibc's malloc. Replacements such as jemalloc define no version.
inline constexpr const char* malloc_version = "GLIBC_2.2.5";

// The start of an address range that Valgrind leaves unused, and that lies below the main stack.
inline constexpr std::uintptr_t unused_address = 0x14'0000'0000;

// Makes a system call without libc, whose instructions would count as the test's. Returns the
// kernel's result, which is -errno on failure.
__attribute__((noinline)) inline long raw_syscall(long number, long a = 0, long b = 0, long c = 0,
                                                  long d = 0) {
  asm volatile("mov %4, %%r10; syscall"
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "r"(d)
               : "rcx", "r10", "r11", "memory");
  return number;
}

// Makes stack traces end at the calling function, by declaring that its return address is 0. The
// bytes are DW_CFA_val_expression, register 16 (rip), a length of 1, and DW_OP_lit0.
__attribute__((always_inline)) inline void end_stack_traces_here() {
  asm volatile(".cfi_escape 0x16, 16, 1, 0x30");
}

// A loop of one block, whose last round jumps to `target`. make_counted_jump fills in the rest.
struct CountedJump {
  std::uintptr_t target;        // read in each round, so a signal handler may change it
  std::uintptr_t begin;         // of the loop
  std::uintptr_t trial_target;  // a target that only goes on to `end`
  std::uintptr_t end;           // a target from which make_counted_jump returns
  bool is_under_way;
};

// Pauses, which makes Valgrind cut its time slice to a fixed number of blocks, and then runs the
// loop for that many `jumps`. The jump is indirect so that Valgrind cannot unroll the loop.
__attribute__((noinline)) inline void make_counted_jump(CountedJump& jump, unsigned long jumps) {
  asm volatile(
      "lea 3f(%%rip), %%rax\n mov %%rax, %[end]\n"
      "lea 2f(%%rip), %%rax\n mov %%rax, %[trial]\n"
      "lea 1f(%%rip), %%rax\n mov %%rax, %[begin]\n"
      "jrcxz 3f\n"
      "movb $1, %[under_way]\n pause\n"
      "1: sub $1, %%rcx\n cmovz %[target], %%rax\n jmp *%%rax\n"
      "2: nop\n"
      "3: movb $0, %[under_way]"
      : "+c"(jumps), [end] "=m"(jump.end), [trial] "=m"(jump.trial_target),
        [begin] "=m"(jump.begin), [under_way] "=m"(jump.is_under_way)
      : [target] "m"(jump.target)
      : "rax", "cc", "memory");
}

inline greg_t& instruction_pointer(ucontext_t& context) {
  return context.uc_mcontext.gregs[REG_RIP];
}

// How many jumps were left when a signal interrupted make_counted_jump.
inline unsigned long jumps_left(const ucontext_t& context) {
  return context.uc_mcontext.gregs[REG_RCX];
}

// Runs 32 KiB of jumps, one in each 64-byte line of the instruction cache.
__attribute__((always_inline)) inline void flush_instruction_cache() {
  asm volatile(".rept 512\n jmp 1f\n .balign 64\n 1:\n .endr");
}

// Makes `Loads` two-byte loads that lie `stride` bytes apart, and adds them to `sum`. Leaves `at`
// one stride past the last.
template <std::size_t Loads>
__attribute__((always_inline)) inline void add_strided(short& sum, const char*& at,
                                                       std::size_t stride) {
  asm volatile(".rept %c3\n add (%1), %0\n add %2, %1\n .endr"
               : "+r"(sum), "+r"(at)
               : "r"(stride), "n"(Loads));
}

// Takes a branch for each of the 7 bits of `history` that is set. Then it passes a branch that is
// not taken and an indirect jump, at one of 512 places. The places are an odd number of bytes
// apart, so they have every combination of the lowest 9 bits of an address.
__attribute__((always_inline)) inline void branch_at(unsigned long place, unsigned long history) {
  asm volatile(
      "lea 2f(%%rip), %%rdx\n add %%rdx, %%rax\n lea 3f(%%rip), %%rdx\n"
      ".rept 7\n shr %%ecx\n jc 1f\n nop\n 1:\n .endr\n"
      "jmp *%%rax\n"
      "2: .rept 512\n test %%ecx, %%ecx\n jnz 1f\n nop\n 1: jmp *%%rdx\n .endr\n"
      "3:"
      : "+a"(place *= 7), "+c"(history)
      :
      : "rdx", "cc");
}

// Works around callgrind's mistakes in following the calls of the loaded code. It makes none here.
inline void prepare_code_for_callgrind() {}

}  // namespace grindgate::probe::arch
