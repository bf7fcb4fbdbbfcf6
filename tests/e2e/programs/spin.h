#pragma once

// Runs exactly `instructions` instructions, which must be even.
static inline __attribute__((always_inline)) void spin(long instructions) {
  long turns = instructions / 2;
#ifdef __aarch64__
  __asm__ volatile("1: subs %0, %0, 1; b.ne 1b" : "+r"(turns) : : "cc");
#else
  __asm__ volatile("1: dec %0; jnz 1b" : "+r"(turns) : : "cc");
#endif
}

// Makes the compiler believe that a block is used.
static inline void* keep(void* block) {
  __asm__ volatile("" : : "r"(block) : "memory");
  return block;
}
