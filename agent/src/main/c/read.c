#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "basics.h"
#include "fields.h"
#include "modes.h"
#include "owner.h"

/* A file is polled, because a shared file system tells nobody of a write. */
enum { FOLLOW_MS = 100 };

static _Noreturn void die_of_file(const char *path, const struct owner *owner) {
  die(format("Cannot read %s as '%s': %s.", path, owner->name, strerror(errno)));
}

int read_file(bool allow_root) {
  struct fields query = {0};
  while (fields_find(&query, "complete") == NULL) {
    if (fields_read(&query, STDIN_FILENO) <= 0) die("The query was cut short.");
  }
  struct owner owner;
  const char *refusal = owner_find(&owner, fields_text(&query, "owner"), allow_root);
  if (refusal == NULL) refusal = owner_become(&owner);
  if (refusal != NULL) die(refusal);

  const char *path = fields_text(&query, "path");
  struct stat status;
  /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
  int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
  if (file < 0 || fstat(file, &status) != 0) die_of_file(path, &owner);
  if (!S_ISREG(status.st_mode)) die(format("Cannot read %s: it is not a regular file.", path));
  if (lseek(file, fields_number(&query, "offset", 0), SEEK_SET) < 0) die_of_file(path, &owner);

  static char bytes[65536];
  for (bool last_pass = false;;) {
    ssize_t count = read(file, bytes, sizeof bytes);
    if (count < 0) die_of_file(path, &owner);
    if (count > 0) {
      if (!write_all(STDOUT_FILENO, bytes, (size_t)count)) return 1;
    } else if (last_pass) {
      return 0;
    } else {
      struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
      last_pass = poll(&input, 1, FOLLOW_MS) > 0;
    }
  }
}
