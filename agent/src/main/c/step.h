/* The process that runs one step's tasks on this node, and carries their streams to srun. */
#pragma once

#include "supervise.h"

/*
 * Takes the run's limits and becomes its owner before it reads anything from the socket. The tasks
 * and all that they started are killed when the last has exited, or the socket closes.
 */
_Noreturn void step_serve(const struct claim *claim, int socket);
