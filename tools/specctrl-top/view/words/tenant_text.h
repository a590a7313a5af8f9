/* SPDX-License-Identifier: GPL-2.0-only */
/* Phrases for tenants. */
#ifndef VIEW_WORDS_TENANT_TEXT_H
#define VIEW_WORDS_TENANT_TEXT_H

#include "view/words/say.h"

/* "pod shop/api-7d9f", "container web", "VM db" or "nginx.service". NULL if there is none. */
const char *say_tenant(const struct tenant *tenant);

/* The same for a thread, with its vCPU's number. NULL too for a login session and its like. */
const char *say_tenant_of(const struct actor *actor);

/* The bare name of the group that a thread is in by tenant, which is its cgroup if it has none. */
const char *tenant_group_name(const struct actor *actor);

/* "shop/api-*" for any pod of that controller. NULL for a tenant that does not last. */
const char *say_lasting_tenant(const struct tenant *tenant);

#endif
