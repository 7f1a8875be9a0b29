/*
 * The process that serves a run's step port. It has no privileges, and outlives the agent. A caller
 * from another host must begin with TLS. It then sends "credential", "ask" and "complete":
 *   look    the allocation, the next step's number, the count of "releases", and what each running
 *           step holds. With "after", it waits until that count is another
 *   hold    takes that number, and lists its "cpus" until the caller hangs up. Its other fields, and
 *           those that follow, go into the record of steps. The caller is told of signals and sattach
 *   own     makes the job last only until the caller hangs up, perhaps after sending "status"
 *   run     hands the connection to a step process, under a grant
 *   attach  waits until the holder of that step has been given a ticket, and has sent an
 *   answer  with it. The two connections are then joined
 */
#pragma once

#include "fields.h"

_Noreturn void gate_serve(const struct fields *launch, int listener, int supervisor, int step_log);
