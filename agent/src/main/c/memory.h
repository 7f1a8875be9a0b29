/* The memory that a supervisor's descendants hold, where there is no cgroup to count it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The bytes in a unit of getrusage's ru_maxrss. */
#ifdef __APPLE__
#define MAX_RSS_UNIT 1LL
#else
#define MAX_RSS_UNIT 1024LL
#endif

/*
 * Their anonymous and shared memory in bytes; files' pages can be dropped, and do not count. 0 where
 * there is no /proc. The exact sum divides each page among its users, and is slower. Also names
 * the process that holds the most, or 0.
 */
int64_t memory_of_descendants(bool exact, pid_t *largest);

/* Reads and closes a small file, and returns the number after a key in it, or 0. */
int64_t read_number(int file, const char *key);
