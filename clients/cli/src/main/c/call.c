#include "call.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <poll.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "attend.h"

extern char **environ;

enum { PIECE = 65536 };

/* The head of each answer that is kept. */
struct answer {
  char type;
  size_t size;
};

bool call_describe(struct call *call, const char *command, char **arguments) {
  char directory[PATH_MAX], host[256] = "", id[40];
  unsigned long long random[2];
  if (getcwd(directory, sizeof directory) == NULL || getentropy(random, sizeof random) != 0) {
    return false;
  }
  snprintf(id, sizeof id, "%016llx%016llx", random[0], random[1]);
  gethostname(host, sizeof host - 1);
  mode_t mask = umask(0);
  umask(mask);
  size_t count = 0;
  while (arguments[count] != NULL) count++;

  struct buffer *request = &call->request;
  buffer_add_text(request, id);
  buffer_add_text(request, directory);
  buffer_add_text(request, host);
  buffer_add_number(request, mask);
  buffer_add_number(request, isatty(0) && isatty(1));
  buffer_add_file(request, "/proc/self/limits");
  buffer_add_number(request, count + 1);
  buffer_add_text(request, command);
  for (char **word = arguments; *word != NULL; word++) buffer_add_text(request, *word);
  for (char **entry = environ; *entry != NULL; entry++) buffer_add_text(request, *entry);
  return true;
}

bool call_may_be_repeated(const struct call *call) {
  return call->repeat == '\0' || call->repeat == 'a' || (call->repeat == 'u' && call->printed == 0);
}

static bool read_input(struct buffer *answer) {
  static char piece[PIECE];
  ssize_t count;
  while ((count = read(0, piece, sizeof piece)) < 0 && errno == EAGAIN) {
    poll(&(struct pollfd){.fd = 0, .events = POLLIN}, 1, -1);
  }
  if (count >= 0) buffer_add(answer, piece, (size_t)count);
  return count >= 0;
}

static bool close_after(int file, bool done) {
  int cause = errno;
  bool closed = close(file) == 0;
  if (!done) errno = cause;
  return done && closed;
}

/* Files are opened here, where /dev/stdin, /dev/fd and the user's tickets are the caller's own. */
static bool read_file(const struct buffer *asked, struct buffer *answer) {
  int file = open(asked->bytes, O_RDONLY | O_NOCTTY);
  size_t most = strtoul(asked->bytes + strlen(asked->bytes) + 1, NULL, 10);
  return file >= 0 && close_after(file, buffer_add_rest(answer, file, most));
}

static bool write_file(const struct buffer *asked) {
  size_t name = strlen(asked->bytes) + 1;
  int file = open(asked->bytes, O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY, 0666);
  return file >= 0 && close_after(file, write_all(file, asked->bytes + name, asked->size - name));
}

static void find_user(const char *name, struct buffer *answer) {
  const struct passwd *user = getpwnam(name);
  if (user == NULL && *name != '\0' && strlen(name) <= 10 && !name[strspn(name, "0123456789")]) {
    user = getpwuid((uid_t)strtoul(name, NULL, 10));
  }
  if (user == NULL) return;
  gid_t id = user->pw_gid;
  buffer_add_text(answer, user->pw_name);
  buffer_add_number(answer, user->pw_uid);
  buffer_add_number(answer, id);
  const struct group *group = getgrgid(id);
  buffer_add_text(answer, group == NULL ? "" : group->gr_name);
}

static char outcome(bool done, struct buffer *answer) {
  if (done) return 'd';
  answer->size = 0;
  buffer_add_number(answer, (unsigned)errno);
  buffer_add_text(answer, strerror(errno));
  return 'x';
}

/* A pipe can be read only once, so a second run is given what the first was. */
static char give_input(struct call *call, size_t *given, char type, const struct buffer *asked,
                       struct buffer *answer) {
  struct answer head;
  if (*given < call->answers.size) {
    memcpy(&head, call->answers.bytes + *given, sizeof head);
    buffer_add(answer, call->answers.bytes + *given + sizeof head, head.size);
    *given += sizeof head + head.size;
    return head.type;
  }
  head.type = outcome(type == 'R' ? read_input(answer) : read_file(asked, answer), answer);
  head.size = answer->size;
  if (call_may_be_repeated(call)) {
    buffer_add(&call->answers, &head, sizeof head);
    buffer_add(&call->answers, answer->bytes, answer->size);
    *given = call->answers.size;
  }
  return head.type;
}

/* Leaves out what an earlier run has printed already. */
static bool print(struct call *call, size_t *received, const struct buffer *text) {
  *received += text->size;
  size_t fresh = *received > call->printed ? *received - call->printed : 0;
  call->printed += fresh;
  return write_all(1, text->bytes + text->size - fresh, fresh);
}

int call_relay(struct call *call, int socket) {
  static struct buffer asked, answer;
  size_t given = 0, received = 0;
  frame_send(socket, 'C', &call->request);
  for (;;) {
    attend_set_writing(false);
    attend_await(socket);
    char type = frame_receive(socket, &asked);
    attend_set_writing(true);
    answer.size = 0;
    switch (type) {
      case 'B':
        call->repeat = asked.bytes[0];
        call->last_words.size = 0;
        buffer_add(&call->last_words, asked.bytes + 1, asked.size - 1);
        break;
      case '1':
        if (!print(call, &received, &asked) && !attend_tell_of_failure(socket)) return 1;
        break;
      case '2':
        write_all(2, asked.bytes, asked.size);
        break;
      case 'R':
      case 'F':
        frame_send(socket, give_input(call, &given, type, &asked, &answer), &answer);
        break;
      case 'W':
        frame_send(socket, outcome(write_file(&asked), &answer), &answer);
        break;
      case 'U':
        find_user(asked.bytes, &answer);
        frame_send(socket, 'd', &answer);
        break;
      case 'X':
        return (unsigned char)asked.bytes[0];
      case 'D':
        return CALL_DIRECTLY;
      default:
        if (type == 0 || !attend_obey(socket, type, &asked)) return CALL_CUT_OFF;
    }
  }
}
