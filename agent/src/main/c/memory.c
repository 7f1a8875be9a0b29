#include "memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tracking.h"

enum { TEXT_SIZE = 8192 };

static void read_text(int file, char text[TEXT_SIZE]) {
  ssize_t count = read(file, text, TEXT_SIZE - 1);
  text[count < 0 ? 0 : count] = '\0';
  if (file >= 0) close(file);
}

static int64_t number_after(const char *text, const char *key) {
  const char *found = strstr(text, key);
  return found == NULL ? 0 : strtoll(found + strlen(key), NULL, 10);
}

int64_t read_number(int file, const char *key) {
  char text[TEXT_SIZE];
  read_text(file, text);
  return number_after(text, key);
}

static int64_t kib_of(int process, bool exact) {
  char path[64];
  char text[TEXT_SIZE];
  if (exact) {
    snprintf(path, sizeof path, "/proc/%d/smaps_rollup", process);
    read_text(open(path, O_RDONLY | O_CLOEXEC), text);
    if (strstr(text, "\nPss_Anon:") != NULL) {
      return number_after(text, "\nPss_Anon:") + number_after(text, "\nPss_Shmem:");
    }
  }
  snprintf(path, sizeof path, "/proc/%d/status", process);
  read_text(open(path, O_RDONLY | O_CLOEXEC), text);
  return number_after(text, "\nRssAnon:") + number_after(text, "\nRssShmem:");
}

int64_t memory_of_descendants(bool exact, pid_t *largest) {
  size_t count;
  pid_t *family = tracking_descendants(&count);
  int64_t kib = 0, most = 0;
  *largest = 0;
  for (size_t index = 0; index < count; index++) {
    int64_t own = kib_of(family[index], exact);
    kib += own;
    if (own <= most) continue;
    most = own;
    *largest = family[index];
  }
  free(family);
  return kib * 1024;
}
