#include "gate.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "basics.h"
#include "frames.h"
#include "port.h"
#include "relay.h"
#include "sockets.h"
#include "step_log.h"
#include "tls.h"

enum { MOST_REQUEST_BYTES = 1 << 20, MOST_CALLERS = 8192 };
enum { USUAL_STRANGERS = 128, MOST_STRANGERS = 1024, STRANGER_MS = 5000 };
enum { MOST_HOLDERS = 4096, TLS_HANDSHAKE = 0x16, SPARE_FILES = 16 };

/* With Linux's probes after it, a host that has vanished is noticed in about 12 minutes. */
enum { IDLE_SECONDS = 60 };

struct caller {
  enum { NEW, ASKING, WAITING, HOLDING, OWNING, ATTACHING, LEAVING, GONE } state;
  int socket;
  int64_t since_ms;
  struct fields request;
  size_t asked_bytes;
  struct fields outgoing;
  size_t sent;
  int64_t number; /* The step that it holds, or the ticket that it waits with. */
};

static const struct fields *launch;
static int supervisor;
static struct caller *callers; /* Oldest first. */
static size_t caller_count, most_callers, holder_count;
static int64_t next_step, releases, next_ticket;
static bool owned;

static void say(struct caller *caller, char kind, const char *bytes, size_t size) {
  frame_add(&caller->outgoing, kind, 0, bytes, size);
}

static void refuse(struct caller *caller, const char *cause) {
  say(caller, FRAME_FAILURE, cause, strlen(cause));
  caller->state = LEAVING;
}

static void tell_supervisor(struct port_message *message, int socket) {
  socket_send_with(supervisor, message, sizeof *message, socket, 0);
}

/* Takes as long wherever the two differ. */
static bool is_same_secret(const char *given, const char *known) {
  size_t size = strlen(known);
  if (size == 0 || strlen(given) != size) return false;
  volatile unsigned char difference = 0;
  for (size_t index = 0; index < size; index++) difference |= given[index] ^ known[index];
  return difference == 0;
}

static struct caller *find(unsigned state, int64_t number) {
  for (size_t index = 0; index < caller_count; index++) {
    if (callers[index].state == state && callers[index].number == number) return &callers[index];
  }
  return NULL;
}

static void describe(struct caller *caller) {
  struct fields answer = {0};
  fields_add(&answer, "allocation", fields_text(launch, "allocation"));
  fields_add_number(&answer, "step", next_step);
  fields_add_number(&answer, "releases", releases);
  for (size_t index = 0; index < caller_count; index++) {
    if (callers[index].state != HOLDING) continue;
    fields_add(&answer, "cpus", fields_text(&callers[index].request, "cpus"));
  }
  say(caller, FRAME_READY, answer.bytes, answer.size);
  free(answer.bytes);
  caller->state = LEAVING;
}

static void hold(struct caller *caller) {
  if (fields_number(&caller->request, "step", -1) != next_step || holder_count >= MOST_HOLDERS ||
      holder_count >= most_callers / 2) {
    say(caller, FRAME_DONE, "", 0);
    caller->state = LEAVING;
    return;
  }
  holder_count++;
  caller->state = HOLDING;
  caller->number = next_step++;
  say(caller, FRAME_READY, "1", step_log_start(caller->number, &caller->request));
}

/* A mask that is left out has every slot. */
static void read_mask(const struct fields *request, const char *key, uint8_t *mask, size_t size) {
  struct fields given = fields_hex(request, key);
  memset(mask, fields_find(request, key) == NULL ? 0xff : 0, size);
  memcpy(mask, given.bytes, given.size < size ? given.size : size);
  free(given.bytes);
}

static void run(struct caller *caller) {
  const struct fields *request = &caller->request;
  struct port_message message = {.kind = PORT_RUN,
                                 .number = (int32_t)fields_number(request, "step", -1)};
  read_mask(request, "cpu_mask", message.grant.cpus, sizeof message.grant.cpus);
  read_mask(request, "gpu_mask", message.grant.gpus, sizeof message.grant.gpus);
  message.grant.memory_bytes = fields_number(request, "memory_bytes", 0);
  message.grant.books = fields_number(request, "books", 0) != 0;
  message.grant.borrows = fields_number(request, "borrows", 0) != 0;
  tell_supervisor(&message, caller->socket);
  caller->state = GONE;
}

static void attach(struct caller *caller) {
  struct caller *holder = find(HOLDING, fields_number(&caller->request, "step", -1));
  if (holder == NULL) {
    refuse(caller, "step");
    return;
  }
  caller->state = ATTACHING;
  caller->number = next_ticket++;
  frame_add(&holder->outgoing, FRAME_ATTACH, (size_t)caller->number, "", 0);
}

static bool fork_with(int one, int other) {
  if (fork() != 0) return false;
  close_all_but((int[]){one, other}, 2);
  return true;
}

static void join(struct caller *caller) {
  struct caller *waiting = find(ATTACHING, fields_number(&caller->request, "ticket", -1));
  caller->state = GONE;
  if (waiting == NULL) return;
  waiting->state = GONE;
  if (!fork_with(caller->socket, waiting->socket)) return;
  struct relay_end far = relay_plain(waiting->socket), near = relay_plain(caller->socket);
  frame_send(caller->socket, FRAME_READY, "", 0);
  relay(&far, &near);
  _exit(0);
}

static void answer(struct caller *caller) {
  const char *ask = fields_text(&caller->request, "ask");
  caller->asked_bytes = caller->request.size;
  if (!is_same_secret(fields_text(&caller->request, "credential"),
                      fields_text(launch, "step_credential"))) {
    refuse(caller, "credential");
  } else if (strcmp(ask, "look") == 0) {
    caller->state = WAITING;
    if (fields_number(&caller->request, "after", -1) != releases) describe(caller);
  } else if (strcmp(ask, "hold") == 0) {
    hold(caller);
  } else if (strcmp(ask, "own") == 0 && !owned) {
    owned = true;
    caller->state = OWNING;
    tell_supervisor(&(struct port_message){.kind = PORT_OWNED}, -1);
    say(caller, FRAME_READY, "", 0);
  } else if (strcmp(ask, "run") == 0) {
    run(caller);
  } else if (strcmp(ask, "attach") == 0) {
    attach(caller);
  } else if (strcmp(ask, "answer") == 0) {
    join(caller);
  } else {
    refuse(caller, "request");
  }
}

static void dismiss(struct caller *caller) {
  unsigned state = caller->state;
  caller->state = GONE;
  if (state == OWNING) {
    int32_t code = (int32_t)fields_number(&caller->request, "status", -1);
    tell_supervisor(&(struct port_message){.kind = PORT_OWNER_LEFT, .number = code}, -1);
  } else if (state == HOLDING) {
    step_log_end(caller->number, &(struct fields){caller->request.bytes + caller->asked_bytes,
                                                  caller->request.size - caller->asked_bytes});
    holder_count--;
    releases++;
    for (size_t index = 0; index < caller_count; index++) {
      if (callers[index].state == WAITING) describe(&callers[index]);
    }
  }
}

/* The first byte tells TLS from plain text. A tunnel's inner end takes the place of its socket. */
static void greet(struct caller *caller) {
  char first;
  int ends[2];
  caller->state = ASKING;
  if (recv(caller->socket, &first, 1, MSG_PEEK) != 1) {
    dismiss(caller);
  } else if (first != TLS_HANDSHAKE) {
    if (!socket_is_local(caller->socket)) refuse(caller, "plain");
  } else if (!tls_prepare(launch) || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
    dismiss(caller);
  } else {
    if (fork_with(caller->socket, ends[1])) tls_tunnel(caller->socket, ends[1]);
    close(ends[1]);
    close(caller->socket);
    caller->socket = ends[0];
    fcntl(caller->socket, F_SETFL, O_NONBLOCK);
  }
}

static void hear(struct caller *caller) {
  if (caller->state == NEW) greet(caller);
  if (caller->state == LEAVING || caller->state == GONE) return;
  ssize_t count = fields_read(&caller->request, caller->socket);
  if (count < 0 && errno == EAGAIN) return;
  if (count <= 0 || caller->request.size > MOST_REQUEST_BYTES) {
    dismiss(caller);
  } else if (caller->state == ASKING && fields_find(&caller->request, "complete") != NULL) {
    answer(caller);
  }
}

static void flush(struct caller *caller) {
  size_t left = caller->outgoing.size - caller->sent;
  if (left == 0 || caller->state == GONE) return;
  ssize_t count = write(caller->socket, caller->outgoing.bytes + caller->sent, left);
  if (count > 0) caller->sent += (size_t)count;
  bool whole = caller->sent == caller->outgoing.size;
  if (whole) caller->outgoing.size = caller->sent = 0;
  if ((count < 0 && errno != EAGAIN) || (whole && caller->state == LEAVING)) dismiss(caller);
}

static void forget_the_gone(void) {
  size_t kept = 0;
  for (size_t index = 0; index < caller_count; index++) {
    if (callers[index].state != GONE) {
      callers[kept++] = callers[index];
      continue;
    }
    close(callers[index].socket);
    free(callers[index].request.bytes);
    free(callers[index].outgoing.bytes);
  }
  caller_count = kept;
}

/*
 * Callers that do not show the credential cannot fill the table, since the oldest are sent away once
 * they have had time for a handshake. Returns whether there is room for another.
 */
static bool make_room(void) {
  size_t strangers = 0;
  int64_t now = steady_ms();
  for (size_t index = caller_count; index-- > 0;) {
    if (callers[index].state > ASKING) continue;
    if (strangers >= USUAL_STRANGERS && now - callers[index].since_ms > STRANGER_MS) {
      dismiss(&callers[index]);
    } else {
      strangers++;
    }
  }
  forget_the_gone();
  return strangers < MOST_STRANGERS && caller_count < most_callers;
}

static void admit(int listener) {
  int socket = accept(listener, NULL, NULL);
  if (socket < 0) return;
  int on = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
#ifdef TCP_KEEPIDLE
  setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &(int){IDLE_SECONDS}, sizeof(int));
#endif
  fcntl(socket, F_SETFL, O_NONBLOCK);
  callers = resize(callers, (caller_count + 1) * sizeof *callers);
  callers[caller_count++] = (struct caller){.socket = socket, .since_ms = steady_ms()};
}

/* Returns whether the job still takes steps. */
static bool obey(void) {
  struct port_message message;
  if (recv(supervisor, &message, sizeof message, MSG_WAITALL) != sizeof message) return false;
  struct caller *holder = find(HOLDING, message.number);
  if (holder != NULL) say(holder, FRAME_SIGNAL, message.signal, strlen(message.signal));
  return true;
}

/* A user namespace that has no such user has no other user to protect either. */
static void give_up_privileges(void) {
  if (geteuid() != 0) return;
  bool grouped = setgroups(0, NULL) == 0;
  if (setgid(NOBODY) != 0 && errno == EINVAL) return;
  if (!grouped || getgid() != NOBODY || setuid(NOBODY) != 0) _exit(1);
}

static void prepare(int listener, int step_log) {
  close_all_but((int[]){listener, supervisor, step_log}, 3);
  name_process("step port");
  signal(SIGCHLD, SIG_IGN);
  struct rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max < MOST_CALLERS ? files.rlim_max : MOST_CALLERS;
  setrlimit(RLIMIT_NOFILE, &files);
  most_callers = files.rlim_cur - SPARE_FILES;
  if (chdir("/") != 0) _exit(1);
  give_up_privileges();
  step_log_open(step_log);
}

/* Once the job is ending, only the callers that hold a step or the job are still heard. */
static void turn_others_away(void) {
  for (size_t index = 0; index < caller_count; index++) {
    if (callers[index].state != HOLDING && callers[index].state != OWNING) dismiss(&callers[index]);
  }
}

void gate_serve(const struct fields *record, int listener, int to_supervisor, int step_log) {
  launch = record;
  supervisor = to_supervisor;
  prepare(listener, step_log);
  for (struct pollfd *sources = NULL;;) {
    bool has_room = make_room();
    size_t count = caller_count;
    sources = resize(sources, (count + 2) * sizeof *sources);
    for (size_t index = 0; index < count; index++) {
      const struct caller *caller = &callers[index];
      sources[index] = (struct pollfd){
          .fd = caller->socket,
          .events = (caller->state == LEAVING ? 0 : POLLIN) | (caller->outgoing.size ? POLLOUT : 0)};
    }
    sources[count] = (struct pollfd){.fd = has_room ? listener : -1, .events = POLLIN};
    sources[count + 1] = (struct pollfd){.fd = supervisor, .events = listener < 0 ? 0 : POLLIN};
    if (poll(sources, count + 2, has_room ? -1 : STRANGER_MS) <= 0) continue;
    for (size_t index = 0; index < count; index++) {
      if (sources[index].revents & ~POLLOUT) hear(&callers[index]);
    }
    if (sources[count].revents != 0) admit(listener);
    if (sources[count + 1].revents != 0 && listener < 0) _exit(0);
    if (sources[count + 1].revents != 0 && !obey()) {
      close(listener);
      listener = -1;
      turn_others_away();
    }
    for (size_t index = 0; index < caller_count; index++) flush(&callers[index]);
  }
}
