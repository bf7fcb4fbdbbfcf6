// Saves its WITNESS variable and its arguments in seen.txt, a line each. If WITNESS_SAYS is set it
// prints that, and it exits with WITNESS_CODE.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  const char* witness = getenv("WITNESS");
  const char* says = getenv("WITNESS_SAYS");
  const char* code = getenv("WITNESS_CODE");
  FILE* seen = fopen("seen.txt", "w");
  fprintf(seen, "WITNESS=%s\n", witness ? witness : "(unset)");
  for (int i = 1; i < argc; ++i) fprintf(seen, "%s\n", argv[i]);
  fclose(seen);
  if (says) fputs(says, stderr);
  return code ? atoi(code) : 0;
}
