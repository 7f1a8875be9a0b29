#include "port.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "basics.h"
#include "gate.h"
#include "journal.h"
#include "script.h"
#include "sockets.h"
#include "step_table.h"
#include "tracking.h"

static int listener = -1; /* Until the gate has it. */
static int gate = -1;
static int step_log = -1;
static bool closed;
static bool owned, owner_left;
static int owner_code = -1;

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

struct pollfd port_source(void) {
  return (struct pollfd){.fd = listener >= 0 ? listener : gate, .events = POLLIN};
}

/* It is no part of the job, so the job's signals, limits and end do not touch it. */
static void start_gate(const struct claim *claim) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0) {
    step_log = open(run_path(claim->run, "steps"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (tracking_fork_outside() == 0) gate_serve(&claim->launch, listener, ends[1], step_log);
    close(ends[1]);
    gate = ends[0];
  }
  close(listener);
  listener = -1;
}

void port_serve(const struct claim *claim) {
  if (listener >= 0) {
    start_gate(claim);
    return;
  }
  struct port_message message;
  int caller;
  ssize_t count = socket_receive_with(gate, &message, sizeof message, &caller);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
  if (count != sizeof message) {
    close(gate);
    gate = -1;
    /* The owner's connection has gone with the gate. */
    owner_left |= owned;
  } else if (message.kind == PORT_RUN && caller >= 0 && !closed) {
    step_table_start(claim, message.number, &message.grant, caller);
  } else if (message.kind == PORT_OWNED) {
    owned = true;
    script_attach(claim->folder);
  } else if (message.kind == PORT_OWNER_LEFT) {
    owner_left = true;
    owner_code = message.number;
  }
  if (caller >= 0) close(caller);
}

void port_signal_step(const char *order) {
  struct port_message message = {.kind = PORT_SIGNAL};
  if (gate >= 0 && sscanf(order, "%9d %15s", &message.number, message.signal) == 2) {
    socket_send_with(gate, &message, sizeof message, -1, MSG_DONTWAIT);
  }
}

bool port_owner_left(int *exit_code) {
  *exit_code = owner_code;
  return owner_left;
}

void port_close(void) {
  if (listener >= 0) close(listener);
  listener = -1;
  closed = true;
  if (gate >= 0) shutdown(gate, SHUT_WR);
}

void port_sync(void) {
  if (step_log >= 0) fsync(step_log);
}
