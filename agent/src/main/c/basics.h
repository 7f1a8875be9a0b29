/* Memory, text, clocks and descriptors. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NEVER INT64_MAX

/* The id of the user and the group that own nothing. */
enum { NOBODY = 65534 };

/* Like realloc, but ends the process when there is no memory. */
void *resize(void *memory, size_t size);

/* A newly allocated string. Every process here is short or allocates a bounded amount. */
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

/* Prints a sentence on standard error and exits with status 1. */
_Noreturn void die(const char *sentence);

int64_t wall_ms(void);
int64_t steady_ms(void);

bool write_all(int descriptor, const char *bytes, size_t size);

/* A pipe whose ends are closed by exec. */
bool open_pipe(int ends[2]);

/* Closes every descriptor above standard error, except the one given. */
void close_others(int kept);

void close_all_but(const int *kept, size_t count);

/* For ps, and for the agent, which knows a step's process by its name. */
void name_process(const char *name);

/* Gives every signal its default action and blocks none. */
void reset_signals(void);

/* A path that may be relative to a base, or empty for the base itself. */
const char *resolve(const char *base, const char *path);
