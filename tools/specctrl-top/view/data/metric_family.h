/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes series in Prometheus's text format. */
#ifndef VIEW_DATA_METRIC_FAMILY_H
#define VIEW_DATA_METRIC_FAMILY_H

#include <stdio.h>

#include "lib/base.h"

/* The series of one name. Its help is printed with the first, so that it may have none. */
struct family {
	FILE *out;
	const char *name, *type, *help;
	bool begun;
};

#define GAUGE(name, help) ((struct family){ out, name, "gauge", help })

/* @labels are names and values by turns, up to a NULL. */
void put_labelled(struct family *family, const char *const *labels, double value);

#define put(family, value, ...) put_labelled(family, (const char *[]){ __VA_ARGS__, NULL }, value)

static inline void put_alone(struct family *family, double value)
{
	put(family, value, NULL);
}

#endif
