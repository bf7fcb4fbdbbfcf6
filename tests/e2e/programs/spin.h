#pragma once

// Runs exactly `instructions` instructions, which must be even.
static inline __attribute__((always_inline)) void spin(long instructions) {
  long turns = instructions / 2;
  __asm__ volatile("1: dec %0; jnz 1b" : "+r"(turns) : : "cc");
}

// Makes the compiler believe that a block is used.
static inline void* keep(void* block) {
  __asm__ volatile("" : : "r"(block) : "memory");
  return block;
}
