#include "port.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "basics.h"
#include "frames.h"
#include "script.h"
#include "step.h"
#include "step_log.h"

enum { MOST_REQUEST_BYTES = 1 << 18, MOST_HOLDERS = MOST_CALLERS - 64 };

/* With Linux's probes after it, a host that has vanished is noticed in about 12 minutes. */
enum { IDLE_SECONDS = 60 };

struct caller {
  int socket;
  struct fields request;
  bool holds;
  bool owns;
  int64_t step;
};

static int listener = -1;
static struct caller callers[MOST_CALLERS]; /* Oldest first. */
static int journal = -1;
static size_t caller_count;
static size_t holder_count;
static int64_t next_step;
static bool log_full;
static bool owner_left;
static int owner_code;

bool port_open(struct fields *launch) {
  const char *host = fields_text(launch, "step_host");
  struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICHOST}, *found;
  errno = EADDRNOTAVAIL;
  if (getaddrinfo(host, "0", &wanted, &found) != 0) return false;
  listener = socket(found->ai_family, SOCK_STREAM, 0);
  struct sockaddr_storage bound;
  socklen_t size = sizeof bound;
  char port[8];
  if (listener < 0 || bind(listener, found->ai_addr, found->ai_addrlen) != 0 ||
      listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, (struct sockaddr *)&bound, &size) != 0 ||
      getnameinfo((struct sockaddr *)&bound, size, NULL, 0, port, sizeof port, NI_NUMERICSERV)) {
    return false;
  }
  fcntl(listener, F_SETFL, O_NONBLOCK);
  fields_add(launch, "step_address", format("%s:%s", host, port));
  return true;
}

size_t port_sources(struct pollfd *sources) {
  for (size_t index = 0; index < caller_count; index++) {
    sources[index] = (struct pollfd){.fd = callers[index].socket, .events = POLLIN};
  }
  sources[caller_count] = (struct pollfd){.fd = listener, .events = POLLIN};
  return caller_count + 1;
}

static void dismiss(size_t index) {
  if (callers[index].owns) {
    owner_left = true;
    owner_code = (int)fields_number(&callers[index].request, "status", -1);
  } else if (callers[index].holds) {
    step_log_end(journal, callers[index].step, &callers[index].request);
  }
  close(callers[index].socket);
  free(callers[index].request.bytes);
  holder_count -= callers[index].holds;
  memmove(&callers[index], &callers[index + 1], (--caller_count - index) * sizeof *callers);
}

/* Takes as long wherever the two differ. */
static bool is_same_secret(const char *given, const char *known) {
  size_t size = strlen(known);
  if (size == 0 || strlen(given) != size) return false;
  volatile unsigned char difference = 0;
  for (size_t index = 0; index < size; index++) difference |= given[index] ^ known[index];
  return difference == 0;
}

static _Noreturn void describe(const struct claim *claim, int socket) {
  struct fields answer = {0};
  fields_add(&answer, "allocation", fields_text(&claim->launch, "allocation"));
  fields_add_number(&answer, "step", next_step);
  for (size_t index = 0; index < caller_count; index++) {
    if (!callers[index].holds || callers[index].owns) continue;
    fields_add(&answer, "cpus", fields_text(&callers[index].request, "cpus"));
  }
  frame_send(socket, FRAME_READY, answer.bytes, answer.size);
  _exit(0);
}

/* Returns whether the connection is kept. Whatever may wait is left to a child. */
static bool answer(const struct claim *claim, struct caller *caller) {
  const char *ask = fields_text(&caller->request, "ask");
  if (!is_same_secret(fields_text(&caller->request, "credential"),
                      fields_text(&claim->launch, "step_credential"))) {
    const char *refusal = "the credential is not this job's; run srun from within the job";
    frame_send(caller->socket, FRAME_FAILURE, refusal, strlen(refusal));
    return false;
  }
  if (strcmp(ask, "hold") == 0) {
    caller->holds =
        fields_number(&caller->request, "step", -1) == next_step && holder_count < MOST_HOLDERS;
    if (!caller->holds) {
      frame_send(caller->socket, FRAME_DONE, "", 0);
      return false;
    }
    holder_count++;
    caller->step = next_step++;
    journal = claim->journal;
    bool first_left_out = !log_full && !step_log_start(journal, caller->step, &caller->request);
    log_full |= first_left_out;
    frame_send(caller->socket, FRAME_READY, "1", first_left_out);
    return true;
  }
  if (strcmp(ask, "own") == 0) {
    caller->holds = caller->owns = holder_count < MOST_HOLDERS && script_attach(claim->folder);
    holder_count += caller->holds;
    if (caller->owns) frame_send(caller->socket, FRAME_READY, "", 0);
    return caller->owns;
  }
  if (fork() != 0) return false;
  close_others(caller->socket);
  fcntl(caller->socket, F_SETFL, 0);
  if (strcmp(ask, "run") == 0) step_serve(claim, caller->socket);
  describe(claim, caller->socket);
}

static bool hear(const struct claim *claim, struct caller *caller) {
  ssize_t count = fields_read(&caller->request, caller->socket);
  if (count < 0 && errno == EAGAIN) return true;
  if (count <= 0 || caller->request.size > MOST_REQUEST_BYTES) return false;
  if (caller->holds) return true;
  return fields_find(&caller->request, "complete") == NULL || answer(claim, caller);
}

/* Callers that say nothing cannot fill the table: the oldest makes room. */
static void admit(void) {
  int socket = accept(listener, NULL, NULL);
  if (socket < 0) return;
  for (size_t index = 0; caller_count == MOST_CALLERS; index++) {
    if (!callers[index].holds) dismiss(index);
  }
  int on = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
#ifdef TCP_KEEPIDLE
  setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &(int){IDLE_SECONDS}, sizeof(int));
#endif
  fcntl(socket, F_SETFL, O_NONBLOCK);
  callers[caller_count++] = (struct caller){.socket = socket};
}

void port_serve(const struct claim *claim, const struct pollfd *sources, size_t count) {
  for (size_t index = count - 1; index-- > 0;) {
    if (sources[index].revents != 0 && !hear(claim, &callers[index])) dismiss(index);
  }
  if (sources[count - 1].revents != 0) admit();
}

bool port_owner_left(int *exit_code) {
  *exit_code = owner_code;
  return owner_left;
}

void port_close(void) {
  if (listener >= 0) close(listener);
  listener = -1;
  for (size_t index = caller_count; index-- > 0;) {
    if (!callers[index].holds) dismiss(index);
  }
}
