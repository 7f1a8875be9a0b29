/* A job's variables. They are only ever data here, and never this process's own environment. */
#pragma once

#include <stddef.h>

struct environment {
  char **entries; /* Ends with NULL, as exec wants it. */
  size_t count;
};

/* Adds or replaces "NAME=value", which is not copied. Text of another form is left out. */
void environment_put(struct environment *environment, char *entry);

void environment_set(struct environment *environment, const char *name, const char *value);

void environment_remove(struct environment *environment, const char *name);
