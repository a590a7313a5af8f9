// SPDX-License-Identifier: GPL-2.0-only
/* The screen, on a recording: at the pace at which it was made, or step by step. */
#include <poll.h>

#include "advise/advise.h"
#include "lib/clock.h"
#include "run/player.h"

#define SEEKS 10 /* from one end to the other */

/* A seek reads some intervals before its goal, for the graphs: fewer, the more CPUs each has. */
#define MAX_RUN_UP  80
#define RUN_UP_CPUS 8192

static const double speed_steps[] = { 0.25, 0.5, 1, 2, 5, 10, 30, 100 };

struct recorded_player {
	struct player player;
	struct recorded_feed *recorded;
	uint64_t shown_ns; /* when the report on show began its turn */
};

/* Reads on from interval @from, which must be the next, to @to, and shows that. */
static void read_on(struct player *player, long from, long to)
{
	struct recorded_player *replay = (struct recorded_player *)player;
	struct account last = {}, account;
	long number = from - 1;

	while (number < to && feed_next(&replay->recorded->feed, &account)) {
		screen_remember(player->screen, &account, ++number);
		account_free(&last);
		last = account;
	}
	if (number < to)
		player->playback.length = number;
	if (last.cpus)
		player_show(player, report_new(&last, &replay->recorded->scope), number);
	replay->shown_ns = clock_now();
}

static void go_to(struct player *player, long number)
{
	struct recorded_feed *recorded = ((struct recorded_player *)player)->recorded;
	long now = player->playback.number, length = player->playback.length, from = now + 1;
	long run_up = MIN(RUN_UP_CPUS / player->report->machine->nr_cpus, MAX_RUN_UP);

	number = MAX(length ? MIN(number, length) : number, 1);
	if (number == now)
		return;
	if (number < now || number - run_up > from) {
		if (!recording_can_rewind(recorded->recording))
			return;
		from = 1 + recorded_feed_seek(recorded, MAX(number - run_up, 1) - 1);
	}
	read_on(player, from, MAX(number, from));
}

static void advance(struct player *player)
{
	read_on(player, player->playback.number + 1, player->playback.number + 1);
	player->intervals++;
}

/* How long a pipe is shows only at its end. */
static void start(struct player *player)
{
	struct recorded_feed *recorded = ((struct recorded_player *)player)->recorded;

	recorded->feed.left = 0;
	recorded->tell_gap = NULL;
	if (recording_can_rewind(recorded->recording)) {
		player->playback.length = recorded_feed_length(recorded);
		recorded_feed_seek(recorded, 0);
	}
	advance(player);
}

static bool wait(struct player *player)
{
	const struct playback *playback = &player->playback;
	struct pollfd input = { screen_fd(), POLLIN };
	uint64_t turn_ns =
		llround(account_seconds(&player->report->account) / playback->speed * NSEC_PER_SEC);
	uint64_t gone_ns = clock_now() - ((struct recorded_player *)player)->shown_ns;
	struct timespec left = clock_timespec(turn_ns > gone_ns ? turn_ns - gone_ns : 0);

	return !ppoll(&input, 1, playback->paused || playback_at_end(playback) ? NULL : &left,
		      NULL);
}

static void obey(struct player *player, enum screen_request request)
{
	struct playback *playback = &player->playback;
	long leap = MAX(playback->length / SEEKS, 1);

	switch (request) {
	case SCREEN_PAUSE:
		playback->paused = !playback->paused;
		((struct recorded_player *)player)->shown_ns = clock_now();
		break;
	case SCREEN_STEP:
	case SCREEN_STEP_BACK:
		playback->paused = true;
		go_to(player, playback->number + (request == SCREEN_STEP ? 1 : -1));
		break;
	case SCREEN_SEEK:
	case SCREEN_SEEK_BACK:
		go_to(player, playback->number + (request == SCREEN_SEEK ? leap : -leap));
		break;
	case SCREEN_FIRST:
	case SCREEN_LAST:
		go_to(player, request == SCREEN_FIRST ? 1 : playback->length);
		break;
	default:
		playback->speed = player_step(speed_steps, ARRAY_SIZE(speed_steps), playback->speed,
					      request);
	}
}

bool play_recording(struct recorded_feed *recorded, const struct options *options)
{
	struct recorded_player replay = {
		{ start, wait, advance, obey, { .replay = true, .speed = 1 } },
		recorded,
	};

	return player_run(&replay.player, options);
}
