/* Reaches the JVM that runs a call. Each returns a socket on which that has said it is ready, or -1. */
#pragma once

/* This caller's warm process, which is started if there is none. */
int warm_connect(const char *home, const char *launcher);

/* Inside a job: the one that the job's supervisor keeps outside it, for steps. */
int warm_connect_by_supervisor(void);

/* One for this call alone, which ends with it. */
int warm_start_own(const char *launcher);
