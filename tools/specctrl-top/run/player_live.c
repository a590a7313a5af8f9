// SPDX-License-Identifier: GPL-2.0-only
/* The screen, on this machine. A pause holds the picture; the sampling goes on behind it. */
#include "advise/advise.h"
#include "run/player.h"

/* However long an interval is, a first report comes after this. */
#define FIRST_INTERVAL_NS (400 * NSEC_PER_MSEC)

static const double interval_steps[] = { 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60 };

struct live_player {
	struct player player;
	struct sampling_loop *sampling;
	const struct scope *scope;
	struct report *latest; /* if it has yet to be shown */
	long number;
};

static void start(struct player *player)
{
	struct live_player *live = (struct live_player *)player;

	sampling_set_interval(live->sampling, MIN(player->playback.interval_ns, FIRST_INTERVAL_NS));
}

static bool wait(struct player *player)
{
	struct live_player *live = (struct live_player *)player;

	return sampling_wait(live->sampling, screen_fd()) == WAKE_DUE;
}

static void catch_up(struct live_player *live)
{
	if (!live->latest || (live->player.playback.paused && live->player.report))
		return;
	player_show(&live->player, live->latest, live->number);
	live->latest = NULL;
}

static void advance(struct player *player)
{
	struct live_player *live = (struct live_player *)player;
	struct account account;

	sampling_sample(live->sampling, &account);
	if (live->sampling->interval_ns != player->playback.interval_ns)
		sampling_set_interval(live->sampling, player->playback.interval_ns);
	else if (!player->playback.paused)
		player->intervals++;

	screen_remember(player->screen, &account, ++live->number);
	report_free(live->latest);
	live->latest = report_new(&account, live->scope);
	catch_up(live);
}

/* The tracer's first interval starts now, and is a short one. */
static void trace(struct live_player *live, enum screen_request request)
{
	struct playback *playback = &live->player.playback;
	unsigned int before = playback->tracers;

	if (request == SCREEN_UNTRACE) {
		playback->tracers &= ~playback->stoppable;
		playback->stoppable = 0;
	} else {
		playback->stoppable |= request == SCREEN_TRACE_THREADS ? TRACE_THREADS :
									 TRACE_SLEEPS;
		playback->tracers |= playback->stoppable;
	}
	if (before == playback->tracers)
		return;
	if ((before ^ playback->tracers) & TRACE_THREADS)
		sampling_follow_all(live->sampling, playback->tracers & TRACE_THREADS);
	if ((before ^ playback->tracers) & TRACE_SLEEPS)
		live_trace_sleeps(live->sampling->live, playback->tracers & TRACE_SLEEPS);
	sampling_sample(live->sampling, NULL);
	start(&live->player);
}

static void obey(struct player *player, enum screen_request request)
{
	struct live_player *live = (struct live_player *)player;
	struct playback *playback = &player->playback;
	double seconds = (double)playback->interval_ns / NSEC_PER_SEC;

	if (request == SCREEN_PAUSE) {
		playback->paused = !playback->paused;
		catch_up(live);
		return;
	}
	if (request >= SCREEN_TRACE_THREADS) {
		trace(live, request);
		return;
	}
	seconds = player_step(interval_steps, ARRAY_SIZE(interval_steps), seconds, request);
	playback->interval_ns = llround(seconds * NSEC_PER_SEC);
	if (player->report)
		sampling_set_interval(live->sampling, playback->interval_ns);
}

bool play_live(struct sampling_loop *sampling, const struct options *options)
{
	unsigned int tracers = (workload_is_selected(&options->selectors) ? TRACE_THREADS : 0) |
			       (options->sleeps ? TRACE_SLEEPS : 0);
	struct live_player live = {
		{ start,
		  wait,
		  advance,
		  obey,
		  { .interval_ns = options->interval_ns, .tracers = tracers } },
		sampling,
		&options->scope,
	};
	bool played = player_run(&live.player, options);

	report_free(live.latest);
	return played;
}
