/*
 * The run's step port, which srun dials. The supervisor serves it, so steps outlive the agent.
 * A caller sends "credential", "ask" and "complete", and waits for the answer:
 *   look  the allocation, the next step's number and what the running steps hold
 *   hold  takes that number, and keeps "cpus" on the list until the caller hangs up, perhaps
 *         after sending "status"; step_log.c names the other fields
 *   own   makes the job last only until the caller hangs up, perhaps after sending "status"
 *   run   hands the connection to a step process
 */
#pragma once

#include <poll.h>

#include "supervise.h"

enum { MOST_CALLERS = 512, MOST_PORT_SOURCES = MOST_CALLERS + 1 };

/* Listens, and adds step_address to the launch. False and errno on failure. */
bool port_open(struct fields *launch);

/* Fills in what to wait for, and returns how many. */
size_t port_sources(struct pollfd *sources);

/* Serves the sources that poll marked. It never waits. */
void port_serve(const struct claim *claim, const struct pollfd *sources, size_t count);

/* Whether a caller that owned the job has hung up. If so, sets its exit code, or -1 for none. */
bool port_owner_left(int *exit_code);

/* Takes no more steps. Those that run go on. */
void port_close(void);
