/* What is done on the node before and after a run: its scratch folder, the prolog and the epilog. */
#pragma once

#include "fields.h"

/* Where a run's scratch folder is: where its launch record says, or else in the run's folder. */
const char *care_scratch(const struct fields *launch, const char *folder);

/* Makes the scratch folder and adds it to the launch's variables. False and errno if not. */
bool care_make_scratch(struct fields *launch, const char *folder);

/* Runs the prolog. Returns NULL, or why the node is unfit. */
const char *care_before(const struct fields *launch, const char *folder);

/* Removes the scratch folder if it is empty, and says whether care_after has anything to do. */
bool care_is_needed_after(const struct fields *launch, const char *folder);

/* Runs the epilog and removes the scratch folder. A failure is added as the details' "fault". */
void care_after(const struct fields *launch, const char *folder, struct fields *details);
