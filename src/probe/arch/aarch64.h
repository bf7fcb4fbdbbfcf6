#pragma once

// The aarch64 versions of what x86_64.h describes.

#include <cstddef>
#include <cstdint>

namespace grindgate::probe::arch {

// Kernels are built with pages of 4, 16 or 64 KiB, so this is read at start-up.
extern __attribute__((visibility("hidden"))) constinit long page_bytes;

inline constexpr const char* malloc_version = "GLIBC_2.17";

inline constexpr std::uintptr_t unused_address = 0x14'0000'0000;

__attribute__((noinline)) inline long raw_syscall(long number, long a = 0, long b = 0, long c = 0,
                                                  long d = 0) {
  register long x8 asm("x8") = number;
  register long x0 asm("x0") = a;
  register long x1 asm("x1") = b;
  register long x2 asm("x2") = c;
  register long x3 asm("x3") = d;
  asm volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
  return x0;
}

__attribute__((always_inline)) inline void end_stack_traces_here() {
  asm volatile(".cfi_undefined x30" : : : "x30", "memory");
}

// The jump is "cbz xzr" for the reason that aarch64.cpp gives. A function call keeps these 32 KiB
// out of the caller, whose shortest branches reach no further than that.
__attribute__((noinline)) inline void flush_instruction_cache() {
  asm volatile(".rept 512\n cbz xzr, 1f\n .balign 64\n 1:\n .endr");
}

template <std::size_t Loads>
__attribute__((always_inline)) inline void add_strided(short& sum, const char*& at,
                                                       std::size_t stride) {
  unsigned loaded = 0;
  asm volatile(".rept %c4\n ldrh %w2, [%1]\n add %w0, %w0, %w2\n add %1, %1, %3\n .endr"
               : "+&r"(sum), "+&r"(at), "=&r"(loaded)
               : "r"(stride), "n"(Loads));
}

// Here callgrind ignores the lowest 2 bits of an address, and the places are 3 instructions apart.
__attribute__((always_inline)) inline void branch_at(unsigned long place, unsigned long history) {
  asm volatile(
      "adr x9, 2f\n add %0, %0, x9\n adr x9, 3f\n"
      ".rept 7\n tbnz %1, 0, 1f\n nop\n 1: lsr %1, %1, 1\n .endr\n"
      "br %0\n"
      "2: .rept 512\n cbnz %1, 1f\n nop\n 1: br x9\n .endr\n"
      "3:"
      : "+r"(place *= 12), "+r"(history)
      :
      : "x9");
}

void prepare_code_for_callgrind();

}  // namespace grindgate::probe::arch
