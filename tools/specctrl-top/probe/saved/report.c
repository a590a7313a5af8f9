// SPDX-License-Identifier: GPL-2.0-only
#include "probe/saved/report.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>

#include "lib/fail.h"
#include "lib/text.h"

#define MAX_DEPTH    16
#define MAX_SEARCHED 100000 /* names, outside any report */
#define MAX_NESTING  4

struct search {
	struct root *root;
	char path[PATH_MAX]; /* where it has got to: empty, or with a slash at the end */
	int depth, searched;

	enum rank rank;
	const char *refusal;
	char best[PATH_MAX], rival[PATH_MAX];
	bool has_rival;
	char denied[PATH_MAX];
};

static void propose(struct search *search, enum rank rank, const char *name, const char *refusal)
{
	char *path = rank > search->rank ? search->best : search->rival;
	size_t length;

	if (rank < search->rank)
		return;
	search->has_rival = rank == search->rank;
	search->rank = rank;
	search->refusal = refusal;
	*path = '\0';
	text_append(path, PATH_MAX, "", "%s%s", search->path, name);
	length = strlen(path);
	if (length && path[length - 1] == '/')
		path[length - 1] = '\0';
}

static const struct layout *layout_here(struct search *search)
{
	const struct layout *best = NULL;

	for (const struct layout *layout = layouts; layout->marker; layout++)
		if ((!best || layout->rank > best->rank) &&
		    root_type(search->root, "%s%s", search->path, layout->marker))
			best = layout;
	return best;
}

static void search_folder(struct search *search);

static void search_entry(const char *name, void *arg)
{
	struct search *search = arg;
	size_t length = strlen(search->path);
	mode_t type;

	if (++search->searched > MAX_SEARCHED)
		fail(EX_DATAERR,
		     "%s has over %d files outside any report, which is the limit: name the report",
		     root_name(search->root), MAX_SEARCHED);
	type = root_type(search->root, "%s%s", search->path, name);
	if (type == S_IFREG && is_archive_name(name))
		propose(search, RANK_ARCHIVE, name, NULL);

	/* macOS puts a shadow of the whole tree in each zip archive. */
	if (type != S_IFDIR || search->depth == MAX_DEPTH || text_is(name, "__MACOSX"))
		return;
	text_add(search->path, "", "%s/", name);
	search->depth++;
	search_folder(search);
	search->depth--;
	search->path[length] = '\0';
}

static void search_folder(struct search *search)
{
	const struct layout *layout = layout_here(search);

	if (layout)
		propose(search, layout->rank,
			layout->rank == RANK_PACKED_REPORT ? layout->marker : "", layout->refusal);
	if (layout && layout->rank >= RANK_PACKED_REPORT)
		return;
	if (!root_list(search->root, search->path, search_entry, search) && errno == EACCES)
		text_set(search->denied, search->path);
}

/* Returns whether it has entered an archive, which is to be searched in turn. */
static bool enter_best(struct root *root)
{
	struct search search = { .root = root };
	bool sorted;

	search_folder(&search);
	if (search.refusal)
		fail(EX_DATAERR, "%s %s", root_name(root), search.refusal);
	if (!search.rank && *search.denied)
		fail(EX_DATAERR, "cannot open %s/%s: %s", root_name(root), search.denied,
		     strerror(EACCES));
	if (search.has_rival) {
		sorted = strcmp(search.best, search.rival) < 0;
		text_make_printable(search.best);
		text_make_printable(search.rival);
		fail(EX_DATAERR,
		     "%s holds more than one %s (./%s and ./%s): name one, unpacked if need be",
		     root_name(root), search.rank == RANK_ARCHIVE ? "archive" : "machine",
		     sorted ? search.best : search.rival, sorted ? search.rival : search.best);
	}
	if (*search.best)
		root_enter(root, search.best);
	return search.rank == RANK_ARCHIVE || search.rank == RANK_PACKED_REPORT;
}

void enter_saved_report(struct root *root)
{
	for (int nesting = 0; enter_best(root); nesting++)
		if (nesting == MAX_NESTING)
			fail(EX_DATAERR, "%s lies over %d archives deep, which is the limit",
			     root_name(root), MAX_NESTING);
}

struct match {
	const char *pattern;
	char name[NAME_MAX + 1];
};

/* The first by name, since a folder and its archive list in different orders. */
static void match_name(const char *name, void *arg)
{
	struct match *match = arg;

	if (!fnmatch(match->pattern, name, 0) && (!*match->name || strcmp(name, match->name) < 0))
		snprintf(match->name, sizeof(match->name), "%s", name);
}

static char *read_matching(struct root *root, const char *pattern)
{
	struct match match = { .pattern = basename(pattern) };
	char folder[64];

	if (!strchr(pattern, '*'))
		return root_read(root, "%s", pattern);
	snprintf(folder, sizeof(folder), "%.*s", (int)(match.pattern - pattern - 1), pattern);
	if (!root_list(root, folder, match_name, &match))
		return NULL;
	errno = ENOENT;
	return *match.name ? root_read(root, "%s/%s", folder, match.name) : NULL;
}

char *read_saved_output(struct root *root, enum saved_output output)
{
	for (const struct layout *layout = layouts; layout->marker && !root_is_live(root);
	     layout++) {
		char *text;

		if (!layout->outputs[output])
			continue;
		text = read_matching(root, layout->outputs[output]);
		if (text || root_was_unreadable())
			return text;
	}
	errno = ENOENT;
	return NULL;
}
