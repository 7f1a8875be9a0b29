/* Starting the tasks of a step. The caller has become the job's owner. */
#pragma once

#include "environment.h"
#include "fields.h"

enum channel { INPUT, OUTPUT, ERRORS, PMI, CHANNELS };

struct task {
  struct fields own; /* Its part of the launch. */
  pid_t id;          /* 0 once it has exited. */
  int ends[CHANNELS]; /* -1 where there is none. */
  size_t input_taken;
  bool on_terminal;
  bool in_epilog;     /* Then its id is the epilog's. */
};

/* What the tasks of a step share. */
struct step_launch {
  struct fields common;
  struct fields variables; /* Those that only the node knows. */
  const char *folder;
  const char *kept_limits;
  int pmi_library;
  struct task *tasks;
  size_t count;
};

/* What could not be done: a word that srun knows, and what it was done to. */
struct task_failure {
  const char *cause;
  const char *subject;
};

/* Splits a launch frame into the common part and each task's. */
void tasks_read(struct step_launch *step, const struct fields *launch);

/* Starts every task. The cause is NULL unless that fails, with errno. */
struct task_failure tasks_start(struct step_launch *step);

/* Starts the step's "task_epilog" in place of a task that has exited. False if there is none. */
bool task_start_epilog(const struct step_launch *step, struct task *task);

/* Sets a terminal's size from "ROWS COLUMNS". */
void task_resize(int terminal, const char *size);
