/*
 * Connects a job's srun with the JVM that does its thinking: one for each user on the node, which
 * is outside every job. srun dials the abstract socket that ALLOT_STEP_HELPER names, and is sent a
 * connection. Nothing is read from it.
 */
#pragma once

#include <poll.h>
#include <stdint.h>

#include "supervise.h"

/* Listens if the launch has a "helper_program", and adds the socket's name as "helper_name". */
void helper_open(struct fields *launch, const char *folder);

struct pollfd helper_source(void);

/* Call it when the source is ready. It starts the JVM if there is none. */
void helper_serve(const struct claim *claim, int64_t owner_uid);
