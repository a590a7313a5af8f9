// SPDX-License-Identifier: GPL-2.0-only
#include "model/survey.h"

#include <math.h>
#include <stdlib.h>

#include "lib/fail.h"

void survey_copy(struct survey *to, const struct survey *from)
{
	*to = *from;
	to->residents = must_dup(from->residents, from->nr_residents, sizeof(*from->residents));
	to->rps = must_dup(from->rps, from->nr_rps, sizeof(*from->rps));
}

void survey_free(struct survey *survey)
{
	free(survey->residents);
	free(survey->rps);
	*survey = (struct survey){};
}

double survey_rt_share(const struct survey *survey)
{
	if (!survey->rt_period_us)
		return NAN;
	if (survey->rt_runtime_us < 0)
		return 1;
	return (double)survey->rt_runtime_us / (double)survey->rt_period_us;
}
