/* A run's files in the spool, which is the working directory. docs/reference/agent.md lists them. */
#pragma once

#include "fields.h"

char *run_path(const char *run, const char *kind);

/* Opens a run's journal for reading and appending. -1 and errno on failure. */
int journal_open(const char *run);

/* Appends all of the fields or none. */
bool journal_append(int journal, const struct fields *fields);

/* Appends and syncs. */
bool journal_commit(int journal, const struct fields *fields);

/* Commits a run's end, with any details already in the fields. Outwaits a full disk. */
void journal_end(int journal, struct fields *details, const char *cause, int64_t time_ms);
