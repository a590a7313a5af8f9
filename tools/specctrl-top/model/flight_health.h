/* SPDX-License-Identifier: GPL-2.0-only */
/* How the flight recorder is doing. */
#ifndef MODEL_FLIGHT_HEALTH_H
#define MODEL_FLIGHT_HEALTH_H

#include "lib/base.h"

struct flight_health {
	const char *path; /* It is absolute. */
	bool all_threads; /* Its workload is all that runs. */
	bool recording;	  /* The last sample was written. */
	uint64_t bytes, most_bytes;
	uint64_t oldest_ns, newest_ns; /* of the samples that it has, since 1970; or 0 */
	uint64_t lost_samples;
	uint64_t vanished; /* So many times its file was deleted or replaced by somebody else. */
};

#endif
