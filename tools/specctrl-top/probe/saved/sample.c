// SPDX-License-Identifier: GPL-2.0-only
#include "probe/saved/sample.h"

#include "lib/json.h"
#include "lib/text.h"
#include "probe/module.h"
#include "probe/saved/report.h"

/* sos keeps what a command wrote to its standard error in the same file. */
static void read_saved_verdict(struct machine *machine, struct root *root)
{
	const char *line = strchr(read_saved_output(root, SAVED_CHECK) ?: "", '{');
	struct json_object *report = line ? json_tokener_parse(line) : NULL;

	text_set(machine->saved_verdict,
		 json_object_get_string(json_object_object_get(report, "verdict")));
	json_object_put(report);
}

struct sample *saved_sample(const struct machine *machine, struct root *root)
{
	struct sample *sample = sample_new(machine);

	read_saved_verdict(&sample->machine, root);
	module_sample(sample, root, false);
	/* The hint is for whoever sits at the machine. */
	*sample->sources[SOURCE_MODULE].hint = '\0';
	return sample;
}
