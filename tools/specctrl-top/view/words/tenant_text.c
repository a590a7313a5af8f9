// SPDX-License-Identifier: GPL-2.0-only
#include "view/words/tenant_text.h"

#include "lib/text.h"

const char *say_tenant(const struct tenant *tenant)
{
	/* A unit's name says what it is. */
	static const char *const nouns[NR_TENANT_KINDS] = {
		[TENANT_POD] = "pod",
		[TENANT_CONTAINER] = "container",
		[TENANT_VM] = "VM",
	};

	return tenant->kind ? say_joined(nouns[tenant->kind], " ", tenant->name) : NULL;
}

const char *say_tenant_of(const struct actor *actor)
{
	int vcpu = actor_vcpu(actor);

	if (tenant_is_shared(&actor->tenant))
		return NULL;
	return vcpu == NO_VCPU ? say_tenant(&actor->tenant) :
				 say("vCPU %d of %s", vcpu, say_tenant(&actor->tenant));
}

const char *tenant_group_name(const struct actor *actor)
{
	if (actor->tenant.kind)
		return actor->tenant.name;
	return *actor->cgroup ? actor->cgroup : "?";
}

const char *say_lasting_tenant(const struct tenant *tenant)
{
	size_t length = tenant_lasting_length(tenant);

	return length ? say("%.*s%s", (int)length, tenant->name, tenant->name[length] ? "-*" : "") :
			NULL;
}
