#include "sessions.h"

#include <stdlib.h>

#include "basics.h"
#include "confine.h"
#include "tracking.h"

static struct {
  pid_t id;
  int64_t birth;
} *sessions;
static size_t count;

void sessions_adopt(const struct fields *launch, const char *order) {
  pid_t id = atoi(order);
  int64_t birth = id > 1 ? tracking_birth(id) : -1;
  if (birth < 0) return;
  size_t kept = 0;
  for (size_t index = 0; index < count; index++) {
    if (tracking_birth(sessions[index].id) == sessions[index].birth) sessions[kept++] = sessions[index];
  }
  sessions = resize(sessions, (count = kept + 1) * sizeof *sessions);
  sessions[kept].id = id;
  sessions[kept].birth = birth;
  if (fields_find(launch, "cgroup") == NULL) confine_bind(id, fields_find(launch, "cpus"));
}

void sessions_kill(void) {
  for (; count > 0; count--) {
    if (tracking_birth(sessions[count - 1].id) == sessions[count - 1].birth) {
      tracking_kill_family(sessions[count - 1].id);
    }
  }
}
