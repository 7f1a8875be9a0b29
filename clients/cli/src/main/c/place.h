/* Where the socket of this caller's warm process lies. */
#pragma once

#include <stdbool.h>
#include <sys/un.h>

struct place {
  int folder; /* Open, and closed to all other users. */
  struct sockaddr_un address;
};

/* False if there is no folder that only this user can enter, or none can be made. */
bool place_find(struct place *place, const char *home);

/* The variables that the warm process itself runs under, ending in NULL. */
extern const char *const PLACE_VARIABLES[];
