#include "basics.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

void *resize(void *memory, size_t size) {
  void *resized = realloc(memory, size);
  if (resized == NULL) die("The node is out of memory.");
  return resized;
}

char *format(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  char *text;
  int length = vasprintf(&text, pattern, arguments);
  va_end(arguments);
  if (length < 0) die("The node is out of memory.");
  return text;
}

void die(const char *sentence) {
  fputs(sentence, stderr);
  _exit(1);
}

static int64_t clock_us(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* The time of day is read once, so that setting the clock changes no run time and no charge. */
int64_t wall_ms(void) {
  static int64_t origin_us;
  if (origin_us == 0) origin_us = clock_us(CLOCK_REALTIME) - clock_us(CLOCK_MONOTONIC);
  return (origin_us + clock_us(CLOCK_MONOTONIC)) / 1000;
}

int64_t steady_ms(void) { return clock_us(CLOCK_MONOTONIC) / 1000; }

bool write_all(int descriptor, const char *bytes, size_t size) {
  while (size > 0) {
    ssize_t written = write(descriptor, bytes, size);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    bytes += written;
    size -= (size_t)written;
  }
  return true;
}

bool open_pipe(int ends[2]) {
  return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
         fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

void name_process(const char *name) {
#ifdef __linux__
  prctl(PR_SET_NAME, name);
#else
  (void)name;
#endif
}

void close_others(int kept) { close_all_but(&kept, 1); }

void close_all_but(const int *kept, size_t count) {
  DIR *open_ones = opendir("/dev/fd");
  if (open_ones == NULL) die("Cannot list /dev/fd. Mount /dev and /proc on this node.");
  for (struct dirent *entry; (entry = readdir(open_ones)) != NULL;) {
    int descriptor = atoi(entry->d_name);
    bool keeps = descriptor <= STDERR_FILENO || descriptor == dirfd(open_ones);
    for (size_t index = 0; index < count; index++) keeps |= descriptor == kept[index];
    if (!keeps) close(descriptor);
  }
  closedir(open_ones);
}

void reset_signals(void) {
  for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
}

const char *resolve(const char *base, const char *path) {
  if (*path == '/') return path;
  if (*path == '\0') return base;
  bool slashed = *base != '\0' && base[strlen(base) - 1] == '/';
  return format("%s%s%s", base, slashed ? "" : "/", path);
}
