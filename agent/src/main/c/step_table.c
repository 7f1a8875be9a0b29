#include "step_table.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "basics.h"
#include "confine.h"
#include "step.h"

struct entry {
  pid_t process;
  char *cgroup; /* Or NULL. */
  struct grant grant;
};

static struct entry *entries;
static size_t entry_count;

static bool has(const uint8_t *mask, size_t slots, size_t slot) {
  return slot < slots && (mask[slot / 8] >> slot % 8 & 1);
}

static bool may_use(const struct grant *grant, size_t slot) {
  if (has(grant->cpus, MOST_CPU_SLOTS, slot)) return true;
  for (size_t index = 0; grant->borrows && index < entry_count; index++) {
    const struct grant *other = &entries[index].grant;
    if (other->books && has(other->cpus, MOST_CPU_SLOTS, slot)) return false;
  }
  return grant->borrows;
}

/* Each "cpu_slot" of the launch lists the threads of one CPU. A run that is not bound has none. */
static void add_cpus(struct fields *limits, const struct fields *launch, const struct grant *grant) {
  struct fields list = {0};
  size_t cursor = 0, slot = 0;
  for (char *field, *threads; (field = fields_next(launch, &cursor)) != NULL;) {
    if ((threads = field_value(field, "cpu_slot")) == NULL || !may_use(grant, slot++)) continue;
    if (list.size > 0) list.bytes[list.size - 1] = ',';
    fields_add_all(&list, &(struct fields){threads, strlen(threads) + 1});
  }
  if (list.size > 0) fields_add(limits, "cpus", list.bytes);
  free(list.bytes);
}

/* Each "gpu_file" is a slot, a colon and a path. Slices of one GPU have a path in common. */
static bool is_granted(const struct fields *launch, const struct grant *grant, const char *path) {
  size_t cursor = 0;
  for (char *field, *file; (field = fields_next(launch, &cursor)) != NULL;) {
    if ((file = field_value(field, "gpu_file")) != NULL && strcmp(strchr(file, ':'), path) == 0 &&
        has(grant->gpus, MOST_GPU_SLOTS, strtoul(file, NULL, 10))) {
      return true;
    }
  }
  return false;
}

static void add_denials(struct fields *limits, const struct fields *launch,
                        const struct grant *grant) {
  size_t cursor = 0;
  for (char *field, *file; (field = fields_next(launch, &cursor)) != NULL;) {
    if ((file = field_value(field, "gpu_file")) == NULL) continue;
    const char *path = strchr(file, ':');
    if (!is_granted(launch, grant, path)) fields_add(limits, "denied_device", path + 1);
  }
}

static void lend_again(const struct fields *launch) {
  for (size_t index = 0; index < entry_count; index++) {
    if (entries[index].cgroup == NULL || !entries[index].grant.borrows) continue;
    struct fields limits = {0};
    add_cpus(&limits, launch, &entries[index].grant);
    confine_set_cpus(entries[index].cgroup, fields_find(&limits, "cpus"));
    free(limits.bytes);
  }
}

void step_table_start(const struct claim *claim, int step, const struct grant *grant, int socket) {
  static unsigned long long started;
  const char *parent = fields_find(&claim->launch, "cgroup");
  struct entry entry = {.grant = *grant};
  struct step_confinement held = {.step = step};
  if (parent != NULL) {
    entry.cgroup = format("%s/step_%d.%llu", parent, step, started++);
    fields_add(&held.limits, "cgroup", entry.cgroup);
  }
  fields_add_number(&held.limits, "memory_bytes", grant->memory_bytes);
  add_cpus(&held.limits, &claim->launch, grant);
  add_denials(&held.limits, &claim->launch, grant);
  held.failure = confine_prepare_step(&held.confinement, parent, &held.limits) ? 0 : errno;
  entries = resize(entries, (entry_count + 1) * sizeof *entries);
  entries[entry_count++] = entry;
  if (grant->books) lend_again(&claim->launch);
  pid_t child = entries[entry_count - 1].process = fork();
  if (child == 0) step_serve(claim, &held, socket);
  free(held.limits.bytes);
  if (child < 0) step_table_reaped(claim, child);
}

void step_table_reaped(const struct claim *claim, pid_t child) {
  for (size_t index = 0; index < entry_count; index++) {
    if (entries[index].process != child) continue;
    /* If the process was killed, its tasks may be left. Their cgroup then goes with the run's. */
    confine_kill(entries[index].cgroup);
    confine_remove(entries[index].cgroup);
    free(entries[index].cgroup);
    entries[index] = entries[--entry_count];
    lend_again(&claim->launch);
    return;
  }
}
