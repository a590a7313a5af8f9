/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The flight recorder keeps the newest samples, of this run and of earlier ones, within a size.
 * Once it has started nothing ends it: a failure is told once, and each sample tries again.
 */
#ifndef RUN_FLIGHT_H
#define RUN_FLIGHT_H

#include "model/flight_health.h"
#include "model/sample.h"
#include "record/header.h"

struct flight;

/* Fails if another recorder has @path, or if its folder is missing or closed to us. */
struct flight *flight_open(const char *path, uint64_t most_bytes,
			   const struct recording_header *header);
void flight_add(struct flight *flight, const struct sample *sample);
const struct flight_health *flight_health(const struct flight *flight);

/* Returns false if the last sample could not be written. */
bool flight_close(struct flight *flight);

#endif
