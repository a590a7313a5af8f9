// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/beside.h"

#include "view/words/actor_text.h"

/* From left to right. */
enum beside {
	BESIDE_IBRS,
	BESIDE_THREAD,
	BESIDE_IRQ,
	BESIDE_POLL,
	BESIDE_UNKNOWN,
	BESIDE_NOTHING,
	BESIDE_WAITING,
	NR_BESIDES
};

static const struct {
	enum glyph glyph;
	enum style style;
	const char *name; /* NULL where the glyph speaks for itself */
	const char *help;
} parts[NR_BESIDES] = {
	[BESIDE_IBRS] = { GLYPH_EXPOSED, STYLE_HARM, "idle IBRS",
			  "exposed: beside an idle sibling that held legacy IBRS" },
	[BESIDE_THREAD] = { GLYPH_SHARED, STYLE_SHARED, "thread",
			    "shared: beside a thread or a guest, or a sibling going to sleep" },
	[BESIDE_IRQ] = { GLYPH_IRQ, STYLE_RISK, "interrupt",
			 "shared: beside a sibling that handled an interrupt" },
	[BESIDE_POLL] = { GLYPH_POLL, STYLE_RISK, "polling",
			  "shared: beside an idle sibling that polled" },
	[BESIDE_UNKNOWN] = { GLYPH_UNKNOWN, STYLE_FAINT, NULL, "beside what, is not known" },
	[BESIDE_NOTHING] = { GLYPH_BUSY, STYLE_BUSY, "nothing", "with the core to itself" },
	[BESIDE_WAITING] = { GLYPH_WAITING, STYLE_FAINT, "waiting",
			     "runnable, and waiting for a CPU or held back by a budget" },
};

static enum beside part_of(const struct actor *actor)
{
	switch (actor->kind) {
	case ACTOR_IDLE:
	case ACTOR_OFFLINE:
		return actor->ibrs == YES ? BESIDE_IBRS :
		       actor->ibrs == NO  ? BESIDE_NOTHING :
					    BESIDE_UNKNOWN;
	case ACTOR_POLL:
		return actor->ibrs == YES ? BESIDE_IBRS : BESIDE_POLL;
	case ACTOR_IRQ:
		return BESIDE_IRQ;
	case ACTOR_NONE:
		return BESIDE_NOTHING;
	case ACTOR_UNKNOWN:
		return BESIDE_UNKNOWN;
	default:
		return BESIDE_THREAD;
	}
}

bool beside_is_harmful(const struct actor *actor)
{
	return part_of(actor) < BESIDE_UNKNOWN;
}

/*
 * The sums have bounds even where the neighbours have no names, so those only divide the shared
 * time. Polling with IBRS on is in both sums, and is drawn as exposed.
 */
static void divide(const struct thread_group *thread, double ends[NR_BESIDES])
{
	const struct span *ns = thread->sums.ns;
	double named[NR_BESIDES] = {}, twice = 0, shared;

	for (size_t i = 0; i < thread->beside.count; i++) {
		const struct actor_time *part = &thread->beside.list[i];

		named[part_of(part->actor)] += part->ns.min;
		if (part->actor->kind == ACTOR_POLL && part->actor->ibrs == YES)
			twice += part->ns.min;
	}
	shared = fmax(ns[FIGURE_SHARED].min - twice, named[BESIDE_IRQ] + named[BESIDE_POLL]);
	ends[BESIDE_IBRS] = ns[FIGURE_EXPOSED].min;
	ends[BESIDE_POLL] = ends[BESIDE_IBRS] + shared;
	ends[BESIDE_IRQ] = ends[BESIDE_POLL] - named[BESIDE_POLL];
	ends[BESIDE_THREAD] = ends[BESIDE_IRQ] - named[BESIDE_IRQ];
	ends[BESIDE_UNKNOWN] = ns[FIGURE_EXPOSED].max + ns[FIGURE_SHARED].max - twice +
			       ns[FIGURE_RAN].max - ns[FIGURE_RAN].min;
	ends[BESIDE_NOTHING] = ns[FIGURE_RAN].max;
	for (enum beside part = 0; part < BESIDE_NOTHING; part++)
		ends[part] = fmin(ends[part], ends[BESIDE_NOTHING]);
	ends[BESIDE_WAITING] = ends[BESIDE_NOTHING] + ns[FIGURE_WAITED].min;
}

void beside_draw_bar(struct pen *pen, const struct thread_group *thread, double whole_ns, int width,
		     bool waits)
{
	double ends[NR_BESIDES];
	int drawn = 0;

	divide(thread, ends);
	for (enum beside part = 0; whole_ns && part <= (waits ? BESIDE_WAITING : BESIDE_NOTHING);
	     part++) {
		int end = MAX((int)lround(fmin(ends[part] / whole_ns, 1) * width), drawn);

		pen_repeat(pen, parts[part].style, parts[part].glyph, end - drawn);
		drawn = end;
	}
	pen->x += width - drawn;
}

void beside_draw_symbol(struct pen *pen, const struct actor *actor, int width)
{
	pen_repeat(pen, parts[part_of(actor)].style, parts[part_of(actor)].glyph, width);
}

static const char *name_thread(const struct groups *groups, const struct thread_group *group,
			       const struct actor *actor, bool brief)
{
	const struct thread *thread = &actor->thread;
	const char *name = groups_name(groups, actor);

	if (groups_key(groups) != GROUP_BY_THREAD && groups_join(groups, actor, group->actor))
		return "itself";
	if (groups_key(groups) == GROUP_BY_CGROUP && brief && strlen(name) > 1 &&
	    strrchr(name, '/'))
		return strrchr(name, '/') + 1;
	if (groups_are_wide(groups) || brief)
		return name;
	if (!thread->pid)
		return say("%s (outside our pid namespace)", name);
	if (groups_key(groups) == GROUP_BY_THREAD && thread->tid != thread->pid)
		return say("%s (pid %d, thread %d)", name, thread->pid, thread->tid);
	return say("%s (pid %d)", name, thread->pid);
}

const char *beside_name(const struct groups *groups, const struct thread_group *group,
			const struct actor *actor, bool brief)
{
	if (groups_key(groups) == GROUP_BY_TENANT && actor_is_of(actor, THREAD_KINDS) &&
	    actor->tenant.kind)
		return name_thread(groups, group, actor, brief);
	switch (actor->kind) {
	case ACTOR_THREAD:
		return name_thread(groups, group, actor, brief);
	case ACTOR_GUEST:
		return say(brief ? "guest %s" : "the guest of %s",
			   name_thread(groups, group, actor, brief));
	case ACTOR_IRQ:
		if (!brief && actor->irq != NO_IRQ)
			return say("%s (irq %d)", say_actor(actor), actor->irq);
		break;
	default:
		break;
	}
	return brief ? say_actor_briefly(actor) : say_actor(actor);
}

void beside_explain_briefly(struct pen *pen, const struct report *report)
{
	pen_print(pen, STYLE_FAINT, "beside ");
	for (enum beside part = !ibrs_is_in_play(report); part < NR_BESIDES; part++) {
		if (!parts[part].name)
			continue;
		pen_repeat(pen, parts[part].style, parts[part].glyph, 1);
		pen_print(pen, STYLE_FAINT, " %s%s ", parts[part].name,
			  part == BESIDE_NOTHING ? ";" : " ");
	}
}

void beside_explain(struct pen *pen)
{
	for_each_entry(part, parts) {
		pen->x += 2;
		pen_repeat(pen, part->style, part->glyph, 3);
		pen->x += 2;
		pen_wrap(pen, STYLE_PLAIN, part->help, INT_MAX);
	}
}
