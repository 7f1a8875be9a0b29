/* Records a job's first steps in its journal, from where they travel with the run's end. */
#pragma once

#include "fields.h"

/* From the request that booked the step. Returns whether it was recorded. */
bool step_log_start(int journal, int64_t step, const struct fields *request);

/* The request has grown by "status", unless srun was killed. */
void step_log_end(int journal, int64_t step, const struct fields *request);
