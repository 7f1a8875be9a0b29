/* The supervisor is a subreaper, so a job is exactly its descendants, which /proc lists. */
#include "tracking.h"

#ifdef __linux__

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "basics.h"
#include "fields.h"

struct process {
  pid_t id;
  pid_t parent;
  pid_t session;
  int64_t birth;
  int64_t cpu_ticks; /* With those of the children that it has waited for. */
  bool awake;
  bool dead;
  bool chosen;
};

struct table {
  struct process *rows;
  size_t count;
};

static int open_entry(pid_t id, const char *name) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/%s", (int)id, name);
  return open(path, O_RDONLY | O_CLOEXEC);
}

/* Reads a small file as a string and closes it. */
static void read_text(int file, char *text, size_t size) {
  ssize_t count = read(file, text, size - 1);
  text[count < 0 ? 0 : count] = '\0';
  close(file);
}

static bool read_process(pid_t id, struct process *process) {
  char text[1024];
  read_text(open_entry(id, "stat"), text, sizeof text);
  /* The command's name comes first, in brackets, and may hold anything. */
  const char *rest = strrchr(text, ')');
  char state;
  int threads;
  long ticks[4];
  *process = (struct process){.id = id};
  if (rest == NULL ||
      sscanf(rest,
             ") %c %d %*s %d %*s %*s %*s %*s %*s %*s %*s %ld %ld %ld %ld %*s %*s %d %*s %" SCNd64,
             &state, &process->parent, &process->session, &ticks[0], &ticks[1], &ticks[2],
             &ticks[3], &threads, &process->birth) != 9) {
    return false;
  }
  process->cpu_ticks = ticks[0] + ticks[1] + ticks[2] + ticks[3];
  /* One that waits for a disk takes its STOP only afterwards. */
  process->awake = state == 'R' || state == 'S';
  process->dead = (state == 'Z' || state == 'X') && threads <= 1;
  return true;
}

static int by_id(const void *left, const void *right) {
  return ((const struct process *)left)->id - ((const struct process *)right)->id;
}

static struct table read_table(void) {
  struct table table = {resize(NULL, sizeof(struct process)), 0};
  DIR *proc = opendir("/proc");
  if (proc == NULL) return table;
  for (struct dirent *entry; (entry = readdir(proc)) != NULL;) {
    pid_t id = atoi(entry->d_name);
    if (id > 0 && read_process(id, &table.rows[table.count])) {
      table.rows = resize(table.rows, (++table.count + 1) * sizeof(struct process));
    }
  }
  closedir(proc);
  qsort(table.rows, table.count, sizeof(struct process), by_id);
  return table;
}

static bool is_chosen(const struct table *table, pid_t id) {
  struct process key = {.id = id};
  const struct process *found = bsearch(&key, table->rows, table->count, sizeof key, by_id);
  return found != NULL && found->chosen;
}

/* The chosen processes and their descendants that live, except this one. Frees the table. */
static pid_t *families(struct table *table, size_t *count) {
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t index = 0; index < table->count; index++) {
      struct process *row = &table->rows[index];
      if (!row->chosen && is_chosen(table, row->parent)) grew = row->chosen = true;
    }
  }
  pid_t *ids = resize(NULL, (table->count + 1) * sizeof *ids);
  pid_t self = getpid();
  *count = 0;
  for (size_t index = 0; index < table->count; index++) {
    const struct process *row = &table->rows[index];
    if (row->chosen && !row->dead && row->id != self) ids[(*count)++] = row->id;
  }
  free(table->rows);
  return ids;
}

/* Frees the ids, and returns whether any process got the signal. */
static bool signal_all(pid_t *ids, size_t count, int number) {
  bool found = false;
  for (size_t index = 0; index < count; index++) found |= kill(ids[index], number) == 0;
  free(ids);
  return found;
}

void tracking_begin(void) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

pid_t *tracking_descendants(size_t *count) {
  pid_t self = getpid();
  struct table table = read_table();
  for (size_t index = 0; index < table.count; index++) {
    table.rows[index].chosen = table.rows[index].id == self;
  }
  return families(&table, count);
}

bool tracking_is_awake(int64_t *cpu_ticks) {
  size_t count;
  pid_t *ids = tracking_descendants(&count);
  bool awake = false;
  *cpu_ticks = 0;
  for (size_t index = 0; index < count; index++) {
    struct process process;
    if (!read_process(ids[index], &process)) continue;
    awake |= process.awake;
    *cpu_ticks += process.cpu_ticks;
  }
  free(ids);
  return awake;
}

void tracking_signal(pid_t script, int number) {
  (void)script;
  size_t count;
  pid_t *ids = tracking_descendants(&count);
  signal_all(ids, count, number);
}

/* Steps stay in the supervisor's session, which the script has left. */
void tracking_signal_steps(int number) {
  pid_t self = getpid(), session = getsid(0);
  struct table table = read_table();
  for (size_t index = 0; index < table.count; index++) {
    struct process *row = &table.rows[index];
    row->chosen = row->parent == self && row->session == session;
  }
  size_t count;
  pid_t *ids = families(&table, &count);
  signal_all(ids, count, number);
}

/* A child of this process's parent is out of a subreaper's reach, and so is the child that it leaves. */
pid_t tracking_fork_outside(void) {
  pid_t sibling = (pid_t)syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0);
  if (sibling != 0) return sibling;
  if (fork() != 0) _exit(0);
  setsid();
  return 0;
}

pid_t tracking_branch(pid_t process) {
  for (struct process row; read_process(process, &row); process = row.parent) {
    if (row.parent == getpid()) return process;
  }
  return 0;
}

void tracking_kill_family(pid_t process) {
  struct table table = read_table();
  for (size_t index = 0; index < table.count; index++) {
    table.rows[index].chosen = table.rows[index].id == process;
  }
  size_t count;
  pid_t *ids = families(&table, &count);
  table = read_table();
  for (size_t index = 0; index < table.count; index++) {
    struct process *row = &table.rows[index];
    for (size_t member = 0; member < count; member++) {
      row->chosen |= row->id == ids[member] || row->session == ids[member];
    }
  }
  free(ids);
  ids = families(&table, &count);
  signal_all(ids, count, SIGKILL);
}

bool tracking_has_strays(pid_t script) {
  (void)script;
  return false;
}

int64_t tracking_birth(pid_t process) {
  struct process row;
  return read_process(process, &row) ? row.birth : -1;
}

/* The birth of process 1 makes a container's restart count as the machine's. */
const char *tracking_boot(void) {
  char id[37];
  read_text(open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC), id, sizeof id);
  return format("%s/%" PRId64, id, tracking_birth(1));
}

static bool carries_mark(pid_t id, const char *mark) {
  struct fields variables = {0};
  int file = open_entry(id, "environ");
  fields_read_all(&variables, file);
  close(file);
  const char *value = fields_find(&variables, TRACKING_VARIABLE);
  bool carries = value != NULL && strcmp(value, mark) == 0;
  free(variables.bytes);
  return carries;
}

/*
 * The orphans now belong to init, and ids are reused. So a process counts as the job's only if it
 * is provably the script or carries the run's mark, or shares a session with one that does, or
 * descends from any of these.
 */
bool tracking_kill_abandoned(pid_t script, int64_t birth, const char *mark) {
  struct table table = read_table();
  for (size_t index = 0; index < table.count; index++) {
    struct process *row = &table.rows[index];
    if (row->chosen || row->birth < birth) continue;
    if ((row->id != script || row->birth != birth) && !carries_mark(row->id, mark)) continue;
    for (size_t other = 0; other < table.count; other++) {
      struct process *peer = &table.rows[other];
      peer->chosen |= peer->session == row->session && peer->birth >= birth;
    }
  }
  size_t count;
  pid_t *ids = families(&table, &count);
  return signal_all(ids, count, SIGKILL);
}

#endif
