#include "fields.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "basics.h"

enum { READ_BYTES = 65536 };

void fields_add(struct fields *fields, const char *key, const char *value) {
  size_t size = strlen(key) + strlen(value) + 2;
  fields->bytes = resize(fields->bytes, fields->size + size);
  snprintf(fields->bytes + fields->size, size, "%s=%s", key, value);
  fields->size += size;
}

void fields_add_number(struct fields *fields, const char *key, int64_t value) {
  char digits[24];
  snprintf(digits, sizeof digits, "%" PRId64, value);
  fields_add(fields, key, digits);
}

void fields_add_all(struct fields *fields, const struct fields *more) {
  if (more->size == 0) return;
  fields->bytes = resize(fields->bytes, fields->size + more->size);
  memcpy(fields->bytes + fields->size, more->bytes, more->size);
  fields->size += more->size;
}

ssize_t fields_read(struct fields *fields, int descriptor) {
  fields->bytes = resize(fields->bytes, fields->size + READ_BYTES);
  ssize_t count;
  do {
    count = read(descriptor, fields->bytes + fields->size, READ_BYTES);
  } while (count < 0 && errno == EINTR);
  if (count > 0) fields->size += (size_t)count;
  return count;
}

bool fields_read_all(struct fields *fields, int descriptor) {
  ssize_t count;
  do {
    count = fields_read(fields, descriptor);
  } while (count > 0);
  return count == 0;
}

char *fields_next(const struct fields *fields, size_t *cursor) {
  if (*cursor >= fields->size) return NULL;
  char *field = fields->bytes + *cursor;
  char *end = memchr(field, '\0', fields->size - *cursor);
  if (end == NULL) return NULL;
  *cursor += (size_t)(end - field) + 1;
  return field;
}

char *field_value(char *field, const char *key) {
  size_t length = strlen(key);
  return strncmp(field, key, length) == 0 && field[length] == '=' ? field + length + 1 : NULL;
}

char *fields_find(const struct fields *fields, const char *key) {
  size_t cursor = 0;
  for (char *field; (field = fields_next(fields, &cursor)) != NULL;) {
    char *value = field_value(field, key);
    if (value != NULL) return value;
  }
  return NULL;
}

const char *fields_text(const struct fields *fields, const char *key) {
  const char *value = fields_find(fields, key);
  return value == NULL ? "" : value;
}

int64_t fields_number(const struct fields *fields, const char *key, int64_t absent) {
  const char *value = fields_find(fields, key);
  return value == NULL ? absent : strtoll(value, NULL, 10);
}

struct fields fields_hex(const struct fields *fields, const char *key) {
  const char *digits = fields_text(fields, key);
  size_t size = strspn(digits, "0123456789abcdef") / 2;
  struct fields decoded = {resize(NULL, size + 1), size};
  for (size_t index = 0; index < size; index++) {
    char pair[] = {digits[2 * index], digits[2 * index + 1], '\0'};
    decoded.bytes[index] = (char)strtol(pair, NULL, 16);
  }
  return decoded;
}
