/* Finding a job's processes. tracking_linux.c and tracking_portable.c each implement this. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Set in every job to a value unique to the run. */
#define TRACKING_VARIABLE "ALLOT_SCRIPT_DIR"

/* Makes orphans children of this process, where the system can. */
void tracking_begin(void);

/* Signals every process of the job that this process supervises. */
void tracking_signal(pid_t script, int number);

/* Signals the tasks of its steps and what they started, but not the script or its children. */
void tracking_signal_steps(int number);

/* The living processes of the job that this process supervises, where the system says. Free it. */
pid_t *tracking_descendants(size_t *count);

/* Whether any of them is not stopped. Also gives the CPU time that they have used, in ticks. */
bool tracking_is_awake(int64_t *cpu_ticks);

/* Whether anything is left of the job once this process has no child. */
bool tracking_has_strays(pid_t script);

/* Text that differs after each restart of the machine. */
const char *tracking_boot(void);

/* A number that tells a process from a later one with the same id. */
int64_t tracking_birth(pid_t process);

/* Kills what is left of a job that has no supervisor. Returns whether it found anything. */
bool tracking_kill_abandoned(pid_t script, int64_t birth, const char *mark);

/* Like fork, but the child is in a session of its own, and is not among the job's processes. */
pid_t tracking_fork_outside(void);

/* The child of this process that another is, or descends from. 0 if there is none. */
pid_t tracking_branch(pid_t process);

/* Kills a process that is no child of this one, with its descendants and their sessions. */
void tracking_kill_family(pid_t process);
