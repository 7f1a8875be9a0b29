/* Bound by its core: iterates the logistic map in a register, the argument times four million. */
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
  long rounds = count == 2 ? atol(words[1]) : 0;
  if (rounds < 1) {
    fputs("Usage: compute ROUNDS\n", stderr);
    return 2;
  }
  double x = 0.3;
  for (long i = 0; i < rounds * 4000000; i++) x = 3.9 * x * (1 - x);
  printf("%g\n", x);
  return 0;
}
