/* SPDX-License-Identifier: GPL-2.0-only */
/* A compact recording that keeps to a size, by forgetting its oldest samples. */
#ifndef RUN_FLIGHT_H
#define RUN_FLIGHT_H

#include "record/recording.h"

struct flight;

/* An earlier run's recording at @path is kept, with ".old" after its name. */
struct flight *flight_open(const char *path, uint64_t most_bytes,
			   const struct recording_header *header);

/* These two take NULL. The second returns false if a write has failed, which has been reported. */
void flight_add(struct flight *flight, const struct sample *sample);
bool flight_close(struct flight *flight);

#endif
