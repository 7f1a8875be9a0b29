#include "attend.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

extern char **environ;

enum { PIECE = 65536, BACKGROUND_PAUSE_MS = 200, SIGNALLED = 128 };

#define NAMED(name) {#name, SIG##name}
static const struct {
  const char *name;
  int number;
} PASSED[] = {NAMED(HUP),  NAMED(INT),  NAMED(QUIT), NAMED(TERM), NAMED(USR1),
              NAMED(USR2), NAMED(ALRM), NAMED(XCPU), NAMED(WINCH)};
enum { PASSED_COUNT = sizeof PASSED / sizeof *PASSED };

static int warm = -1;
static bool wants_input, raw;
static struct termios cooked;
static volatile sig_atomic_t child, writing, ends_asked;
static char piece[PIECE];

/* Fit for a handler. frame_send blocks signals, so this never falls inside another frame. */
static void send_short(char type, const char *bytes, size_t size) {
  int saved = errno;
  char frame[16] = {type, 0, 0, 0, (char)size};
  memcpy(frame + 5, bytes, size);
  send(warm, frame, 5 + size, MSG_NOSIGNAL);
  errno = saved;
}

void attend_end(void) {
  if (raw) tcsetattr(STDIN_FILENO, TCSANOW, &cooked);
  raw = false;
}

void attend_set_writing(bool now) {
  writing = now;
  ends_asked = 0;
}

static void on_signal(int number) {
  if ((number == SIGINT || number == SIGTERM) && writing && ++ends_asked > 1) {
    attend_end();
    _exit(SIGNALLED + number);
  }
  for (size_t index = 0; index < PASSED_COUNT; index++) {
    if (PASSED[index].number == number) send_short('s', PASSED[index].name, strlen(PASSED[index].name));
  }
}

static void on_child(int number) {
  int saved = errno;
  if (child > 0 && waitpid(child, &number, WNOHANG) == child) {
    child = 0;
    char code = (char)(WIFEXITED(number) ? WEXITSTATUS(number) : SIGNALLED + WTERMSIG(number));
    send_short('e', &code, 1);
  }
  errno = saved;
}

static void on_nothing(int number) { (void)number; }

/* One that this process was started ignoring stays ignored, for its child too. */
static void handle(int number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, before;
  sigfillset(&action.sa_mask);
  sigaction(number, NULL, &before);
  if (before.sa_handler != SIG_IGN || number == SIGCHLD) sigaction(number, &action, NULL);
}

static void catch_signals(bool on) {
  for (size_t index = 0; index < PASSED_COUNT; index++) {
    handle(PASSED[index].number, on ? on_signal : SIG_DFL);
  }
  handle(SIGPIPE, on_nothing);
}

/* A terminal refuses a process in the background, which may yet be brought forward. */
static bool send_input(int socket) {
  void (*before)(int) = signal(SIGTTIN, SIG_IGN);
  ssize_t count = read(STDIN_FILENO, piece, sizeof piece);
  int cause = errno;
  signal(SIGTTIN, before);
  if (count < 0 && (cause == EAGAIN || (cause == EIO && isatty(STDIN_FILENO)))) return false;
  wants_input = false;
  return frame_send(socket, 'i', &(struct buffer){piece, count < 0 ? 0 : (size_t)count, 0});
}

void attend_await(int socket) {
  for (bool pauses = false; wants_input;) {
    struct pollfd sources[] = {{.fd = socket, .events = POLLIN},
                               {.fd = pauses ? -1 : STDIN_FILENO, .events = POLLIN}};
    if (poll(sources, 2, pauses ? BACKGROUND_PAUSE_MS : -1) < 0) continue;
    pauses = sources[1].revents != 0 && !send_input(socket);
    if (sources[0].revents != 0) return;
  }
}

bool attend_tell_of_failure(int socket) {
  return warm >= 0 && frame_send(socket, 'f', &(struct buffer){0});
}

static void answer(int socket, bool done, struct buffer *said) {
  if (!done) {
    said->size = 0;
    buffer_add_number(said, (unsigned)errno);
    buffer_add_text(said, strerror(errno));
  }
  frame_send(socket, done ? 'd' : 'x', said);
  free(said->bytes);
}

static void open_file(int socket, char mode, const char *path) {
  int flags = mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT | O_APPEND | (mode == 'a' ? 0 : O_TRUNC);
  int file = open(path, flags | O_NOCTTY | O_CLOEXEC, 0666);
  struct stat status = {0};
  struct buffer said = {0};
  if (file >= 0) fstat(file, &status);
  buffer_add_number(&said, (unsigned)file);
  buffer_add_number(&said, status.st_mode);
  buffer_add_number(&said, (unsigned long long)status.st_mtime);
  answer(socket, file >= 0, &said);
}

static void set_terminal(int socket, bool wants_raw) {
  if (wants_raw && !raw && tcgetattr(STDIN_FILENO, &cooked) == 0) {
    struct termios settings = cooked;
    cfmakeraw(&settings);
    raw = tcsetattr(STDIN_FILENO, TCSANOW, &settings) == 0;
  }
  if (!wants_raw) attend_end();
  struct winsize window = {0};
  struct buffer said = {0};
  ioctl(STDIN_FILENO, TIOCGWINSZ, &window);
  buffer_add_number(&said, window.ws_row);
  buffer_add_number(&said, window.ws_col);
  answer(socket, true, &said);
}

/* The texts are a directory, the count of words, the words, and the variables. */
static _Noreturn void become_child(int socket, const struct buffer *asked) {
  char **texts = calloc(asked->size + 2, sizeof *texts);
  size_t count = 0, words = 0;
  for (char *text = asked->bytes; text < asked->bytes + asked->size; text += strlen(text) + 1) {
    if (count == 1) words = strtoul(text, NULL, 10);
    texts[count++] = text;
    count += count == 2 + words;
  }
  close(socket);
  environ = texts + 3 + words;
  bool entered = chdir(texts[0]) == 0;
  if (entered) execvp(texts[2], texts + 2);
  fprintf(stderr, "error: cannot %s %s: %s\n", entered ? "run" : "enter", texts[entered ? 2 : 0],
          strerror(errno));
  _exit(1);
}

static void start_child(int socket, const struct buffer *asked) {
  sigset_t all, before;
  sigfillset(&all);
  warm = socket;
  handle(SIGCHLD, on_child);
  sigprocmask(SIG_BLOCK, &all, &before);
  child = fork();
  if (child == 0) catch_signals(false);
  if (child < 0) send_short('e', "\1", 1);
  bool is_child = child == 0;
  sigprocmask(SIG_SETMASK, &before, NULL);
  if (is_child) become_child(socket, asked);
}

bool attend_obey(int socket, char type, const struct buffer *asked) {
  struct buffer said = {0};
  size_t head = strlen(asked->bytes) + 1;
  switch (type) {
    case 'G':
      warm = socket;
      catch_signals(asked->bytes[0] == '1');
      answer(socket, true, &said);
      return true;
    case 'I':
      return wants_input = true;
    case 'O':
      open_file(socket, asked->bytes[0], asked->bytes + 1);
      return true;
    case 'N':
      answer(socket, buffer_add_rest(&said, atoi(asked->bytes), 4 * PIECE), &said);
      return true;
    case 'P':
      if (!write_all(atoi(asked->bytes), asked->bytes + head, asked->size - head)) {
        attend_tell_of_failure(socket);
      }
      return true;
    case 'T':
      set_terminal(socket, asked->bytes[0] == '1');
      return true;
    case 'E':
      start_child(socket, asked);
      return true;
    case 'K':
      if (child > 0) kill(child, atoi(asked->bytes));
      return true;
    default:
      return false;
  }
}
