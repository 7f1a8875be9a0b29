#include "environment.h"

#include <string.h>

#include "basics.h"

void environment_put(struct environment *environment, char *entry) {
  const char *equals = strchr(entry, '=');
  if (equals == NULL || equals == entry) return;
  size_t prefix = (size_t)(equals - entry) + 1;
  for (size_t index = 0; index < environment->count; index++) {
    if (strncmp(environment->entries[index], entry, prefix) == 0) {
      environment->entries[index] = entry;
      return;
    }
  }
  environment->entries = resize(environment->entries, (environment->count + 2) * sizeof(char *));
  environment->entries[environment->count++] = entry;
  environment->entries[environment->count] = NULL;
}

void environment_set(struct environment *environment, const char *name, const char *value) {
  environment_put(environment, format("%s=%s", name, value));
}

void environment_remove(struct environment *environment, const char *name) {
  size_t length = strlen(name);
  for (size_t index = 0; index < environment->count; index++) {
    if (strncmp(environment->entries[index], name, length) == 0 &&
        environment->entries[index][length] == '=') {
      environment->entries[index] = environment->entries[--environment->count];
      environment->entries[environment->count] = NULL;
    }
  }
}
