/* Keeps a cgroup from the GPUs of other jobs. */
#pragma once

#include <stdbool.h>

#include "fields.h"

/* Denies the character devices at the record's "denied_device" paths. False and errno if it cannot. */
bool devices_deny(const char *cgroup, const struct fields *launch);
