// SPDX-License-Identifier: GPL-2.0-only
#include "view/html/page.h"

#include "view/html/chart.h"
#include "view/html/markup.h"

static const struct {
	const char *class, *mark;
} tones[] = {
	[TONE_GOOD] = { "good", "&#10003;" },
	[TONE_UNSURE] = { "unsure", "?" },
	[TONE_WARNING] = { "warning", "!" },
	[TONE_BAD] = { "bad", "!!" },
};

/*
 * The policy lets the page fetch nothing, and the empty icon keeps a browser from asking for one.
 */
static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" "
	"content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
	"<link rel=\"icon\" href=\"data:,\">\n";

/* The build makes a string of page.css. */
static const char style[] =
#include "page.css.h"
	;

void page_begin(FILE *out, const char *about, enum tone tone, const char *headline)
{
	fputs(head, out);
	html_put(out, "<title>specctrl: %s</title>\n", headline);
	fprintf(out, "<style>\n%s</style>\n</head>\n<body>\n", style);
	chart_put_patterns(out);
	html_put(out, "<header><b>specctrl</b> %s</header>\n<main>\n", about);
	html_put(out, "<section id=\"answer\" class=\"%s\">\n<h1>%s</h1>\n", tones[tone].class,
		 headline);
}

void page_badge(FILE *out, enum tone tone, const char *subject, const char *word)
{
	fprintf(out, "<span class=\"badge %s\"><i aria-hidden=\"true\">%s</i> ", tones[tone].class,
		tones[tone].mark);
	html_put(out, "%s: <b>%s</b></span>\n", subject, word);
}

void page_end(FILE *out, const char *names)
{
	html_section(out, "names", "Before you send this page");
	html_paragraph(out, names ? say("It holds these from the machine: %s.", names) :
				    "It holds no name from the machine.");
	html_paragraph(out, "It holds no host name, network address, user name or program's "
			    "arguments, unless one of those is a part of the above. It fetches "
			    "nothing and runs no script.");
	html_section_end(out);
	fputs("</main>\n<footer>Made by specctrl-top " VERSION ".</footer>\n</body>\n</html>\n",
	      out);
	say_forget();
}
