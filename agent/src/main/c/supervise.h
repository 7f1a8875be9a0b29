/* Watches one run from its launch until no process of it is left. */
#pragma once

#include "fields.h"

/* A run that this process alone may start. */
struct claim {
  const char *run;
  struct fields launch;
  const char *folder;
  bool allow_root;
  int64_t grace_ms;
  int journal;
  int orders;
  int events;
};

struct outcome {
  const char *cause; /* A name of EndCause, without its prefix. */
  struct fields details;
};

struct outcome supervise(const struct claim *claim);

/* A launch that failed, with errno, through no fault of the job. */
struct outcome node_failure(const char *step);
