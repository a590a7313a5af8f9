/* SPDX-License-Identifier: GPL-2.0-only */
/* What was beside a thread: as the parts of a stacked bar, and by name. */
#ifndef VIEW_SCREEN_BESIDE_H
#define VIEW_SCREEN_BESIDE_H

#include "view/screen/groups.h"
#include "view/screen/pen.h"

/* A bar of which @width columns stand for @whole_ns. With @waits, waiting follows running. */
void beside_draw_bar(struct pen *pen, const struct thread_group *thread, double whole_ns, int width,
		     bool waits);

/* The symbol that the bar has for the time beside @actor. */
void beside_draw_symbol(struct pen *pen, const struct actor *actor, int width);

/* Whether time beside @actor is shared or exposed. */
bool beside_is_harmful(const struct actor *actor);

/* A neighbour of @group, grouped as that is: "gzip (pid 901)", or with @brief just "gzip". */
const char *beside_name(const struct groups *groups, const struct thread_group *group,
			const struct actor *actor, bool brief);

/* The legend: in a line, or with a line for each part. */
void beside_explain_briefly(struct pen *pen, const struct report *report);
void beside_explain(struct pen *pen);

#endif
