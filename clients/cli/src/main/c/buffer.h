/* Bytes that grow, and the frames in which they travel: a letter, a length and that many bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct buffer {
  char *bytes;
  size_t size;
  size_t room;
};

void buffer_add(struct buffer *buffer, const void *bytes, size_t size);

/* Adds the text with its closing zero. */
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_add_number(struct buffer *buffer, unsigned long long number);

/* Adds what is left of a file, up to so many bytes. False, with errno set, if it cannot be read. */
bool buffer_add_rest(struct buffer *buffer, int file, size_t most);

/* Adds a small file and a zero, or only the zero if there is no such file. */
void buffer_add_file(struct buffer *buffer, const char *path);

bool write_all(int file, const void *bytes, size_t size);

/* Sends a frame. False if the other side has gone. */
bool frame_send(int socket, char type, const struct buffer *payload);

/* Returns the next frame's letter, or 0 if the other side has gone. A zero follows the payload. */
char frame_receive(int socket, struct buffer *payload);
