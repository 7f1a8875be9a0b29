/* Copies bytes both ways between two connections. */
#pragma once

#include <sys/types.h>

/* One end. Its functions are like read and write on a socket that does not block. */
struct relay_end {
  int socket;
  void *state;
  ssize_t (*read)(const struct relay_end *end, char *bytes, size_t size);
  ssize_t (*write)(const struct relay_end *end, const char *bytes, size_t size);
};

struct relay_end relay_plain(int socket);

/* Returns once the near end has closed and all that it said is passed on, or the far end is gone. */
void relay(const struct relay_end *far, const struct relay_end *near);
