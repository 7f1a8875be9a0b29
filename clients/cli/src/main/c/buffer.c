#include "buffer.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PIECE = 65536, SMALL_FILE = 1 << 20, HEADER = 5 };

static void reserve(struct buffer *buffer, size_t more) {
  if (buffer->room - buffer->size > more) return;
  buffer->room = 2 * buffer->size + more + 1;
  buffer->bytes = realloc(buffer->bytes, buffer->room);
  if (buffer->bytes == NULL) abort();
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t size) {
  reserve(buffer, size);
  if (size > 0) memcpy(buffer->bytes + buffer->size, bytes, size);
  buffer->size += size;
}

void buffer_add_text(struct buffer *buffer, const char *text) {
  buffer_add(buffer, text, strlen(text) + 1);
}

void buffer_add_number(struct buffer *buffer, unsigned long long number) {
  char text[24];
  snprintf(text, sizeof text, "%llu", number);
  buffer_add_text(buffer, text);
}

bool buffer_add_rest(struct buffer *buffer, int file, size_t most) {
  while (most > 0) {
    size_t wanted = most < PIECE ? most : PIECE;
    reserve(buffer, wanted);
    ssize_t count = read(file, buffer->bytes + buffer->size, wanted);
    if (count <= 0) return count == 0;
    buffer->size += (size_t)count;
    most -= (size_t)count;
  }
  return true;
}

void buffer_add_file(struct buffer *buffer, const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    buffer_add_rest(buffer, file, SMALL_FILE);
    close(file);
  }
  buffer_add_text(buffer, "");
}

bool write_all(int file, const void *bytes, size_t size) {
  for (const char *next = bytes; size > 0;) {
    ssize_t count = write(file, next, size);
    if (count < 0 && errno != EAGAIN) return false;
    if (count < 0) {
      poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, -1);
    } else {
      next += count;
      size -= (size_t)count;
    }
  }
  return true;
}

bool frame_send(int socket, char type, const struct buffer *payload) {
  uint32_t length = htonl((uint32_t)payload->size);
  struct buffer frame = {0};
  buffer_add(&frame, &type, 1);
  buffer_add(&frame, &length, sizeof length);
  buffer_add(&frame, payload->bytes, payload->size);
  size_t sent = 0;
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  while (sent < frame.size) {
    ssize_t count = send(socket, frame.bytes + sent, frame.size - sent, MSG_NOSIGNAL);
    if (count < 0) break;
    sent += (size_t)count;
  }
  sigprocmask(SIG_SETMASK, &before, NULL);
  free(frame.bytes);
  return sent == frame.size;
}

static bool receive(int socket, struct buffer *into, size_t size) {
  into->size = 0;
  return buffer_add_rest(into, socket, size) && into->size == size;
}

char frame_receive(int socket, struct buffer *payload) {
  if (!receive(socket, payload, HEADER)) return 0;
  char type = payload->bytes[0];
  uint32_t length;
  memcpy(&length, payload->bytes + 1, sizeof length);
  if (!receive(socket, payload, ntohl(length))) return 0;
  payload->bytes[payload->size] = '\0';
  return type;
}
