#pragma once

// Defines protocol::case_wrapper, a Valgrind wrapper for a function of any signature. It calls
// grindgate_enter_case, which returns the original's address, then the original, and then
// grindgate_leave_case. Both get the wrapper's frame.
//
// It is written in assembly because it must change no register. A compiler that knows which
// registers a function uses keeps values in all the others across a call to it. Up to 256 bytes of
// arguments on the stack are passed on.
//
// Only x86-64 has it. Elsewhere the runner refuses to take functions for cases.

#ifdef __x86_64__
asm(R"(
  .macro grindgate_registers move
  .set .Lslot, 0
  .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
  \move movq, %\register
  .endr
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  \move movups, %xmm\number
  .endr
  .endm
  .macro grindgate_save instruction, register
  \instruction \register, 256+.Lslot(%rsp)
  .set .Lslot, .Lslot+16
  .endm
  .macro grindgate_restore instruction, register
  \instruction 256+.Lslot(%rsp), \register
  .set .Lslot, .Lslot+16
  .endm

  .pushsection .text
  .globl grindgate_case_wrapper
  .type grindgate_case_wrapper, @function
grindgate_case_wrapper:
  .cfi_startproc
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  sub $768, %rsp
  and $-64, %rsp
  grindgate_registers grindgate_save
  mov %rbp, %rdi
  call grindgate_enter_case
  mov %rax, -8(%rbp)
  mov $32, %ecx
1:
  mov 8(%rbp,%rcx,8), %rax
  mov %rax, -8(%rsp,%rcx,8)
  dec %ecx
  jnz 1b
  grindgate_registers grindgate_restore

  # This sequence makes Valgrind call the address in rax without redirecting it.
  mov -8(%rbp), %rax
  rol $3, %rdi
  rol $13, %rdi
  rol $61, %rdi
  rol $51, %rdi
  xchg %rdx, %rdx
  # If rax still holds that address, the original did not use it.
  cmp -8(%rbp), %rax
  cmove 256(%rsp), %rax

  grindgate_registers grindgate_save
  mov %rbp, %rdi
  call grindgate_leave_case
  grindgate_registers grindgate_restore
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
  .size grindgate_case_wrapper, .-grindgate_case_wrapper
  .popsection
)");
#endif
