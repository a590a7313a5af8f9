/* SPDX-License-Identifier: GPL-2.0-only */
/* The fuzz targets, and what they share. */
#ifndef FUZZ_H
#define FUZZ_H

#include <assert.h>

#include "account/account.h"
#include "model/report.h"
#include "probe/root.h"

/* A target may change @input, which has a NUL after its @size bytes. */
typedef void fuzz_target(char *input, size_t size);

fuzz_target fuzz_cpus, fuzz_cmdline, fuzz_mode, fuzz_options;
fuzz_target fuzz_table, fuzz_stat, fuzz_tuned;
fuzz_target fuzz_tar, fuzz_tree, fuzz_recording, fuzz_frames;

/* Runs a target, which the tool may end by refusing its input. */
void fuzz_attempt(fuzz_target *target, char *input, size_t size);

/* While this is off, a refusal counts as a crash. Each attempt starts with it on. */
void fuzz_allow_refusal(bool allow);

/* Writes a file below the current folder, and returns @path. */
const char *fuzz_write(const char *path, const char *data, size_t size);

/* Judges @account, which it takes over, and checks what each batch view makes of that. */
void fuzz_show(struct account *account);

/* Does the same for a report, and frees it. */
void fuzz_show_report(struct report *report);

void fuzz_assert_printable(const char *text);

#endif
