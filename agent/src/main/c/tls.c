/* The library is loaded and not linked, so that neither a build nor a single host needs it. */
#include "tls.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "basics.h"
#include "relay.h"

/* These are part of OpenSSL's binary interface. */
enum { WANT_READ = 2, WANT_WRITE = 3, SET_LEAST_VERSION = 123, TLS_1_3 = 0x304, EC_KEY = 408 };
enum { HANDSHAKE_SECONDS = 30 };

static struct {
  void *(*TLS_server_method)(void);
  void *(*SSL_CTX_new)(void *method);
  long (*SSL_CTX_ctrl)(void *context, int command, long number, void *pointer);
  int (*SSL_CTX_set_num_tickets)(void *context, size_t count);
  int (*SSL_CTX_use_certificate_ASN1)(void *context, int size, const char *bytes);
  int (*SSL_CTX_use_PrivateKey_ASN1)(int type, void *context, const char *bytes, long size);
  void *(*SSL_new)(void *context);
  int (*SSL_set_fd)(void *session, int socket);
  int (*SSL_accept)(void *session);
  int (*SSL_read)(void *session, void *bytes, int size);
  int (*SSL_write)(void *session, const void *bytes, int size);
  int (*SSL_get_error)(const void *session, int result);
} ssl;

static void *context;

bool tls_is_installed(void) {
  void *library = dlopen("libssl.so.3", RTLD_NOW);
  if (library == NULL) library = dlopen("libssl.so.1.1", RTLD_NOW);
#define FIND(name) ((ssl.name = dlsym(library, #name)) != NULL)
  return library != NULL && FIND(TLS_server_method) && FIND(SSL_CTX_new) && FIND(SSL_CTX_ctrl) &&
         FIND(SSL_CTX_set_num_tickets) && FIND(SSL_CTX_use_certificate_ASN1) &&
         FIND(SSL_CTX_use_PrivateKey_ASN1) && FIND(SSL_new) && FIND(SSL_set_fd) &&
         FIND(SSL_accept) && FIND(SSL_read) && FIND(SSL_write) && FIND(SSL_get_error);
}

bool tls_prepare(const struct fields *launch) {
  static bool tried;
  if (tried) return context != NULL;
  tried = true;
  struct fields certificate = fields_hex(launch, "tls_certificate");
  struct fields key = fields_hex(launch, "tls_key");
  void *made = tls_is_installed() ? ssl.SSL_CTX_new(ssl.TLS_server_method()) : NULL;
  if (made != NULL && ssl.SSL_CTX_ctrl(made, SET_LEAST_VERSION, TLS_1_3, NULL) == 1 &&
      ssl.SSL_CTX_set_num_tickets(made, 0) == 1 &&
      ssl.SSL_CTX_use_certificate_ASN1(made, (int)certificate.size, certificate.bytes) == 1 &&
      ssl.SSL_CTX_use_PrivateKey_ASN1(EC_KEY, made, key.bytes, (long)key.size) == 1) {
    context = made;
  }
  return context != NULL;
}

static ssize_t outcome(const struct relay_end *end, int result) {
  if (result > 0) return result;
  int error = ssl.SSL_get_error(end->state, result);
  errno = error == WANT_READ || error == WANT_WRITE ? EAGAIN : EIO;
  return -1;
}

static ssize_t read_sealed(const struct relay_end *end, char *bytes, size_t size) {
  return outcome(end, ssl.SSL_read(end->state, bytes, (int)size));
}

static ssize_t write_sealed(const struct relay_end *end, const char *bytes, size_t size) {
  return outcome(end, ssl.SSL_write(end->state, bytes, (int)size));
}

/* It gives up when the gate does, which then closes the inner socket. */
static bool shake_hands(void *session, int outer, int inner) {
  for (int result; (result = ssl.SSL_accept(session)) != 1;) {
    int error = ssl.SSL_get_error(session, result);
    struct pollfd sources[] = {{.fd = outer, .events = error == WANT_WRITE ? POLLOUT : POLLIN},
                               {.fd = inner, .events = POLLIN}};
    if (error != WANT_READ && error != WANT_WRITE) return false;
    if (poll(sources, 2, -1) > 0 && sources[1].revents != 0) return false;
  }
  return true;
}

void tls_tunnel(int outer, int inner) {
  void *session = ssl.SSL_new(context);
  fcntl(outer, F_SETFL, O_NONBLOCK);
  alarm(HANDSHAKE_SECONDS);
  if (session == NULL || ssl.SSL_set_fd(session, outer) != 1 || !shake_hands(session, outer, inner)) {
    _exit(1);
  }
  alarm(0);
  struct relay_end near = relay_plain(inner);
  relay(&(struct relay_end){outer, session, read_sealed, write_sealed}, &near);
  _exit(0);
}
