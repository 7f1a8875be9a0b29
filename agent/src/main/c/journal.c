#include "journal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "basics.h"

char *run_path(const char *run, const char *kind) { return format("runs/%s.%s", run, kind); }

int journal_open(const char *run) {
  return open(run_path(run, "journal"), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
}

bool journal_append(int journal, const struct fields *fields) {
  off_t before = lseek(journal, 0, SEEK_END);
  if (write_all(journal, fields->bytes, fields->size)) return true;
  int cause = errno;
  if (ftruncate(journal, before) == 0) errno = cause;
  return false;
}

bool journal_commit(int journal, const struct fields *fields) {
  return journal_append(journal, fields) && fsync(journal) == 0;
}

void journal_end(int journal, struct fields *details, const char *cause, int64_t time_ms) {
  fields_add(details, "cause", cause);
  /* Last, because a reader takes it to mean that the rest is there. */
  fields_add_number(details, "ended", time_ms);
  while (!journal_commit(journal, details)) sleep(1);
}
