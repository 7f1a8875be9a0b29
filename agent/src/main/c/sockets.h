/* What several parts do with sockets. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Sends a message whole or not at all, with a descriptor unless that is -1. */
bool socket_send_with(int socket, const void *bytes, size_t size, int descriptor, int flags);

/* Receives without waiting. The descriptor is -1 if none came. */
ssize_t socket_receive_with(int socket, void *bytes, size_t size, int *descriptor);

/* Listens on 127.0.0.1 at this port or, for 0, at any, which it then sets. -1 on failure. */
int socket_listen_on_loopback(int *port);

/* Whether the other end of a TCP connection is on this host. */
bool socket_is_local(int socket);

/* Whether the other end of a connection on 127.0.0.1 is open, and is this process's user's. */
bool socket_is_own(int socket);
