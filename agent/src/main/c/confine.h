/*
 * Holds a run to the CPUs, memory and GPUs that its launch record grants, and measures what it uses.
 * With a "cgroup" in the record the kernel does both. Without, CPUs are an affinity and memory is
 * sampled.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "fields.h"

struct confinement {
  const char *cgroup;  /* The run's own folder, or NULL. */
  int64_t limit_bytes; /* 0 for none. */
  int64_t peak_bytes;
  int64_t first_sample_at;
  int64_t sample_at;
  bool kernel_keeps_peak; /* Its cgroup does, since Linux 5.19. */
  pid_t victim;           /* The last process that was killed for memory. */
};

/* Returns NULL, or the step that failed, with errno. */
const char *confine_prepare(struct confinement *confinement, const struct fields *launch);

/* Puts this process, and so all that it starts, under the run's limits. False and errno if not. */
bool confine_enter(const struct fields *launch);

/*
 * Samples memory if that is due, and returns when it next is. Without a cgroup it kills the largest
 * process of a run that is over its limit, as the kernel would.
 */
int64_t confine_watch(struct confinement *confinement, int64_t now);

/* How many of the run's processes have been killed for memory. Its steps may ask too. */
int64_t confine_memory_kills(const struct fields *launch);

/* Of the kills after the first so many, takes those that no output has been told of yet. */
int64_t confine_take_untold_kills(const struct fields *launch, int64_t first);

/* Freezes or thaws a run's cgroup. False if it has none, or the kernel cannot. */
bool confine_freeze(const char *cgroup, bool frozen);

/* Kills at once all that is in a run's cgroup, if it has one. */
void confine_kill(const char *cgroup);

/* Whether a run's cgroup holds any process. */
bool confine_is_populated(const char *cgroup);

/* Adds what the run used, once all its processes are reaped. */
void confine_report(const struct confinement *confinement, const struct fields *launch,
                    struct fields *details);

void confine_remove(const char *cgroup);
