/* The SSH sessions that allot-admit-ssh has let into a run. They end with it. */
#pragma once

#include "fields.h"

/* The order is the id of the session's first process. */
void sessions_adopt(const struct fields *launch, const char *order);

void sessions_kill(void);
