// SPDX-License-Identifier: GPL-2.0-only
#include "probe/tuned/profile.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

#define MAX_PROFILES 64
#define MAX_FOLDERS  8
#define PROFILE_DIR  "${i:PROFILE_DIR}"

/* Later ones win. tuned 2.23 moved its profiles one folder down. */
#define USUAL_FOLDERS "/usr/lib/tuned,/usr/lib/tuned/profiles,/etc/tuned,/etc/tuned/profiles"

/* What the stock profiles ask for, where a report names one and leaves its files out. */
static const struct {
	const char *names;
	const char *force_latency;
} stock[] = {
	{ "latency-performance network-latency hpc-compute cpu-partitioning realtime "
	  "realtime-virtual-host realtime-virtual-guest",
	  "cstate.id_no_zero:1|3" },
	{ "cpu-partitioning-powersave", "cstate.name:C1|10" },
	{ "postgresql", "1" },
	{ "mssql", "5" },
	{ "accelerator-performance", "99" },
	{ "virtual-host", "cstate.id_no_zero:3|70" },
	{ "sap-hana", UNKNOWN_PART }, /* 70 or state 3, by tuned's version */
	{ "balanced desktop powersave throughput-performance network-throughput virtual-guest "
	  "oracle sap-netweaver aws openshift openshift-node openshift-control-plane" },
};

struct loader {
	struct profile *profile;
	struct root *root;
	char *folders[MAX_FOLDERS];
	int nr_folders;
	struct json_object *loaded;    /* the paths, as keys: each is applied only once */
	struct json_object *variables; /* merged, but not yet expanded */
	int attempts;
	bool post_loading;
};

bool section_switch(struct json_object *section, const char *key, bool otherwise)
{
	const char *value = ini_get(section, key);

	return value ? text_is(value, "True") || text_is(value, "true") || text_is(value, "1") :
		       otherwise;
}

static void update(struct json_object *section, struct json_object *newer)
{
	json_object_object_foreach(newer, key, value)
		ini_set(section, key, json_object_get_string(value));
}

static void forget_values(struct json_object *variables)
{
	json_object_object_foreach(variables, key, value)
		if (!text_is(key, "include") && !json_object_set_string(value, UNKNOWN_PART))
			must(NULL);
}

static void merge_variables(struct loader *loader, struct json_object *newer, const char *folder)
{
	const char *file = text_after(ini_get(newer, "include") ?: "", PROFILE_DIR);
	struct json_object *merged = must(json_object_new_object());
	bool replace = section_switch(newer, "replace", false);
	char path[PATH_MAX];

	if (file) {
		snprintf(path, sizeof(path), "%s%s", folder, file);
		ini_set(newer, "include", path);
	}
	if (section_switch(newer, "prepend", false)) {
		json_object_object_foreach(newer, key, value)
			if (!ini_get(loader->variables, key))
				ini_set(merged, key, json_object_get_string(value));
	}
	if (!replace)
		update(merged, loader->variables);
	update(merged, newer);
	json_object_put(loader->variables);
	loader->variables = merged;
}

static void merge_section(struct loader *loader, const char *name, struct json_object *newer)
{
	/* These three go back to their defaults unless the newer section repeats them. */
	static const char *const not_inherited[] = { "type", "enabled", "devices" };
	struct json_object *section = ini_section(loader->profile->sections, name);
	bool replace = section_switch(newer, "replace", false);
	char *drop = must(strdup(ini_get(newer, "drop") ?: "")), *rest = drop;

	for (const char *key; (key = strtok_r(NULL, ",; \t\n", &rest));)
		json_object_object_del(section, key);
	free(drop);
	for_each_entry(key, not_inherited)
		json_object_object_del(section, *key);
	if (replace) {
		section = must(json_object_new_object());
		json_object_object_add(loader->profile->sections, name, section);
	}
	update(section, newer);
	if (loader->post_loading && (replace || ini_get(newer, "force_latency")))
		ini_set(section, POST_LOADED_KEY, "");
}

/* Stands in for a profile whose file is not to be had. @force_latency may be NULL. */
static void merge_latency(struct loader *loader, const char *force_latency)
{
	struct json_object *section = must(json_object_new_object());

	if (force_latency)
		ini_set(section, "force_latency", force_latency);
	merge_section(loader, "cpu", section);
	json_object_put(section);
}

static void merge_unknown(struct loader *loader)
{
	merge_latency(loader, UNKNOWN_PART);
	forget_values(loader->variables);
	loader->profile->expander.incomplete = true;
}

static void load_names(struct loader *loader, const char *names, const char *separators);

static void load_text(struct loader *loader, char *text, const char *folder)
{
	struct json_object *sections = ini_read(text, false);
	const char *include = ini_get(json_object_object_get(sections, "main"), "include");
	struct expansion names;

	/* configparser refuses keys outside a section, and copies [DEFAULT]'s into all of them. */
	if (!sections || json_object_object_get(sections, "") ||
	    json_object_object_get(sections, "DEFAULT")) {
		merge_unknown(loader);
		json_object_put(sections);
		return;
	}
	if (include)
		load_names(loader, expand(&loader->profile->expander, include, &names), ",;");

	json_object_object_foreach(sections, name, section) {
		if (text_is(ini_get(section, "type") ?: name, "variables"))
			merge_variables(loader, section, folder);
		else if (!text_is(name, "main"))
			merge_section(loader, name, section);
	}
	json_object_put(sections);
}

static bool has_word(const char *words, const char *word)
{
	for (size_t length; *words; words += length + !!words[length]) {
		length = strcspn(words, " ");
		if (length == strlen(word) && !strncmp(words, word, length))
			return true;
	}
	return false;
}

static bool load_stock(struct loader *loader, const char *name)
{
	for_each_entry(row, stock) {
		if (!has_word(row->names, name))
			continue;
		if (!ini_get(loader->loaded, name))
			merge_latency(loader, row->force_latency);
		ini_set(loader->loaded, name, "");
		return true;
	}
	return false;
}

/* Returns whether there is such a profile. One may include the next of its own name. */
static bool load_profile(struct loader *loader, const char *name)
{
	bool found = false;

	for (int i = loader->nr_folders; i--;) {
		char folder[512], *text;

		snprintf(folder, sizeof(folder), "%s/%s", loader->folders[i], name);
		if (ini_get(loader->loaded, folder)) {
			if (text_after(folder, "/usr/"))
				return true;
			found = true;
			continue;
		}
		text = root_read(loader->root, "%s/tuned.conf", folder + (*folder == '/'));
		if (!text && errno == ENOENT)
			continue;
		ini_set(loader->loaded, folder, "");
		if (!text && root_was_unreadable())
			merge_unknown(loader);
		else
			load_text(loader, text, folder);
		return true;
	}
	return load_stock(loader, name) || found;
}

struct name_search {
	const char *pattern;
	bool found;
};

static void match_name(const char *name, void *arg)
{
	struct name_search *search = arg;

	search->found |= !fnmatch(search->pattern, name, 0);
}

/* OpenShift includes "-provider-${f:exec:...}", which is nothing where no name starts like that. */
static bool may_exist(struct loader *loader, char *name)
{
	struct name_search search = { .pattern = name, .found = *name == *UNKNOWN_PART };

	for (char *part = name; (part = strchr(part, *UNKNOWN_PART));)
		*part = '*';
	for (int i = 0; i < loader->nr_folders; i++)
		if (!root_list(loader->root, loader->folders[i] + (*loader->folders[i] == '/'),
			       match_name, &search))
			search.found |= root_was_unreadable();
	return search.found;
}

static void load_names(struct loader *loader, const char *names, const char *separators)
{
	char *copy = must(strdup(names)), *rest = copy, *name;

	while (loader->attempts <= MAX_PROFILES && (name = strtok_r(NULL, separators, &rest))) {
		bool optional, known;

		name = text_trim(name);
		optional = *name == '-';
		name = basename(name + optional);
		if (++loader->attempts > MAX_PROFILES)
			known = false;
		else if (has_unknown_part(name))
			known = optional && !may_exist(loader, name);
		else
			known = load_profile(loader, name) || optional;
		if (!known)
			merge_unknown(loader);
	}
	free(copy);
}

static void define(struct expander *expander, const char *name, struct json_object *value)
{
	struct expansion expansion;

	ini_set(expander->variables, name,
		expand(expander, json_object_get_string(value), &expansion));
}

/* tuned does without a file that is missing, but a report may simply have left it out. */
static void define_from_file(struct expander *expander, const char *path)
{
	char *text = root_read(expander->root, "%s", path + strspn(path, "/"));
	bool unread = !text &&
		      (root_was_unreadable() || (errno == ENOENT && !expander->machine->live));
	struct json_object *sections = unread ? NULL : ini_read(text, true);

	if (!sections) {
		forget_values(expander->variables);
		expander->incomplete = true;
		return;
	}
	json_object_object_foreach(sections, unused, section) {
		json_object_object_foreach(section, name, value)
			define(expander, name, value);
		(void)unused;
	}
	json_object_put(sections);
}

void profile_load(struct profile *profile, const struct machine *machine, struct root *root,
		  const char *folders, const char *active, const char *post_loaded)
{
	struct loader loader = { .profile = profile,
				 .root = root,
				 .loaded = must(json_object_new_object()),
				 .variables = must(json_object_new_object()) };
	char *list = must(strdup(folders ?: USUAL_FOLDERS)), *rest = list, *folder;

	*profile = (struct profile){ { machine, root, must(json_object_new_object()) },
				     must(json_object_new_object()) };
	while (loader.nr_folders < MAX_FOLDERS && (folder = strtok_r(NULL, ",; \t\n", &rest)))
		loader.folders[loader.nr_folders++] = folder;

	load_names(&loader, active, " \t\n");
	loader.post_loading = true;
	load_names(&loader, post_loaded, " \t\n");
	if (loader.attempts > MAX_PROFILES)
		merge_unknown(&loader);

	json_object_object_foreach(loader.variables, name, value) {
		if (text_is(name, "include"))
			define_from_file(&profile->expander, json_object_get_string(value));
		else
			define(&profile->expander, name, value);
	}
	json_object_put(loader.loaded);
	json_object_put(loader.variables);
	free(list);
}

void profile_free(struct profile *profile)
{
	json_object_put(profile->expander.variables);
	json_object_put(profile->sections);
}
