#include "channels.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "basics.h"
#include "frames.h"
#include "pmix_server.h"
#include "sockets.h"

enum { PMIX = 0, PMIX_LISTENER = MOST_CHANNELS, X11_LISTENER, PIECE_BYTES = 65536 };
enum { X11_PORT = 6000, FIRST_DISPLAY = 10, LAST_DISPLAY = 999 };

static int sockets[CHANNEL_SOURCES];
static const struct fields *launch;
static pid_t pmix_process;
static char *authority;

/* Each version of PMIx's client looks for a variable of its own. */
static bool open_pmix(struct fields *variables) {
  int port = 0;
  if ((sockets[PMIX_LISTENER] = socket_listen_on_loopback(&port)) < 0) return false;
  const char *versions[] = {"2", "21", "3", "4", "41"};
  for (size_t index = 0; index < sizeof versions / sizeof *versions; index++) {
    fields_add(variables, "env",
               format("PMIX_SERVER_URI%s=%s.0;tcp4://127.0.0.1:%d", versions[index],
                      fields_text(launch, "pmix_server"), port));
  }
  return true;
}

static bool open_x11(struct fields *variables) {
  int port = X11_PORT + FIRST_DISPLAY;
  while ((sockets[X11_LISTENER] = socket_listen_on_loopback(&port)) < 0) {
    if (++port > X11_PORT + LAST_DISPLAY) return false;
  }
  authority = format("%s/.Xauthority-XXXXXX", fields_text(launch, "x11_folder"));
  struct fields entry = fields_hex(launch, "x11_authority");
  int file = mkstemp(authority);
  fields_add(variables, "env", format("DISPLAY=127.0.0.1:%d.0", port - X11_PORT));
  fields_add(variables, "env", format("XAUTHORITY=%s", authority));
  return file >= 0 && write_all(file, entry.bytes, entry.size) && close(file) == 0;
}

bool channels_open(const struct fields *common, struct fields *variables) {
  launch = common;
  for (size_t index = 0; index < CHANNEL_SOURCES; index++) sockets[index] = -1;
  return (fields_find(launch, "pmix_server") == NULL || open_pmix(variables)) &&
         (fields_find(launch, "x11_folder") == NULL || open_x11(variables));
}

void channels_sources(struct pollfd sources[CHANNEL_SOURCES], bool may_read) {
  for (size_t index = 0; index < CHANNEL_SOURCES; index++) {
    sources[index] = (struct pollfd){.fd = may_read ? sockets[index] : -1, .events = POLLIN};
  }
}

static void shut(size_t channel) {
  close(sockets[channel]);
  sockets[channel] = -1;
}

/*
 * Most steps have no use for it, and it costs more than all the rest of a short one. Where the library
 * is missing it ends the step, so another user's call must not start it.
 */
static void start_pmix(void) {
  int ends[2], client = accept(sockets[PMIX_LISTENER], NULL, NULL);
  if (!socket_is_own(client)) {
    close(client);
    return;
  }
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0) {
    pmix_process = fork();
    if (pmix_process == 0) pmix_serve(launch, sockets[PMIX_LISTENER], client, ends[1]);
    close(ends[1]);
    sockets[PMIX] = ends[0];
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
  }
  close(client);
  shut(PMIX_LISTENER);
}

static void admit_x11(void) {
  int client = accept(sockets[X11_LISTENER], NULL, NULL);
  size_t channel = PMIX + 1;
  while (channel < MOST_CHANNELS && sockets[channel] >= 0) channel++;
  if (client < 0 || channel == MOST_CHANNELS) {
    close(client);
    return;
  }
  setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  fcntl(client, F_SETFD, FD_CLOEXEC);
  sockets[channel] = client;
}

/* Returns whether there was anything to read. */
static bool pass_on(size_t channel, struct fields *outgoing) {
  static char piece[1 + PIECE_BYTES];
  piece[0] = (char)channel;
  ssize_t count = recv(sockets[channel], piece + 1, PIECE_BYTES, MSG_DONTWAIT);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return false;
  frame_add(outgoing, FRAME_CHANNEL, 0, piece, 1 + (size_t)(count > 0 ? count : 0));
  if (count <= 0) shut(channel);
  return count > 0;
}

void channels_serve(const struct pollfd sources[CHANNEL_SOURCES], struct fields *outgoing) {
  for (size_t channel = 0; channel < MOST_CHANNELS; channel++) {
    if (sources[channel].revents != 0) pass_on(channel, outgoing);
  }
  if (sources[PMIX_LISTENER].revents != 0) start_pmix();
  if (sources[X11_LISTENER].revents != 0) admit_x11();
}

void channels_drain(struct fields *outgoing) {
  while (pmix_process > 0 && sockets[PMIX] >= 0 && pass_on(PMIX, outgoing)) continue;
}

/* A channel's number is free again only once the close has come back from its own end. */
void channels_write(const struct fields *body) {
  size_t channel = body->size == 0 ? MOST_CHANNELS : (unsigned char)body->bytes[0];
  if (channel >= MOST_CHANNELS || sockets[channel] < 0) return;
  if (body->size == 1 || !write_all(sockets[channel], body->bytes + 1, body->size - 1)) {
    shutdown(sockets[channel], SHUT_RDWR);
  }
}

void channels_close(void) {
  if (pmix_process > 0 && sockets[PMIX] >= 0) {
    shut(PMIX);
    kill(pmix_process, SIGKILL);
  }
  if (authority != NULL) unlink(authority);
  authority = NULL;
}
