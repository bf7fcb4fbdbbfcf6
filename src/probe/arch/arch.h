#pragma once

// Everything in the probe that is tied to the CPU. Each file below declares the same names, and
// x86_64.h describes them. cmake/Architecture.cmake refuses any other CPU.

#ifdef __aarch64__
#include "probe/arch/aarch64.h"  // IWYU pragma: export
#else
#include "probe/arch/x86_64.h"  // IWYU pragma: export
#endif
