/* The one format of the spool and of every pipe: "key=value", each ended by a zero byte. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct fields {
  char *bytes;
  size_t size;
};

void fields_add(struct fields *fields, const char *key, const char *value);
void fields_add_number(struct fields *fields, const char *key, int64_t value);
void fields_add_all(struct fields *fields, const struct fields *more);

/* Appends what one read gives, and returns what the read returned. */
ssize_t fields_read(struct fields *fields, int descriptor);

/* Appends all that is left of a file. */
bool fields_read_all(struct fields *fields, int descriptor);

/* The whole field at the cursor, which starts at 0 and is moved on. NULL after the last. */
char *fields_next(const struct fields *fields, size_t *cursor);

/* The value of one field if it has this key, or NULL. */
char *field_value(char *field, const char *key);

/* The first value of a key, or NULL. */
char *fields_find(const struct fields *fields, const char *key);

/* The first value of a key, or the empty string. */
const char *fields_text(const struct fields *fields, const char *key);

int64_t fields_number(const struct fields *fields, const char *key, int64_t absent);

/* The bytes that a value's pairs of hexadecimal digits stand for, up to any other character. */
struct fields fields_hex(const struct fields *fields, const char *key);
