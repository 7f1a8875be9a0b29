#include "ulimits.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define NAMED(name) {#name, "ulimit." #name, RLIMIT_##name}

/* No name is a part of another. */
static const struct {
  const char *name;
  const char *key;
  int resource;
} LIMITS[] = {NAMED(AS),      NAMED(CORE),   NAMED(CPU),   NAMED(DATA), NAMED(FSIZE),
              NAMED(MEMLOCK), NAMED(NOFILE), NAMED(NPROC), NAMED(RSS),  NAMED(STACK)};

void ulimits_apply(const struct fields *fields, const char *kept) {
  for (size_t index = 0; index < sizeof LIMITS / sizeof *LIMITS; index++) {
    const char *given = fields_find(fields, LIMITS[index].key);
    struct rlimit limit;
    if (given == NULL || strstr(kept, LIMITS[index].name) != NULL) continue;
    if (getrlimit(LIMITS[index].resource, &limit) != 0) continue;
    long long wanted = strtoll(given, NULL, 10);
    bool allowed = wanted >= 0 && (rlim_t)wanted < limit.rlim_max;
    limit.rlim_cur = allowed ? (rlim_t)wanted : limit.rlim_max;
    setrlimit(LIMITS[index].resource, &limit);
  }
}
