#pragma once

#include <array>
#include <cstdint>

namespace grindgate::probe::arch {

// Machine code that jumps to `target`, for writing over the start of a function.
struct __attribute__((packed)) Jump {
#if defined(__x86_64__)
  std::array<std::uint8_t, 6> code = {0xff, 0x25, 0, 0, 0, 0};  // jmp *0(%rip)
#elif defined(__aarch64__)
  std::array<std::uint32_t, 2> code = {0x58000050, 0xd61f0200};  // ldr x16, .+8; br x16
#endif
  std::uintptr_t target = 0;
};

// Makes the CPU see code that has just been written, which x86-64 does by itself.
inline void publish_code([[maybe_unused]] const void* address) {
#ifdef __aarch64__
  asm volatile("dc cvau, %0; dsb ish; ic ivau, %0; dsb ish; isb" : : "r"(address) : "memory");
#endif
}

}  // namespace grindgate::probe::arch
