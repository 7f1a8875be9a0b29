/* Reads the CPUs' hardware counters. */
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "basics.h"
#include "modes.h"

#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/syscall.h>

/* The two counters of a CPU are one group, so that they count at the same times. */
static int open_counter(int cpu, uint64_t event, int group) {
  struct perf_event_attr wanted = {.type = PERF_TYPE_HARDWARE,
                                   .size = sizeof wanted,
                                   .config = event,
                                   .read_format = PERF_FORMAT_GROUP,
                                   .exclude_kernel = 1};
  int counter = (int)syscall(SYS_perf_event_open, &wanted, -1, cpu, group, 0);
  if (counter < 0) die(format("Cannot count on CPU %d: %s.", cpu, strerror(errno)));
  return counter;
}

int count_instructions(int milliseconds, int count, char **cpus) {
  int *groups = resize(NULL, (size_t)count * sizeof *groups);
  for (int i = 0; i < count; i++) {
    groups[i] = open_counter(atoi(cpus[i]), PERF_COUNT_HW_CPU_CYCLES, -1);
    open_counter(atoi(cpus[i]), PERF_COUNT_HW_INSTRUCTIONS, groups[i]);
  }
  poll(NULL, 0, milliseconds);
  double cycles = 0;
  double instructions = 0;
  for (int i = 0; i < count; i++) {
    struct {
      uint64_t counters, cycles, instructions;
    } group;
    if (read(groups[i], &group, sizeof group) != sizeof group) die("Cannot read a counter.");
    cycles += (double)group.cycles;
    instructions += (double)group.instructions;
  }
  printf("%f", cycles > 0 ? instructions / cycles : 0);
  return 0;
}
#else
int count_instructions(int milliseconds, int count, char **cpus) {
  (void)milliseconds, (void)count, (void)cpus;
  die("Only Linux has these counters.");
}
#endif
