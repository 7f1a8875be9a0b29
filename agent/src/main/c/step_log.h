/* Records a job's steps in a file of the spool, as fields that begin with "step.NUMBER.". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "fields.h"

void step_log_open(int file);

/* From the request that booked the step. Returns whether it is the first that is left out. */
bool step_log_start(int64_t step, const struct fields *request);

/* From what its holder has said since, which is nothing if srun was killed. */
void step_log_end(int64_t step, const struct fields *result);
