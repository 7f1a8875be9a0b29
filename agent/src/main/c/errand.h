/* Work that a hung mount or user directory could block, and that a child does for the supervisor. */
#pragma once

#include "fields.h"

typedef void errand(const struct fields *launch, const void *detail, struct fields *answer);

/* Returns what the work added to its answer, or nothing if it was not done in time. */
struct fields errand_run(errand *work, const struct fields *launch, const void *detail,
                         int64_t patience_ms);

/* The same for a brief look at, or write to, the files of the run's owner, as that user. */
struct fields errand_as_owner(errand *work, const struct fields *launch, const void *detail);
