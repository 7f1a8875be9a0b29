/* Whether the disk that holds a job's output is full. */
#pragma once

#include <stdbool.h>

#include "fields.h"

/* For the owner's process, with the file open. */
bool room_is_lacking(int file);

/*
 * For the supervisor, which a hung mount must not hang: a child looks, as the owner and briefly.
 * Returns a sentence that names the file, or NULL.
 */
const char *room_problem(const struct fields *launch, const struct fields *start);
