/*
 * The part of PMIx's binary interface that the server uses. It has not changed since version 3, and
 * declaring it here spares a build PMIx's headers. MpiTest compares the two.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { PX_STRING = 3, PX_UINT16 = 13, PX_UINT32 = 14, PX_INFO = 24, PX_ARRAY = 39, PX_RANK = 40 };
enum { PX_REGEX = 49, PX_NOT_FOUND = -46, PX_DONE_ALREADY = -157, PX_CALLBACKS = 64 };
#define PX_EVERY_RANK (UINT32_MAX - 1)

struct px_process {
  char name_space[256];
  uint32_t rank;
};

struct px_array {
  uint16_t type;
  size_t size;
  void *items;
};

struct px_info {
  char key[512];
  uint32_t flags;
  struct {
    uint16_t type;
    union {
      uint16_t uint16;
      uint32_t uint32;
      const void *pointer;
      void *largest[3];
    } data;
  } value;
};

typedef void px_done(int status, void *caller);
typedef void px_data_done(int status, const char *data, size_t size, void *caller,
                          void (*release)(void *), void *released);

/* What the library asks of its host. Those that are left out are not supported. */
struct px_host {
  int (*connected)(const struct px_process *, void *, px_done *, void *);
  int (*finalized)(const struct px_process *, void *, px_done *, void *);
  int (*abort)(const struct px_process *, void *, int, const char *, struct px_process *, size_t,
               px_done *, void *);
  int (*fence)(const struct px_process *, size_t, const struct px_info *, size_t, char *, size_t,
               px_data_done *, void *);
  int (*fetch)(const struct px_process *, const struct px_info *, size_t, px_data_done *, void *);
  void *others[PX_CALLBACKS];
};
