// SPDX-License-Identifier: GPL-2.0-only
#include "view/dma_text.h"

#include <ctype.h>

#include "lib/text.h"

static bool tuned_bars(const struct dma_latency *dma, long latency_us)
{
	return dma->tuned_limit_us != LATENCY_UNKNOWN && dma->tuned_limit_us < latency_us;
}

static const char *say_holders(const struct dma_latency *dma, bool with_tuned)
{
	const char *text = NULL;

	for (int i = 0; i < dma->nr_holders; i++)
		if (with_tuned || !text_is(dma->holders[i].comm, "tuned"))
			text = say_joined(text, ", ",
					  say("%s (pid %d)", dma->holders[i].comm,
					      dma->holders[i].pid));
	return text;
}

const char *dma_holders_text(const struct machine *machine, long latency_us)
{
	const struct dma_latency *dma = &machine->dma;
	const char *who = say_holders(dma, true);

	if (tuned_bars(dma, latency_us))
		who = say_joined(who, ", for ", say("the tuned profile %s", dma->tuned_profile));
	return say("through %s, by %s", latency_device_path(dma->device),
		   who ?: "a driver or a process that cannot be seen from here");
}

/* A saved tree or a recording may come from anyone, and people paste our commands as root. */
static const char *plain_or(const char *names, const char *otherwise)
{
	for (const char *c = names; *c; c++)
		if (!isalnum((unsigned char)*c) && !strchr(" ._-", *c))
			return otherwise;
	return names;
}

struct step_text dma_step_text(const struct machine *machine, long latency_us)
{
	const struct dma_latency *dma = &machine->dma;
	const char *others = say_holders(dma, false);
	struct step_text text = {};

	if (tuned_bars(dma, latency_us))
		text = (struct step_text){
			"tuned-adm profile throughput-performance",
			say("tuned-adm profile %s",
			    plain_or(dma->tuned_profile, "PREVIOUS_PROFILE")),
			.price = "the profile's other tunings go too",
		};
	if (others || !text.command) {
		text.by_hand = say(
			"Have %s ask for %ld us or more.",
			others ?: say("the holder (fuser -v %s)", latency_device_path(dma->device)),
			latency_us);
		text.undo_by_hand = "put the holder's setting back";
	}
	return text;
}
