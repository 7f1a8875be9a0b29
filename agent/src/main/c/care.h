/* What is done on the node before and after a run: its prologs, its epilogs and the clean-up. */
#pragma once

#include "fields.h"

/*
 * Looks up what the site's programs are told of the owner, if there are any. Returns NULL, or why
 * it cannot. Then none of them runs, since an empty uid could send one into everyone's files.
 */
const char *care_identify(const struct fields *launch);

/* Runs the prologs until one fails. Returns NULL, or why the node is unfit. */
const char *care_before(const struct fields *launch, const char *folder);

/* Removes the run's folders if they are empty, and says whether care_after has anything to do. */
bool care_is_needed_after(const struct fields *launch, const char *folder);

/* Runs all epilogs and removes the run's files. A failure is added as the details' "fault". */
void care_after(const struct fields *launch, const char *folder, struct fields *details);
