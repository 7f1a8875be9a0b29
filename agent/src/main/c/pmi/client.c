/*
 * A PMI-1 client library. Open MPI has no client of its own, but loads the one that
 * FLUX_PMI_LIBRARY_PATH names. Each call is one line to PMI_FD and one line back.
 */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUCCESS = 0, FAIL = -1, NAME_BYTES = 256, KEY_BYTES = 64, VALUE_BYTES = 1024 };

static int server = -1;
static char reply[2 * VALUE_BYTES];

static int variable(const char *name) {
  const char *value = getenv(name);
  return value == NULL ? -1 : atoi(value);
}

__attribute__((format(printf, 1, 2))) static int ask(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  int written = vdprintf(server, pattern, arguments);
  va_end(arguments);
  if (written < 0) return FAIL;
  size_t size = 0;
  while (size == 0 || reply[size - 1] != '\n') {
    ssize_t count = read(server, reply + size, sizeof reply - size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return FAIL;
    size += (size_t)count;
  }
  reply[size - 1] = '\0';
  const char *code = strstr(reply, " rc=");
  return code != NULL && atoi(code + 4) == 0 ? SUCCESS : FAIL;
}

/* The key is the reply's last, so its value may hold spaces. */
static int copy(const char *key, char *value, int length) {
  const char *found = strstr(reply, key);
  return found != NULL && snprintf(value, (size_t)length, "%s", found + strlen(key)) < length
             ? SUCCESS
             : FAIL;
}

static int give(int *place, int value) {
  *place = value;
  return value < 0 ? FAIL : SUCCESS;
}

int PMI_Init(int *spawned) {
  *spawned = 0;
  server = variable("PMI_FD");
  return ask("cmd=init pmi_version=1 pmi_subversion=1\n");
}

int PMI_Finalize(void) {
  int result = ask("cmd=finalize\n");
  server = -1;
  return result;
}

int PMI_Abort(int code, const char *message) {
  if (message != NULL) fprintf(stderr, "%s\n", message);
  dprintf(server, "cmd=abort exitcode=%d\n", code);
  _exit(code);
}

int PMI_Initialized(int *initialized) { return give(initialized, server >= 0); }
int PMI_Get_size(int *size) { return give(size, variable("PMI_SIZE")); }
int PMI_Get_universe_size(int *size) { return give(size, variable("PMI_SIZE")); }
int PMI_Get_rank(int *rank) { return give(rank, variable("PMI_RANK")); }
int PMI_Get_appnum(int *number) { return give(number, 0); }
int PMI_KVS_Get_name_length_max(int *length) { return give(length, NAME_BYTES); }
int PMI_KVS_Get_key_length_max(int *length) { return give(length, KEY_BYTES); }
int PMI_KVS_Get_value_length_max(int *length) { return give(length, VALUE_BYTES); }
int PMI_Barrier(void) { return ask("cmd=barrier_in\n"); }

int PMI_KVS_Get_my_name(char *name, int length) {
  return ask("cmd=get_my_kvsname\n") == SUCCESS ? copy(" kvsname=", name, length) : FAIL;
}

int PMI_KVS_Put(const char *name, const char *key, const char *value) {
  return ask("cmd=put kvsname=%s key=%s value=%s\n", name, key, value);
}

/* Each put has reached the server already. */
int PMI_KVS_Commit(const char *name) {
  (void)name;
  return SUCCESS;
}

int PMI_KVS_Get(const char *name, const char *key, char *value, int length) {
  if (ask("cmd=get kvsname=%s key=%s\n", name, key) != SUCCESS) return FAIL;
  return copy(" value=", value, length);
}

/* Stores as many of this node's ranks as fit, and returns how many there are. */
static int neighbours(int *ranks, int length) {
  int count = 0;
  for (const char *next = getenv("SLURM_GTIDS"); next != NULL; next = strchr(next, ',')) {
    next += *next == ',';
    if (count < length) ranks[count] = atoi(next);
    count++;
  }
  return count;
}

int PMI_Get_clique_size(int *size) { return give(size, neighbours(NULL, 0)); }

int PMI_Get_clique_ranks(int *ranks, int length) {
  return neighbours(ranks, length) <= length ? SUCCESS : FAIL;
}
