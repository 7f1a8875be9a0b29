/* Bound by memory bandwidth: a = b + 3c over 384 MiB of arrays, as many times as the argument says. */
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 16 << 20 };
static double a[LENGTH], b[LENGTH], c[LENGTH];

int main(int count, char **words) {
  long rounds = count == 2 ? atol(words[1]) : 0;
  if (rounds < 1) {
    fputs("Usage: triad ROUNDS\n", stderr);
    return 2;
  }
  for (long i = 0; i < LENGTH; i++) {
    b[i] = (double)i;
    c[i] = 1;
  }
  for (long round = 0; round < rounds; round++) {
    for (long i = 0; i < LENGTH; i++) a[i] = b[i] + 3 * c[i];
    /* Keeps the compiler from dropping or joining rounds. */
    __asm__ volatile("" : : "r"(a), "r"(b), "r"(c) : "memory");
  }
  printf("%g\n", a[LENGTH - 1]);
  return 0;
}
