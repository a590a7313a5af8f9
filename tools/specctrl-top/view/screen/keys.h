/* SPDX-License-Identifier: GPL-2.0-only */
/* Every key: what it does, where, and how help and the bottom line name it. */
#ifndef VIEW_SCREEN_KEYS_H
#define VIEW_SCREEN_KEYS_H

#include "view/screen/scene.h"

enum key_use {
	USE_ALWAYS,
	USE_LIVE,
	USE_REPLAY,
};

/* Keys come in pairs of opposites, or alone: then there are none that go @back. */
struct binding {
	int back[2], forth[4];
	void (*act)(struct scene *scene, int direction);
	enum screen_request requests[2]; /* back and forth, where it does not act itself */
	enum key_use use;
	const char *names, *help;

	const char *hint_key, *hint; /* for the bottom line, */
	unsigned int hint_views;     /* in this mask of views */
};

extern const struct binding bindings[];
extern const int nr_bindings;

bool keys_apply(const struct binding *binding, const struct scene *scene);
enum screen_request keys_press(struct scene *scene, int key);

#endif
