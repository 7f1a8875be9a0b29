/* TLS 1.3 for steps that come from other hosts, by the node's own OpenSSL 3 or 1.1.1. */
#pragma once

#include <stdbool.h>

#include "fields.h"

bool tls_is_installed(void);

/* Takes the launch record's "tls_certificate" and "tls_key", once. False if that fails. */
bool tls_prepare(const struct fields *launch);

/* Shakes hands on the outer socket, and then relays between the two until the inner one closes. */
_Noreturn void tls_tunnel(int outer, int inner);
