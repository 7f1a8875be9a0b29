/*
 * A step's PMIx server on this node, which is the system's libpmix. What concerns other nodes goes
 * to srun, in frames whose task is a rank or a request's number. PmixExchange.java lists them.
 */
#pragma once

#include "fields.h"

/* NULL if the library is not installed. */
const char *pmix_version(void);

/* Serves the tasks that dial the listener, until the link to srun closes. */
_Noreturn void pmix_serve(const struct fields *launch, int listener, int first_client, int link);
