#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PIECE_BYTES = 16384 };

struct direction {
  char bytes[PIECE_BYTES];
  size_t size;
  size_t sent;
  bool ended;
};

static ssize_t read_plain(const struct relay_end *end, char *bytes, size_t size) {
  return read(end->socket, bytes, size);
}

static ssize_t write_plain(const struct relay_end *end, const char *bytes, size_t size) {
  return write(end->socket, bytes, size);
}

struct relay_end relay_plain(int socket) {
  return (struct relay_end){socket, NULL, read_plain, write_plain};
}

static bool must_wait(ssize_t count) { return count < 0 && (errno == EAGAIN || errno == EINTR); }

/* Returns whether anything moved. */
static bool move(struct direction *way, const struct relay_end *from, const struct relay_end *to) {
  if (way->ended) return false;
  bool reads = way->sent == way->size;
  ssize_t count = reads ? from->read(from, way->bytes, sizeof way->bytes)
                        : to->write(to, way->bytes + way->sent, way->size - way->sent);
  if (must_wait(count)) return false;
  if (count <= 0) {
    way->ended = true;
    shutdown(to->socket, SHUT_WR);
  } else if (reads) {
    way->size = (size_t)count;
    way->sent = 0;
  } else {
    way->sent += (size_t)count;
  }
  return true;
}

static struct pollfd awaited(const struct direction *way, int from, int to) {
  bool reads = way->sent == way->size;
  return (struct pollfd){.fd = way->ended ? -1 : reads ? from : to,
                         .events = reads ? POLLIN : POLLOUT};
}

void relay(const struct relay_end *far, const struct relay_end *near) {
  fcntl(far->socket, F_SETFL, O_NONBLOCK);
  fcntl(near->socket, F_SETFL, O_NONBLOCK);
  struct direction inward = {0}, outward = {0};
  while (!outward.ended) {
    bool moved = move(&inward, far, near);
    if (move(&outward, near, far) || moved) continue;
    struct pollfd sources[] = {awaited(&inward, far->socket, near->socket),
                               awaited(&outward, near->socket, far->socket)};
    poll(sources, 2, -1);
  }
}
