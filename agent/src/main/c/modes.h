/* What the program can be asked to do. Each returns its exit status. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * Forks a supervisor for each "run" field of standard input. Once that run is claimed, or cannot be,
 * it prints any reason and a zero byte.
 */
int launch_runs(bool allow_root, int64_t grace_ms);

/*
 * Claims a recorded run, lets go of the standard streams and supervises it. Of any number of these
 * for one run, one wins; the others change nothing.
 */
int claim_run(const char *run, bool allow_root, int64_t grace_ms);

/* Ends a claimed run whose supervisor is gone and left no result. */
int settle_run(const char *run);

/*
 * Copies a file to standard output as its job's owner. Standard input brings owner, path and offset,
 * and while it stays open the file is followed past its end.
 */
int read_file(bool allow_root);

/* Waits so long, and prints the instructions per cycle of these CPUs meanwhile. */
int count_instructions(int milliseconds, int count, char **cpus);
