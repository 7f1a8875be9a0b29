/*
 * Holds a run, or a step, to the CPUs, memory and GPUs that its launch record grants, and measures what it uses.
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
  bool of_step;
  int64_t first_kill;     /* How many kills the run had had when the step began. */
  pid_t victim;           /* The last process that was killed for memory. */
};

/* For a run. Returns NULL, or the step that failed, with errno. */
const char *confine_prepare(struct confinement *confinement, const struct fields *launch);

/* For a step, whose limits have the keys of a launch record. False and errno on failure. */
bool confine_prepare_step(struct confinement *confinement, const char *parent,
                          const struct fields *limits);

/* Puts this process, and so all that it starts, under the run's limits. False and errno if not. */
bool confine_enter(const struct fields *launch);

bool confine_enter_step(const struct fields *limits);

/* Sets a process's affinity to a list such as "0,4", unless that is NULL. 0 is this process. */
bool confine_bind(pid_t process, const char *cpus);

bool confine_set_cpus(const char *cgroup, const char *cpus);

/*
 * Samples memory if that is due, and returns when it next is. Without a cgroup it kills the largest
 * process of a run that is over its limit, as the kernel would.
 */
int64_t confine_watch(struct confinement *confinement, int64_t now);

/* How many processes of the run, or of this process's step, have been killed for memory. */
int64_t confine_memory_kills(const struct confinement *confinement);

/* Notes that a step's output has been told of so many kills. */
void confine_tell_kills(int64_t count);

/* The run's kills that no step has told of. */
int64_t confine_untold_kills(const struct confinement *confinement);

/* Freezes or thaws a run's cgroup. False if it has none, or the kernel cannot. */
bool confine_freeze(const char *cgroup, bool frozen);

/* Kills at once all that is in a run's cgroup, if it has one. */
void confine_kill(const char *cgroup);

/* Whether a run's cgroup holds any process. */
bool confine_is_populated(const char *cgroup);

/* Adds what the run used, once all its processes are reaped. */
void confine_report(const struct confinement *confinement, struct fields *details);

/* With those below it. */
void confine_remove(const char *cgroup);
