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
  bool over_limit;
};

/* Returns NULL, or the step that failed, with errno. */
const char *confine_prepare(struct confinement *confinement, const struct fields *launch);

/* Puts this process, and so all that it starts, under the run's limits. False and errno if not. */
bool confine_enter(const struct fields *launch);

/* Samples memory if that is due, and returns when it next is. Sets over_limit if it must end. */
int64_t confine_watch(struct confinement *confinement, int64_t now);

/* Kills at once all that is in a run's cgroup, if it has one. */
void confine_kill(const char *cgroup);

/* Whether a run's cgroup holds any process. */
bool confine_is_populated(const char *cgroup);

/* Adds what the run used, once all its processes are reaped. Returns whether memory killed any. */
bool confine_report(const struct confinement *confinement, struct fields *details);

void confine_remove(const char *cgroup);
