/*
 * Keeps a suspended run still, and measures for how long it was. A cgroup is frozen, which its
 * owner cannot undo. Otherwise the processes get STOP, and any time in which they run on all the
 * same is run time.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct suspension {
  bool holding; /* Between the first suspension_hold and the next suspension_lift. */
  bool frozen;
  bool ran_on; /* Between the last two looks. */
  int64_t looked_at;
  int64_t gap_ms;
  int64_t cpu_ticks;
  int64_t still_ms; /* Over all of the run's suspensions. */
};

/* Returns when to call it again. The cgroup may be NULL. */
int64_t suspension_hold(struct suspension *suspension, const char *cgroup, pid_t script);

/* Lets the processes go on, if they are held. */
void suspension_lift(struct suspension *suspension, const char *cgroup, pid_t script);
