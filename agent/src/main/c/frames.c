#include "frames.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "basics.h"

enum { HEAD_BYTES = 9, MOST_BODY_BYTES = 64 << 20 };

void frame_add(struct fields *queue, char kind, size_t task, const char *bytes, size_t size) {
  uint32_t numbers[] = {htonl((uint32_t)task), htonl((uint32_t)size)};
  queue->bytes = resize(queue->bytes, queue->size + HEAD_BYTES + size);
  char *head = queue->bytes + queue->size;
  *head = kind;
  memcpy(head + 1, numbers, sizeof numbers);
  if (size > 0) memcpy(head + HEAD_BYTES, bytes, size);
  queue->size += HEAD_BYTES + size;
}

bool frame_send(int socket, char kind, const char *bytes, size_t size) {
  struct fields queue = {0};
  frame_add(&queue, kind, 0, bytes, size);
  bool sent = write_all(socket, queue.bytes, queue.size);
  free(queue.bytes);
  return sent;
}

static bool read_all(int socket, char *bytes, size_t size) {
  while (size > 0) {
    ssize_t count = read(socket, bytes, size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes += count;
    size -= (size_t)count;
  }
  return true;
}

bool frame_receive(int socket, struct frame *frame) {
  char head[HEAD_BYTES];
  uint32_t numbers[2];
  if (!read_all(socket, head, sizeof head)) return false;
  memcpy(numbers, head + 1, sizeof numbers);
  size_t size = ntohl(numbers[1]);
  if (size > MOST_BODY_BYTES) return false;
  *frame = (struct frame){*head, ntohl(numbers[0]), {resize(NULL, size + 1), size}};
  frame->body.bytes[size] = '\0';
  return read_all(socket, frame->body.bytes, size);
}
