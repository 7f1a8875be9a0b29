/* The program of srun --task-prolog, which runs before each task, as its owner. */
#pragma once

#include "environment.h"

/*
 * Obeys the lines that it prints: "export NAME=VALUE", "unset NAME" and "print TEXT". If it fails,
 * this process exits with its status.
 */
void task_prolog_run(const char *program, struct environment *environment);

/* Obeys one line, which is kept. */
void task_prolog_obey(char *line, struct environment *environment);
