// SPDX-License-Identifier: GPL-2.0-only
/* The CPUs that the kubelet keeps for the system, and those that it has given to containers. */
#include "lib/json.h"
#include "lib/text.h"
#include "probe/live/survey.h"

#define STATE_FILE   "var/lib/kubelet/cpu_manager_state"
#define RESERVED_KEY "reservedSystemCPUs"

/* These are kubeadm's, OpenShift's, EKS's two and GKE's. Each is YAML or JSON. */
static const char *const config_files[] = {
	"var/lib/kubelet/config.yaml",	       "etc/kubernetes/kubelet.conf",
	"etc/kubernetes/kubelet/config.json",  "etc/kubernetes/kubelet/kubelet-config.json",
	"home/kubernetes/kubelet-config.yaml",
};

static void add_list(struct cpuset *cpus, const char *list)
{
	struct cpuset more;

	if (list && !cpuset_parse_list(&more, list))
		cpuset_or(cpus, &more);
}

static void add_containers(struct cpuset *cpus, struct json_object *pods)
{
	if (!json_object_is_type(pods, json_type_object))
		return;
	json_object_object_foreach(pods, pod, containers) {
		(void)pod;
		if (!json_object_is_type(containers, json_type_object))
			continue;
		json_object_object_foreach(containers, container, list) {
			(void)container;
			add_list(cpus, json_object_get_string(list));
		}
	}
}

static void read_state(struct survey *survey, struct root *root)
{
	struct json_object *state = json_tokener_parse(root_read(root, STATE_FILE) ?: "");
	const char *policy = json_object_get_string(json_object_object_get(state, "policyName"));

	if (policy)
		survey->kubelet = text_is(policy, "none") ? KUBELET_NONE : KUBELET_STATIC;
	add_containers(&survey->exclusive, json_object_object_get(state, "entries"));
	json_object_put(state);
}

/* The key and its value are on one line in either form, and differ only in their quotes. */
static void read_reserved(struct survey *survey, char *text)
{
	for_each_line(line, text) {
		char *key = strstr(line, RESERVED_KEY), *list, *to;

		if (!key || memchr(line, '#', key - line))
			continue;
		list = key + strlen(RESERVED_KEY);
		list += strspn(list, "\"': \t");
		to = list;
		for (const char *from = list; *from && strchr("0123456789,- ", *from); from++)
			if (*from != ' ')
				*to++ = *from;
		*to = '\0';
		add_list(&survey->reserved, list);
	}
}

void kubelet_read(struct survey *survey, struct root *root)
{
	read_state(survey, root);
	for_each_entry(file, config_files)
		read_reserved(survey, root_read(root, "%s", *file));
}
