#include "confine.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "basics.h"
#include "devices.h"
#include "memory.h"

enum {
  /* Memory is sampled again before a job that takes this much could pass its limit. */
  BYTES_PER_MS = 2 << 20,
  LEAST_SAMPLE_GAP_MS = 25,
  MOST_SAMPLE_GAP_MS = 5000,
};

/* In memory that the supervisor shares with its steps. */
static struct {
  atomic_long sampled;
  atomic_long told;
} *kills;

static int open_control(const char *cgroup, const char *name, int mode) {
  char *path = format("%s/%s", cgroup, name);
  int file = open(path, mode | O_CLOEXEC, 0600);
  free(path);
  return file;
}

static bool put(const char *cgroup, const char *name, const char *value) {
  int file = open_control(cgroup, name, O_WRONLY | O_CREAT);
  if (file < 0) return false;
  bool written = write_all(file, value, strlen(value));
  return close(file) == 0 && written;
}

/* The number after a key in a control file, or with an empty key its first. 0 if there is none. */
static int64_t get(const char *cgroup, const char *name, const char *key) {
  return read_number(open_control(cgroup, name, O_RDONLY), key);
}

const char *confine_prepare(struct confinement *confinement, const struct fields *launch) {
  const char *cgroup = fields_find(launch, "cgroup");
  *confinement = (struct confinement){.limit_bytes = fields_number(launch, "memory_bytes", 0)};
  kills = mmap(NULL, sizeof *kills, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (kills == MAP_FAILED) return "get memory";
  if (cgroup == NULL) return NULL;
  if (mkdir(cgroup, 0755) != 0 && errno != EEXIST) return "make the job's cgroup";
  /* Steps read its counters as the owner. */
  chmod(cgroup, 0755);
  confinement->cgroup = cgroup;
  confinement->kernel_keeps_peak = access(format("%s/memory.peak", cgroup), F_OK) == 0;
  const char *cpus = fields_find(launch, "cpus");
  if (cpus != NULL && !put(cgroup, "cpuset.cpus", cpus)) return "give the job's cgroup its CPUs";
  if (confinement->limit_bytes > 0) {
    if (!put(cgroup, "memory.max", fields_text(launch, "memory_bytes"))) {
      return "limit the job's memory";
    }
    /* A kernel that does not count swap has no such file. */
    put(cgroup, "memory.swap.max", "0");
  }
  return devices_deny(cgroup, launch) ? NULL : "deny the job the other GPUs";
}

static bool set_affinity(const char *list) {
#ifdef __linux__
  enum { MOST_CPUS = 65536 };
  size_t size = CPU_ALLOC_SIZE(MOST_CPUS);
  cpu_set_t *cpus = resize(NULL, size);
  CPU_ZERO_S(size, cpus);
  for (char *next = (char *)list; *next != '\0'; next += *next == ',') {
    size_t cpu = strtoul(next, &next, 10);
    CPU_SET_S(cpu, size, cpus);
  }
  return sched_setaffinity(0, size, cpus) == 0;
#else
  (void)list;
  return true;
#endif
}

bool confine_enter(const struct fields *launch) {
  const char *cgroup = fields_find(launch, "cgroup");
  const char *cpus = fields_find(launch, "cpus");
  if (cgroup != NULL && !put(cgroup, "cgroup.procs", format("%d", (int)getpid()))) return false;
  return cpus == NULL || set_affinity(cpus);
}

static int64_t sample(struct confinement *confinement) {
  if (confinement->cgroup != NULL) return get(confinement->cgroup, "memory.current", "");
  int64_t limit = confinement->limit_bytes > 0 ? confinement->limit_bytes : INT64_MAX;
  pid_t largest;
  int64_t used = memory_of_descendants(false, &largest);
  /* Pages that processes share are in the quick sum once for each of them. */
  if (used > confinement->peak_bytes || used > limit) used = memory_of_descendants(true, &largest);
  /* The last victim may not have let go of its memory yet. */
  if (used > limit && largest != confinement->victim) {
    confinement->victim = largest;
    kills->sampled++;
    kill(largest, SIGKILL);
  }
  return used;
}

int64_t confine_watch(struct confinement *confinement, int64_t now) {
  if (confinement->kernel_keeps_peak) return NEVER;
  if (now < confinement->sample_at) return confinement->sample_at;
  int64_t limit = confinement->limit_bytes;
  bool first = confinement->first_sample_at == 0;
  if (first) confinement->first_sample_at = now;
  int64_t used = first ? 0 : sample(confinement);
  if (used > confinement->peak_bytes) confinement->peak_bytes = used;

  int64_t gap = limit > 0 ? (limit - used) / BYTES_PER_MS : MOST_SAMPLE_GAP_MS;
  /* A job that stays near its limit must not cost a sample every few milliseconds for days. */
  int64_t least = LEAST_SAMPLE_GAP_MS + (now - confinement->first_sample_at) / 100;
  gap = gap < least ? least : gap;
  /* One that is over it loses a process at each look, so the looks follow at once until it is under. */
  if (limit > 0 && used > limit) gap = LEAST_SAMPLE_GAP_MS;
  /* A cgroup's count is cheap to read, and reading it often gives a short job a peak too. */
  int64_t most = least + (now - confinement->first_sample_at) / 2;
  if (confinement->cgroup != NULL && gap > most) gap = most;
  confinement->sample_at = steady_ms() + (gap > MOST_SAMPLE_GAP_MS ? MOST_SAMPLE_GAP_MS : gap);
  return confinement->sample_at;
}

int64_t confine_memory_kills(const struct fields *launch) {
  const char *cgroup = fields_find(launch, "cgroup");
  return cgroup != NULL ? get(cgroup, "memory.events", "\noom_kill ") : kills->sampled;
}

int64_t confine_take_untold_kills(const struct fields *launch, int64_t first) {
  int64_t all = confine_memory_kills(launch);
  long told = kills->told, taken;
  do {
    taken = all - (told > first ? told : first);
  } while (taken > 0 && !atomic_compare_exchange_weak(&kills->told, &told, told + taken));
  return taken > 0 ? taken : 0;
}

bool confine_freeze(const char *cgroup, bool frozen) {
  return cgroup != NULL && put(cgroup, "cgroup.freeze", frozen ? "1" : "0");
}

void confine_kill(const char *cgroup) {
  if (cgroup != NULL) put(cgroup, "cgroup.kill", "1");
}

bool confine_is_populated(const char *cgroup) {
  return cgroup != NULL && get(cgroup, "cgroup.events", "populated ") != 0;
}

static int64_t microseconds(struct timeval time) { return time.tv_sec * 1000000LL + time.tv_usec; }

void confine_report(const struct confinement *confinement, const struct fields *launch,
                    struct fields *details) {
  const char *cgroup = confinement->cgroup;
  struct rusage reaped = {0};
  getrusage(RUSAGE_CHILDREN, &reaped);
  int64_t user = microseconds(reaped.ru_utime);
  int64_t system = microseconds(reaped.ru_stime);
  int64_t peak = 0;
  if (cgroup != NULL) {
    user = get(cgroup, "cpu.stat", "user_usec ");
    system = get(cgroup, "cpu.stat", "system_usec ");
    peak = get(cgroup, "memory.peak", "");
  }
  /* The largest single process is known exactly, however briefly it lived. */
  int64_t largest = reaped.ru_maxrss * MAX_RSS_UNIT;
  if (peak == 0) peak = largest > confinement->peak_bytes ? largest : confinement->peak_bytes;
  fields_add_number(details, "user_us", user);
  fields_add_number(details, "system_us", system);
  fields_add_number(details, "peak_bytes", peak);
  fields_add_number(details, "memory_kills", confine_memory_kills(launch));
}

void confine_remove(const char *cgroup) {
  if (cgroup != NULL) rmdir(cgroup);
}
