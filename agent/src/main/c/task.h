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
};

/* What the tasks of a step share. */
struct step_launch {
  struct fields common;
  const char *folder;
  const char *kept_limits;
  int pmi_library;
  struct task *tasks;
  size_t count;
};

/* Starts every task of a launch frame. Returns NULL, or why not as a sentence. */
const char *tasks_start(struct step_launch *step, const struct fields *launch);

/* Sets a terminal's size from "ROWS COLUMNS". */
void task_resize(int terminal, const char *size);
