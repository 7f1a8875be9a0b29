#include "script.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "basics.h"

#define BLANKS " \t\r"

char *script_make_folder(const char *run) {
  char *folder = mkdtemp(format("/tmp/allot-job-%s-XXXXXX", run));
  return folder != NULL && chmod(folder, 0711) == 0 ? folder : NULL;
}

static char *write_owned(char *path, mode_t mode, const char *text, const struct owner *owner) {
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (file < 0 || !write_all(file, text, strlen(text))) return NULL;
  if (geteuid() == 0 && fchown(file, owner->uid, owner->gid) != 0) return NULL;
  return close(file) == 0 ? path : NULL;
}

char *script_write(const char *folder, const char *text, const struct owner *owner) {
  return write_owned(format("%s/script", folder), 0500, text, owner);
}

char *script_write_nodes(const char *folder, const char *text, const struct owner *owner) {
  return write_owned(format("%s/nodes", folder), 0400, text, owner);
}

/* As on Linux, all that follows the interpreter is one argument. Returns the number of words. */
static size_t read_first_line(const char *text, char *words[2]) {
  words[0] = "/bin/sh";
  if (strncmp(text, "#!", 2) != 0) return 1;
  text += 2 + strspn(text + 2, BLANKS);
  size_t length = strcspn(text, BLANKS "\n");
  if (length > 0) words[0] = format("%.*s", (int)length, text);
  text += length + strspn(text + length, BLANKS);
  length = strcspn(text, "\n");
  while (length > 0 && strchr(BLANKS, text[length - 1]) != NULL) length--;
  if (length == 0) return 1;
  words[1] = format("%.*s", (int)length, text);
  return 2;
}

char **script_command(const struct fields *launch, char *path) {
  char **words = resize(NULL, 4 * sizeof(char *));
  size_t count = 0, cursor = 0;
  for (char *field, *word; (field = fields_next(launch, &cursor)) != NULL;) {
    if ((word = field_value(field, "wrapper")) == NULL) continue;
    words = resize(words, (count + 5) * sizeof(char *));
    words[count++] = word;
  }
  count += read_first_line(fields_text(launch, "script"), words + count);
  words[count++] = path;
  cursor = 0;
  for (char *field; (field = fields_next(launch, &cursor)) != NULL;) {
    char *argument = field_value(field, "arg");
    if (argument == NULL) continue;
    words = resize(words, (count + 2) * sizeof(char *));
    words[count++] = argument;
  }
  words[count] = NULL;
  return words;
}

bool script_attach(const char *folder) {
  int file = open(format("%s/attached", folder), O_WRONLY | O_CREAT | O_EXCL, 0600);
  return file >= 0 && close(file) == 0;
}

bool script_is_our_folder(const char *folder) {
  struct stat status;
  return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

void script_remove(const char *folder) {
  if (!script_is_our_folder(folder)) return;
  unlink(format("%s/script", folder));
  unlink(format("%s/nodes", folder));
  unlink(format("%s/attached", folder));
  rmdir(folder);
}
