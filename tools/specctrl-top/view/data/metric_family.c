// SPDX-License-Identifier: GPL-2.0-only
#include "view/data/metric_family.h"

#include <math.h>
#include <string.h>

void put_labelled(struct family *family, const char *const *labels, double value)
{
	FILE *out = family->out;

	if (!family->begun)
		fprintf(out, "# HELP specctrl_%s %s\n# TYPE specctrl_%s %s\n", family->name,
			family->help, family->name, family->type);
	family->begun = true;

	fprintf(out, "specctrl_%s", family->name);
	for (int i = 0; labels[i]; i += 2) {
		fprintf(out, "%c%s=\"", i ? ',' : '{', labels[i]);
		for (const char *c = labels[i + 1]; *c; c++)
			fprintf(out, "%s%c", strchr("\\\"", *c) ? "\\" : "", *c);
		fputs(labels[i + 2] ? "\"" : "\"}", out);
	}
	fprintf(out, " %.*f\n", value == floor(value) ? 0 : 6, value);
}
