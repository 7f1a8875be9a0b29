/* For macOS, which has no subreaper: a job is its script's process group, and can leave it. */
#include "tracking.h"

#ifndef __linux__

#include <signal.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include "basics.h"

void tracking_begin(void) {}

void tracking_signal(pid_t script, int number) { kill(-script, number); }

pid_t *tracking_descendants(size_t *count) {
  *count = 0;
  return NULL;
}

/* Steps stay in the supervisor's process group. */
void tracking_signal_steps(int number) {
  if (number == SIGKILL || number == SIGSTOP) return;
  void (*before)(int) = signal(number, SIG_IGN);
  kill(0, number);
  signal(number, before);
}

bool tracking_is_awake(int64_t *cpu_ticks) {
  *cpu_ticks = 0;
  return false;
}

pid_t tracking_fork_outside(void) {
  pid_t child = fork();
  if (child != 0) return child;
  if (fork() != 0) _exit(0);
  setsid();
  return 0;
}

pid_t tracking_branch(pid_t process) {
  (void)process;
  return 0;
}

void tracking_kill_family(pid_t process) { kill(process, SIGKILL); }

bool tracking_has_strays(pid_t script) { return kill(-script, 0) == 0; }

const char *tracking_boot(void) {
  char id[64] = {0};
  size_t size = sizeof id - 1;
  sysctlbyname("kern.bootsessionuuid", id, &size, NULL, 0);
  return format("%s", id);
}

int64_t tracking_birth(pid_t process) {
  int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, process};
  struct kinfo_proc found;
  size_t size = sizeof found;
  if (sysctl(name, 4, &found, &size, NULL, 0) != 0 || size == 0) return -1;
  return (int64_t)found.kp_proc.p_starttime.tv_sec * 1000000 + found.kp_proc.p_starttime.tv_usec;
}

/* Ids are reused, so the group is known to be the job's only while the script lives. */
bool tracking_kill_abandoned(pid_t script, int64_t birth, const char *mark) {
  (void)mark;
  return tracking_birth(script) == birth && kill(-script, SIGKILL) == 0;
}

#endif
