/* The process that runs one step's tasks on this node, and carries their streams to srun. */
#pragma once

#include "confine.h"
#include "supervise.h"

struct step_confinement {
  int step;
  struct fields limits;
  struct confinement confinement;
  int failure; /* errno, if it could not be prepared. */
};

/*
 * Takes the step's limits and becomes the run's owner before it reads anything from the socket. The
 * tasks and all that they started are killed when the last has exited, or the socket closes.
 */
_Noreturn void step_serve(const struct claim *claim, struct step_confinement *held, int socket);
