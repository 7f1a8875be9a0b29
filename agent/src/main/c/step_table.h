/* The step processes that run on this node, and the part of the run's resources that each has. */
#pragma once

#include <sys/types.h>

#include "port.h"

/* Confines a step as it is granted, and forks the process that serves its caller. */
void step_table_start(const struct claim *claim, int step, const struct grant *grant, int socket);

/* Takes note of any child that has ended. */
void step_table_reaped(const struct claim *claim, pid_t child);
