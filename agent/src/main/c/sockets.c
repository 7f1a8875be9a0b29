#include "sockets.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

union rights {
  struct cmsghdr head;
  char room[CMSG_SPACE(sizeof(int))];
};

bool socket_send_with(int socket, const void *bytes, size_t size, int descriptor, int flags) {
  union rights rights = {.room = {0}};
  struct iovec piece = {(void *)bytes, size};
  struct msghdr message = {.msg_iov = &piece, .msg_iovlen = 1};
  if (descriptor >= 0) {
    message.msg_control = &rights;
    message.msg_controllen = sizeof rights;
    rights.head.cmsg_len = CMSG_LEN(sizeof descriptor);
    rights.head.cmsg_level = SOL_SOCKET;
    rights.head.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&rights.head), &descriptor, sizeof descriptor);
  }
  return sendmsg(socket, &message, flags) == (ssize_t)size;
}

ssize_t socket_receive_with(int socket, void *bytes, size_t size, int *descriptor) {
  union rights rights = {.room = {0}};
  struct iovec piece = {bytes, size};
  struct msghdr message = {.msg_iov = &piece,
                           .msg_iovlen = 1,
                           .msg_control = &rights,
                           .msg_controllen = CMSG_LEN(sizeof *descriptor)};
  ssize_t count = recvmsg(socket, &message, MSG_DONTWAIT);
  *descriptor = -1;
  if (count > 0 && rights.head.cmsg_type == SCM_RIGHTS &&
      rights.head.cmsg_len == CMSG_LEN(sizeof *descriptor)) {
    memcpy(descriptor, CMSG_DATA(&rights.head), sizeof *descriptor);
  }
  return count;
}

int socket_listen_on_loopback(int *port) {
  struct sockaddr_in address = {.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)*port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t size = sizeof address;
  int listener = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
    close(listener);
    return -1;
  }
  fcntl(listener, F_SETFD, FD_CLOEXEC);
  *port = ntohs(address.sin_port);
  return listener;
}

static bool name_end(int socket, bool own, char name[NI_MAXHOST]) {
  struct sockaddr_storage storage;
  struct sockaddr *address = (struct sockaddr *)&storage;
  socklen_t size = sizeof storage;
  return (own ? getsockname(socket, address, &size) : getpeername(socket, address, &size)) == 0 &&
         getnameinfo(address, size, name, NI_MAXHOST, NULL, 0, NI_NUMERICHOST) == 0;
}

bool socket_is_local(int socket) {
  char own[NI_MAXHOST], other[NI_MAXHOST];
  return name_end(socket, true, own) && name_end(socket, false, other) &&
         (strcmp(own, other) == 0 || strncmp(other, "127.", strlen("127.")) == 0);
}

/* The kernel may skip a line of its table if that changes while it is read. */
bool socket_is_own(int socket) {
  struct sockaddr_in own, other;
  if (getsockname(socket, (struct sockaddr *)&own, &(socklen_t){sizeof own}) != 0 ||
      getpeername(socket, (struct sockaddr *)&other, &(socklen_t){sizeof other}) != 0) {
    return false;
  }
  char wanted[64], line[256], *rest = NULL;
  sprintf(wanted, " %08X:%04X %08X:%04X 01 ", other.sin_addr.s_addr, ntohs(other.sin_port),
          own.sin_addr.s_addr, ntohs(own.sin_port));
  for (int tries = 0; tries < 3 && rest == NULL; tries++) {
    FILE *table = fopen("/proc/net/tcp", "r");
    if (table == NULL) return true;
    while (rest == NULL && fgets(line, sizeof line, table) != NULL) rest = strstr(line, wanted);
    fclose(table);
  }
  unsigned uid;
  return rest != NULL && sscanf(rest + strlen(wanted), "%*s %*s %*s %u", &uid) == 1 && uid == geteuid();
}
