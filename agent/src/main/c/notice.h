/* The lines that tell a job's output of a kill, in the words that tools for Slurm search for. */
#pragma once

#include "fields.h"

/* The cause is empty for a cancel, or else such as "TIME LIMIT". */
const char *notice_of_ending(const struct fields *launch, const char *cause);

/* For the kills that no srun has told of. */
const char *notice_of_memory(const struct fields *launch, int64_t kills);

/* Appends a line to the error file that a run's start names, if it names one. */
void notice_write(const struct fields *launch, const struct fields *start, const char *line);
