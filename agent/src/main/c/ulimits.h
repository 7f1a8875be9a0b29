/* The soft limits that a job or a step has from the command that started it. */
#pragma once

#include "fields.h"

/*
 * Sets each "ulimit.NAME" of the fields, where -1 is none, or as much as the hard limit allows.
 * Those among the names that the node keeps stay as they are. Call it just before exec.
 */
void ulimits_apply(const struct fields *fields, const char *kept);
