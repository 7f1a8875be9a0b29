#include "suspension.h"

#include <signal.h>

#include "basics.h"
#include "confine.h"
#include "tracking.h"

/* STOP is soon repeated, because a process may fork just before it is stopped. */
enum { FIRST_GAP_MS = 8, STEADY_GAP_MS = 1024 };

/* The first, short gaps are the time that the processes get to stop. */
static void look(struct suspension *suspension, int64_t now) {
  if (!suspension->frozen) {
    int64_t before = suspension->cpu_ticks;
    bool awake = tracking_is_awake(&suspension->cpu_ticks);
    suspension->ran_on =
        suspension->gap_ms == STEADY_GAP_MS && (awake || suspension->cpu_ticks != before);
  }
  if (!suspension->ran_on) suspension->still_ms += now - suspension->looked_at;
  suspension->looked_at = now;
}

int64_t suspension_hold(struct suspension *suspension, const char *cgroup, pid_t script) {
  int64_t now = steady_ms();
  if (!suspension->holding) {
    *suspension = (struct suspension){.holding = true,
                                      .frozen = confine_freeze(cgroup, true),
                                      .looked_at = now,
                                      .gap_ms = FIRST_GAP_MS,
                                      .still_ms = suspension->still_ms};
    if (!suspension->frozen) tracking_signal(script, SIGSTOP);
  }
  if (suspension->frozen) return NEVER;
  if (now >= suspension->looked_at + suspension->gap_ms) {
    look(suspension, now);
    tracking_signal(script, SIGSTOP);
    if (suspension->gap_ms < STEADY_GAP_MS) suspension->gap_ms *= 2;
  }
  return suspension->looked_at + suspension->gap_ms;
}

void suspension_lift(struct suspension *suspension, const char *cgroup, pid_t script) {
  if (!suspension->holding) return;
  look(suspension, steady_ms());
  suspension->holding = false;
  if (suspension->frozen) confine_freeze(cgroup, false);
  tracking_signal(script, SIGCONT);
}
