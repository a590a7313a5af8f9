// SPDX-License-Identifier: GPL-2.0-only
#include "view/html/chart.h"

#include "view/html/markup.h"

#define THINNEST 0.0005

static const struct {
	const char *class;
	const char *pattern; /* a path in a tile of 6 by 6 */
} fills[NR_FILLS] = {
	[FILL_EXPOSED] = { "exposed", "M-1 1l2-2M0 6l6-6M5 7l2-2" },
	[FILL_SHARED] = { "shared" },
	[FILL_INTERRUPT] = { "interrupt", "M3 0v6" },
	[FILL_POLL] = { "poll", "M0 3h6" },
	[FILL_WAITED] = { "waited", "M-1 5l2 2M0 0l6 6M5-1l2 2" },
	[FILL_ALONE] = { "alone" },
	[FILL_DOUBT] = { "doubt", "M1 1.5h1.2M4 4.5h1.2" },
	[FILL_NONE] = { "hover" },
};

void chart_put_patterns(FILE *out)
{
	fputs("<svg class=\"patterns\" aria-hidden=\"true\"><defs>\n", out);
	for_each_entry(fill, fills)
		if (fill->pattern)
			html_put(out,
				 "<pattern id=\"%s\" width=\"6\" height=\"6\" "
				 "patternUnits=\"userSpaceOnUse\"><rect width=\"6\" height=\"6\"/>"
				 "<path d=\"%s\"/></pattern>\n",
				 fill->class, fill->pattern);
	fputs("</defs></svg>\n", out);
}

void chart_legend(FILE *out, const char *const labels[NR_FILLS])
{
	fputs("<ul class=\"legend\">", out);
	for (int fill = 0; fill < NR_FILLS; fill++) {
		if (!labels[fill])
			continue;
		fputs("<li><svg aria-hidden=\"true\">", out);
		chart_segment(out, fill, 0, 1, NULL);
		html_put(out, "</svg>%s</li>", labels[fill]);
	}
	fputs("</ul>\n", out);
}

void chart_plot(FILE *out, const char *title)
{
	html_put(out, "<figure class=\"plot\"><figcaption>%s</figcaption>", title);
	html_put(out, "<svg role=\"img\" aria-label=\"%s\">\n", title);
}

void chart_bar(FILE *out, const char *title)
{
	html_put(out, "<figure class=\"bar\"><svg role=\"img\"><title>%s</title>", title);
}

void chart_end(FILE *out)
{
	fputs("</svg></figure>\n", out);
}

/* Neighbouring boxes must round their common edge alike, or a seam shows between them. */
static double percent(double share)
{
	return round(10000 * clamp_to(share, 1)) / 100;
}

void chart_box(FILE *out, enum fill fill, struct span x, struct span y, const char *value)
{
	if (!(x.max - x.min >= THINNEST && y.max - y.min >= THINNEST))
		return;
	html_put(out, "<rect class=\"%s\" x=\"%g%%\" width=\"%g%%\" y=\"%g%%\" height=\"%g%%\"",
		 fills[fill].class, percent(x.min), percent(x.max) - percent(x.min),
		 percent(1 - y.max), percent(y.max) - percent(y.min));
	if (value)
		html_put(out, "><title>%s</title></rect>\n", value);
	else
		fputs("/>", out);
}

void chart_bar_label(FILE *out, double x, const char *label)
{
	html_put(out, "<text x=\"%g%%\" dx=\"3\" y=\"12\">%s</text>\n", percent(x), label);
}

void chart_x_tick(FILE *out, double x, const char *label)
{
	const char *anchor = x <= 0 ? "start" : x >= 1 ? "end" : "middle";

	html_put(out, "<line x1=\"%g%%\" x2=\"%g%%\" y2=\"100%%\"/>", percent(x), percent(x));
	for (int dy = 15, length; *label; label += length + !!label[length], dy += 13) {
		length = (int)strcspn(label, "\n");
		html_put(out,
			 "<text x=\"%g%%\" y=\"100%%\" dy=\"%d\" text-anchor=\"%s\">%s</text>\n",
			 percent(x), dy, anchor, say("%.*s", length, label));
	}
}

void chart_y_tick(FILE *out, double y, const char *label)
{
	html_put(out, "<line x2=\"100%%\" y1=\"%g%%\" y2=\"%g%%\"/>", percent(1 - y),
		 percent(1 - y));
	html_put(out, "<text x=\"-6\" y=\"%g%%\" dy=\"4\" text-anchor=\"end\">%s</text>\n",
		 percent(1 - y), label);
}

void chart_mark(FILE *out, double x, const char *value)
{
	html_put(out, "<g class=\"mark\"><title>%s</title>", value);
	html_put(out, "<line x1=\"%g%%\" x2=\"%g%%\" y2=\"100%%\"/>", percent(x), percent(x));
	html_put(out, "<circle cx=\"%g%%\" cy=\"-5\" r=\"4\"/></g>\n", percent(x));
}

void chart_pin(FILE *out, enum fill fill, double x, double y, const char *value)
{
	html_put(out, "<svg class=\"pin\" x=\"%g%%\" y=\"%g%%\" height=\"%g%%\"><title>%s</title>",
		 percent(x), percent(1 - y), percent(y), value);
	html_put(out, "<rect class=\"%s\" x=\"-3\" width=\"6\" height=\"100%%\"/>",
		 fills[fill].class);
	fputs("<path d=\"M-6-11h12l-6 9z\"/></svg>\n", out);
}

void chart_percent_axis(FILE *out, const char *unit)
{
	fputs("<figure class=\"axis\"><svg aria-hidden=\"true\">", out);
	chart_x_tick(out, 0, "0");
	chart_x_tick(out, 0.5, say("50%% %s", unit));
	chart_x_tick(out, 1, "100%");
	chart_end(out);
}
