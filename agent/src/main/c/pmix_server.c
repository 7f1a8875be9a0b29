#include "pmix_server.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "basics.h"
#include "frames.h"
#include "pmix_abi.h"
#include "relay.h"

enum { HELLO = 'h', FAILED = 'x', CONNECTED = 'c', FINALIZED = 'z', ABORT = 'a', FENCE = 'f' };
enum { FETCH = 'g', FETCHED = 'r', DESCRIPTION = 'D', RESULT = 'R', MISSING = 'M', SERVE = 'G' };
enum { RELAY_STACK_BYTES = 256 << 10 };

static struct {
  const char *(*PMIx_Get_version)(void);
  const char *(*PMIx_Error_string)(int status);
  int (*PMIx_server_init)(struct px_host *, struct px_info *, size_t);
  int (*PMIx_generate_regex)(const char *, char **);
  int (*PMIx_generate_ppn)(const char *, char **);
  int (*PMIx_server_register_nspace)(const char *, int, struct px_info *, size_t, px_done *, void *);
  int (*PMIx_server_register_client)(const struct px_process *, uid_t, gid_t, void *, px_done *,
                                     void *);
  int (*PMIx_server_setup_fork)(const struct px_process *, char ***);
  int (*PMIx_server_dmodex_request)(const struct px_process *,
                                    void (*)(int, char *, size_t, void *), void *);
} pmix;

/* What the library waits for. A request's number is its place here. */
static struct request {
  px_data_done *done;
  void *caller;
} *requests;
static size_t request_count;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t sending = PTHREAD_MUTEX_INITIALIZER;
static int to_srun, signal_ends[2], library_port;
static struct px_process step;

const char *pmix_version(void) {
  void *library = dlopen("libpmix.so.2", RTLD_NOW | RTLD_GLOBAL);
#define FIND(name) ((pmix.name = dlsym(library, #name)) != NULL)
  return library != NULL && FIND(PMIx_Get_version) && FIND(PMIx_Error_string) &&
                 FIND(PMIx_server_init) && FIND(PMIx_generate_regex) && FIND(PMIx_generate_ppn) &&
                 FIND(PMIx_server_register_nspace) && FIND(PMIx_server_register_client) &&
                 FIND(PMIx_server_setup_fork) && FIND(PMIx_server_dmodex_request)
             ? pmix.PMIx_Get_version()
             : NULL;
}

static void tell(char kind, size_t number, const char *bytes, size_t size) {
  struct fields frame = {0};
  frame_add(&frame, kind, number, bytes, size);
  pthread_mutex_lock(&sending);
  write_all(to_srun, frame.bytes, frame.size);
  pthread_mutex_unlock(&sending);
  free(frame.bytes);
}

/* The clients are left waiting, so that none takes the failure for a reason to run alone. */
static _Noreturn void fail(const char *cause) {
  tell(FAILED, 0, cause, strlen(cause));
  for (;;) pause();
}

static void require(int status) {
  if (status != 0 && status != PX_DONE_ALREADY) fail(pmix.PMIx_Error_string(status));
}

static size_t remember(px_data_done *done, void *caller) {
  pthread_mutex_lock(&lock);
  size_t number = 0;
  while (number < request_count && requests[number].done != NULL) number++;
  if (number == request_count) requests = resize(requests, ++request_count * sizeof *requests);
  requests[number] = (struct request){done, caller};
  pthread_mutex_unlock(&lock);
  return number;
}

static int on_connected(const struct px_process *client, void *own, px_done *done, void *caller) {
  (void)own, (void)done, (void)caller;
  tell(CONNECTED, client->rank, "", 0);
  return PX_DONE_ALREADY;
}

static int on_finalized(const struct px_process *client, void *own, px_done *done, void *caller) {
  (void)own, (void)done, (void)caller;
  tell(FINALIZED, client->rank, "", 0);
  return PX_DONE_ALREADY;
}

static int on_abort(const struct px_process *client, void *own, int status, const char *message,
                    struct px_process *others, size_t count, px_done *done, void *caller) {
  (void)own, (void)message, (void)others, (void)count, (void)done, (void)caller;
  char text[16];
  tell(ABORT, client->rank, text, (size_t)sprintf(text, "%d", status));
  return 0;
}

/* The body is the ranks as text, a zero, and this node's data. */
static int on_fence(const struct px_process *members, size_t count, const struct px_info *info,
                    size_t info_count, char *data, size_t size, px_data_done *done, void *caller) {
  (void)info, (void)info_count;
  struct fields body = {0};
  for (size_t index = 0; index < count; index++) {
    char text[16];
    size_t length = (size_t)sprintf(text, "%u ", members[index].rank);
    fields_add_all(&body, &(struct fields){text, length});
  }
  fields_add_all(&body, &(struct fields){"", 1});
  fields_add_all(&body, &(struct fields){data, size});
  tell(FENCE, remember(done, caller), body.bytes, body.size);
  free(body.bytes);
  return 0;
}

static int on_fetch(const struct px_process *wanted, const struct px_info *info, size_t info_count,
                    px_data_done *done, void *caller) {
  (void)info, (void)info_count;
  if (strcmp(wanted->name_space, step.name_space) != 0) return PX_NOT_FOUND;
  char text[16];
  tell(FETCH, remember(done, caller), text, (size_t)sprintf(text, "%u", wanted->rank));
  return 0;
}

static void on_fetched(int status, char *data, size_t size, void *ticket) {
  tell(FETCHED, (uintptr_t)ticket, data, status == 0 ? size : 0);
}

static void on_done(int status, void *caller) {
  (void)caller;
  write_all(signal_ends[1], (char *)&status, sizeof status);
}

static void await(int status) {
  if (status == 0 && read(signal_ends[0], &status, sizeof status) != sizeof status) _exit(1);
  require(status);
}

static struct px_info *add_info(struct px_array *list, const char *key, uint16_t type) {
  list->items = resize(list->items, (list->size + 1) * sizeof(struct px_info));
  struct px_info *info = (struct px_info *)list->items + list->size++;
  *info = (struct px_info){.value.type = type};
  snprintf(info->key, sizeof info->key, "%.*s", (int)strcspn(key, "="), key);
  return info;
}

/* A field is a letter for the type, the key, "=" and the value. */
static void add_field(struct px_array *list, char *field) {
  char *value = strchr(field, '=');
  if (value++ == NULL || *field == '=') return;
  uint32_t number = (uint32_t)strtoul(value, NULL, 10);
  if (*field == 'n') require(pmix.PMIx_generate_regex(value, &value));
  if (*field == 'p') require(pmix.PMIx_generate_ppn(value, &value));
  if (*field == 'h') {
    add_info(list, field + 1, PX_UINT16)->value.data.uint16 = (uint16_t)number;
  } else if (*field == 'u' || *field == 'r') {
    add_info(list, field + 1, *field == 'u' ? PX_UINT32 : PX_RANK)->value.data.uint32 = number;
  } else {
    add_info(list, field + 1, PX_STRING)->value.data.pointer = value;
  }
}

/* The job's fields come first. Each one of type 'a' begins an array, which has those after it. */
static struct px_array read_description(const struct fields *description) {
  struct px_array job = {PX_INFO, 0, NULL}, *part = &job;
  size_t cursor = 0;
  for (char *field; (field = fields_next(description, &cursor)) != NULL;) {
    if (*field == 'a') {
      part = resize(NULL, sizeof *part);
      *part = (struct px_array){PX_INFO, 0, NULL};
      add_info(&job, field + 1, PX_ARRAY)->value.data.pointer = part;
    } else if (*field != 'c') {
      add_field(part, field);
    }
  }
  return job;
}

static void start_library(const struct fields *launch) {
  static struct px_host host = {on_connected, on_finalized, on_abort, on_fence, on_fetch, {0}};
  /* The tasks have been told these already. Finding devices can take hwloc seconds. */
  setenv("PMIX_MCA_gds", "hash", 1);
  setenv("PMIX_MCA_psec", "native", 1);
  setenv("PMIX_MCA_pcompress", "^zlib,zlibng", 1);
  setenv("HWLOC_PLUGINS_PATH", "/dev/null", 1);
  if (pmix_version() == NULL) fail("");
  struct px_array options = {PX_INFO, 0, NULL};
  size_t cursor = 0;
  for (char *field, *option; (field = fields_next(launch, &cursor)) != NULL;) {
    if ((option = field_value(field, "pmix_option")) != NULL) add_field(&options, option);
  }
  require(pmix.PMIx_server_init(&host, options.items, options.size));
}

/* Each field of type 'c' has the rank of a client on this node. */
static void register_step(const struct frame *description) {
  struct px_array job = read_description(&description->body);
  await(pmix.PMIx_server_register_nspace(step.name_space, (int)description->task, job.items,
                                         job.size, on_done, NULL));
  size_t cursor = 0;
  for (char *field, *rank; (field = fields_next(&description->body, &cursor)) != NULL;) {
    if ((rank = field_value(field, "client")) == NULL) continue;
    step.rank = (uint32_t)strtoul(rank, NULL, 10);
    await(pmix.PMIx_server_register_client(&step, geteuid(), getegid(), NULL, on_done, NULL));
  }
  char **variables = NULL;
  require(pmix.PMIx_server_setup_fork(&step, &variables));
  for (char **entry = variables; *entry != NULL; entry++) {
    if (strstr(*entry, "PMIX_SERVER_URI") == *entry) library_port = atoi(strrchr(*entry, ':') + 1);
  }
}

static void *relay_client(void *argument) {
  int client = (int)(intptr_t)argument, library = socket(AF_INET, SOCK_STREAM, 0);
  struct sockaddr_in address = {.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)library_port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  if (connect(library, (struct sockaddr *)&address, sizeof address) != 0) fail("it does not listen");
  setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  setsockopt(library, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  struct relay_end far = relay_plain(client), near = relay_plain(library);
  relay(&far, &near);
  close(client);
  close(library);
  return NULL;
}

static void start_thread(void *(*work)(void *), int argument) {
  pthread_attr_t settings;
  pthread_t thread;
  pthread_attr_init(&settings);
  pthread_attr_setstacksize(&settings, RELAY_STACK_BYTES);
  pthread_attr_setdetachstate(&settings, PTHREAD_CREATE_DETACHED);
  if (pthread_create(&thread, &settings, work, (void *)(intptr_t)argument) != 0) {
    fail("it cannot start a thread");
  }
  pthread_attr_destroy(&settings);
}

/* The tasks were given an address before the library had one, so they are put through to it. */
static void *admit_clients(void *listener) {
  for (;;) {
    int client = accept((int)(intptr_t)listener, NULL, NULL);
    if (client >= 0) start_thread(relay_client, client);
  }
  return NULL;
}

static void complete(const struct frame *frame) {
  struct request request = {0};
  pthread_mutex_lock(&lock);
  if (frame->task < request_count) {
    request = requests[frame->task];
    requests[frame->task].done = NULL;
  }
  pthread_mutex_unlock(&lock);
  if (request.done == NULL) {
    free(frame->body.bytes);
    return;
  }
  request.done(frame->kind == RESULT ? 0 : PX_NOT_FOUND, frame->body.bytes, frame->body.size,
               request.caller, free, frame->body.bytes);
}

void pmix_serve(const struct fields *launch, int listener, int first_client, int link) {
  close_all_but((int[]){listener, first_client, link}, 3);
  name_process("pmix");
  for (int number = 1; number < NSIG; number++) signal(number, SIG_IGN);
  to_srun = link;
  snprintf(step.name_space, sizeof step.name_space, "%s", fields_text(launch, "pmix_step"));
  if (!open_pipe(signal_ends)) _exit(1);
  tell(HELLO, 0, "", 0);
  start_library(launch);
  for (struct frame frame; frame_receive(link, &frame);) {
    if (frame.kind == DESCRIPTION && library_port == 0) {
      register_step(&frame);
      start_thread(relay_client, first_client);
      start_thread(admit_clients, listener);
    } else if (frame.kind == SERVE) {
      struct px_process wanted = step;
      wanted.rank = (uint32_t)strtoul(frame.body.bytes, NULL, 10);
      void *ticket = (void *)(uintptr_t)frame.task;
      if (pmix.PMIx_server_dmodex_request(&wanted, on_fetched, ticket) != 0) {
        on_fetched(PX_NOT_FOUND, NULL, 0, ticket);
      }
      free(frame.body.bytes);
    } else {
      complete(&frame);
    }
  }
  _exit(0);
}
