#include "warm.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "buffer.h"
#include "place.h"

enum { READY_SECONDS = 5, LOCK_MS = 2000, TRIES = 3, BACKLOG = 4096, MOST_VARIABLES = 16 };

static bool is_user(int socket, uid_t wanted) {
#ifdef SO_PEERCRED
  struct ucred peer;
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == wanted;
#else
  uid_t user;
  gid_t group;
  return getpeereid(socket, &user, &group) == 0 && user == wanted;
#endif
}

static void set_send_timeout(int socket, int seconds) {
  setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = seconds},
             sizeof(struct timeval));
}

static int dial(const struct place *place) {
  int connection = socket(AF_UNIX, SOCK_STREAM, 0);
  if (connection < 0) return -1;
  /* A process that is stopped takes no connections, and its backlog may be full. */
  set_send_timeout(connection, READY_SECONDS);
  if (connect(connection, (const struct sockaddr *)&place->address, sizeof place->address) == 0 &&
      is_user(connection, getuid())) {
    set_send_timeout(connection, 0);
    return connection;
  }
  close(connection);
  return -1;
}

static void close_from(int first) {
#ifdef SYS_close_range
  if (syscall(SYS_close_range, first, ~0U, 0) == 0) return;
#endif
  for (long file = sysconf(_SC_OPEN_MAX); file >= first; file--) close((int)file);
}

static void pass_on(char **variables, size_t *count, const char *name) {
  const char *value = getenv(name);
  if (value != NULL && asprintf(&variables[*count], "%s=%s", name, value) > 0) ++*count;
}

/* It keeps no token, directory, terminal, pipe or signal of its first caller. */
static _Noreturn void become_warm(const char *launcher, int socket, const char *role,
                                  const char *path) {
  char *variables[MOST_VARIABLES] = {0};
  size_t count = 0;
  pass_on(variables, &count, "PATH");
  pass_on(variables, &count, "HOME");
  for (const char *const *name = PLACE_VARIABLES; *name != NULL; name++) {
    pass_on(variables, &count, *name);
  }
  for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
  /* In a job it gets these when the whole job is signalled, perhaps by a call that it is serving. */
  signal(SIGUSR1, SIG_IGN);
  signal(SIGUSR2, SIG_IGN);
  signal(SIGALRM, SIG_IGN);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  int null = open("/dev/null", O_WRONLY);
  if (dup2(socket, 0) < 0 || dup2(null, 1) < 0 || dup2(null, 2) < 0 || chdir("/") != 0) _exit(1);
  close_from(3);
  execle(launcher, launcher, role, path, (char *)NULL, variables);
  _exit(1);
}

/* The socket listens before the JVM runs, so callers wait in its backlog and need not poll. */
static int start(const struct place *place, const char *launcher) {
  int listener = socket(AF_UNIX, SOCK_STREAM, 0);
  if (listener < 0) return -1;
  unlink(place->address.sun_path);
  int connection = -1;
  if (bind(listener, (const struct sockaddr *)&place->address, sizeof place->address) == 0 &&
      listen(listener, BACKLOG) == 0 && (connection = dial(place)) >= 0) {
    pid_t child = fork();
    if (child == 0) {
      if (setsid() >= 0 && fork() == 0) {
        become_warm(launcher, listener, "allot-warm", place->address.sun_path);
      }
      _exit(0);
    }
    if (child > 0) waitpid(child, NULL, 0);
  }
  close(listener);
  return connection;
}

/* A caller that is stopped while it has the lock must not stop all the others. */
static bool lock(int folder) {
  for (int waited = 0; flock(folder, LOCK_EX | LOCK_NB) != 0; waited++) {
    if (errno != EWOULDBLOCK || waited == LOCK_MS) return false;
    poll(NULL, 0, 1);
  }
  return true;
}

int warm_connect(const char *home, const char *launcher) {
  struct place place;
  if (!place_find(&place, home)) return -1;
  struct buffer greeting = {0};
  int connection = -1;
  /* One that has rested long enough may leave just as it is dialled. */
  for (int tries = 0; connection < 0 && tries < TRIES; tries++) {
    connection = dial(&place);
    if (connection < 0 && lock(place.folder)) {
      connection = dial(&place);
      if (connection < 0) {
        connection = start(&place, launcher);
        tries = TRIES;
      }
      flock(place.folder, LOCK_UN);
    }
    if (connection < 0) break;
    if (poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, READY_SECONDS * 1000) <= 0) {
      tries = TRIES;
    } else if (frame_receive(connection, &greeting) == 'H') {
      break;
    }
    close(connection);
    connection = -1;
  }
  close(place.folder);
  free(greeting.bytes);
  return connection;
}

/* A step waits as long as it takes, since a node that is starting many JVMs may be very slow. */
static int greeted(int connection) {
  struct buffer greeting = {0};
  bool ready = connection >= 0 && fcntl(connection, F_SETFL, 0) == 0 &&
               frame_receive(connection, &greeting) == 'H';
  free(greeting.bytes);
  if (!ready) close(connection);
  return ready ? connection : -1;
}

static int ask_supervisor(const char *name) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  size_t length = strnlen(name, sizeof address.sun_path - 1);
  memcpy(address.sun_path + 1, name, length);
  socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
  union {
    struct cmsghdr head;
    char room[CMSG_SPACE(sizeof(int))];
  } rights = {.room = {0}};
  struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                           .msg_iovlen = 1,
                           .msg_control = &rights,
                           .msg_controllen = sizeof rights};
  int supervisor = socket(AF_UNIX, SOCK_STREAM, 0), connection = -1;
  /* Once a job has ended, anyone may listen under its name. */
  if (connect(supervisor, (struct sockaddr *)&address, size) == 0 &&
      (is_user(supervisor, 0) || is_user(supervisor, getuid())) &&
      recvmsg(supervisor, &message, 0) == 1 && rights.head.cmsg_type == SCM_RIGHTS) {
    memcpy(&connection, CMSG_DATA(&rights.head), sizeof connection);
  }
  close(supervisor);
  return connection;
}

int warm_connect_by_supervisor(void) {
  const char *name = getenv("ALLOT_STEP_HELPER");
  int connection = -1;
  for (int tries = 0; name != NULL && connection < 0 && tries < TRIES; tries++) {
    connection = greeted(ask_supervisor(name));
  }
  return connection;
}

int warm_start_own(const char *launcher) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return -1;
  if (fork() == 0) {
    setsid();
    become_warm(launcher, ends[1], "allot-once", NULL);
  }
  close(ends[1]);
  return greeted(ends[0]);
}
