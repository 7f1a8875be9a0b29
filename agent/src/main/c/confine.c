#include "confine.h"

#include <dirent.h>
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
#include "tracking.h"

enum {
  /* Memory is sampled again before a job that takes this much could pass its limit. */
  BYTES_PER_MS = 2 << 20,
  LEAST_SAMPLE_GAP_MS = 25,
  MOST_SAMPLE_GAP_MS = 5000,
  REMEMBERED_KILLS = 1000,
};

/* In memory that the supervisor shares with its steps. */
static struct {
  atomic_long sampled;
  atomic_long told;
  atomic_int branches[REMEMBERED_KILLS]; /* Of the latest: the step process above the victim. */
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

bool confine_set_cpus(const char *cgroup, const char *cpus) {
  return cpus == NULL || put(cgroup, "cpuset.cpus", cpus);
}

static const char *limit(struct confinement *confinement, const struct fields *launch) {
  const char *cgroup = fields_find(launch, "cgroup");
  *confinement = (struct confinement){.limit_bytes = fields_number(launch, "memory_bytes", 0)};
  if (cgroup == NULL) return NULL;
  if (mkdir(cgroup, 0755) != 0 && errno != EEXIST) return "make the job's cgroup";
  /* Steps read its counters as the owner. */
  chmod(cgroup, 0755);
  confinement->cgroup = cgroup;
  char *peak = format("%s/memory.peak", cgroup);
  confinement->kernel_keeps_peak = access(peak, F_OK) == 0;
  free(peak);
  if (!confine_set_cpus(cgroup, fields_find(launch, "cpus"))) return "give the job's cgroup its CPUs";
  if (confinement->limit_bytes > 0) {
    if (!put(cgroup, "memory.max", fields_text(launch, "memory_bytes"))) {
      return "limit the job's memory";
    }
    /* A kernel that does not count swap has no such file. */
    put(cgroup, "memory.swap.max", "0");
  }
  return devices_deny(cgroup, launch) ? NULL : "deny the job the other GPUs";
}

/* A cgroup that has limited children may hold no process, so the script has a child of its own. */
static char *cgroup_of_script(const char *cgroup) { return format("%s/script", cgroup); }

const char *confine_prepare(struct confinement *confinement, const struct fields *launch) {
  kills = mmap(NULL, sizeof *kills, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (kills == MAP_FAILED) return "get memory";
  const char *failed_step = limit(confinement, launch);
  if (failed_step != NULL || confinement->cgroup == NULL) return failed_step;
  char *child = cgroup_of_script(confinement->cgroup);
  if (mkdir(child, 0755) != 0 && errno != EEXIST) return "make the job's cgroup";
  /* Programs such as a JVM read their limits from their own cgroup upwards. */
  chmod(child, 0755);
  return NULL;
}

bool confine_prepare_step(struct confinement *confinement, const char *parent,
                          const struct fields *limits) {
  bool prepared = (parent == NULL || put(parent, "cgroup.subtree_control", "+cpuset +memory")) &&
                  limit(confinement, limits) == NULL;
  confinement->of_step = true;
  confinement->first_kill = kills->sampled;
  return prepared;
}

bool confine_bind(pid_t process, const char *list) {
  if (list == NULL) return true;
#ifdef __linux__
  enum { MOST_CPUS = 65536 };
  size_t size = CPU_ALLOC_SIZE(MOST_CPUS);
  cpu_set_t *cpus = resize(NULL, size);
  CPU_ZERO_S(size, cpus);
  for (char *next = (char *)list; *next >= '0' && *next <= '9'; next += *next == ',') {
    size_t cpu = strtoul(next, &next, 10);
    CPU_SET_S(cpu, size, cpus);
  }
  bool bound = sched_setaffinity(process, size, cpus) == 0;
  free(cpus);
  return bound;
#else
  (void)process;
  return true;
#endif
}

static bool join(const char *cgroup) {
  return put(cgroup, "cgroup.procs", format("%d", (int)getpid()));
}

bool confine_enter(const struct fields *launch) {
  const char *cgroup = fields_find(launch, "cgroup");
  return (cgroup == NULL || join(cgroup_of_script(cgroup))) &&
         confine_bind(0, fields_find(launch, "cpus"));
}

/* An affinity would keep a step from the CPUs that its cgroup is lent later. */
bool confine_enter_step(const struct fields *limits) {
  const char *cgroup = fields_find(limits, "cgroup");
  return cgroup != NULL ? join(cgroup) : confine_bind(0, fields_find(limits, "cpus"));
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
    pid_t branch = confinement->of_step ? getpid() : tracking_branch(largest);
    kills->branches[kills->sampled++ % REMEMBERED_KILLS] = branch;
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

int64_t confine_memory_kills(const struct confinement *confinement) {
  if (confinement->cgroup != NULL) return get(confinement->cgroup, "memory.events", "\noom_kill ");
  if (!confinement->of_step) return kills->sampled;
  int64_t own = 0, all = kills->sampled, first = all - REMEMBERED_KILLS;
  for (int64_t kill = first > confinement->first_kill ? first : confinement->first_kill; kill < all;
       kill++) {
    own += kills->branches[kill % REMEMBERED_KILLS] == getpid();
  }
  return own;
}

void confine_tell_kills(int64_t count) { kills->told += count; }

int64_t confine_untold_kills(const struct confinement *confinement) {
  return confine_memory_kills(confinement) - kills->told;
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

void confine_report(const struct confinement *confinement, struct fields *details) {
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
  fields_add_number(details, "memory_kills", confine_memory_kills(confinement));
}

void confine_remove(const char *cgroup) {
  DIR *folder = cgroup == NULL || rmdir(cgroup) == 0 ? NULL : opendir(cgroup);
  if (folder == NULL) return;
  for (struct dirent *entry; (entry = readdir(folder)) != NULL;) {
    if (entry->d_type == DT_DIR) unlinkat(dirfd(folder), entry->d_name, AT_REMOVEDIR);
  }
  closedir(folder);
  rmdir(cgroup);
}
