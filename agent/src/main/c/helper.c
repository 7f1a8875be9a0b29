#include "helper.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "basics.h"
#include "mounts.h"
#include "owner.h"
#include "sockets.h"
#include "tracking.h"

static int listener = -1;

struct pollfd helper_source(void) { return (struct pollfd){.fd = listener, .events = POLLIN}; }

#ifdef __linux__

void helper_open(struct fields *launch, const char *folder) {
  if (fields_find(launch, "helper_program") == NULL) return;
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  char *name = address.sun_path + 1;
  snprintf(name, sizeof address.sun_path - 1, "%s", strrchr(folder, '/') + 1);
  socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name));
  listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, SOMAXCONN) == 0) {
    fields_add(launch, "helper_name", name);
  } else {
    close(listener);
    listener = -1;
  }
}

/* It has a group that its user lacks, so that the user cannot trace it and so leave the job. */
static _Noreturn void become_helper(const struct claim *claim, int own_listener) {
  mounts_leave();
  dup2(own_listener, STDIN_FILENO);
  close_others(-1);
  reset_signals();
  struct owner owner;
  if (owner_find(&owner, fields_text(&claim->launch, "owner"), claim->allow_root) != NULL ||
      chdir("/") != 0) {
    _exit(1);
  }
  if (geteuid() == 0 && owner.uid != 0 &&
      (initgroups(owner.name, owner.gid) != 0 ||
       setgid(owner.gid == NOBODY ? NOBODY - 1 : NOBODY) != 0 || setuid(owner.uid) != 0)) {
    _exit(1);
  }
  const char *program = fields_text(&claim->launch, "helper_program");
  char *variables[] = {"PATH=/usr/bin:/bin",
                       format("JAVA_HOME=%s", fields_text(&claim->launch, "helper_java")), NULL};
  execle(program, program, "allot-steps", (char *)NULL, variables);
  _exit(1);
}

static int dial(const struct sockaddr_un *address) {
  int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
  if (connect(connection, (const struct sockaddr *)address, sizeof *address) == 0) return connection;
  int cause = errno;
  close(connection);
  errno = cause;
  return -1;
}

/* The socket listens before the JVM runs, so callers wait in its backlog. */
static int start(const struct claim *claim, const struct sockaddr_un *address) {
  int folder = open("helpers", O_RDONLY | O_DIRECTORY);
  flock(folder, LOCK_EX);
  int connection = dial(address);
  if (connection < 0 && errno != EAGAIN) {
    int own_listener = socket(AF_UNIX, SOCK_STREAM, 0);
    unlink(address->sun_path);
    if (bind(own_listener, (const struct sockaddr *)address, sizeof *address) == 0 &&
        listen(own_listener, SOMAXCONN) == 0) {
      connection = dial(address);
      if (tracking_fork_outside() == 0) become_helper(claim, own_listener);
    }
    close(own_listener);
  }
  flock(folder, LOCK_UN);
  close(folder);
  return connection;
}

void helper_serve(const struct claim *claim, int64_t owner_uid) {
  int caller = accept(listener, NULL, NULL);
  struct ucred peer;
  socklen_t size = sizeof peer;
  if (getsockopt(caller, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == owner_uid) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "helpers/%u-%s", (unsigned)peer.uid,
             fields_text(&claim->launch, "helper_version"));
    int connection = dial(&address);
    if (connection < 0) connection = start(claim, &address);
    socket_send_with(caller, "", 1, connection, MSG_DONTWAIT);
    close(connection);
  }
  close(caller);
}

#else

/* Nothing counts a job's memory here, so its srun may as well start a JVM of its own. */
void helper_open(struct fields *launch, const char *folder) { (void)launch, (void)folder; }

void helper_serve(const struct claim *claim, int64_t owner_uid) { (void)claim, (void)owner_uid; }

#endif
